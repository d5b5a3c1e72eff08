"""The tables in a lab's front matter: typed out column by column, made by a generator, or read from a file."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from analytics import metrics
from analytics.generators import GENERATORS, Generator
from courseware.refusals import Invalid
from labs.format import data_files
from labs.format.nodes import List, Map, Scalar
from labs.format.schema import Schema, build, check_keys, checked_name
from labs.formulas.operators import rows_of
from labs.formulas.values import Table
from labs.problems import Problem, unknown


@dataclass(frozen=True)
class Sources:
    """Where to find the tables that a lab's text does not hold."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    """By a file's name, or by the name of a table of the lab's that it replaces."""
    folder: Path | None = None


NO_SOURCES = Sources()


class Seal(Schema):
    shorthand = "share"

    share: Annotated[float, Field(gt=0, lt=1)]
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class Handling(Schema):
    file: Annotated[str, Field(max_length=100)] = ""
    seal: Seal | None = None
    download: bool = True


@dataclass(frozen=True)
class Declared:
    handling: Handling
    content: Table | Generator
    supplied: tuple[str, Table] | None = None

    def named(self, name: str, seed: int) -> dict[str, Table]:
        """The table for one variant and, under a name that no formula can write, its sealed rows."""
        if isinstance(self.content, Generator) and self.content.varies:
            return {name: Table(self.content.columns(seed))}
        table, sealed = self._parts
        return {name: table} if sealed is None else {name: table, sealed_name(name): sealed}

    @cached_property
    def _parts(self) -> tuple[Table, Table | None]:
        table = Table(self.content.columns()) if isinstance(self.content, Generator) else self.content
        if not (seal := self.handling.seal):
            return table, None
        try:
            kept, sealed = metrics.split(len(table), seal.share, seed=seal.seed)
        except ValueError as error:
            raise Problem(seal.line, str(error)) from None
        return Table(rows_of(table, kept).columns, sealed=len(sealed)), rows_of(table, sealed)


def sealed_name(table: str) -> str:
    return f"sealed:{table}"


def declare(name: str, node: Map, sources: Sources) -> Declared:
    # A list is a column, whatever it is called.
    handled = _part(
        node, lambda key: key in Handling.model_fields and key != "line" and not isinstance(node[key], List)
    )
    handling, rest = build(Handling, handled), _part(node, lambda key: key not in handled)
    if handling.file and rest:
        raise Problem(next(iter(rest)).line, "A table with a `file` has no columns or generator of its own.")
    if name in sources.tables:
        return Declared(handling, sources.tables[name], (name, sources.tables[name]))
    if handling.file:
        table = _file(handled[Scalar("file")], sources)
        return Declared(handling, table, (f"./{handling.file}", table))
    if not isinstance(generator := rest.get(Scalar("generate")), Scalar):
        return Declared(handling, _typed(rest))
    content = _generator(generator, rest)
    if handling.seal and content.varies:
        raise Problem(handling.seal.line, "Sealed rows are the same for every student, so this table cannot `vary`.")
    return Declared(handling, content)


def _part(node: Map, has: Callable[[Scalar], bool]) -> Map:
    part = Map({key: value for key, value in node.items() if has(key)})
    part.line = node.line
    return part


def _file(name: Scalar, sources: Sources) -> Table:
    if f"./{name}" in sources.tables:
        return sources.tables[f"./{name}"]
    if Path(name).name != name:
        raise Problem(name.line, "A `file` lies beside the lab's own, so it is a name with no folder.")
    if sources.folder is None:
        raise Problem(name.line, f"The site does not have `{name}`. Publish the lab with load_lab, which reads it.")
    try:
        return data_files.read(sources.folder / name)
    except Invalid as refusal:
        raise Problem(name.line, str(refusal)) from None


def _typed(node: Map) -> Table:
    if not node:
        raise Problem(node.line, "A table needs at least one column.")
    table = Table({str(name): _column(name, cells) for name, cells in node.items()})
    for name in node:
        if len(table.columns[name]) != len(table):
            raise Problem(name.line, f"`{name}` has {len(table.columns[name])} rows, but the first has {len(table)}.")
    return table


def _generator(name: Scalar, node: Map) -> Generator:
    if name not in GENERATORS:
        raise Problem(name.line, unknown("generator", name, GENERATORS))
    settings = _part(node, lambda key: key != "generate")
    settings.line = name.line
    check_keys(settings, GENERATORS[name].model_fields)
    return build(GENERATORS[name], settings)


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
