"""What a platform says, as types. Whatever is missing or misshapen is refused by its name."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from courseware.models import Role
from courseware.project.environment import SAFE_ADDRESS

SPEC = "https://purl.imsglobal.org/spec/"
LTI, DEEP = f"{SPEC}lti/claim/", f"{SPEC}lti-dl/claim/"
GRADES, ROSTER = f"{SPEC}lti-ags/claim/endpoint", f"{SPEC}lti-nrps/claim/namesroleservice"
SCOPE = f"{SPEC}lti-ags/scope/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# In this order, since Canvas calls a teaching assistant an instructor too. A role at the institution gives nothing.
ROLES = {"/Instructor#TeachingAssistant": Role.TA, "#Instructor": Role.INSTRUCTOR, "#Learner": Role.STUDENT}


def _address(url: str) -> str:
    if url and not SAFE_ADDRESS.fullmatch(url):
        raise ValueError("it must start with https://")
    return url


def one_line(value: Any) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(value or "")).split())[:200]


Id = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00]+$")]
Words = Annotated[str, BeforeValidator(one_line)]
Address = Annotated[str, BeforeValidator(lambda url: url or ""), Field(max_length=1_000), AfterValidator(_address)]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, coerce_numbers_to_str=True, defer_build=True)


class Person(Message):
    """From a launch, or from a list of members."""

    subject: Id = Field(validation_alias=AliasChoices("sub", "user_id"))
    roles: list[str] = Field(validation_alias=AliasChoices(f"{LTI}roles", "roles"))
    status: Words = ""
    name: Words = ""
    given_name: Words = ""
    family_name: Words = ""
    email: Words = ""
    student_id: Words = Field(
        "", validation_alias=AliasChoices(AliasPath(f"{LTI}lis", "person_sourcedid"), "lis_person_sourcedid")
    )

    @property
    def role(self) -> Role | None:
        named = (role for end, role in ROLES.items() if {MEMBERSHIP + end, end.partition("#")[2]} & set(self.roles))
        return next(named, None) if self.status in ("", "Active") and TEST_USER not in self.roles else None

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()[:200] or f"LMS user {self.subject[:12]}"


class Launch(Person):
    platform: int
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(validation_alias=f"{LTI}message_type")
    version: Literal["1.3.0"] = Field(validation_alias=f"{LTI}version")
    deployment: Id = Field(validation_alias=f"{LTI}deployment_id")
    context: Id = Field(validation_alias=AliasPath(f"{LTI}context", "id"))
    title: Words = Field("", validation_alias=AliasPath(f"{LTI}context", "title"))
    resource: Words = Field("", validation_alias=AliasPath(f"{LTI}resource_link", "id"))
    lab: Words = Field("", validation_alias=AliasPath(f"{LTI}custom", "lab"))
    scopes: list[str] = Field([], validation_alias=AliasPath(GRADES, "scope"))
    column_url: Address = Field("", validation_alias=AliasPath(GRADES, "lineitem"))
    columns_url: Address = Field("", validation_alias=AliasPath(GRADES, "lineitems"))
    members_url: Address = Field("", validation_alias=AliasPath(ROSTER, "context_memberships_url"))
    return_url: Address = Field("", validation_alias=AliasPath(f"{DEEP}deep_linking_settings", "deep_link_return_url"))
    accepts: list[str] = Field([], validation_alias=AliasPath(f"{DEEP}deep_linking_settings", "accept_types"))
    accepts_several: bool = Field(False, validation_alias=AliasPath(f"{DEEP}deep_linking_settings", "accept_multiple"))
    data: Any = Field(None, validation_alias=AliasPath(f"{DEEP}deep_linking_settings", "data"))

    @property
    def is_picking(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"


class LineItem(Message):
    url: Address = Field(validation_alias="id")
    lab: Words = Field("", validation_alias="resourceId")
