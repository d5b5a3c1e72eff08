import io

import pytest
from django.core.management import call_command

from courseware.refusals import Invalid
from labs.models import Lab, LabVersion
from tests.admin.desk import Desk
from tests.busy import everything_stored
from tests.classroom import AtLab
from tests.files import lab_text, png
from tests.labs.authoring.author import Author
from tests.labs.authoring.test_datasets import add, bind

WEEK = lab_text(
    "![A plot](images/plot.png) {sum(t.x)}\n\n```text\nid: a\nprompt: A\n```", "data: {t: {file: data/t.csv}}"
)


@pytest.fixture
def folder(tmp_path):
    files = {
        "week-1/lab.md": WEEK.encode(),
        "week-1/data/t.csv": b"x,y\n1,a\n2,b\n",
        "week-1/images/plot.png": png(),
        "intro.md": lab_text("Hello.").encode(),
        "README.md": b"# Not a lab",
        "order.txt": b"week-1\r\nintro\r\n",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


def run(*args):
    call_command(*args, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_a_folder_loads_in_order_and_again_changes_nothing_and_checks_nothing(room, folder, monkeypatch):
    run("load_lab", "ml", folder)
    assert list(Lab.objects.values_list("slug", flat=True)) == ["week-1", "intro"]
    before = everything_stored()
    monkeypatch.delattr("labs.authoring.folders.verified")
    assert run("load_lab", "ml", folder).count("Nothing changed") == 2
    assert "Nothing changed" in run("load_lab", "ml", folder / "week-1")
    assert everything_stored() == before


@pytest.mark.parametrize(
    ("name", "data"), [("data/t.csv", b"x,y\n1,a\n3,b\n"), ("images/plot.png", png(9))], ids=["data", "image"]
)
def test_other_data_or_another_image_is_a_new_version(room, folder, name, data):
    run("load_lab", "ml", folder)
    ada = AtLab(room.seat("ada"), Lab.objects.get(slug="week-1"))
    ada.save(a="Words")
    (folder / "week-1" / name).write_bytes(data)
    assert "Students moved: 1." in run("load_lab", "ml", folder, "--move")
    assert (LabVersion.objects.count(), ada.state()["version"]) == (3, 2)


def test_one_faulty_lab_stops_the_folder_and_is_named_by_file_and_line(room, folder):
    (folder / "week-1/data/t.csv").unlink()
    for command in (["load_lab", "ml"], ["check_lab"]):
        with pytest.raises(Invalid, match=r"week-1/lab.md:3: There is no file `data/t.csv`"):
            run(*command, folder)
    assert not Lab.objects.exists()


def test_a_link_cannot_lead_a_lab_out_of_its_folder(folder):
    (folder / "secret.csv").write_text("x,y\n1,a\n")
    (table := folder / "week-1/data/t.csv").unlink()
    table.symlink_to(folder / "secret.csv")
    with pytest.raises(Invalid, match="outside the lab’s own folder"):
        run("check_lab", folder / "week-1")


def test_loading_keeps_a_dataset_that_was_bound_in_admin(room, instructor, folder):
    run("load_lab", "ml", folder)
    author, dataset = Author(instructor.seat, "week-1"), add(Desk(instructor.seat.user), "x,y\n40,a\n2,b\n")
    bind(author, "t", dataset).confirm()
    assert "Nothing changed" in run("load_lab", "ml", folder / "week-1")
    assert "Version 3 is live" in author.review(page="data", own="t").confirm()
