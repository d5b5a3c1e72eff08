"""Sealed rows leave the server only as the figures of a look."""

import csv
import io

import pytest

from tests.classroom import AtLab, refusal
from tests.files import lab_text
from tests.labs.format.authoring import HERE, assert_one_fault, block

# At seed 0, scikit-learn holds out the third and the ninth of ten rows.
DATA = """data:
  t:
    x: [1, 2, 777001, 4, 5, 6, 7, 8, 777003, 10]
    note: [=a, b, c, d, e, f, g, h, i, j]
    seal: 0.2"""
LOOK = """id: look
table: t
looks: 2
controls: {k: {label: K, steps: [0, 1, 2]}}
let: {total: sum(sealed.x) + k, rows: sealed.x}
"""
LAB = lab_text(block("sealed", LOOK + "show: [{tiles: {Total: total}}]") + "You saw {look.recorded.total}.", DATA)


@pytest.fixture
def student(room):
    return AtLab(room.seat("ada"), room.publish(LAB))


def test_looks_run_out_and_a_repeat_is_free(student):
    assert [student.run("look", {"k": k}).json()["runs"] for k in (0, 0, 1)] == [1, 1, 2]
    assert refusal(student.run("look", {"k": 2})) == (409, "final")
    assert "You saw 1,554,005" in student.page().content.decode()


def test_no_page_answer_or_download_holds_a_sealed_row(student):
    responses = [student.run("look", {"k": 0}), student.page(), student.attempt()]
    responses.append(download := student.client.get(student.page_url + "data/t.csv"))
    for response in responses:
        assert not any(row in response.content.decode() for row in ("777001", "777,001"))
    rows = list(csv.reader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert (len(rows), ["1", "'=a"] in rows) == (9, True)
    assert student.client.get(student.page_url + "data/sealed:t.csv").status_code == 404


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (block("sealed", LOOK + f"show: [{{table: sealed}}]{HERE}"), "so that no row can leak"),
        (
            block("sealed", LOOK + "verdicts: [{say: Done}]") + f"{{max(look.recorded.rows)}}{HERE}",
            "Unknown field `rows`",
        ),
        (f"{{sum(sealed.x)}}{HERE}", "`sealed`"),
    ],
)
def test_no_formula_or_view_elsewhere_can_reach_the_rows(body, words):
    assert_one_fault(body, words, DATA)
