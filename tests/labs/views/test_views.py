import json
import re

import pytest

from labs.format.text import plain
from labs.formulas import scope
from labs.problems import BrokenLab
from tests.labs.format.authoring import block, frames_seen, public, start

DATA = "data: {d: {y: [1, 0, 1, 0], s: [0.9, 0.8, 0.7, 0.1], name: [A, B, C, D]}}\nlet: {roc: 'sweep(d.y, d.s)'}"
CONTROLS = "id: e\ncontrols:\n  t: {label: Cut, steps: [0, 1, 2]}\n  k: {label: K, steps: [1, 10]}\n"


def shown(view):
    return public(start(block("figure", f"id: f\nshow:\n  - {view}"), DATA), "f")["frame"]["views"][0]


def curves(settings):
    frames = frames_seen(start(block("explore", f"{CONTROLS}show:\n  - curve: {settings}"), DATA), "e")
    return {key: (strict(frame["views.0.figure"]), strict(frame["views.0.marks"])) for key, frame in frames.items()}


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_a_matrix_has_predictions_as_rows_and_shades_its_mistakes():
    matrix = shown("matrix: confusion([1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 0, 0], 1)")
    assert [[(cell["name"], cell["count"], cell["tone"]) for cell in row["cells"]] for row in matrix["rows"]] == [
        [("True positives", "1", "plain"), ("False positives", "0", "warn")],
        [("False negatives", "2", "warn"), ("True negatives", "3", "plain")],
    ]


def test_an_undefined_tile_says_why_in_place_of_its_note():
    [tile] = shown("tiles: {AUC: {value: 'sweep([1, 1, 1], [0.2, 0.6, 0.9]).roc_auc', note: of pairs}}")
    assert (tile["value"], tile["note"]) == ("undefined", "there are no negatives")


def test_a_tiles_tone_is_a_word_or_a_formula():
    tiles = shown("""tiles: {A: {value: 1, tone: bad}, B: {value: 1, tone: '"good" if 2 > 1 else "bad"'}, C: 1}""")
    assert [tile["tone"] for tile in tiles] == ["bad", "good", "plain"]


def test_a_table_has_a_row_for_each_row_of_its_columns():
    table = shown("table: {columns: {Name: 'd.name[:2]', Score: 'd.s[:2]', Share: '{d.s[:2]:.0%} of {count(d)}'}}")
    assert table["head"] == '<th scope="col">Name</th><th scope="col">Score</th><th scope="col">Share</th>'
    assert table["body"] == (
        '<tr><th scope="row">A</th><td>0.900</td><td>90% of 4</td></tr>'
        '<tr><th scope="row">B</th><td>0.800</td><td>80% of 4</td></tr>'
    )


def test_a_table_that_is_filtered_to_nothing_is_empty():
    assert shown("table: {columns: {Name: 'd.name[d.s > 1]', Share: '{d.s[d.s > 1]:.0%}'}}")["body"] == ""


def test_a_traced_curve_holds_the_other_controls_where_they_are():
    seen = curves("{x: t, y: k * t}")
    assert [seen[key][0]["data"][0]["y"] for key in ("0,0", "2,0", "1,1")] == [[0, 1, 2], [0, 1, 2], [0, 10, 20]]
    assert seen["1,1"][1]["points"] == [[1, 10]]
    assert seen["1,1"][0]["layout"]["xaxis"]["title"]["text"] == "Cut"


def test_a_curve_can_be_traced_along_a_named_control_and_reveal_only_what_was_visited():
    figure, marks = curves("{x: 2 * k, y: k + t, along: k, reveal: visited}")["2,0"]
    assert (figure["data"][0]["x"], figure["data"][0]["y"], marks["visited"]) == ([2, 20], [3, 12], {"axis": 1})


def test_an_undefined_point_is_a_gap_and_never_a_bare_nan():
    figure, marks = curves("{x: t, y: 2 / t, lines: {Never: 0 / 0}}")["0,0"]
    assert (figure["data"][0]["y"], marks["points"]) == ([None, 2, 1], [[0, None]])


