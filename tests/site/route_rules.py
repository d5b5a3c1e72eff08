"""What every route answers to every kind of person.

Each rule asks about one course. Someone outside it is told that it does not exist (404), and someone inside it who
lacks the role is told so (403). A site administrator manages every course but has a seat in none, and so has no work.
"""

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

Who = Enum(
    "Who", "ANONYMOUS STUDENT TA INSTRUCTOR OTHER_INSTRUCTOR OTHER_TA OTHER_STUDENT DROPPED_STUDENT ADMINISTRATOR"
)

EVERYONE = frozenset(Who)
SIGNED_IN = EVERYONE - {Who.ANONYMOUS}
SEATED = frozenset({Who.STUDENT, Who.TA, Who.INSTRUCTOR})
STAFF = frozenset({Who.TA, Who.INSTRUCTOR, Who.ADMINISTRATOR})
TEACHING = frozenset({Who.INSTRUCTOR, Who.ADMINISTRATOR})
IN_ADMIN = TEACHING | {Who.OTHER_INSTRUCTOR}
ADMINISTRATOR = frozenset({Who.ADMINISTRATOR})
OUTSIDERS = EVERYONE - SEATED - ADMINISTRATOR


class Answer(NamedTuple):
    status: int
    is_refusal: bool = False
    leads_to: str = ""


OK, CREATED, DONE = Answer(200), Answer(201), Answer(302)
SIGN_IN = Answer(302, True, "/accounts/login/")
FORM_ERROR, TURNED_BACK = Answer(200, True), Answer(302, True)
NO_SIGN_IN, FORBIDDEN, MISSING, WRONG_METHOD = (Answer(status, True) for status in (401, 403, 404, 405))


@dataclass(frozen=True)
class Rule:
    route: str
    """The route's name, or its pattern if it has none."""
    path: str
    """Braces name a row of the course, here and in `body`."""
    answers: dict[str, dict[Who, Answer]]
    """By method. Any other method must be refused."""
    body: dict = field(default_factory=dict)
    """A valid request, so that only the person can be the reason for a refusal."""
    shows_title: bool = False
    """Whether someone outside the course may learn its title here."""


def to(people, answer):
    return dict.fromkeys(people, answer)


def page(allowed, answer=OK):
    return to(EVERYONE, MISSING) | to(SEATED, FORBIDDEN) | {Who.ANONYMOUS: SIGN_IN} | to(allowed, answer)


def api(allowed, answer=OK):
    return page(allowed, answer) | {Who.ANONYMOUS: NO_SIGN_IN}


def admin(allowed, answer=OK, *, other_instructor=None):
    other = {Who.OTHER_INSTRUCTOR: other_instructor} if other_instructor else {}
    return to(SIGNED_IN, FORBIDDEN) | {Who.ANONYMOUS: SIGN_IN} | other | to(allowed, answer)


def account_form(route, path, shown, sent, body):
    # Django's form views take a PUT for a POST with nothing filled in.
    empty = {who: FORM_ERROR if answer == OK else answer for who, answer in shown.items()}
    return Rule(route, path, {"GET": shown, "POST": sent, "PUT": empty}, body)


