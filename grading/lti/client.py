"""Calls to a platform's services."""

import time
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from courseware.refusals import Refusal
from grading.lti import keys
from grading.lti.messages import one_line
from grading.lti.models import Platform

# In seconds. Shorter than a job's lease.
TIMEOUT = 8
MAX_PAGES = 2_000
ASSERTION = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"

# By registration and scope, since two can share an issuer. Each has the time at which it ends.
_tokens: dict[tuple, tuple[str, float]] = {}


class Unreached(Refusal):
    """The same request may do later."""


class Refused(Refusal):
    """The platform has said no to this one."""


class Client:
    def __init__(self, platform: Platform, scope: str) -> None:
        self.platform, self.scope, self.http = platform, scope, requests.Session()
        self.key = (platform.pk, platform.client_id, platform.token_url, scope)

    def call(self, method: str, url: str, headers: dict[str, str], **more: Any) -> requests.Response:
        # A token can be revoked before it ends, so a 401 is tried once more with a new one.
        for _ in range(2):
            response = self._send(method, url, headers=headers | {"Authorization": f"Bearer {self._token()}"}, **more)
            if response.status_code != 401:
                break
            _tokens.pop(self.key, None)
        if response.status_code < 300:
            return response
        # Canvas throttles with a 403.
        is_passing = response.status_code in (408, 429) or "rate limit" in response.text[:500].lower()
        raise (Unreached if is_passing or response.status_code >= 500 else Refused)(self._in_words(response))

    def pages(self, url: str, media_type: str, tick: Callable[[], None]) -> Iterator[Any]:
        home = urlsplit(url)[:2]
        for _ in range(MAX_PAGES):
            tick()
            yield self._json(response := self.call("GET", url, {"Accept": media_type}))
            if "next" not in response.links:
                return
            if urlsplit(url := urljoin(url, response.links["next"]["url"]))[:2] != home:
                raise Refused(f"{self.platform} put its next page on another host, which gets no token.")
        raise Refused(f"{self.platform} gave over {MAX_PAGES:,} pages.")

    def _token(self) -> str:
        token, ends = _tokens.get(self.key, ("", 0))
        if time.monotonic() < ends:
            return token
        client, url = self.platform.client_id, self.platform.token_url
        assertion = keys.signed(iss=client, sub=client, aud=self.platform.audience or url)
        form = {"grant_type": "client_credentials", "client_assertion_type": ASSERTION, "client_assertion": assertion}
        response = self._send("POST", url, data=form | {"scope": self.scope})
        try:
            granted = response.json()
            _tokens[self.key] = (
                (token := str(granted["access_token"])),
                time.monotonic() + int(granted["expires_in"]) - 60,
            )
        except (KeyError, TypeError, ValueError):
            # Whatever the cause, it is no fault of one student's grade.
            raise Unreached(f"No token. {self._in_words(response)}") from None
        return token

    def _send(self, method: str, url: str, **more: Any) -> requests.Response:
        try:
            return self.http.request(method, url, timeout=TIMEOUT, allow_redirects=False, **more)
        except requests.RequestException as error:
            raise Unreached(f"{self.platform} did not answer ({type(error).__name__}).") from None

    def _json(self, response: requests.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise Refused(f"{self.platform} answered with something other than JSON.") from None

    def _in_words(self, response: requests.Response) -> str:
        said = one_line(response.text[:1_000])
        return f"{self.platform} answered {response.status_code}{': ' * bool(said)}{said}"
