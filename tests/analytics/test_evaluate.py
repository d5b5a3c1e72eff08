import io
import json

import pandas as pd
import pytest
from django.core.management import call_command
from sklearn import metrics as sk

from analytics import predictions
from courseware.refusals import Invalid
from tests.files import outside, reference_figures
from tests.labs.reports.owner import churn, workbook

CLEAN = "label,score,site\n1,0.9,Zürich\n0,0.25,Zürich\n1,0.4,Łódź\n0,0.5,Łódź\n"


@pytest.fixture
def evaluate(tmp_path):
    def run(data, *options, as_json=True):
        (path := tmp_path / "model.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        arguments = ["--label=label", "--score=score", *options, *["--json"] * as_json]
        call_command("evaluate", path, *arguments, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue(), parse_constant=pytest.fail) if as_json else out.getvalue()

    return run


@pytest.mark.parametrize("positive", ["high", "low"])
def test_the_figures_of_the_file_and_of_each_group_are_scikit_learns(evaluate, positive):
    table = churn().round(1)
    options = [
        "--label=churned",
        "--threshold=0.3",
        "--group=plan",
        "--group=region",
        "--crossed",
        f"--positive={positive}",
    ]
    found, sign = evaluate(table.to_csv(index=False), *options), 1 if positive == "high" else -1
    table = table.assign(y=table.churned == "yes", flagged=sign * table.score >= sign * 0.3)
    table["plan × region"] = table.plan + " × " + table.region
    assert found["roc_auc"] == pytest.approx(sk.roc_auc_score(table.y, sign * table.score), abs=1e-12)
    assert len(found["groups"]) == 4 + 2 + 8
    for group in found["groups"]:
        rows = table[table[group["column"]] == group["value"]]
        cells = [sum((rows.y == y) & (rows.flagged == flagged)) for y in (0, 1) for flagged in (0, 1)]
        assert [group[cell] for cell in ("tn", "fp", "fn", "tp")] == cells
        auc = pytest.approx(sk.roc_auc_score(rows.y, sign * rows.score)) if rows.y.nunique() == 2 else None
        assert (group["roc_auc"], group["measured"]) == (auc, len(rows) >= 30)


def test_the_reference_scores_give_the_reference_figures(evaluate):
    expected = reference_figures("churn-model")["churn-validation-scores.csv"]
    data = outside("reference/churn-validation-scores.csv").read_bytes()
    found = evaluate(data, "--group=gender", "--group=senior", "--group=contract")
    assert [found[key] for key in ("roc_auc", "average_precision", "brier")] == pytest.approx(
        [expected[key] for key in ("auc", "average_precision", "brier")]
    )
    assert {key: found["at_threshold"][key] for key in expected["confusion"]["0.5"]} == pytest.approx(
        expected["confusion"]["0.5"]
    )
    groups = {f"{group['column']}={group['value']}": group | {"auc": group["roc_auc"]} for group in found["groups"]}
    for name, figures in expected["subgroups_at_0_5"].items():
        del figures["positives"]
        assert {key: groups[name][key] for key in figures} == pytest.approx(figures)


def test_one_class_gives_null_in_json_and_a_reason_in_the_table(evaluate):
    data = "label,score\n1,0.2\n1,0.6\n1,0.9\n"
    assert (evaluate(data)["roc_auc"], evaluate(data)["at_threshold"]["fpr"]) == (None, None)
    assert "undefined (there are no negatives)" in " ".join(evaluate(data, as_json=False).split())


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Model run 3\n\n" + CLEAN.replace("\n0", "\n,,\n\n0"),
        CLEAN.replace("label,score", " Label , SCORE"),
        CLEAN.replace("\n1,", "\nTRUE,").replace("\n0,", "\nfalse,"),
        CLEAN.replace("\n1,", "\n1.0,").replace("0.25", "2.5e-1"),
        workbook(Results=pd.read_csv(io.StringIO(CLEAN))),
    ],
    ids=["semicolons", "utf-16", "windows", "title", "letter case", "words", "floats", "excel"],
)
def test_a_file_as_people_save_it_gives_the_clean_result(evaluate, data):
    found, clean = (evaluate(one, "--group=site") for one in (data, CLEAN))
    assert found | {"positive_label": "1"} == clean


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("0.25", "n/a", 'Row 3, column "score"'),
        ("0.25", "", 'Row 3, column "score": the score is empty'),
        ("0.25", "inf", 'Row 3, column "score"'),
        ("0,0.5", ",0.5", 'Row 5, column "label": the label is empty'),
        ("0,0.5", "2,0.5", 'Row 5, column "label": "2" is a third label'),
        ("0.4,", "0,4,", "Row 4"),
        ("score", "risk", "risk"),
    ],
)
def test_a_bad_cell_is_refused_by_row_and_column(evaluate, before, after, words):
    with pytest.raises(Invalid, match=words):
        evaluate(CLEAN.replace(before, after))


def test_labels_in_other_words_need_the_positive_one_named(evaluate):
    data = CLEAN.replace("\n1,", "\nill,").replace("\n0,", "\nwell,")
    with pytest.raises(Invalid, match="which label is the positive one"):
        evaluate(data)
    assert [evaluate(data, f"--positive-label={word}")["roc_auc"] for word in ("Ill", "well")] == [0.75, 0.25]


def test_too_many_rows_and_a_bad_price_are_refused(evaluate, monkeypatch):
    with pytest.raises(Invalid, match="--fn: Input should be greater"):
        evaluate(CLEAN, "--fn=-1")
    monkeypatch.setattr(predictions, "MAX_ROWS", 3)
    with pytest.raises(Invalid, match="more than 3 rows"):
        evaluate(CLEAN)
