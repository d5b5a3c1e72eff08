"""The tables in a lab's front matter: typed out column by column, or made by a generator."""

import math
import re
from typing import Any

import numpy as np

from analytics.generators import GENERATORS
from labs.format.nodes import List, Map, Scalar
from labs.format.schema import build, check_keys, checked_name
from labs.formulas.values import Table
from labs.problems import Problem, unknown


def read_table(node: Map) -> Table:
    if not node:
        raise Problem(node.line, "A table needs at least one column.")
    if isinstance(generator := node.get(Scalar("generate")), Scalar):
        return _generate(generator, node)
    table = Table({str(name): _column(name, cells) for name, cells in node.items()})
    for name in node:
        if len(table.columns[name]) != len(table):
            raise Problem(name.line, f"`{name}` has {len(table.columns[name])} rows, but the first has {len(table)}.")
    return table


def _generate(name: Scalar, node: Map) -> Table:
    if name not in GENERATORS:
        raise Problem(name.line, unknown("generator", name, GENERATORS))
    settings = Map({key: value for key, value in node.items() if key != "generate"})
    settings.line = name.line
    check_keys(settings, GENERATORS[name].model_fields)
    return Table(build(GENERATORS[name], settings).columns())


def _column(name: Scalar, cells: Any) -> np.ndarray:
    try:
        checked_name(name)
    except ValueError as error:
        raise Problem(name.line, str(error)) from None
    if not isinstance(cells, List) or not all(isinstance(cell, Scalar) for cell in cells):
        raise Problem(name.line, f"The column `{name}` must be a list of values, such as [1, 0, 1].")
    words = [cell for cell in cells if not _is_number(cell)]
    if not words:
        return np.array([float(cell) for cell in cells])
    if len(words) < len(cells):
        advice = "If the column is text, put its numbers in quotes."
        raise Problem(words[0].line, f"The column `{name}` mixes numbers with `{words[0]}`. {advice}")
    return np.array([str(cell) for cell in cells], dtype=object)


def _is_number(cell: Scalar) -> bool:
    try:
        # A code such as 01234 would lose its zero.
        return not cell.quoted and not re.match(r"0\d", cell) and math.isfinite(float(cell))
    except ValueError:
        return False
