from labs.bench import Position
from labs.format.schema import Formula, Schema, Text
from labs.formulas.operators import whole
from labs.formulas.scope import Scope
from labs.formulas.values import Value
from labs.frames import Frame
from labs.views.base import View, html_of

COUNTED = ("", "✓ counted", "✓✓ counted twice")


class Region(Schema):
    shorthand = "say"

    say: Text
    shaded: Formula | None = None

    def frame(self, scope: Scope) -> dict[str, str]:
        times = self.shaded.read(scope, _times) if self.shaded else 0
        return {"say": self.say.html(scope), "shade": str(times), "counted": COUNTED[times]}


class Regions(View):
    """A Venn diagram of two sets. Each of its four regions can be shaded once or twice."""

    kind = "regions"

    wide: bool = False
    title: Text | None = None
    sets: tuple[Text, Text]
    left: Region
    both: Region
    right: Region
    neither: Region

    def frame(self, at: Position) -> Frame:
        regions = {name: getattr(self, name).frame(at.scope) for name in ("left", "both", "right", "neither")}
        return {"title": html_of(self.title, at.scope), "sets": [name.html(at.scope) for name in self.sets], **regions}


def _times(value: Value) -> int:
    if not 0 <= whole(value) < len(COUNTED):
        raise ValueError("A region is shaded 0, 1 or 2 times.")
    return int(value)
