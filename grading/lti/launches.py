"""The two steps of a launch: sending the browser to the platform, and checking what it brings back."""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from urllib.parse import urlencode

import jwt
from django.core import signing
from pydantic import ValidationError

from courseware.refusals import Forbidden, Invalid, Unavailable
from grading.lti.messages import Launch
from grading.lti.models import Platform, UsedNonce

STATE_LASTS = timedelta(minutes=10)
TICKET_LASTS = timedelta(hours=1)
CLOCK_ALLOWANCE = 60
AGAIN = "Open it again from your LMS."
FAULTS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: f"This launch has expired. {AGAIN}",
    jwt.ImmatureSignatureError: "This launch is dated in the future. The LMS’s clock or this site’s is wrong.",
    jwt.InvalidAudienceError: "This launch was meant for another tool.",
    jwt.InvalidIssuerError: "This launch came from another platform than the one that began it.",
}


def begin(asked: Mapping[str, str], redirect_uri: str) -> tuple[str, str]:
    """Where to send the browser, and the nonce that it must bring back."""
    platform, nonce = _platform_asking(asked), secrets.token_hex(16)
    query = {
        **{"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"},
        **{"client_id": platform.client_id, "redirect_uri": redirect_uri, "nonce": nonce},
        **{name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked},
        "state": signing.dumps([platform.pk, nonce], salt=f"{__name__}.state"),
    }
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}", nonce


def verify(*, state: str, token: str, now: datetime) -> tuple[Launch, str]:
    """The launch and its nonce, which is now used up. The caller checks that it began in this browser."""
    try:
        pk, nonce = signing.loads(state, salt=f"{__name__}.state", max_age=STATE_LASTS)
    except signing.BadSignature:
        raise Forbidden(f"This launch did not begin here, or took too long. {AGAIN}") from None
    claims = _claims(platform := active_platform(pk), token)
    if claims.get("nonce") != nonce:
        raise Forbidden(f"This launch is not the one that was asked for. {AGAIN}")
    try:
        launch = Launch.model_validate(claims | {"platform": pk})
    except ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"The LMS’s launch has a fault in {' '.join(map(str, fault['loc']))}: {fault['msg']}.") from None
    if launch.deployment not in platform.deployments.split():
        raise Forbidden(f"The deployment {launch.deployment} is not registered. A site administrator adds it in admin.")
    if not (launch.return_url and "ltiResourceLink" in launch.accepts if launch.is_picking else launch.resource):
        raise Invalid("The LMS’s launch names no link, or no way to add one.")
    use_up(nonce, now, f"This launch has been used already. {AGAIN}")
    return launch, nonce


def use_up(nonce: str, now: datetime, otherwise: str) -> None:
    if not UsedNonce.objects.get_or_create(value=nonce, defaults={"at": now})[1]:
        raise Forbidden(otherwise)
    UsedNonce.objects.filter(at__lt=now - timedelta(days=1)).delete()


def ticket_for(launch: Launch) -> str:
    """Carries a launch to the next page, since a page in the platform's frame may have no cookies."""
    return signing.dumps(launch.model_dump(), salt=f"{__name__}.ticket", compress=True)


def launch_in(ticket: str) -> Launch:
    try:
        launch = Launch.model_validate(signing.loads(ticket, salt=f"{__name__}.ticket", max_age=TICKET_LASTS))
    except signing.BadSignature:
        raise Forbidden(f"This page is out of date. {AGAIN}") from None
    active_platform(launch.platform)
    return launch


def active_platform(pk: int) -> Platform:
    if platform := Platform.objects.filter(pk=pk, is_active=True).first():
        return platform
    raise Forbidden("This LMS is no longer connected to the site.")


def _platform_asking(asked: Mapping[str, str]) -> Platform:
    if not asked.get("iss", "").isprintable() or not (asked.get("iss") and asked.get("login_hint")):
        raise Invalid("This address is for an LMS, which sends `iss` and `login_hint`.")
    found = list(Platform.objects.filter(issuer=asked["iss"], is_active=True))
    if client := asked.get("client_id"):
        found = [platform for platform in found if platform.client_id == client]
    elif len(found) > 1 and (deployment := asked.get("lti_deployment_id") or asked.get("deployment_id")):
        found = [platform for platform in found if deployment in platform.deployments.split()]
    if len(found) != 1:
        named = f"the issuer {asked['iss'][:200]} and the client ID {(client or '(none given)')[:200]}"
        raise Forbidden(f"No one platform is registered with {named}. A site administrator adds it in admin.")
    return found[0]


def _claims(platform: Platform, token: str) -> dict[str, Any]:
    try:
        claims = jwt.decode(
            token,
            _keys_at(platform.keys_url).get_signing_key_from_jwt(token),
            ["RS256"],
            {"require": ["exp", "iat"], "verify_sub": False},
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_ALLOWANCE,
        )
    except jwt.PyJWKClientConnectionError:
        raise Unavailable(f"The LMS’s key set cannot be fetched just now. {AGAIN}") from None
    except jwt.MissingRequiredClaimError as error:
        raise Invalid(f"The LMS’s launch has no `{error.claim}`.") from None
    except (jwt.PyJWTError, TypeError, ValueError) as error:
        raise Forbidden(FAULTS.get(type(error), "This launch was not signed by the registered LMS.")) from None
    is_shared = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
    if (is_shared or "azp" in claims) and claims.get("azp") != platform.client_id:
        raise Forbidden(FAULTS[jwt.InvalidAudienceError])
    return claims


@cache
def _keys_at(url: str) -> jwt.PyJWKClient:
    """It keeps the keys for five minutes, and asks sooner for one that it does not know."""
    return jwt.PyJWKClient(url, timeout=8, cooldown_duration=2, headers={"User-Agent": "Baserate"})
