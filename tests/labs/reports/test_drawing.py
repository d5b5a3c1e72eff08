import io
import json
import shlex

import pytest
from django.core.management import call_command
from sklearn import metrics as sk

from tests.labs.reports.owner import churn, csv, rows_of, words


@pytest.mark.parametrize("positive", ["high", "low"])
def test_every_stop_of_the_slider_shows_the_files_own_counts(owner, positive):
    table, sign = churn(), 1 if positive == "high" else -1
    owner.upload(csv(table)).make(positive=positive, fn=5, groups=["plan"])
    truth, costs = table.churned == "yes", []
    for threshold, frame in owner.frames().items():
        flagged = sign * table.score >= sign * threshold
        costs.append(sum(flagged & ~truth) + 5 * sum(~flagged & truth))
        assert frame["readout"] == f"{sum(flagged)} flagged, <strong>cost {costs[-1]:,}</strong>"
        recall = flagged[truth & (table.plan == "yearly")].mean()
        assert float(rows_of(frame["views.5.body"])["yearly"][0]) == pytest.approx(recall, abs=0.00051)
    _, fp, fn, _, _ = sk.confusion_matrix_at_thresholds(truth, sign * table.score)
    assert min(costs) == min(*(fp + 5 * fn), 5 * truth.sum())


def test_the_page_names_what_is_undefined_and_what_was_not_measured(owner):
    page = words(owner.upload(csv(churn())).make(groups=["plan", "region"]))
    assert "undefined there are no positives" in page
    assert "Not measured, with fewer than 30 rows: trial (4)." in page
    assert "By plan × region" in page


def test_the_command_on_the_page_gives_the_same_figures(owner, tmp_path, monkeypatch):
    data = csv(churn().rename(columns={"score": "it's $p"}))
    page = owner.upload(data, "-my model.csv").make(score="it's $p", fn=3)
    (tmp_path / "-my model.csv").write_bytes(data)
    monkeypatch.chdir(tmp_path)
    call_command(*shlex.split(page.context["command"])[1:], "--json", stdout=(out := io.StringIO()))
    found = json.loads(out.getvalue())
    assert "95%: {low:.3f} to {high:.3f}".format(**found["intervals"]["roc_auc"]) in words(page)
    assert f"cost {found['at_threshold']['cost']:.0f}" in words(page)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,0.2\n1,0.6\n1,0.9", "Every row has the same label"),
        ("1,0.5", "Every row has the same label"),
        ("1,0.5\n0,0.5", "cannot tell this model from chance"),
        ("1,-3e40\n0,1e-9\n0,7", "not all between 0 and 1"),
    ],
)
def test_a_degenerate_file_still_gets_a_report(owner, rows, expected):
    page = owner.upload(f"label,score\n{rows}\n".encode()).make(label="label", score="score")
    assert expected in words(page)
    assert "NaN" not in json.dumps(owner.frames())


def test_text_in_the_file_stays_text(owner):
    table = churn().replace({"plan": {"monthly": "<img src=x>{n}"}}).rename(columns={"plan": "<b onclick=1>"})
    page = owner.upload(csv(table)).make(groups=["<b onclick=1>"])
    assert "<img src=x>{n}" in words(page)
    for html in (page.content.decode(), json.dumps(owner.frames())):
        assert ("<img src=x" in html, "<b onclick" in html) == (False, False)
