import hashlib
import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs.bench import Bench
from labs.blocks.base import Facts, Run, Sample, latest
from labs.blocks.revealing import Revealing
from labs.format.data import sealed_name
from labs.format.schema import Name
from labs.formulas.scope import Scope
from labs.formulas.values import Record, Table, Value, column_of
from labs.problems import Problem

# Any other view could show rows.
SUMMARIES = ("tiles", "matrix")


class Sealed(Revealing):
    """One of a few looks at a table's sealed rows. What a look showed is kept, so retraining gives no free one."""

    kind = "sealed"
    revealed = "sealed"
    default_title = "Look at the sealed rows"

    table: Name
    looks: Annotated[int, Field(ge=1, le=20)] = 1

    @model_validator(mode="after")
    def _shows_no_row(self) -> Self:
        if self.tries:
            raise ValueError("A sealed block counts `looks`, not `tries`.")
        for view in self.show:
            if view.kind not in SUMMARIES:
                raise Problem(view.line, f"Sealed rows show only as {' or '.join(SUMMARIES)}, so that no row can leak.")
        return self

    @property
    def limit(self) -> int | None:
        return self.looks

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "rows": len(self._rows(scope))}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        at = self._opened(scope).at(self.setting_of(value))
        named = {name: at.scope.names[name] for name in [*self.controls, *self.let]}
        figures = {name: _storable(one) for name, one in named.items() if isinstance(one, float | bool | str)}
        outcome = {"display": self.display(at), "figures": figures}
        seen = hashlib.sha256(json.dumps(outcome).encode()).hexdigest()
        run = self.run(value, "recorded", outcome["display"]["frame"]["verdict"]["say"], meaning=[value, seen])
        return replace(run, outcome=outcome)

    def output(self, run: Run, scope: Scope) -> dict[str, Any]:
        return {**run.outcome["display"], "is_stale": False}

    def samples(self, scope: Scope) -> list[Sample]:
        bench = self.bench(scope)
        settings = dict.fromkeys([bench.start, tuple(size - 1 for size in bench.sizes)])
        return [Sample(bench.values(setting), "recorded") for setting in settings]

    def faults(self, scope: Scope) -> Iterator[Problem]:
        return self.faults_across(self._opened(scope))

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        """Only single values outlast a look, so no later formula can reach a row."""

        def figure(name: str, run: Run) -> Value:
            return math.nan if (value := run.outcome["figures"].get(name)) is None else value

        def record(read: Callable[[str], Value]) -> Record:
            return Record({name: partial(read, name) for name in latest(runs).outcome["figures"]})

        return {
            "recorded": lambda: record(lambda name: figure(name, runs[-1])),
            "tried": lambda: record(lambda name: column_of([figure(name, run) for run in runs])),
        }

    def _rows(self, scope: Scope) -> Table:
        if sealed_name(self.table) not in scope.names:
            raise Problem(self.line, f"`{self.table}` is not a table with a `seal`.")
        return scope.names[sealed_name(self.table)]

    def _opened(self, scope: Scope) -> Bench:
        moving = self.following(self.controls)
        still = {name: formula for name, formula in self.moving_let.items() if name not in moving}
        opened = scope.extend({self.revealed: self._rows(scope)}, still)
        return Bench(opened, self.controls, {name: f for name, f in self.moving_let.items() if name in moving})


def _storable(value: float | bool | str) -> float | bool | str | None:
    """JSON has no NaN."""
    return None if isinstance(value, float) and math.isnan(value) else value
