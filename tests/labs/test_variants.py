import pytest
from django.utils import timezone

from courseware.models import Role
from labs.format.check import checked
from labs.problems import BrokenLab
from labs.versions import set_variants
from tests.classroom import AtLab
from tests.files import lab_text
from tests.labs.format.authoring import block

BODY = "Yours is {seed}.\n\n" + block("number", "id: q\nprompt: Ten times?\nkey: 10 * seed\npoints: 1")
LAB = lab_text(BODY, "show_score: submit\nvariants: {count: 3, requires: [seed % 2 == 0]}")


def seed_shown(person):
    return int(person.state()["blocks"][0]["body"].split()[-1].removesuffix(".</p>"))


def test_students_share_out_the_vetted_seeds_and_are_marked_on_their_own(room):
    lab = room.publish(LAB)
    students = [AtLab(room.seat(f"s{n}"), lab) for n in range(6)]
    assert sorted(map(seed_shown, students)) == [2, 2, 4, 4, 6, 6]
    for student in students:
        student.save(q="40")
        assert student.submit().json()["score"] == (seed_shown(student) == 4)
    assert seed_shown(AtLab(room.seat("ta", Role.TA), lab)) == 0


def test_turning_variants_off_changes_no_data_under_an_answer(room):
    lab = room.publish(LAB)
    started = AtLab(room.seat("started"), lab)
    started.save(q="1")
    before = seed_shown(started)
    set_variants(actor=None, lab=lab, in_use=False, now=timezone.now())
    room.publish(LAB + "More words.")
    assert (seed_shown(started), seed_shown(AtLab(room.seat("new"), lab))) == (before, 0)


@pytest.mark.parametrize(
    ("front", "body", "words"),
    [
        ("variants: {count: 3, requires: [seed < 3]}", BODY, "Only 2 of 150 seeds meet"),
        ("variants: {count: 3, requires: [seed > 0]}", BODY, "unvaried data must meet this too"),
        ("variants: 3", block("number", "id: q\nprompt: P\nkey: 4\nmistakes: [{key: 2 * seed, say: No}]"), "variant 2"),
    ],
)
def test_a_pool_that_cannot_be_filled_or_holds_a_fault_is_refused(front, body, words):
    with pytest.raises(BrokenLab) as caught:
        checked(lab_text(body, front))
    assert words in caught.value.report("lab.md")
