"""The ways to show numbers. A view is one module, one line here and one template in templates/labs/views/."""

from typing import Annotated, Any

from pydantic import PlainValidator

from labs.format.nodes import Map
from labs.format.schema import build
from labs.problems import Problem, unknown
from labs.views.arrows import Arrows, Contour
from labs.views.bars import Bars
from labs.views.base import View
from labs.views.box import Box
from labs.views.cards import Cards
from labs.views.curve import Curve
from labs.views.heatmap import Heatmap
from labs.views.histogram import Histogram
from labs.views.icons import Icons
from labs.views.intervals import Intervals
from labs.views.matrix import Matrix
from labs.views.regions import Regions
from labs.views.table import Table
from labs.views.tiles import Tiles

VIEWS: dict[str, type[View]] = {
    view.kind: view
    for view in (
        *(Arrows, Bars, Box, Cards, Contour, Curve, Heatmap),
        *(Histogram, Icons, Intervals, Matrix, Regions, Table, Tiles),
    )
}


def _view(node: Any) -> View:
    if not isinstance(node, Map) or len(node) != 1:
        raise ValueError("Each entry of `show` names one view, such as `- matrix: m`. Indent its settings further.")
    [(name, settings)] = node.items()
    if name not in VIEWS:
        raise Problem(name.line, unknown("view", name, VIEWS))
    return build(VIEWS[name], settings)


AnyView = Annotated[View, PlainValidator(_view)]
