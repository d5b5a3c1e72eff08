import pytest

from courseware.models import Role
from labs.authoring import samples
from labs.blocks import BLOCKS
from labs.format.check import checked
from labs.format.parser import MAX_BYTES
from labs.format.sources import Sources
from labs.models import Attempt, Draft, HintLadder, Lab, LabVersion
from labs.notebooks.exports import notebook_from
from tests.admin.desk import Desk, text
from tests.busy import everything_stored
from tests.classroom import AtLab
from tests.files import CHEAPEST_LINE, FIRST_LAB, lab_text, zipped
from tests.labs.authoring.author import Author, upload

SOURCE = FIRST_LAB.read_text()
BROKEN = SOURCE.replace("tolerance:", "tolerence:")
BROKEN_LINE = BROKEN.split("\n").index("tolerence: 0.005") + 1
LABELS = [label for name, group in samples.menu().items() for label in group if name != "For a notebook"]


def add(instructor, **given):
    return instructor.client.post("/admin/labs/lab/add/", {"course": instructor.lab.course.pk, **given})


def previewing(seat):
    return AtLab(seat, Lab.with_previews.exclude(preview_of="").get())


def test_a_new_lab_is_a_draft_that_students_see_only_once_it_is_published(instructor, student):
    assert add(instructor, title="Week 2: odds").url.endswith("/write/ml/week-2-odds/")
    assert student.client.get("/courses/ml/labs/week-2-odds/").status_code == 404
    assert "week-2-odds" in text(Desk(instructor.seat.user).get(Lab))
    assert "Version 1 is live" in Author(instructor.seat, "week-2-odds").review().confirm()
    assert "Week 2: odds" in text(student.client.get("/courses/ml/labs/week-2-odds/"))
    assert not Draft.objects.exists()


def test_a_new_lab_can_open_later(instructor, student):
    add(instructor, title="Later")
    Author(instructor.seat, "later").review().confirm(opens_at="2100-01-01T09:00")
    assert student.client.get("/courses/ml/labs/later/").status_code == 423


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_in_any_common_encoding_and_names_the_lab(instructor, encoding):
    source = lab_text("A café’s\t“best” guess.")
    add(instructor, file=upload("My week (2).md", source.replace("\n", "\r\n").encode(encoding)))
    assert Draft.objects.values_list("slug", "source").get() == ("my-week-2", source)


