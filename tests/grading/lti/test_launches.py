import re
import time

import pytest
from django.test import Client
from django.utils import timezone

from courseware.models import Enrollment, Role, User
from grading.lti import links
from grading.lti.models import Link, Platform
from grading.people.erasing import erase_person
from grading.people.finding import Person
from tests.classroom import Classroom, signed_in
from tests.lms import ASSISTANT, LEARNER, LTI, TEACHER, VOCABULARY, key_pair

LAB = "/courses/ml/labs/first-lab/"


def account_in(response):
    return User.objects.filter(pk=response.client.session.get("_auth_user_id")).first()


def assert_refused(response, words):
    assert (response.status_code in (400, 403), account_in(response)) == (True, None)
    assert words in response.content.decode()


def ticket_in(response):
    return re.search(r'name="ticket" value="([^"]+)', response.content.decode())[1]


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (LEARNER, "student"),
        (TEACHER, "instructor"),
        (ASSISTANT, "ta"),
        ([*LEARNER, f"{VOCABULARY}institution/person#Instructor"], "student"),
    ],
)
def test_a_launch_opens_its_lab_with_the_platforms_role_and_the_same_account_each_time(lms, roles, role):
    lms.enrol("bo", roles)
    first, second = lms.open("bo"), lms.open("bo")
    assert (first["Location"], first.client.get(LAB).status_code) == (LAB, 200)
    assert (account_in(first).seats.get().role, account_in(second)) == (role, account_in(first))


@pytest.mark.parametrize(
    "roles", [[], [f"{VOCABULARY}membership#Mentor"], [f"{VOCABULARY}institution/person#Instructor"]]
)
def test_someone_with_no_role_in_the_course_is_turned_away(lms, roles):
    lms.enrol("bo", roles)
    assert_refused(lms.open("bo"), "students and staff")


def test_canvass_test_student_gets_no_seat(lms):
    lms.enrol("test", [*LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"])
    assert_refused(lms.open("test"), "test student")


def test_a_seat_follows_a_change_of_role_but_keeps_one_that_was_made_here(lms):
    lms.enrol("bo", TEACHER), lms.open("bo"), lms.enrol("bo", LEARNER), lms.open("bo")
    assert lms.seat_of("bo").role == "student"
    Enrollment.objects.update(role=Role.TA)
    assert account_in(lms.open("bo")).seats.get().role == "ta"
    Enrollment.objects.update(dropped=True)
    assert_refused(lms.open("bo"), "dropped")


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ({"exp": 1}, "has expired"),
        ({"exp": None}, "no `exp`"),
        ({"iat": None}, "no `iat`"),
        ({"iat": 2**32}, "in the future"),
        ({"aud": "another"}, "another tool"),
        ({"azp": "another"}, "another tool"),
        ({"iss": "https://other.example.edu"}, "another platform"),
        ({"nonce": "guess"}, "not the one"),
        ({"sub": None}, "sub"),
        ({f"{LTI}deployment_id": "1"}, "deployment 1 is not registered"),
        ({f"{LTI}version": "1.1"}, "version"),
        ({f"{LTI}message_type": "LtiOther"}, "message_type"),
        ({f"{LTI}roles": None}, "roles"),
        ({f"{LTI}resource_link": None}, "names no link"),
        ({f"{LTI}context": {"id": "another"}}, "not linked"),
    ],
)
def test_a_launch_with_a_wrong_claim_is_refused(lms, claims, words):
    lms.claims = claims
    assert_refused(lms.open("ada"), words)
    assert not Enrollment.objects.exists()


@pytest.mark.parametrize(
    "signer", [lambda: (key_pair("other")[1], "RS256"), lambda: (None, "none"), lambda: ("k" * 32, "HS256")]
)
def test_a_launch_that_the_platform_did_not_sign_is_refused(lms, signer):
    lms.signer = signer()
    assert_refused(lms.open("ada"), "not signed")


def test_a_launch_is_good_once_and_only_in_the_browser_that_began_it(lms):
    form = lms.begin(browser := Client(), "ada")
    (thief := Client()).cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    assert browser.post("/lti/launch/", form).status_code == 302
    assert_refused(thief.post("/lti/launch/", form), "used already")
    assert_refused(Client().post("/lti/launch/", lms.begin(Client(), "ada")), "another browser")


