"""Putting a dataset in the place of one of a lab's tables, with no change to its text."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analytics import datasets
from courseware.refusals import Invalid
from labs.authoring.profiles import classes, is_blank
from labs.contents import Content, stored_table
from labs.format import data_files
from labs.format.data import declare
from labs.formulas.display import display
from labs.formulas.values import Table, is_text
from labs.models import CourseTable, LabVersion
from labs.problems import Problem
from labs.versions import document_of


class Offer(NamedTuple):
    """A way to fill one of the lab's columns."""

    column: str
    label: str
    recoding: tuple | None = None
    """One of the column's two values, what it becomes, and what the other becomes."""


@dataclass(frozen=True)
class Binder:
    version: LabVersion
    table: str
    dataset: CourseTable

    @cached_property
    def own(self) -> Table:
        """The table as the text has it, which says what each column must be like."""
        lab = document_of(self.version)
        try:
            return declare(self.table, lab.front.data[self.table], unbound(self.version, self.table).sources).whole
        except Problem:
            # The file that the text names was left behind when the table was first replaced.
            return lab.tables[self.table].whole

    @cached_property
    def theirs(self) -> Table:
        return stored_table(self.dataset.stored_id)

    @cached_property
    def offers(self) -> dict[str, dict[str, Offer]]:
        """For each of the lab's columns, the offers by their keys."""
        pairs = {name: _pair(cells) for name, cells in self.theirs.columns.items()}
        return {name: self._offers(cells, pairs) for name, cells in self.own.columns.items()}

    @property
    def guess(self) -> dict[str, str]:
        """What was chosen last time, or else each column of the same name that fits as it stands."""
        earlier = self.version.bindings.get(self.table, {}).get("columns", {})
        keys = {name: (earlier.get(name), name) for name in self.offers}
        return {name: next((key for key in keys[name] if key in self.offers[name]), "") for name in keys}

    def content(self, chosen: Mapping[str, str], *, brings_rest: bool, now: datetime) -> Content:
        taken = {name: self.offers[name][key] for name, key in chosen.items() if key}
        if brings_rest:
            used = {*self.own.columns, *(offer.column for offer in taken.values())}
            taken |= {name: Offer(name, "") for name in self.theirs.columns if name not in used}
        if not taken:
            raise Invalid("Choose at least one column.")
        hidden = frozenset(name for name, offer in taken.items() if offer.column in self.theirs.hidden)
        table = Table({name: self._cells(offer) for name, offer in taken.items()}, hidden=hidden)
        binding = {"dataset": self.dataset.stored_id, "name": self.dataset.name, "columns": dict(chosen)}
        content, digest = Content.of(self.version), datasets.store(data_files.packed(table), now, "table")
        return replace(
            content, tables=content.tables | {self.table: digest}, bindings=content.bindings | {self.table: binding}
        )

    def _offers(self, wanted: np.ndarray, pairs: dict[str, list]) -> dict[str, Offer]:
        offers, ours = {}, _pair(wanted)
        for name, cells in self.theirs.columns.items():
            is_alike = is_text(cells) == is_text(wanted)
            if ours and pairs[name] and pairs[name] != ours:
                # Formulas compare such a column with its values, and would silently match none of another pair.
                for value in pairs[name]:
                    label = f"{name}, with {display(value)} as {display(ours[1])}"
                    offers[f"{name}={value}"] = Offer(name, label, (value, ours[1], ours[0]))
                is_alike &= not is_text(cells) and ours != [0, 1]
            if is_alike:
                offers[name] = Offer(name, name)
        return offers

    def _cells(self, offer: Offer) -> np.ndarray:
        cells = self.theirs.columns[offer.column]
        if not offer.recoding:
            return cells
        value, becomes, other = offer.recoding
        recoded = np.where(cells == value, becomes, other)
        if isinstance(becomes, str):
            return np.where(is_blank(cells), "", recoded).astype(object)
        return np.where(is_blank(cells), np.nan, recoded)


def unbound(version: LabVersion, table: str) -> Content:
    """With the table as the text has it. A file that the text names is found in the latest version that held it."""
    held = version.lab.versions.order_by("number").values_list("tables", flat=True)
    files = {name: digest for tables in held for name, digest in tables.items() if name.startswith("./")}
    tables = {name: digest for name, digest in (files | version.tables).items() if name != table}
    return replace(Content.of(version), tables=tables)


def _pair(cells: np.ndarray) -> list:
    return sorted(found) if len(found := classes(cells)) == 2 else []