def admin_pages(app, model, *, readers=IN_ADMIN, add=(), change=(), delete=(), form=None, action=None):
    """The six routes of one model. `add`, `change` and `delete` say who may."""
    name, base, row = f"admin:{app}_{model}", f"/admin/{app}/{model}/", f"{{{model}}}"
    foreign = MISSING if Who.OTHER_INSTRUCTOR in readers else FORBIDDEN
    owners = readers - {Who.OTHER_INSTRUCTOR}
    reading = admin(owners, other_instructor=foreign)
    acting = admin(owners, DONE, other_instructor=TURNED_BACK if foreign == MISSING else None)
    adding = admin(set(add) & owners, DONE, other_instructor=FORM_ERROR if Who.OTHER_INSTRUCTOR in add else None)
    to_its_page = admin(IN_ADMIN, DONE)
    return [
        Rule(
            f"{name}_changelist",
            base,
            {"GET": admin(readers), "POST": acting if action else admin(readers)},
            {"action": action, "_selected_action": row, "index": 0} if action else {},
        ),
        Rule(f"{name}_add", f"{base}add/", {"GET": admin(add), "POST": adding}, form or {}),
        Rule(
            f"{name}_change",
            f"{base}{row}/change/",
            {"GET": reading, "POST": admin(change, DONE, other_instructor=foreign)},
            form or {},
        ),
        Rule(
            f"{name}_delete",
            f"{base}{row}/delete/",
            {"GET": admin(delete, other_instructor=foreign), "POST": admin(delete, DONE, other_instructor=foreign)},
            {"post": "yes"},
        ),
        Rule(f"{name}_history", f"{base}{row}/history/", {"GET": reading, "POST": reading}),
        Rule(f"{base[1:]}<path:object_id>/", f"{base}{row}/", {"GET": to_its_page, "POST": to_its_page}),
    ]


PASSWORD, NEW_PASSWORD = "the first password", "the second password"
NEW = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
COURSE = "/courses/{course_slug}/"
LAB = COURSE + "labs/{lab_slug}/"
API = "/api/v1" + LAB
STUDENT = LAB + "students/{enrollment}/"
LATER = "2100-01-01T12:00"
JOB = {"block": "boot", "value": {}}

ACCOUNTS = [
    Rule("home", "/", {"GET": page(SIGNED_IN)}),
    Rule("join", "/join/", {"GET": to(EVERYONE, OK), "POST": to(EVERYONE, FORM_ERROR)}, {"code": "guess", "name": "N"}),
    Rule(
        "account-help", "/accounts/help/", dict.fromkeys(["GET", "POST"], to(EVERYONE, OK)), {"email": "a@example.edu"}
    ),
    Rule("password-reset", "/accounts/reset/MQ/guess/", dict.fromkeys(["GET", "POST"], to(EVERYONE, FORM_ERROR)), NEW),
    Rule(
        "account-email",
        "/accounts/email/",
        {"GET": page(SIGNED_IN), "POST": page(SIGNED_IN, DONE)},
        {"email": "a@example.edu", "password": PASSWORD},
    ),
    Rule("image", "{image}", {"GET": page(SIGNED_IN)}),
    Rule(
        "setup", "{setup}", dict.fromkeys(["GET", "POST"], to(EVERYONE, MISSING)), {"login": "n", "password": PASSWORD}
    ),
    Rule(
        "account-tokens",
        "/accounts/tokens/",
        dict.fromkeys(["GET", "POST"], page(SIGNED_IN)),
        {"name": "N", "password": PASSWORD},
    ),
    # Single sign-on is not set up here.
    Rule("sso", "/accounts/sso/", {"POST": to(EVERYONE, MISSING)}),
    Rule("sso-connect", "/accounts/sso/connect/", dict.fromkeys(["GET", "POST"], page(SIGNED_IN, MISSING))),
    Rule("openid_connect_callback", "/accounts/sso/callback/", {"GET": to(EVERYONE, MISSING)}),
    # Only a platform's signature opens these, and a sign-in adds nothing.
    Rule("lti-keys", "/lti/keys/", {"GET": to(EVERYONE, OK)}),
    Rule("lti-login", "/lti/login/", dict.fromkeys(["GET", "POST"], to(EVERYONE, Answer(400, True)))),
    *(Rule(f"lti-{name}", f"/lti/{name}/", {"POST": to(EVERYONE, FORBIDDEN)}) for name in ("launch", "link", "pick")),
    Rule("lti-connect", "/lti/connect/", dict.fromkeys(["GET", "POST"], page(SIGNED_IN, FORBIDDEN))),
    Rule("healthz", "/healthz", {"GET": to(EVERYONE, OK)}),
    Rule("schema", "/api/v1/schema/", {"GET": to(EVERYONE, OK)}),
    Rule(
        "invitation",
        "{invitation}",
        # The link is the permission, but nobody holds two seats in one course.
        {"GET": to(EVERYONE, OK), "POST": to(EVERYONE, DONE) | to(SEATED | {Who.DROPPED_STUDENT}, Answer(400, True))},
        {"login": "newcomer", "password": NEW_PASSWORD},
        shows_title=True,
    ),
    account_form(
        "account_login",
        "/accounts/login/",
        to(SIGNED_IN, TURNED_BACK) | {Who.ANONYMOUS: OK},
        to(SIGNED_IN, TURNED_BACK) | {Who.ANONYMOUS: DONE},
        {"login": "other_student", "password": PASSWORD},
    ),
    Rule(
        "account_logout",
        "/accounts/logout/",
        {"GET": page(SIGNED_IN), "POST": to(EVERYONE, Answer(302, leads_to="/accounts/login/"))},
    ),
    Rule("account_inactive", "/accounts/inactive/", {"GET": to(EVERYONE, OK)}),
    account_form(
        "account_change_password",
        "/accounts/password/change/",
        page(SIGNED_IN),
        page(SIGNED_IN, DONE),
        {"oldpassword": PASSWORD, **NEW},
    ),
    # Whoever has a password must give it to change it.
    account_form(
        "account_set_password",
        "/accounts/password/set/",
        *[page(SIGNED_IN, Answer(302, True, "/accounts/password/change/"))] * 2,
        NEW,
    ),
]

