"""An LMS on loopback. lti1p3platform signs launches, grants tokens and checks what comes back.

It leaves paging and refusals to its host, so those are written here, as Canvas and Moodle document them.
"""

import json
import logging
from datetime import datetime
from functools import cache
from html import escape
from itertools import count
from threading import Thread
from urllib.parse import urlencode

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request as PlatformRequest
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug import Request, Response
from werkzeug.serving import make_server

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, TEACHER = [f"{VOCABULARY}membership#Learner"], [f"{VOCABULARY}membership#Instructor"]
ASSISTANT = [*TEACHER, f"{VOCABULARY}membership/Instructor#TeachingAssistant"]
CANVAS = "https://canvas.instructure.com/lti/submission"
PAGE = 2

logging.getLogger("werkzeug").setLevel(logging.ERROR)
_numbers = count(1)


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem().decode(), key.export_to_pem(private_key=True, password=None).decode()


def form_to(url, fields, label="Go", target="_self"):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields.items())
    return f'<form method="post" action="{url}" target="{target}">{inputs}<button>{label}</button></form>'


class Asked(PlatformRequest):
    def build_metadata(self, request):
        parts = {"get_data": request.args.to_dict(), "form_data": request.form.to_dict(), "headers": request.headers}
        return {"method": request.method, "json": request.get_json(force=True, silent=True), **parts}


