"""A finished job's output as the labs' own views: the page at its first threshold, and a frame for every other."""

import gzip
import json
import shlex
from functools import cache, lru_cache
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from analytics.jobs import queue
from labs import frames, layout
from labs.bench import Bench, Position
from labs.blocks.figure import Figure
from labs.format.nodes import read_yaml
from labs.format.schema import Schema, Text, build
from labs.formulas.scope import Scope
from labs.reports import names


class Parts(Schema):
    summary: Figure
    readout: Text
    decision: Figure
    ranking: Figure
    subgroups: Figure
    brier: Figure
    calibration: Figure


@cache
def _parts() -> Parts:
    return build(Parts, read_yaml(Path(__file__).with_name("views.yaml").read_text(encoding="utf-8"), 1))


class Drawing:
    def __init__(self, key: str) -> None:
        self.result = queue.output_of(key)
        self.bench = Bench(Scope(names.fixed(self.result)), {}, {})
        self.labels = [names.exactly(threshold) for threshold in self.result["thresholds"].tolist()]

    def still(self, figure: Figure) -> dict[str, Any]:
        return layout.bind(figure.display(self.bench.at(())))

    def moving(self, stop: int) -> dict[str, Any]:
        """All that the slider moves, as the public view of one block."""
        parts, at = _parts(), self._with(self.bench.at(()), names.at_stop(self.result, stop))
        shown = [parts.decision.display(at), parts.ranking.display(at)]
        for grouping in self.result["groupings"]:
            shown.append(parts.subgroups.display(self._with(at, names.of_grouping(grouping, stop))))
        frame = {
            "views": [view for part in shown for view in part["frame"]["views"]],
            "verdict": shown[0]["frame"]["verdict"],
            "readout": parts.readout.html(at.scope),
            "threshold": escape(self.labels[stop]),
        }
        return {"views": [view for part in shown for view in part["views"]], "frame": frame, "has_verdict": True}

    def control(self) -> dict[str, Any]:
        """The slider, as `labs.controls.Control.public` would give it. A lab's steps are too short for some scores."""
        is_high = self.result["choices"]["positive"] == "high"
        return {
            "name": "threshold",
            "kind": "steps",
            "label": "Flag at or above" if is_high else "Flag at or below",
            "values": self.result["thresholds"].tolist(),
            "labels": self.labels,
            "start": self.result["start"],
            "ends": ["Flag all", "Flag none"] if is_high else ["Flag none", "Flag all"],
        }

    def _with(self, at: Position, more: dict[str, Any]) -> Position:
        return Position(self.bench, (), at.scope.extend(more, {}))


def page(key: str, file_name: str) -> dict[str, Any]:
    """What templates/labs/reports/report.html shows."""
    drawing, parts = Drawing(key), _parts()
    result = drawing.result
    moving = layout.bind(drawing.moving(result["start"]))
    views = iter(moving["views"])
    return {
        **moving,
        "result": result,
        "controls": [drawing.control()],
        "summary": drawing.still(parts.summary),
        "decision": list(islice(views, len(parts.decision.show))),
        "ranking": list(islice(views, len(parts.ranking.show))),
        "groupings": [
            {"views": list(islice(views, len(parts.subgroups.show))), "left_out": names.left_out(grouping, result)}
            for grouping in result["groupings"]
        ],
        "brier": drawing.still(parts.brier),
        "calibration": result["calibration"] and drawing.still(parts.calibration),
        "command": command_for(result["choices"], file_name),
    }


@lru_cache(maxsize=32)
def zipped_frames(key: str) -> bytes:
    drawing = Drawing(key)
    packed = frames.pack({(stop,): drawing.moving(stop)["frame"] for stop in range(len(drawing.labels))})
    return gzip.compress(json.dumps(packed, separators=(",", ":")).encode(), compresslevel=5)


def command_for(choices: dict[str, Any], file_name: str) -> str:
    """The `evaluate` command for these choices, less the threshold, which follows the slider."""
    options = [(name, choices[name]) for name in ("sheet", "label", "positive_label", "score", "positive")]
    options += [(price, names.exactly(choices[price])) for price in ("fp", "fn")]
    options += [("group", name) for name in choices["groups"]]
    options += [("min_size", choices["min_size"])] * bool(choices["groups"])
    given = (f"--{name.replace('_', '-')}={shlex.quote(str(value))}" for name, value in options if value)
    crossed = ["--crossed"] * (len(choices["groups"]) > 1)
    return " ".join(["./run evaluate", shlex.quote(f"./{file_name}"), *given, *crossed])
