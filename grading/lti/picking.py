"""Deep Linking: the answer that tells a platform which labs to add."""

import secrets
from collections.abc import Sequence
from typing import Any

from grading.lti import keys
from grading.lti.messages import DEEP, LTI, Launch
from grading.lti.models import Platform
from labs.models import Lab


def answer(platform: Platform, launch: Launch, labs: Sequence[Lab], launch_url: str) -> str:
    claims: dict[str, Any] = {
        f"{LTI}deployment_id": launch.deployment,
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": launch.version,
        f"{DEEP}content_items": [_item(lab, launch_url) for lab in labs],
        **({} if launch.data is None else {f"{DEEP}data": launch.data}),
    }
    return keys.signed(iss=platform.client_id, aud=platform.issuer, nonce=secrets.token_hex(16), **claims)


def _item(lab: Lab, url: str) -> dict[str, Any]:
    """It names the lab by its slug, which survives a copy of the course on either side."""
    item = {"type": "ltiResourceLink", "title": lab.title, "url": url, "custom": {"lab": lab.slug}}
    column = {"scoreMaximum": float(lab.out_of), "label": lab.title, "resourceId": lab.slug}
    is_graded = lab.out_of and lab.counts != Lab.Counting.NONE
    return item | {"window": {"targetName": "_blank"}, **({"lineItem": column} if is_graded else {})}