def test_a_clock_that_is_a_little_ahead_and_several_audiences_are_allowed(lms):
    lms.claims = {"iat": int(time.time()) + 30, "aud": ["another", lms.client_id]}
    assert lms.open("ada")["Location"] == LAB
    lms.claims["azp"] = None
    assert_refused(lms.open("ada"), "another tool")


def test_a_new_key_is_fetched(lms):
    lms.open("ada"), lms.use_key("second"), time.sleep(2.1)
    assert lms.open("ada")["Location"] == LAB


def test_two_registrations_of_one_issuer_share_neither_people_nor_courses(lms, connect):
    (other := connect(Classroom("other").course)).enrol("ada", email="ada@example.edu")
    here, there = account_in(lms.open("ada")), account_in(other.open("ada"))
    assert (here != there, there.seats.get().course.slug) == (True, "other")
    assert_refused(Client().get("/lti/login/", lms.login("ada") | {"client_id": ""}), "No one platform")
    form = lms.begin(browser := Client(), "ada")
    Platform.objects.update(is_active=False)
    assert_refused(browser.post("/lti/launch/", form), "no longer connected")


@pytest.mark.parametrize(
    ("details", "is_taken"),
    [
        ({"student_id": "001"}, True),
        ({"email": "ADA@example.edu"}, True),
        ({"email": "ada@example.edu", "student_id": "002"}, False),
        ({"email": "ada@example.edu", "role": "instructor"}, False),
        ({}, False),
    ],
)
def test_a_newcomer_takes_the_rosters_seat_only_where_it_fits(lms, room, details, is_taken):
    seat = Enrollment.objects.create(course=room.course, name="Ada", **details)
    assert (account_in(lms.open("ada")).seats.get() == seat) == is_taken


def test_an_existing_account_is_opened_only_after_its_holder_has_signed_in_and_agreed(lms, room):
    ada, eve = room.seat("ada", email="ada@example.edu").user, room.seat("eve").user
    launched = lms.open("ada")
    assert (launched["Location"], account_in(launched)) == ("/lti/connect/", None)
    assert signed_in(ada).post("/lti/connect/").status_code == 403
    launched.client.force_login(eve)
    assert launched.client.post("/lti/connect/").status_code == 403

    (browser := lms.open("ada").client).force_login(ada)
    assert b"Is this you?" in browser.get("/lti/connect/").content
    assert account_in(lms.open("ada")) is None
    assert browser.post("/lti/connect/")["Location"] == LAB
    assert account_in(lms.open("ada")) == ada
    User.objects.update(is_superuser=True)
    assert_refused(lms.open("ada"), "site administrator")


def test_linking_takes_an_instructor_on_each_side_and_a_code_works_once(lms, room, instructor, ta):
    lms.link.delete(), lms.enrol("grace", TEACHER), lms.enrol("tom", ASSISTANT)
    assert_refused(lms.open("tom", None), "not linked")
    assert ta.client.post("/courses/ml/gradebook/lms/", {"code": ""}).status_code == 403
    ticket, code = ticket_in(lms.open("grace")), links.code_for(actor=instructor.seat.user, course=room.course)
    assert b"incomplete" in Client().post("/lti/link/", {"ticket": ticket, "code": code[:-1]}).content
    assert b"Linked to" in Client().post("/lti/link/", {"ticket": ticket, "code": f" {code} "}).content
    assert lms.open("grace")["Location"] == "/lti/connect/"
    assert_refused(lms.open("ada", None), "staff")
    instructor.client.post("/courses/ml/gradebook/lms/", {"unlink": Link.objects.get().pk})
    Client().post("/lti/link/", {"ticket": ticket, "code": code})
    assert not Link.objects.exists()


def test_a_student_keeps_their_account_through_a_new_link_and_can_be_erased(lms, room):
    ada = account_in(lms.open("ada"))
    lms.link.delete()
    lms.link.save()
    assert account_in(lms.open("ada")) == ada
    erase_person(actor=None, person=Person.named(ada.username, None), now=timezone.now())
    assert (lms.link.members.count(), User.objects.count()) == (0, 0)
