"""The tables in a lab's front matter: typed out column by column, made by a generator, or read from a file."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from analytics import metrics
from analytics.digests import digest_of
from analytics.generators import GENERATORS, Generator
from analytics.jobs.packing import pack
from labs.format import data_files
from labs.format.nodes import List, Map, Scalar
from labs.format.schema import Schema, build, check_keys, checked_name
from labs.format.sources import Sources
from labs.formulas.operators import rows_of
from labs.formulas.values import Table
from labs.problems import Problem, unknown


class Seal(Schema):
    shorthand = "share"

    share: Annotated[float, Field(gt=0, lt=1)]
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class Handling(Schema):
    file: Annotated[str, Field(max_length=100)] = ""
    seal: Seal | None = None
    download: bool = True
    hidden: str = ""
    """Names of columns, with commas between. A list would be read as a column."""


@dataclass(frozen=True)
class Declared:
    handling: Handling
    content: Table | Generator
    source: str = ""
    """Its name in `Sources`, where the text does not hold it."""
    hidden: frozenset[str] = frozenset()

    def named(self, name: str, seed: int) -> dict[str, Table]:
        """The table for one variant and, under a name that no formula can write, its sealed rows."""
        if isinstance(self.content, Generator) and self.content.varies:
            return {name: Table(self.content.columns(seed), hidden=self.hidden)}
        table, sealed = self._parts
        return {name: table} if sealed is None else {name: table, sealed_name(name): sealed}

    def with_rows_of(self, other: "Declared") -> "Declared":
        """What either keeps from students stays kept."""
        handling = self.handling.model_copy(update={"seal": other.handling.seal})
        return replace(other, handling=handling, hidden=self.hidden | other.hidden)

    @cached_property
    def whole(self) -> Table:
        """Unvaried, with its sealed rows."""
        return Table(self.content.columns()) if isinstance(self.content, Generator) else self.content

    @cached_property
    def packed(self) -> bytes:
        return data_files.packed(self.whole)

    @cached_property
    def identity(self) -> str:
        """Equal for two that give every student the same rows."""
        seal = self.handling.seal
        rows = repr(self.content).encode() if isinstance(self.content, Generator) else pack(dict(self.whole.columns))
        return digest_of(repr(seal and (seal.share, seal.seed)).encode() + rows)

    @cached_property
    def _parts(self) -> tuple[Table, Table | None]:
        table = replace(self.whole, hidden=self.hidden)
        if not (seal := self.handling.seal):
            return table, None
        try:
            kept, sealed = metrics.split(len(table), seal.share, seed=seal.seed)
        except ValueError as error:
            raise Problem(seal.line, str(error)) from None
        return replace(rows_of(table, kept), sealed=len(sealed)), rows_of(table, sealed)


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
    content: Table | Generator
    if name in sources.tables:
        source, content = name, sources.tables[name]
    elif handling.file:
        source = f"./{handling.file}"
        content = sources.tables[source] if source in sources.tables else _file(handled[Scalar("file")], sources)
    elif isinstance(generator := rest.get(Scalar("generate")), Scalar):
        source, content = "", _generator(generator, rest)
        if handling.seal and content.varies:
            raise Problem(handling.seal.line, "Sealed rows are the same for everyone, so this table cannot `vary`.")
    else:
        source, content = "", _typed(rest)
    hidden = frozenset(handling.hidden.replace(",", " ").split())
    declared = Declared(handling, content, source, hidden | getattr(content, "hidden", frozenset()))
    # A dataset in its place need not have every column.
    if hidden and source != name and (strangers := hidden - declared.whole.columns.keys()):
        raise Problem(handled[Scalar("hidden")].line, unknown("column", min(strangers), declared.whole.columns))
    return declared


def _part(node: Map, has: Callable[[Scalar], bool]) -> Map:
    part = Map({key: value for key, value in node.items() if has(key)})
    part.line = node.line
    return part


def _file(name: Scalar, sources: Sources) -> Table:
    if not name.isprintable():
        raise Problem(name.line, "A file’s name is one line of text.")
    how = "Upload it under Datasets, with that name."
    return sources.read(name, name.line, most=data_files.MAX_BYTES, make=data_files.table_from, how_to_upload=how)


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
