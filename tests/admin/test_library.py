from courseware.models import Role
from labs import shipped
from tests.classroom import AtLab, signed_in

URL = "/admin/labs/lab/library/"


def test_an_instructor_adds_the_whole_course_in_one_step(room):
    client = signed_in(room.seat("grace", Role.INSTRUCTOR).user)
    assert client.post(URL, {"course": room.course.pk, "labs": list(shipped.labs())}).status_code == 302
    assert [lab.slug for lab in room.course.labs.all()] == list(shipped.labs())
    seat = room.seat("ada")
    assert all(AtLab(seat, lab).page().status_code == 200 for lab in room.course.labs.all())


def test_a_lab_that_the_course_has_is_never_replaced(room):
    client, own = signed_in(room.seat("grace", Role.INSTRUCTOR).user), room.publish(slug="rare-events")
    response = client.post(URL, {"course": room.course.pk, "labs": ["model-card", "rare-events"]})
    assert "Nothing was added" in response.content.decode()
    assert [lab.version for lab in room.course.labs.all()] == [own.version]
