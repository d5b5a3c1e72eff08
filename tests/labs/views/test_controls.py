import re

import pytest

from courseware.refusals import Invalid
from labs.format.text import plain
from tests.labs.format.authoring import block, evaluate, frames_seen, play, public, start

KINDS = """
    id: e
    controls:
      t: {label: Threshold, min: 0, max: 1, step: 0.1, start: 0.3}
      rows: {label: Rows, steps: [1000, 20000]}
      how: {label: How, options: {few: A *few*, all: All}, start: all}
      leak: {label: Leak, switch: true}
    let:
      size: rows * t * (2 if leak else 1) if how == "all" else 0
    show: [{tiles: {Size: size}}]
"""


@pytest.fixture(scope="module")
def work():
    return start(block("explore", KINDS) + "{e.recorded.size} {e.recorded.how} {max(e.tried.t)} {e.runs}")


def test_each_kind_of_control_lists_its_positions(work):
    assert [(c["kind"], c["values"], c["labels"][-1], c["start"]) for c in public(work, "e")["controls"]] == [
        ("range", [n / 10 for n in range(11)], "1.0", 3),
        ("steps", [1000, 20000], "20,000", 0),
        ("options", ["few", "all"], "All", 1),
        ("switch", [False, True], "on", 0),
    ]


def test_few_settings_are_all_sent(work):
    frames = frames_seen(work, "e")
    assert len(frames) == 11 * 2 * 2 * 2
    assert [frames[key]["views.0.0.value"] for key in ("3,0,1,0", "5,1,1,1", "5,1,0,1")] == ["300", "20,000", "0"]


def test_of_many_settings_only_those_one_control_away_are_sent():
    controls = "".join(f"  {name}: {{label: L, min: 0, max: 29, step: 1}}\n" for name in "abc")
    work = start(block("explore", f"id: e\nshow: [{{tiles: {{Sum: a + b + c}}}}]\ncontrols:\n{controls}"))
    frames = {tuple(map(int, key.split(","))): frame for key, frame in frames_seen(work, "e", (1, 2, 3)).items()}
    assert set(frames) == {near for n in range(30) for near in [(n, 2, 3), (1, n, 3), (1, 2, n)]}
    assert all(frame["views.0.0.value"] == str(sum(setting)) for setting, frame in frames.items())


def test_a_position_reached_by_adding_floats_is_stored_exactly(work):
    run = evaluate(work, "e", {"leak": True, "how": "few", "rows": "1000", "t": 0.1 + 0.2})
    assert run.value == {"t": 0.3, "rows": 1000, "how": "few", "leak": True}


@pytest.mark.parametrize(
    "change",
    [{"t": 0.35}, {"t": 1.1}, {"t": True}, {"t": "nan"}, {"t": 10**400}, {"how": "A few"}, {"leak": 1}, {"other": 1}],
    ids=range(8),
)
def test_a_value_that_is_no_position_is_refused(work, change):
    with pytest.raises(Invalid):
        evaluate(work, "e", {"t": 0.3, "rows": 1000, "how": "few", "leak": True, **change})


def test_later_formulas_read_the_last_position_and_all_those_tried(work):
    tries = [("e", {"t": t, "rows": 1000, "how": "all", "leak": False}) for t in (0.9, 0.2)]
    assert plain(public(play(work, *tries), "part-1")["body"]) == "200 all 0.9 2"


def test_three_ways_to_sample_give_the_misses_worked_out_by_hand():
    roads = (
        "data:\n  roads: {name: [Clear, Night, Rain, Snow], share: [0.78, 0.15, 0.05, 0.02], handiest: [985, 15, 0, 0]}"
    )
    clips = """
        id: clips
        controls:
          how: {label: How, options: {handiest: The handiest, random: At random, equal: 250 of each}}
        let:
          n: roads.handiest if how == "handiest" else 1000 * roads.share if how == "random" else 0 * roads.share + 250
          miss: where(n == 0, 0.60, maximum(0.03, 0.9 / sqrt(n)))
          overall: sum(roads.share * miss)
        show:
          - tiles: {Overall: {value: overall, format: .2%}, Worst: "{max(miss):.1%} in {roads.name[argmax(miss)]}"}
          - table:
              columns:
                Road: "{roads.name}, {roads.share:.0%} of driving"
                Tone: where(miss > 0.15, "bad", "good")
    """
    frames = frames_seen(start(block("explore", clips), roads), "clips").values()
    assert [frame["views.0.0.value"] for frame in frames] == ["10.03%", "4.65%", "5.69%"]
    assert [frame["views.0.1.value"] for frame in frames] == ["60.0% in Rain", "20.1% in Snow", "5.7% in Clear"]
    assert [len(re.findall("bad", frame["views.1.body"])) for frame in frames] == [3, 1, 0]
