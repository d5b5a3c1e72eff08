"""An instructor of one course, who also has a lesser seat in another, gets nothing of the other."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseware.models import AuditEntry, Course, Enrollment, Role
from grading.models import Submission
from labs.models import Attempt, HintLadder, Lab, Lock
from tests.admin.desk import text, url
from tests.busy import everything_stored, fill
from tests.files import FIRST_LAB

# Each model, with its way to a course.
MODELS = {
    Course: "pk",
    Enrollment: "course",
    Lab: "course",
    Lock: "lab__course",
    HintLadder: "version__lab__course",
    Attempt: "lab__course",
    Submission: "attempt__lab__course",
    AuditEntry: "course",
}


def rows(model, room):
    return model.objects.filter(**{MODELS[model]: room.course.pk})


@pytest.fixture(params=[Role.TA, Role.STUDENT])
def theirs(request, room, other_room, desk):
    """The other course's student. Every name in that course holds the word "elsewhere"."""
    fill(room, "here", FIRST_LAB.read_text())
    Enrollment.objects.create(course=other_room.course, user=desk.user, role=request.param, name="Guest elsewhere")
    return fill(other_room, "elsewhere", FIRST_LAB.read_text())


def test_lists_and_their_filters_hold_own_courses_alone(desk, root, room, theirs):
    for model in MODELS:
        assert set(desk.listed(model)) == set(rows(model, room)) != set()
        assert "elsewhere" not in text(desk.get(model)).lower()
        assert "elsewhere" in text(root.get(model)).lower()


def test_search_finds_own_courses_alone(desk, root, theirs):
    for model in MODELS:
        assert desk.listed(model, q="elsewhere") == []
        assert root.listed(model, q="elsewhere") != []


def test_an_address_that_names_another_course_lists_nothing(desk, root, other_room, theirs):
    asked = [(model, {"course": other_room.course.pk}) for model in MODELS if model is not Course]
    asked += [(model, {"lab": theirs.lab.pk}) for model in (Lock, HintLadder, Attempt, Submission)]
    asked += [(Attempt, {"seat": theirs.seat.pk}), (Submission, {"attempt": theirs.seat.attempts.get().pk})]
    for model, query in asked:
        assert desk.listed(model, **query) == []
        assert set(root.listed(model, **query)) == set(rows(model, other_room))


@pytest.mark.parametrize(
    ("model", "query"),
    [
        (Enrollment, {"user__password__startswith": "argon2"}),
        (Enrollment, {"user__seats__course__slug": "elsewhere"}),
        (Enrollment, {"role__exact": "\0"}),
        (Attempt, {"seat": "9" * 30}),
        (Lab, {"id__in": "9" * 30}),
    ],
)
def test_a_lookup_that_no_filter_offers_is_refused(desk, model, query):
    assert desk.get(model, **query).status_code == 400


def test_another_courses_row_is_answered_as_a_missing_one(desk, other_room, theirs):
    before = everything_stored()
    for model in MODELS:
        for page in ("change", "history", "delete"):
            for send in (desk.client.get, desk.client.post):
                foreign = send(url(rows(model, other_room).last(), page), {"post": "yes"})
                missing = send(url(model, page, 10**6), {"post": "yes"})
                assert (foreign.status_code, missing.status_code) == (404, 404)
                assert str(foreign.context["reason"]) == str(missing.context["reason"])
                assert "elsewhere" not in text(foreign).lower()
    assert everything_stored() == before


def test_forms_offer_own_courses_alone_even_when_the_address_suggests_another(desk, other_room, theirs):
    suggested = {"course": other_room.course.pk, "lab": theirs.lab.pk, "seat": theirs.seat.pk}
    for model in (Enrollment, Lab, Lock):
        assert "elsewhere" not in desk.open(model, "add", **suggested).text.lower()


def test_a_forged_foreign_key_is_a_form_error(desk, lab, other_room, theirs):
    before, course = everything_stored(), other_room.course.pk
    assert "course" in desk.open(Enrollment, "add").save(course=course, name="Intruder").errors
    assert "Select a valid choice" in desk.open(Lab, "add").save(course=course, title="New").text
    assert "lab" in desk.open(Lock, "add").save(lab=theirs.lab.pk).errors
    assert "seat" in desk.open(Lock, "add").save(lab=lab.pk, seat=theirs.seat.pk).errors
    assert everything_stored() == before


def test_an_action_with_a_forged_id_changes_no_row(desk, room, lab, other_room, theirs):
    before = everything_stored()
    for forged in (theirs.lab.pk, "x", "9" * 30):
        for action in ("lock_for_class", "unlock_for_class", "release", "withhold"):
            assert "Nothing changed" in desk.act(Lab, action, lab.pk, forged)
    assert "Nothing changed" in desk.act(Lock, "unlock", rows(Lock, room).get().pk, rows(Lock, other_room).get().pk)
    assert everything_stored() == before


def test_select_all_reaches_own_courses_alone(desk, room, lab, theirs):
    desk.client.post(url(Lab), {"action": "release", "_selected_action": [lab.pk], "select_across": 1, "index": 0})
    assert set(Lab.objects.filter(released_at__isnull=False)) == set(rows(Lab, room))


def test_recent_changes_end_with_the_seat_that_made_them(desk, other_room):
    seat = Enrollment.objects.create(course=other_room.course, user=desk.user, role=Role.INSTRUCTOR, name="Guest")
    desk.open(other_room.course).save(summary="New words.")
    assert "Course elsewhere" in text(desk.client.get("/admin/"))
    Enrollment.objects.filter(pk=seat.pk).update(role=Role.TA)
    assert "Course elsewhere" not in text(desk.client.get("/admin/"))


def test_there_is_no_autocomplete_to_ask(desk):
    query = {"app_label": "labs", "model_name": "lock", "field_name": "seat"}
    assert desk.client.get("/admin/autocomplete/", query).status_code == 404


def test_a_list_takes_as_many_queries_for_many_rows_as_for_one(desk, root, room, other_room):
    def counts():
        pages = [*map(url, MODELS), url(Lock, "add"), url(type(root.user)), "/admin/"]
        found = {}
        for person in (desk, root):
            for page in pages:
                with CaptureQueriesContext(connection) as queries:
                    person.client.get(page)
                found[person.user.username, page] = len(queries)
        return found

    fill(room, "first", FIRST_LAB.read_text())
    few = counts()
    for number, where in enumerate([room, room, other_room]):
        fill(where, f"more{number}", FIRST_LAB.read_text())
    assert counts() == few
