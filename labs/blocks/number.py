import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Annotated, Any

from pydantic import Field

from labs import numbers
from labs.blocks.base import Facts, Question, Run, Sample, latest, was_right
from labs.format.schema import Formula, Schema, Text
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.problems import Problem

MAX_LENGTH = 200
MAX_KEY = 1e100
# Room for binary rounding, so that an answer exactly at the tolerance is inside it.
SLACK = 1e-12


class Mistake(Schema):
    key: Formula
    say: Text


class Number(Question):
    kind = "number"

    prompt: Text
    key: Formula
    tolerance: Annotated[float, Field(ge=0)] = 0
    whole: bool = False
    unit: Annotated[str, Field(max_length=30)] = ""
    mistakes: list[Mistake] = []
    explain: Text | None = None

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "unit": self.unit, "whole": self.whole, "max_length": MAX_LENGTH}

    def clean(self, value: Any) -> Any:
        return self.clean_text(str(value) if type(value) in (int, float) else value, MAX_LENGTH)

    def evaluate(self, value: Any, scope: Scope) -> Run:
        readings = [x for x in numbers.readings(value, self.unit) if x.is_integer() or not self.whole]
        if not readings:
            example = "12.5 for 12.5%" if self.unit == "%" else "0.125, 12.5% or 1/8"
            wanted = "one whole number, such as 120" if self.whole else f"one number, such as {example}"
            return self.run(value, "unreadable", f"Enter {wanted}. This did not use a try.")
        # Two readings differ a thousandfold, so the one that fits the key or a named mistake is the one meant.
        if (meant := self._match(readings, self._key(scope))) is not None:
            explain = f" {self.explain.html(scope)}" if self.explain else ""
            return self.run(value, "right", f"<b>Right.</b>{explain}", meaning=meant)
        for mistake in self.mistakes:
            if (meant := self._match(readings, mistake.key.number(scope))) is not None:
                run = self.run(value, "wrong", f"<b>Not right.</b> {mistake.say.html(scope)}", meaning=meant)
                return replace(run, outcome={"mistake": mistake.key.source})
        read_as = f"We read your answer as {readings[0]:,.12g}."
        return self.run(value, "wrong", f"<b>Not right.</b> {read_as}", meaning=readings[0])

    def samples(self, scope: Scope) -> list[Sample]:
        key = self._key(scope)
        slips = [mistake.key.number(scope) for mistake in self.mistakes]
        wrong = [x for x in slips if math.isfinite(x) and (x.is_integer() or not self.whole)]
        wrong.append(float(math.ceil(2 * (abs(key) + self.tolerance)) + 1))
        return [
            Sample(f"{self._typed(key):.14e}", "right"),
            *(Sample(f"{x:.14e}", "wrong") for x in wrong),
            Sample("?", "unreadable"),
        ]

    def faults(self, scope: Scope) -> Iterator[Problem]:
        key = self._key(scope)
        if self._match([self._typed(key)], key) is None:
            advice = "It is not a whole number." if self.whole else "Give a `tolerance`."
            yield self.key.problem(f"Nobody could type the key, {key:.12g}, exactly. {advice}")
        for mistake in self.mistakes:
            if self._match([mistake.key.number(scope)], key) is not None:
                yield mistake.key.problem(f"This mistake equals the key, {display(key)}.")

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        return {"answer": lambda: json.loads(latest(runs).identity), "right": lambda: was_right(runs)}

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool:
        if was_right(runs):
            return True
        return bool(draft) and self.has_try_left(runs) and self.evaluate(draft, scope).result == "right"

    def solution(self, scope: Scope) -> str:
        key = escape(f"{self._typed(self._key(scope)):,.15g} {self.unit}".strip())
        return f"<b>{key}</b><br>{self.explain.html(scope) if self.explain else ''}"

    def _typed(self, key: float) -> float:
        """The key as a patient student would type it: to six decimals or, if it is small, six digits."""
        if self.whole:
            return float(round(key))
        return float(f"{key:.6g}") if SLACK < abs(key) < 0.1 else round(key, 6) + 0.0

    def _key(self, scope: Scope) -> float:
        key = self.key.number(scope)
        if math.isnan(key):
            raise self.key.problem(f"The key is undefined: {getattr(key, 'reason', 'it has no value')}.")
        if abs(key) > MAX_KEY:
            raise self.key.problem(f"A key can be at most {MAX_KEY:g} in size.")
        return key

    def _match(self, readings: list[float], target: float) -> float | None:
        return next((x for x in readings if abs(x - target) <= self.tolerance + SLACK * max(1, abs(target))), None)
