from typing import Literal

from analytics.metrics import Confusion
from labs.bench import Position
from labs.format.schema import Formula, Schema, Text, ToneFormula
from labs.formulas.scope import Scope
from labs.formulas.values import Value, kind_of
from labs.frames import Frame
from labs.views.base import View, html_of, tone_of

Outcome = Literal["tp", "fp", "fn", "tn"]
NAMES = {"tp": "True positives", "fp": "False positives", "fn": "False negatives", "tn": "True negatives"}


class Cell(Schema):
    shorthand = "name"

    name: Text | None = None
    note: Text | None = None
    tone: ToneFormula | None = None


class Matrix(View):
    """A confusion matrix, with predictions as rows and the truth as columns."""

    kind = "matrix"
    shorthand = "of"

    wide: bool = False
    of: Formula
    title: Text | None = None
    rows: tuple[Text, Text] | None = None
    columns: tuple[Text, Text] | None = None
    cells: dict[Outcome, Cell] = {}

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        m = self.of.read(scope, _one_matrix)
        predicted = [text.html(scope) for text in self.rows or ()] or ["Predicted positive", "Predicted negative"]
        actual = [text.html(scope) for text in self.columns or ()] or ["Actually positive", "Actually negative"]
        return {
            "title": html_of(self.title, scope, "Confusion matrix"),
            "columns": [f"{name} ({total:,})" for name, total in zip(actual, (m.positives, m.negatives), strict=True)],
            "rows": [
                {"name": predicted[0], "cells": [self._cell("tp", m, scope), self._cell("fp", m, scope)]},
                {"name": predicted[1], "cells": [self._cell("fn", m, scope), self._cell("tn", m, scope)]},
            ],
        }

    def _cell(self, outcome: Outcome, m: Confusion, scope: Scope) -> dict[str, str]:
        cell = self.cells.get(outcome) or Cell.model_construct(line=self.line)
        mistake_tone = "warn" if outcome in ("fp", "fn") else "plain"
        return {
            "name": html_of(cell.name, scope, NAMES[outcome]),
            "count": f"{getattr(m, outcome):,}",
            "note": html_of(cell.note, scope),
            "tone": tone_of(cell.tone, scope) if cell.tone else mistake_tone,
        }


def _one_matrix(value: Value) -> Confusion:
    if not isinstance(value, Confusion):
        raise ValueError(f"A matrix shows the result of confusion(), not {kind_of(value)}.")
    if not isinstance(value.tp, int):
        raise ValueError("A matrix shows one threshold. Pick it with at().")
    return value
