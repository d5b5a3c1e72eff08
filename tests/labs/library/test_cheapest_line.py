import csv
import json
import re

import pytest

from labs.format.check import checked
from labs.format.parser import read_file
from labs.format.text import plain
from labs.scoring import score
from labs.work import Work
from tests.files import CHEAPEST_LINE, FIRST_LAB, outside
from tests.labs.format.authoring import evaluate, frames_seen, play, public

NOT_REPAID = [18, 11, 7, 5, 4, 2, 1, 1, 1, 0]
UPPER = [41, 53, 61, 68, 74, 79, 84, 89, 94, 100]
COSTS = [402, 381, 404, 449, 505, 583, 672, 761, 850, 950]
CELLS = {"tp": "0.cells.0", "fp": "0.cells.1", "fn": "1.cells.0", "tn": "1.cells.1"}
RATES = ["accuracy", "precision", "recall", "f1"]


@pytest.fixture(scope="module")
def work():
    return play(Work(checked(read_file(CHEAPEST_LINE))), ("call", "least"))


@pytest.fixture(scope="module")
def frames(work):
    return {int(place): frame for place, frame in frames_seen(work, "line").items()}


@pytest.fixture
def reference():
    return json.loads(outside("reference/figures.json").read_text())["cheapest-line"]


def figures(frame):
    counts = {name: int(frame[f"views.0.rows.{cell}.count"]) for name, cell in CELLS.items()}
    tiles = {frame[f"views.2.{n}.name"].lower(): frame[f"views.2.{n}.value"] for n in range(5)}
    return counts | {name: None if text == "undefined" else float(text) for name, text in tiles.items()}


def test_the_table_shows_the_deciles_and_no_cost(work):
    [table] = public(work, "deciles")["frame"]["views"]
    rows = [re.findall(r">([\d.]+)<", row) for row in table["body"].split("</tr>")[:-1]]
    assert rows == [[str(n + 1), f"{UPPER[n] / 100:.2f}", "100", str(NOT_REPAID[n])] for n in range(10)]


def test_each_boundary_costs_what_the_table_implies(frames):
    assert [figures(frames[place])["cost"] for place in [0, *UPPER]] == [500, *COSTS]
    matrix = {"tp": 18, "fp": 82, "fn": 32, "tn": 868, "cost": 402}
    assert figures(frames[41]) == matrix | {"accuracy": 0.886, "precision": 0.18, "recall": 0.36, "f1": 0.24}


def test_refusing_nobody_has_no_precision_and_says_why(frames):
    assert (frames[0]["views.2.1.value"], frames[0]["views.2.1.note"]) == ("undefined", "nothing is predicted positive")


def test_the_boundaries_give_the_reference_figures(work, frames, reference):
    audit = work.lab.scope.names["audit"]
    for row in reference["boundaries"]:
        frame = frames[round(row["threshold"] * 100)]
        assert figures(frame) == pytest.approx({name: row[name] for name in [*CELLS, *RATES, "cost"]}, abs=5.001e-4)
        assert plain(frame["readout"]) == f"{row['refused']:,} refused, cost {row['cost']}"
        assert (evaluate(work, "line", {"t": row["threshold"]}).result == "right") == row["meets_410"]
        for name in [*RATES, "fpr"]:
            expected = float("nan") if row[name] is None else row[name]
            assert getattr(audit.at(row["threshold"]), name) == pytest.approx(expected, abs=1e-11, nan_ok=True)


def test_every_position_gives_the_reference_sweep(work, frames, reference):
    curve = json.loads(frames[0]["views.1.figure"])["data"][0]
    assert len(frames) == len(reference["sweep"]) == 101
    for place, row in enumerate(reference["sweep"]):
        seen, point = figures(frames[place]), [row["threshold"], row["cost"]]
        assert (seen["tp"], seen["fp"], seen["cost"]) == (row["tp"], row["fp"], row["cost"])
        assert json.loads(frames[place]["views.1.marks"])["points"] == [point]
        assert [curve["x"][place], curve["y"][place]] == point
        run = evaluate(work, "line", {"t": row["threshold"]})
        assert (run.result == "right") == (row["cost"] <= 410)
        assert frames[place]["verdict.say"] in run.feedback


def test_the_generated_loans_are_the_reference_loans(work):
    with outside("reference/loan-audit.csv").open() as file:
        rows = list(csv.DictReader(file))
    loans = work.lab.scope.names["loans"].columns
    for ours, theirs in [("decile", "decile"), ("score", "repayment_score"), ("not_repaid", "not_repaid")]:
        assert loans[ours].tolist() == [float(row[theirs]) for row in rows]


def test_every_verdict_agrees_with_the_figures_beside_it(frames):
    least = min(figures(frame)["cost"] for frame in frames.values())
    for frame in frames.values():
        cost, said = figures(frame)["cost"], frame["verdict.say"]
        assert frame["verdict.tone"] == ("good" if cost <= 410 else "bad" if cost > 500 else "warn")
        assert ("No line is cheaper" in said) == (cost == least)
        assert f"{cost:.0f}" in said or f"{cost - 410:.0f} over the target" in said


@pytest.mark.parametrize(("call", "tone"), [("least", "warn"), ("near", "warn"), ("over", "good")])
def test_the_comparison_sets_the_prediction_against_the_cheapest_line_recorded(work, call, tone):
    tries = [("line", {"t": t}) for t in (0.9, 0.41, 0.68)]
    view = public(play(Work(work.lab), ("call", call), *tries), "comparison")
    assert re.findall(r"<td>(.*?)<", view["frame"]["views"][0]["body"]) == [
        "0.00",
        "0.950",
        "500",
        "0.41",
        "0.886",
        "402",
    ]
    assert view["frame"]["verdict"]["tone"] == tone
    assert "6 cost more" in plain(view["aside"])


def test_answers_worked_out_by_hand_score_full_marks(work):
    done = play(work, ("line", {"t": 0.53}), ("missed", f"{9 + 359}"), ("bill", f"{20 * 9 + 359} units"))
    assert score(Work(done.lab, {"dearer": "up"}, done.runs, gates_passed=done.gates_passed)).total == 10


def test_the_first_lab_loads_and_finds_its_cheapest_threshold():
    first = Work(checked(read_file(FIRST_LAB)))
    met = [n for n in range(21) if evaluate(first, "line", {"t": n / 20}).result == "right"]
    assert met == [7, 8]
    assert evaluate(first, "precision", "5/8").result == "right"


def test_the_first_lab_is_the_example_as_it_stands():
    assert FIRST_LAB.read_bytes() == outside("examples/first-lab.md").read_bytes()