def test_several_series_each_have_their_own_line_fill_and_marker():
    ours = "Ours: {x: roc.fpr, y: roc.tpr, fill: true, mark: ['roc.fpr[t]', 'roc.tpr[t]']}"
    seen = curves(f"{{series: {{{ours}, Chance: {{x: '[0, 1]', y: '[0, 1]'}}}}, lines: {{Floor: 0.25}}}}")
    figure, marks = seen["1,0"]
    assert [(line["name"], line["x"], line["y"], line.get("fill")) for line in figure["data"][:2]] == [
        ("Ours", [0, 0.5, 0.5, 1], [0.5, 0.5, 1, 1], "tozeroy"),
        ("Chance", [0, 1], [0, 1], None),
    ]
    assert marks["points"] == [[0.5, 0.5]]
    assert (figure["layout"]["shapes"][0]["y0"], figure["layout"]["annotations"][0]["text"]) == (0.25, "Floor")
    assert seen["2,1"][0] == figure


def test_columns_that_move_with_a_control_are_drawn_again():
    seen = curves("{x: '[0, 1]', y: '[t, k]'}")
    assert [seen[key][0]["data"][0]["y"] for key in ("0,0", "2,1")] == [[0, 1], [2, 10]]


def test_a_tables_cells_count_against_a_blocks_work(monkeypatch):
    monkeypatch.setattr(scope, "MAX_WORK", 100_000)
    shown("table: {columns: {A: 'steps(1, 5)'}}")
    with pytest.raises(BrokenLab, match="too much computing"):
        shown("table: {columns: {A: 'steps(1, 500)'}}")


def test_drawing_counts_against_a_blocks_work(monkeypatch):
    monkeypatch.setattr(scope, "MAX_WORK", 1_500_000)
    curves("{x: 'steps(1, 1000)', y: 'steps(1, 1000)'}")
    with pytest.raises(BrokenLab, match="too much computing"):
        curves("{x: 'steps(1, 1000)', y: 't * steps(1, 1000)'}")


def test_an_undefined_cell_says_why():
    table = shown("table: {columns: {Name: '\"All\"', Precision: 'roc.at(2).precision'}}")
    assert '<td>undefined <small class="reason">nothing is predicted positive</small></td>' in table["body"]


def test_only_a_series_that_asks_for_dots_has_them():
    curve = shown("curve: {series: {A: {x: d.s, y: d.y, dots: true}, B: {x: d.s, y: d.s}}}")
    assert [trace["mode"] for trace in strict(curve["figure"])["data"]] == ["markers", "lines"]


def in_words(view):
    return [
        plain(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", shown(view)["table"].partition("<tbody>")[2])
    ]


@pytest.mark.parametrize(
    ("view", "cells"),
    [
        ("bars: {names: 'd.name[:2]', values: 'd.s[:2]', format: .0%}", ["A", "90%", "B", "80%"]),
        ("histogram: {of: d.s, edges: [0, 0.8, 0.9]}", ["0 to 0.8", "2", "0.8 to 0.9", "2"]),
        ("box: {series: {S: [1, 2, 3, 4, 100]}}", ["S", "1", "2", "3", "4", "100"]),
        ('intervals: {names: ["N"], estimate: 2, low: 1, high: 1 / 0}', ["N", "2", "1", "undefined"]),
        ("arrows: {x_range: [0, 4], y_range: [0, 4], arrows: {A: [1, 2]}}", ["A", "(0, 0)", "(1, 2)"]),
    ],
)
def test_a_chart_says_the_same_in_a_table(view, cells):
    assert in_words(view) == cells


@pytest.mark.parametrize(
    "view",
    [
        "bars: {names: TEXT, values: 1}",
        "intervals: {names: TEXT, estimate: 1, low: 0, high: 2}",
        "cards: {title: TEXT, values: {V: TEXT}}",
        "heatmap: {columns: {A: TEXT, B: 1}}",
        "table: table(a=TEXT)",
    ],
)
def test_text_in_the_data_stays_text(view):
    drawn = json.dumps(shown(view.replace("TEXT", '["<img src=x>"]')))
    assert ("<img" in drawn, "&lt;img" in drawn) == (False, True)