class Launching(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, tool_url, kind="canvas"):
        self.server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        # To a browser, this is another site than 127.0.0.1.
        self.url, self.tool_url, self.kind = f"http://localhost:{self.server.port}", tool_url, kind
        self.client_id, self.audience = f"client-{self.server.port}-{next(_numbers)}", ""
        self.people, self.links, self.scores, self.grants, self.hints = {}, {}, [], [], {}
        # What is wrong with the next launches, and the answers to give to the next calls.
        self.claims, self.lifetime, self.signer, self.outages = {}, 300, None, []
        self._registration = Registration().set_iss("https://lms.example.edu").set_client_id(self.client_id)
        self._registration.set_deployment_id("1:a").set_tool_key_set_url(f"{tool_url}/lti/keys/")
        self._registration.set_launch_url(f"{tool_url}/lti/launch/").set_deeplink_launch_url(
            f"{tool_url}/lti/launch/?pick"
        )
        self.use_key("first")

    def get_registration_by_params(self, **params):
        return self._registration

    def use_key(self, name):
        self._registration.set_platform_public_key(key_pair(name)[0]).set_platform_private_key(key_pair(name)[1])

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    @property
    def details(self):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "keys")}
        return {
            "name": "Campus LMS",
            "issuer": "https://lms.example.edu",
            "client_id": self.client_id,
            "deployments": "1:a",
            **urls,
        }

    def enrol(self, subject, roles=LEARNER, **details):
        self.people[subject] = {"user_id": subject, "roles": roles, "name": subject.title(), **details}

    def column(self, lab):
        return f"{self.url}/Items/{lab}?type_id=7"

    def login(self, subject, lab=None):
        """With no lab, it is to pick some."""
        self.hints[hint := f"hint {next(_numbers)}"] = lab
        target = self._registration.get_launch_url() if lab else self._registration.get_deeplink_launch_url()
        named = {"iss": self.details["issuer"], "client_id": self.client_id, "target_link_uri": target}
        return {**named, "login_hint": subject, "lti_message_hint": hint}

    def course_page(self, subject, lab=""):
        return f"{self.url}/course?{urlencode({'subject': subject, 'lab': lab})}"

    def launch(self, request):
        asked = request.args
        assert [asked[name] for name in ("scope", "response_type", "response_mode", "prompt", "redirect_uri")] == [
            *("openid", "id_token", "form_post", "none", self._registration.get_launch_url())
        ]
        # As in Moodle, a hint is good once.
        person, lab = self.people[asked["login_hint"]], self.hints.pop(asked["lti_message_hint"])
        message = Launching(Asked(request), self).set_id_token_expiration(self.lifetime)
        message.set_user_data(person["user_id"], person["roles"], person["name"], person.get("email"))
        message.set_launch_context_claim("course-9", context_title="Models 101")
        message.set_ags(f"{self.url}/Items?type_id=7", lab and self.column(lab)).set_nrps(f"{self.url}/Members")
        message.set_extra_claims({f"{LTI}lis": {"person_sourcedid": person.get("lis_person_sourcedid")}})
        if lab:
            message.set_resource_link_claim(f"link-{lab}")
            message.set_custom_parameters_claim(self.links.get(lab, {"custom": {"lab": lab}})["custom"])
        else:
            message.set_dl(f"{self.url}/picked", accept_types=["ltiResourceLink"], extra_data="ours")
        fields = {name: value for name, value in message.lti_launch().items() if name != "launch_url"}
        if self.claims or self.signer:
            claims = jwt.decode(fields["id_token"], options={"verify_signature": False}) | self.claims
            claims, header = (
                {k: v for k, v in claims.items() if v is not None},
                jwt.get_unverified_header(fields["id_token"]),
            )
            fields["id_token"] = jwt.encode(
                claims, *(self.signer or (key_pair("first")[1], "RS256")), {"kid": header["kid"]}
            )
        return fields

    def grade_of(self, subject):
        return next((score.get("scoreGiven") for score in reversed(self.scores) if score["userId"] == subject), "never")

    def _answer(self, request):
        match request.path.split("/")[1:]:
            case ["course"]:
                fields = self.login(request.args["subject"], request.args["lab"])
                page = form_to(f"{self.tool_url}/lti/login/", fields, "Launch", "tool")
                return Response(f'{page}<iframe name="tool" width="900" height="600"></iframe>', mimetype="text/html")
            case ["auth"]:
                page = form_to(request.args["redirect_uri"], self.launch(request))
                return Response(f"{page}<script>document.forms[0].submit()</script>", mimetype="text/html")
            case ["keys"]:
                return Response(json.dumps(self.get_jwks()))
            case ["picked"]:
                self.links |= {item["custom"]["lab"]: item for item in self.validate_deeplinking_resp(request.form)}
                self.picked = jwt.decode(request.form["JWT"], options={"verify_signature": False})
                return Response(f"Added {len(self.links)}")
            case ["token"]:
                self.grants.append(
                    said := jwt.decode(request.form["client_assertion"], options={"verify_signature": False})
                )
                if (said["iss"], said["sub"], said["aud"]) != (
                    self.client_id,
                    self.client_id,
                    self.audience or request.url,
                ):
                    return Response('{"error": "invalid_client"}', 400)
                return Response(json.dumps(self.get_access_token(request.form)))
            case _ if self.outages and (outage := self.outages.pop(0)):
                return outage() if callable(outage) else Response(outage[1], outage[0])
            case path:
                return self._service(request, path)

    def _service(self, request, path):
        token = request.headers["Authorization"].removeprefix("Bearer ")
        assert jwt.decode(token, options={"verify_signature": False})["sub"] == self.client_id
        grades = self._open(AssignmentsGradesService, request, f"{self.url}/Items")
        if path == ["Members"]:
            roster = self._open(NamesRoleProvisioningService, request, f"{self.url}/Members")
            assert self.validate_token(token, roster.allowed_scopes)
            assert request.headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
            return self._paged(
                request, roster.clean_members([*map(dict, self.people.values())]), lambda part: {"members": part}
            )
        assert self.validate_token(token, grades.allowed_scopes)
        assert request.args["type_id"] == "7"
        if path == ["Items"]:
            items = [{"id": self.column(lab), **link["lineItem"]} for lab, link in self.links.items()]
            return self._paged(request, items, list)
        assert (path[2:], request.content_type) == (["scores"], "application/vnd.ims.lis.v1.score+json")
        return self._score(Asked(request).json | {"lab": path[1]})

    def _open(self, service, request, url):
        return type("Service", (service,), dict.fromkeys(service.__abstractmethods__))(Asked(request), self, url)

    def _paged(self, request, rows, wrap):
        # A capital in the address, which one library lower-cases.
        start = int(request.args.get("From", 0))
        later = {"Link": f'<{request.base_url}?type_id=7&From={start + PAGE}>; rel="next"'}
        return Response(json.dumps(wrap(rows[start : start + PAGE])), headers=later if rows[start + PAGE :] else {})

    def _score(self, score):
        is_canvas, at = self.kind == "canvas", datetime.fromisoformat(score["timestamp"])
        assert (at.tzinfo is not None, "." in score["timestamp"]) == (True, True)
        assert (score["activityProgress"], score["gradingProgress"]) == ("Completed", "FullyGraded")
        assert "scoreGiven" not in score or score["scoreMaximum"] > 0
        if self.people.get(score["userId"], {}).get("roles") != LEARNER:
            return Response('{"errors": "User not found in course or is not a student"}', 422 if is_canvas else 400)
        for earlier in (one for one in self.scores if (one["userId"], one["lab"]) == (score["userId"], score["lab"])):
            before = datetime.fromisoformat(earlier["timestamp"])
            if at < before if is_canvas else int(at.timestamp()) <= int(before.timestamp()):
                return Response("Refusing score with an earlier timestamp", 400 if is_canvas else 409)
        self.scores.append(score)
        return Response("{}")