PAGES = [
    Rule("course", COURSE, {"GET": page(SEATED)}),
    Rule("lab", LAB, {"GET": page(SEATED)}),
    Rule("table-file", LAB + "data/parcels.csv", {"GET": page(SEATED)}),
    Rule("card-file", LAB + "cards/card/", {"GET": page(SEATED)}),
    Rule("restart-trial", LAB + "restart/", {"POST": page(SEATED & STAFF, DONE)}),
    Rule("practise", LAB + "practise/", {"POST": page(()) | {Who.ADMINISTRATOR: MISSING}}),
    Rule("class-view", LAB + "class/", {"GET": page(STAFF)}),
    Rule(
        "extensions",
        LAB + "extensions/",
        {"GET": page(STAFF), "POST": page(TEACHING, DONE)},
        {"seats": "{enrollment}", "due_at": LATER},
    ),
    Rule("regrade", LAB + "regrade/", {"GET": page(TEACHING), "POST": page(TEACHING, DONE)}),
    Rule("errand", "{errand}", {"GET": to(EVERYONE, MISSING) | {Who.ANONYMOUS: SIGN_IN, Who.INSTRUCTOR: OK}}),
    Rule("marking", LAB + "marking/why/", {"GET": page(STAFF)}),
    Rule(
        "mark",
        LAB + "marking/why/{submission}/",
        {"GET": page(STAFF), "POST": page(STAFF, DONE)},
        {"points": 0, "comment": "C"},
    ),
    Rule(
        "record",
        STUDENT,
        {"GET": page(STAFF), "POST": page(STAFF, DONE)},
        {"kind": "excusal", "reason": "R", "seen": 0},
    ),
    Rule("draft", STUDENT + "draft/", {"GET": page(STAFF)}),
    Rule("draft-pulse", STUDENT + "draft/pulse/", {"GET": page(STAFF)}),
    Rule("draft-frames", STUDENT + "draft/frames/?block=line", {"GET": page(STAFF)}),
    Rule("export", COURSE + "gradebook/export/", {"GET": page(STAFF)}),
    Rule("fill", COURSE + "gradebook/fill/", {"GET": page(STAFF), "POST": page(STAFF)}),
    Rule("lms", COURSE + "gradebook/lms/", {"GET": page(STAFF), "POST": page(TEACHING)}, {"code": ""}),
    Rule("release", LAB + "release/", {"POST": page(STAFF, DONE)}),
    Rule("gradebook", COURSE + "gradebook/", {"GET": page(STAFF)}),
    Rule("grades-file", COURSE + "gradebook/grades.csv", {"GET": page(STAFF)}),
    Rule("submission", COURSE + "submissions/{submission}/", {"GET": page(STAFF)}),
]

REPORT = COURSE + "reports/{report}/"


