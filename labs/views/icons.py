import math
from typing import Annotated

from pydantic import Field

from labs.bench import Position
from labs.format.schema import Formula, Schema, Text, Tone
from labs.formulas.operators import whole
from labs.formulas.values import Value
from labs.frames import Frame
from labs.problems import Problem
from labs.views.base import View, html_of

MAX_ICONS = 2_500
SHAPES = ("disc", "square", "ring", "speck")


class Group(Schema):
    shorthand = "count"

    count: Formula
    tone: Tone = "plain"


class Icons(View):
    """One icon for each person or thing, in groups that differ in shape. The last group's are the smallest."""

    kind = "icons"

    wide: bool = False
    title: Text | None = None
    groups: Annotated[dict[Text, Group], Field(min_length=2, max_length=len(SHAPES))]

    def frame(self, at: Position) -> Frame:
        counts = [group.count.read(at.scope, _count) for group in self.groups.values()]
        if not 0 < sum(counts) <= MAX_ICONS:
            raise Problem(self.line, f"There can be from 1 to {MAX_ICONS:,} icons, not {sum(counts):,}.")
        across = next(n for n in (10, 20, 25, 50, 100) if n * n >= 2 * sum(counts))
        shapes = [*SHAPES[: len(counts) - 1], SHAPES[-1]]
        looks = [f"{shape} is-{group.tone}" for shape, group in zip(shapes, self.groups.values(), strict=True)]
        runs = [_drawn(look, sum(counts[:n]), counts[n], across) for n, look in enumerate(looks)]
        key = [
            f"<li>{_svg(_drawn(look, 0, 1, 1), 1, 1)}<b>{count:,}</b> {name.html(at.scope)}</li>"
            for look, count, name in zip(looks, counts, self.groups, strict=True)
        ]
        picture = _svg("".join(runs), across, math.ceil(sum(counts) / across))
        return {"title": html_of(self.title, at.scope), "picture": picture, "key": "".join(key)}


def _count(value: Value) -> int:
    if whole(value) < 0:
        raise ValueError("A count cannot be negative.")
    return int(value)


def _drawn(look: str, first: int, count: int, across: int) -> str:
    """A dashed line along each row, so that a thousand icons take a few hundred bytes."""
    rows = range(first // across, math.ceil((first + count) / across)) if count else ()
    ends = [(row, max(first - row * across, 0), min(first + count - row * across, across)) for row in rows]
    path = "".join(f"M{start}.5 {row}.5h{stop - start - 1}.1" for row, start, stop in ends)
    hole = f'<path class="hole" d="{path}"/>' if look.startswith("ring") else ""
    return f'<path class="{look}" d="{path}"/>{hole}'


def _svg(paths: str, width: int, height: int) -> str:
    return f'<svg viewBox="0 0 {width} {height}" aria-hidden="true">{paths}</svg>'
