import pytest
from django.utils import timezone

from courseware.refusals import Forbidden, Invalid
from labs.models import HintRung, LabVersion
from labs.versions import publish
from tests.classroom import AtLab
from tests.files import FIRST_LAB

SOURCE = FIRST_LAB.read_text()


def test_an_attempt_stays_on_the_version_that_it_started(room, past_gate):
    lab = room.publish(SOURCE.replace("key: price", "key: rare").replace("points: 2", "points: 6"))
    newcomer = AtLab(room.seat("newcomer"), lab)
    newcomer.run("call", "other")
    scores = []
    for student in (past_gate, newcomer):
        student.save(why="price")
        receipt = student.submit().json()
        scores.append((receipt["score"], receipt["max_score"]))
    assert scores == [(1, 4), (0, 8)]


def test_the_same_text_with_other_line_endings_is_no_new_version(room, lab):
    room.publish(SOURCE.replace("\n", "\r\n"))
    assert LabVersion.objects.count() == 1


def test_a_broken_text_leaves_the_live_version_alone(room, lab):
    with pytest.raises(Invalid, match="Line"):
        room.publish(SOURCE.replace("key: price", "key: nothing"))
    assert list(LabVersion.objects.all()) == [lab.version]


def test_publishing_stores_the_ladders(lab):
    assert list(HintRung.objects.values_list("ladder__block", "number", "after")) == [("line", 1, 2), ("line", 2, 4)]


def test_a_version_is_written_once(lab):
    with pytest.raises(TypeError, match="written once"):
        lab.version.save()


@pytest.mark.parametrize("slug", ["login", "Name", "two words", "", "x" * 65])
def test_a_slug_must_fit_an_address_and_an_export(room, slug):
    with pytest.raises(Invalid):
        room.publish(slug=slug)


def test_a_ta_cannot_publish(room, ta):
    with pytest.raises(Forbidden):
        publish(actor=ta.seat.user, course=room.course, slug="new", source=SOURCE, now=timezone.now())


def test_a_student_who_has_only_looked_gets_the_corrected_text(room, student):
    student.page()
    room.publish(SOURCE.replace("cheapest threshold?", "best threshold?"))
    assert (student.state()["version"], student.block("call")["prompt"]) == (2, "Is 0.5 the best threshold?")