def own(answer=OK):
    """The report is the student's. To everyone else, staff included, it does not exist."""
    return to(EVERYONE, MISSING) | {Who.ANONYMOUS: SIGN_IN, Who.STUDENT: answer}


REPORTS = [
    Rule("reports", COURSE + "reports/", {"GET": page(SEATED), "POST": page(SEATED, Answer(400))}),
    Rule("report", REPORT, {"GET": own()}),
    Rule(
        "report-choices",
        REPORT + "choices/",
        {"GET": own(), "POST": own(DONE)},
        {"label": 3, "score": 4, "positive": "high", "fp": 1, "fn": 2, "min_size": 5},
    ),
    Rule("report-sheet", REPORT + "sheet/", {"POST": own(DONE)}),
    Rule("report-cancel", REPORT + "cancel/", {"POST": own(DONE)}),
    Rule("report-delete", REPORT + "delete/", {"GET": own(), "POST": own(DONE)}),
    Rule("report-progress", REPORT + "progress/", {"GET": own()}),
    Rule("report-frames", "{report_frames}", {"GET": own()}),
]

ENDPOINTS = [
    Rule(
        "api-attempt",
        API + "attempt/",
        {"GET": api(SEATED), "PATCH": api(SEATED)},
        {"base_revision": 0, "answers": {"precision": "0.6"}},
    ),
    Rule("api-runs", API + "attempt/runs/", {"POST": api(SEATED)}, {"block": "precision", "value": "0.6"}),
    Rule("api-jobs", API + "attempt/jobs/?block=boot", dict.fromkeys(["GET", "POST", "DELETE"], api(SEATED)), JOB),
    Rule("api-hints", API + "attempt/hints/", {"POST": api(SEATED)}, {"block": "line", "rung": 1}),
    Rule("api-frames", API + "attempt/frames/", {"GET": api(SEATED)}, {"block": "line"}),
    Rule("api-pulse", API + "attempt/pulse/", {"GET": api(SEATED)}),
    Rule("api-submissions", API + "attempt/submissions/", {"POST": api(SEATED, CREATED)}),
    Rule("api-grades", "/api/v1" + COURSE + "grades/", {"GET": api(STAFF)}),
    Rule("api-lock", API + "lock/", {"PUT": api(TEACHING), "DELETE": api(TEACHING)}),
    Rule("api-release", API + "release/", {"PUT": api(STAFF), "DELETE": api(STAFF)}),
]


def _either(answers):
    return {"GET": answers, "POST": answers}


def own_page(name, path, shown, sent, body=None):
    """One of admin's pages about a course, for its instructors."""
    answers = {"GET": shown, "POST": sent}
    answers = {method: admin(TEACHING, answer, other_instructor=MISSING) for method, answer in answers.items()}
    return Rule(f"admin:{name}", f"/admin/{path}", answers, body or {})


PLATFORM = dict.fromkeys(
    ["name", "issuer", "client_id", "deployments", "auth_url", "token_url", "keys_url"], "https://lms.example.edu"
)
COPY = {"title": "Next", "slug": "next", "days": 7}

