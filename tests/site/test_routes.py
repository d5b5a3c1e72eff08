import json
from collections import Counter
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from analytics import datasets
from courseware import first_administrator
from courseware.accounts import issue_token
from courseware.invitations import invitation_path
from courseware.models import AuditEntry, Enrollment, Role, User
from grading.lti.models import Platform
from labs.authoring import uploads
from labs.format.data_files import table_from
from labs.schedules import set_dates
from tests.busy import everything_stored, fill, work_through
from tests.classroom import AtLab, Classroom, signed_in
from tests.files import FIRST_LAB, png
from tests.labs.reports.owner import Owner, churn, csv
from tests.site.route_rules import OUTSIDERS, PASSWORD, RULES, WRONG_METHOD, Who

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
TITLE = "Course ml"
# The lab's title, a classmate's name, their answer, why they are locked out, and words from the lab and its hint.
SECRETS = ("Lab private", "Student-Private", "Answer private", "Reason private", "A scanner scores", "is dearer")
SIMULATION = "```simulate\nid: boot\njob: bootstrap_mean\ninputs: {values: [1, 2]}\nverdicts: [{say: Done.}]\n```"
CARD = "\n```modelcard\nid: card\ntitle: Card\nitems: {a: {title: A, say: B, closes: [C]}}\n```"


def test_every_route_answers_every_role_by_its_rule(db):
    routes, ruled = Counter(routes_in(get_resolver())), Counter(rule.route for rule in RULES)
    assert not routes - ruled, "These routes need a rule in route_rules.py."
    assert not ruled - routes, "These rules have no route."

    cookies, rows = set_up()
    before, faults = everything_stored(), []
    for rule in RULES:
        path = rule.path.format(**rows)
        body = {name: value.format(**rows) if isinstance(value, str) else value for name, value in rule.body.items()}
        match = resolve(path.partition("?")[0])
        assert rule.route == (match.view_name if match.url_name else match.route)
        for who in Who:
            client = Client(raise_request_exception=False)
            for method in METHODS:
                client.cookies.clear()
                client.cookies.load(cookies[who])
                with transaction.atomic():
                    response = send(client, method, path, body)
                    found = faults_in(response, rule, who, method, before)
                    faults += [f"{method} {path} as {who.name}: {fault}" for fault in found]
                    transaction.set_rollback(True)
    assert not faults, "\n".join(faults)


def routes_in(resolver, prefix="", namespace=""):
    for route in resolver.url_patterns:
        pattern = f"{prefix}{route.pattern}"
        if isinstance(route, URLResolver):
            yield from routes_in(route, pattern, f"{namespace}{route.namespace}:" if route.namespace else namespace)
        else:
            yield f"{namespace}{route.name}" if route.name else pattern


def set_up():
    """Two courses in use. Returns each person's cookie, and the rows that the rules name."""
    room, other = Classroom("ml"), Classroom("other")
    classmate = fill(room, "private", FIRST_LAB.read_text() + SIMULATION + CARD)
    lab = classmate.lab
    # The same slug, so that a look-up which forgets the course finds a lab.
    other.publish(slug=lab.slug)
    users = {Who.ADMINISTRATOR: User.objects.create(username="administrator", is_superuser=True)}
    for role in Role:
        users[Who[f"OTHER_{role.name}"]] = other.seat(f"other_{role.value}", role).user
    for who, role in [*((Who[role.name], role) for role in Role), (Who.DROPPED_STUDENT, Role.STUDENT)]:
        person = work_through(AtLab(room.seat(who.name.lower(), role), lab))
        person.save(takeaway="A change since handing in.")
        users[who] = person.seat.user
    users[Who.DROPPED_STUDENT].seats.update(dropped=True)

    User.objects.update(password=make_password(PASSWORD))
    cookies = {Who.ANONYMOUS: {}}
    for who, user in users.items():
        user.refresh_from_db()
        cookies[who] = {settings.SESSION_COOKIE_NAME: signed_in(user).session.session_key}

    issue_token(actor=None, user=classmate.seat.user, now=timezone.now())
    attempt = classmate.seat.attempts.get()
    owner = Owner(users[Who.STUDENT].seats.get())
    owner.upload(csv(churn(20))).make()
    section = room.course.sections.create(name="A")
    rows = {
        "section": section,
        "platform": Platform.objects.create(name="An LMS"),
        "coursetable": uploads.add(
            actor=None, course=room.course, name="own", table=table_from(b"a,b\n1,2"), now=timezone.now()
        ),
        "schedule": set_dates(actor=None, lab=lab, section=section, due_at=timezone.now(), now=timezone.now()),
        "report": owner.seat.reports.get(),
        "course": room.course,
        "lab": lab,
        "version": lab.version,
        "enrollment": classmate.seat,
        "user": classmate.seat.user,
        "apitoken": classmate.seat.user.tokens.get(),
        "auditentry": AuditEntry.objects.get(action="locked"),
        "lock": lab.locks.get(),
        "hintladder": lab.version.ladders.get(),
        "attempt": attempt,
        "submission": attempt.submissions.get(),
    }
    invitation = invitation_path(Enrollment.objects.create(course=room.course, name="Newcomer"))
    named = {"course_slug": room.course.slug, "lab_slug": lab.slug, "invitation": invitation}
    named["errand"] = signed_in(users[Who.INSTRUCTOR]).post(classmate.page_url + "regrade/")["Location"]
    named["image"] = f"/images/{datasets.store(png(), timezone.now(), 'image')}.png"
    named["setup"] = first_administrator.link_path()
    named["report_frames"] = owner.frames_url()
    return cookies, {name: row.pk for name, row in rows.items()} | named


def send(client, method, path, body):
    is_api = path.startswith("/api/")
    if method in ("GET", "HEAD"):
        return client.generic(method, path, query_params=body if is_api else None)
    if is_api:
        return client.generic(method, path, json.dumps(body), "application/json")
    return client.generic(method, path, urlencode(body), "application/x-www-form-urlencoded")


def faults_in(response, rule, who, method, before):
    if answers := rule.answers.get("GET" if method == "HEAD" else method):
        right = [answers[who]]
    else:
        # It does not matter whether the method or the person is turned away first.
        right = [WRONG_METHOD, *(answers[who] for answers in rule.answers.values() if answers[who].is_refusal)]
    location = response.get("Location", "")
    answer = next((a for a in right if a.status == response.status_code and location.startswith(a.leads_to)), None)
    # A redirect to sign in must not pass for success.
    if not answer or (location.startswith("/accounts/login/") and not answer.leads_to):
        yield f"{response.status_code} {location}, but the rule is {right}"
        return
    if answer.is_refusal and everything_stored() != before:
        yield "it changed what is stored"
    if answer.is_refusal or who in OUTSIDERS:
        secrets = SECRETS if rule.shows_title else (TITLE, *SECRETS)
        yield from (f"it shows {secret!r}" for secret in secrets if secret.encode() in response.content)
