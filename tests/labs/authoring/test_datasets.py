import pytest
from django.utils import timezone
from pytest import approx  # noqa: PT013

from analytics import datasets
from analytics.models import Dataset
from courseware.refusals import Final
from labs import shipped
from labs.authoring import profiles, uploads
from labs.format import data_files
from labs.models import CourseTable, Lab
from labs.versions import document_of
from tests.admin.desk import Desk, Form, text, url
from tests.classroom import AtLab
from tests.files import lab_text, outside, reference_figures
from tests.labs.authoring.author import Author, upload
from tests.labs.library.playing import finish
from tests.labs.reports.owner import Owner

OWN = "Patient;Ill?;Risk score;class\nAnn;Yes;0,9;a\nBo;No;0,2;a\nCy;No;;b\nDi;No;0,4;c\n"
SHOWN = "```figure\nshow: [{table: 't[:3]'}]\n```\n\n```number\nid: n\nprompt: Ill?\nkey: sum(t.label)\n```"
SOURCE = lab_text(SHOWN, "data:\n  t: {label: [1, 1, 0], score: [0.1, 0.2, 0.3]}")


@pytest.fixture
def desk(instructor):
    return Desk(instructor.seat.user)


def add(desk, data=OWN, name="own.csv"):
    desk.open(CourseTable, "add").save(file=upload(name, data))
    return CourseTable.objects.get(name=name)


def bind(author, table, dataset, **changes):
    query = f"?table={table}&dataset={dataset.pk}"
    offered = Form(author.client, author.client.get(author.url("data") + query))
    return author.review(page="data", query=query, **offered.values | changes)


def test_the_profile_gives_types_blanks_and_class_balance():
    assert [tuple(row) for row in profiles.profile(data_files.table_from(OWN.encode()))][1:3] == [
        ("ill", "Text", 0, 2, "No (75.0%), Yes (25.0%)"),
        ("risk_score", "Numbers", 1, 3, "0.9 (33.3%), 0.2 (33.3%), 0.4 (33.3%)"),
    ]


def test_a_bad_file_is_refused_by_row_and_column(desk):
    rows = "".join(f"{n},a\n" for n in range(30))
    assert "Row 32" in desk.open(CourseTable, "add").save(file=upload("a.csv", f"x,y\n{rows}1o,a\n")).errors["file"]
    assert not Dataset.objects.exists()


def test_binding_maps_columns_with_no_edit_and_can_be_undone(room, desk, instructor, student):
    lab, dataset = room.publish(SOURCE, "lab"), add(desk)
    author, early = Author(instructor.seat, "lab"), AtLab(student.seat, lab)
    early.save(n="2")
    review = bind(author, "t", dataset, **{"column-label": "ill=Yes", "column-score": "risk_score"})
    assert "keep the data that they started with" in review.text
    review.confirm(moves="yes")
    late = AtLab(room.seat("late"), lab)
    assert [one.run("n", n).json()["result"] for one, n in [(early, "2"), (late, "1")]] == ["right", "right"]
    assert late.client.get(late.page_url + "data/t.csv").content.split()[1:] == [b"1,0.9", b"0,0.2", b"0,", b"0,0.4"]
    assert Lab.objects.get(slug="lab").version.source == SOURCE
    author.publish(SOURCE + "An edit keeps the binding.\n", moves="no")
    assert Lab.objects.get(slug="lab").version.bindings["t"]["name"] == "own.csv"
    author.review(page="data", own="t").confirm(moves="no")
    assert AtLab(room.seat("last"), lab).run("n", "2").json()["result"] == "right"


def test_a_binding_that_breaks_the_lab_is_not_published(room, desk, instructor):
    room.publish(SOURCE, "lab")
    review = bind(Author(instructor.seat, "lab"), "t", add(desk), **{"column-score": "risk_score"})
    assert "Unknown column `label`" in review.text


def test_text_is_never_offered_for_a_column_of_numbers_or_of_other_words(room, desk, instructor):
    room.publish(lab_text("Words.", "data:\n  t: {ill: ['yes', 'no'], n: [1, 5]}"), "lab")
    author = Author(instructor.seat, "lab")
    page = Form(author.client, author.client.get(author.url("data"), {"table": "t", "dataset": add(desk).pk}))
    assert (page.values["column-ill"], "ill" in page.choices["column-ill"]) == ("", False)
    assert "patient" not in page.choices["column-n"]


def test_a_kept_column_is_in_no_download_or_table(room, desk, instructor, student):
    desk.open(dataset := add(desk)).save(hidden=["patient"])
    lab, author = room.publish(SOURCE, "lab"), Author(instructor.seat, "lab")
    bind(author, "t", dataset, brings_rest="on", **{"column-label": "ill=Yes"}).confirm()
    ada = AtLab(student.seat, lab)
    seen = text(ada.page()) + text(ada.attempt()) + text(ada.client.get(ada.page_url + "data/t.csv"))
    assert ("risk_score" in seen, "Ann" in seen, "patient" in seen) == (True, False, False)
    [(_, fault)] = author.look(SOURCE.replace("table: 't[:3]'", "table: {columns: {Who: t.patient}}"))["problems"]
    assert "kept from students" in fault


def test_a_text_reads_a_dataset_by_name_which_then_cannot_change(desk, author):
    source = lab_text("There are {count(t)}, in class {t.class_[0]}.", "data:\n  t: {file: own.csv, hidden: patient}")
    assert "Upload it under Datasets" in author.look(source)["problems"][0][1]
    dataset = add(desk)
    assert "is live" in author.publish(source)
    author.publish(lab_text("No longer."))
    assert desk.client.post(url(dataset, "delete"), {"post": "yes"}).status_code == 403
    assert desk.client.post(url(dataset), {"name": "other"}).status_code == 403
    assert "cannot be changed or deleted" in desk.open(dataset).text
    with pytest.raises(Final):
        uploads.delete(actor=None, dataset=dataset, now=timezone.now())


def test_deleting_an_unused_dataset_deletes_its_rows(desk):
    desk.open(dataset := add(desk)).save(hidden=["patient"])
    desk.client.post(url(dataset, "delete"), {"post": "yes"})
    assert (CourseTable.objects.count(), Dataset.objects.count()) == (0, 0)


def test_a_students_upload_is_never_the_same_row_as_a_labs_table(desk, student):
    stored = add(desk).stored
    Owner(student.seat).upload(datasets.read(stored.pk))
    assert student.seat.reports.get().dataset_id != stored.pk


def test_the_real_churn_file_bound_to_the_shipped_lab_gives_the_reference_figures(room, desk, instructor):
    dataset = add(desk, outside("reference/telco-churn.csv").read_bytes())
    assert "No (73.5%), Yes (26.5%)" in desk.open(dataset).text
    shipped.add_labs(actor=None, course=room.course, slugs=["churn-model"], now=timezone.now())
    assert "Version 2 is live" in bind(Author(instructor.seat, "churn-model"), "customers", dataset).confirm()
    work, expected = finish(document_of(Lab.objects.get(slug="churn-model").version)), reference_figures("churn-model")
    assert work.runs_of("boot")[-1].output()["estimate"] == approx(expected["validation"]["auc"], abs=1e-5)
    assert work.answers["accurate"] == {"t": float(*expected["validation"]["best_thresholds"])}