ADMIN = [
    Rule("admin:index", "/admin/", _either(admin(IN_ADMIN))),
    Rule(
        "admin:labs_lab_library",
        "/admin/labs/lab/library/",
        {"GET": admin(IN_ADMIN), "POST": admin(TEACHING, DONE, other_instructor=FORM_ERROR)},
        {"course": "{course}", "labs": "rare-events"},
    ),
    Rule(
        "admin:personal-data", "/admin/personal-data/?seat={enrollment}", _either(admin(ADMINISTRATOR)), {"export": ""}
    ),
    own_page("labs_lab_write", "labs/lab/write/{course_slug}/{lab_slug}/", OK, OK, {"do": "look", "source": "x"}),
    own_page("labs_lab_publish", "labs/lab/publish/{course_slug}/{lab_slug}/", DONE, DONE),
    own_page("labs_lab_data", "labs/lab/data/{course_slug}/{lab_slug}/", OK, DONE, {"own": "parcels"}),
    own_page("courseware_course_copy", "courseware/course/copy/{course_slug}/", OK, DONE, COPY),
    own_page("courseware_course_export", "courseware/course/export/{course_slug}/", OK, OK),
    own_page("courseware_course_import", "courseware/course/import/{course_slug}/", OK, OK, {"days": 0}),
    *(
        replace(rule, answers=rule.answers | {"POST": admin(TEACHING, other_instructor=FORM_ERROR)})
        if "_add" in rule.route
        else rule
        for rule in admin_pages(
            "labs", "coursetable", add=IN_ADMIN, change=TEACHING, delete=TEACHING, form={"name": "n"}
        )
    ),
    Rule(
        "admin:invite",
        "/admin/invite/",
        {"GET": admin(IN_ADMIN), "POST": admin(TEACHING, other_instructor=FORM_ERROR)},
        {"course": "{course}"},
    ),
    Rule(
        "admin:courseware_enrollment_roster",
        "/admin/courseware/enrollment/roster/",
        {"GET": admin(IN_ADMIN), "POST": admin(TEACHING, other_instructor=FORM_ERROR)},
        {"course": "{course}"},
    ),
    *admin_pages("courseware", "section", add=IN_ADMIN, change=TEACHING, form={"course": "{course}", "name": "New"}),
    *admin_pages(
        "labs", "schedule", add=IN_ADMIN, change=TEACHING, delete=TEACHING, form={"lab": "{lab}", "due_at": LATER}
    ),
    Rule("admin:jsi18n", "/admin/jsi18n/", {"GET": admin(IN_ADMIN)}),
    Rule("admin:login", "/admin/login/", _either(to(EVERYONE, SIGN_IN)), {"username": "ta", "password": PASSWORD}),
    Rule("admin:logout", "/admin/logout/", _either(admin(IN_ADMIN, Answer(302, True, "/accounts/logout/")))),
    Rule(
        "admin:password_change",
        "/admin/password_change/",
        _either(admin(IN_ADMIN, Answer(302, True, "/accounts/password/change/"))),
    ),
    Rule(
        "admin:auth_user_password_change",
        "/admin/courseware/user/{user}/password/",
        {"GET": admin(ADMINISTRATOR), "POST": admin(ADMINISTRATOR, DONE)},
        NEW,
    ),
    *admin_pages(
        "courseware", "course", add=ADMINISTRATOR, change=TEACHING, form={"title": "N", "slug": "n", "time_zone": "UTC"}
    ),
    *admin_pages(
        "courseware",
        "enrollment",
        add=IN_ADMIN,
        change=TEACHING,
        form={"course": "{course}", "name": "New", "role": "instructor"},
    ),
    *admin_pages(
        "courseware",
        "user",
        readers=ADMINISTRATOR,
        add=ADMINISTRATOR,
        change=ADMINISTRATOR,
        form={"username": "new", "is_superuser": "on", **NEW},
    ),
    *admin_pages("courseware", "apitoken", readers=ADMINISTRATOR, delete=ADMINISTRATOR, action="revoke"),
    *admin_pages("courseware", "auditentry"),
    *admin_pages(
        "labs",
        "lab",
        add=IN_ADMIN,
        change=TEACHING,
        form={
            "course": "{course}",
            "title": "New",
            "position": 2,
            "counts": "score",
            "late_penalty": 0,
        },
        action="lock_for_class",
    ),
    *admin_pages(
        "labs",
        "lock",
        add=IN_ADMIN,
        change=TEACHING,
        delete=TEACHING,
        form={"lab": "{lab}", "reason": "New."},
        action="unlock",
    ),
    *admin_pages("labs", "hintladder"),
    *admin_pages("labs", "attempt"),
    *admin_pages("grading", "submission"),
    *admin_pages("grading", "platform", readers=ADMINISTRATOR, add=ADMINISTRATOR, change=ADMINISTRATOR, form=PLATFORM),
]

RULES = [*ACCOUNTS, *PAGES, *REPORTS, *ENDPOINTS, *ADMIN]