@pytest.mark.parametrize(
    ("typed", "data", "words"),
    [
        ({}, None, "Give a title"),
        ({"title": "T"}, SOURCE, "Give a title"),
        ({"title": "Login"}, None, "column in exported grades"),
        ({"title": "T", "slug": "first-lab"}, None, "already has"),
        ({"title": "统计"}, None, "Slug"),
        ({}, b"\x89PNG\r\n\x1a\n\x00\x81\x8d\x90\xff" * 9, "not a text file"),
        ({}, "x" * (MAX_BYTES + 1), "at most 1,000,000 bytes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_lab_that_cannot_be_begun_says_why(instructor, typed, data, words):
    before = everything_stored()
    assert words in text(add(instructor, **typed, **({"file": upload("new.md", data)} if data else {})))
    assert everything_stored() == before


def test_a_draft_with_faults_is_kept_and_never_reaches_students(author, student):
    assert author.save(BROKEN).status_code == 200
    assert author.open()["source"] == BROKEN
    assert author.look(BROKEN)["problems"] == [[BROKEN_LINE, "Unknown key `tolerence`. Did you mean `tolerance`?"]]
    review = author.review()
    assert f"Line {BROKEN_LINE}</a>" in review.text
    review.confirm()
    assert student.state()["version"] == 1


def test_a_quoted_line_and_the_difference_stay_text(author):
    for source in (SOURCE.replace("tolerance:", "<img src=x>:"), SOURCE + "<img src=x>\n"):
        page = author.review(source).response.content
        assert (b"&lt;img src=x&gt;" in page, b"<img src=x>" in page) == (True, False)


def test_two_authors_cannot_save_over_each_other_unseen(room, author):
    other = Author(room.seat("colleague", Role.INSTRUCTOR))
    author.save(SOURCE + "Mine.\n")
    refused = other.save(SOURCE + "Theirs.\n")
    assert (refused.status_code, refused.json()["difference"][-3:-1]) == (409, ["-Theirs.", "+Mine."])
    assert other.do("discard", seen=other.stamp).status_code == 409
    assert Draft.objects.get().source.endswith("Mine.\n")
    other.stamp = refused.json()["stamp"]
    assert other.save(SOURCE + "Both.\n").status_code == 200


def test_a_draft_cannot_silently_undo_a_version_published_since_it_began(room, author):
    author.save(SOURCE + "Mine.\n")
    room.publish(SOURCE + "From git.\n")
    review = author.review()
    assert "<del>-From git.</del>" in review.text
    assert "required" in review.confirm()
    assert "Version 3 is live" in review.confirm(replaces="on")


def test_a_review_cannot_be_confirmed_once_the_lab_has_changed(room, author):
    review = author.review(restore=1)
    room.publish(SOURCE + "From git.\n")
    assert "nothing was published" in review.confirm()
    assert LabVersion.objects.count() == 2


def test_writing_on_during_a_review_loses_nothing(author):
    review = author.review(SOURCE + "First.\n")
    author.save(SOURCE + "Second.\n")
    review.confirm()
    assert (Lab.objects.get().version.source[-7:], author.open()["source"][-8:]) == ("First.\n", "Second.\n")
    assert "Version 3 is live" in author.review().confirm()


def test_any_version_can_be_restored_as_a_new_one(author):
    author.publish(lab_text("Other words."))
    assert "Version 3 is live" in author.review(restore=1).confirm()
    assert Lab.objects.get().version.source == SOURCE


def test_the_preview_works_keeps_answers_through_edits_and_leaves_no_trace(author, instructor, student, ta):
    author.look(SOURCE)
    mine = previewing(instructor.seat)
    mine.run("call", "other")
    assert mine.run("precision", "0.1").json()["result"] == "wrong"
    assert mine.submit().status_code in (201, 400)
    for _ in range(3):
        author.look(SOURCE.replace("key: m.precision", "key: 0.1"))
    assert mine.block("precision")["result"] == "right"
    assert mine.lab.versions.count() == 2
    assert (mine.page()["X-Frame-Options"], instructor.page()["X-Frame-Options"]) == ("SAMEORIGIN", "DENY")
    for other in (student, ta):
        assert (AtLab(other.seat, mine.lab).page().status_code, other.state()["version"]) == (404, 1)
    desk = Desk(instructor.seat.user)
    assert [len(desk.listed(model)) for model in (Lab, HintLadder, Attempt)] == [1, 1, 3]
    assert text(instructor.client.get("/courses/ml/gradebook/grades.csv")).splitlines()[0].endswith("email,first-lab")
    author.look(SOURCE, again="")
    assert mine.state()["answers"] == {}
    author.do("discard", seen=author.stamp)
    assert Lab.with_previews.count() == 1


def test_the_preview_shows_any_variant_and_can_open_the_gates(author, instructor):
    pool = author.look(source := CHEAPEST_LINE.read_text(), gates="")["pool"]
    unvaried = previewing(instructor.seat).block("line")["frame"]
    assert (len(pool), author.look(source, seed=pool[3])["seed"]) == (30, pool[3])
    assert previewing(instructor.seat).block("line")["frame"] != unvaried


def test_a_long_check_is_left_to_publishing(author, monkeypatch):
    monkeypatch.setattr("labs.authoring.previews.SECONDS", -1)
    found = author.look(SOURCE)
    assert (found["is_whole"], bool(found["url"])) == (False, True)


@pytest.mark.parametrize("line", [1, 9, 10_000])
def test_every_sample_works_wherever_it_is_inserted_and_however_often(author, line):
    source = SOURCE if line == 9 else samples.starter("Samples")
    export = zipped({"index.html": ""})
    for label in LABELS * 2:
        source = author.do("insert", source=source, sample=label, line=line).json()["source"]
    source = author.do("notebook", source=source, file=upload("My Lab.zip", export)).json()["source"]
    for label in samples.menu()["For a notebook"]:
        source = author.do("insert", source=source, sample=label, line=10_000).json()["source"]
    lab = checked(source, Sources(attachments={"my-lab.zip": notebook_from(export)}))
    assert {block.kind for block in lab.blocks.values()} == {*BLOCKS, "prose"}


@pytest.mark.parametrize("label", LABELS)
def test_a_sample_works_alone_and_never_splits_a_block(label):
    for source, line in [(samples.starter("T"), 5), (SOURCE, BROKEN_LINE)]:
        assert checked(samples.insert(source, samples.sample_for(source, label), line).source).max_score >= 0
