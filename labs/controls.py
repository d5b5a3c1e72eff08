"""What a student moves in an `explore` block. Every control has finitely many positions."""

import math
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs.format.schema import OptionId, Schema, Text
from labs.formulas.scope import Scope

MAX_POSITIONS = 1_001
Exact = Annotated[Decimal, Field(max_digits=15)]


class Control(Schema):
    label: Text
    min: Exact | None = None
    max: Exact | None = None
    step: Annotated[Exact, Field(gt=0)] | None = None
    steps: Annotated[list[Exact], Field(min_length=2, max_length=MAX_POSITIONS)] | None = None
    options: Annotated[dict[OptionId, Text], Field(min_length=2, max_length=20)] | None = None
    switch: bool = False
    start: str | None = None
    ends: tuple[Text, Text] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        bounds = [bound is not None for bound in (self.min, self.max, self.step)]
        if [any(bounds), bool(self.steps), bool(self.options), self.switch].count(True) != 1 or len(set(bounds)) > 1:
            raise ValueError("A control has `min`, `max` and `step`; or `steps`; or `options`; or `switch: true`.")
        if self._decimals != sorted(set(self._decimals)):
            raise ValueError("`steps` must rise.")
        if self._decimals and len(self._places) < len(self._decimals):
            raise ValueError("A control's positions must differ within their first 12 digits.")
        if self.start is not None and self.place_of(self.start) is None:
            raise ValueError(f"`start` is {self.start}, which is not one of this control's positions.")
        return self

    @property
    def kind(self) -> str:
        return "switch" if self.switch else "options" if self.options else "steps" if self.steps else "range"

    @cached_property
    def values(self) -> list[Any]:
        if self.switch:
            return [False, True]
        return list(self.options) if self.options else [float(value) for value in self._decimals]

    @property
    def start_place(self) -> int:
        return self.place_of(self.start) or 0

    def place_of(self, value: Any) -> int | None:
        """Which position a value is, if any."""
        if self.switch:
            return {"false": 0, "true": 1}.get(str(value).lower())
        if self.options:
            return self.values.index(value) if value in self.values else None
        try:
            # Twelve digits forgive a caller who reached 0.3 by adding up floats.
            return None if isinstance(value, bool) else self._places.get(f"{float(value) + 0.0:.12g}")
        except (TypeError, ValueError, OverflowError):
            return None

    def labels(self, scope: Scope) -> list[str]:
        """HTML for each position."""
        if self.switch:
            return ["off", "on"]
        if self.options:
            return [label.html(scope) for label in self.options.values()]
        return [f"{value:,f}" for value in self._decimals]

    def public(self, scope: Scope) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "label": self.label.html(scope),
            "values": self.values,
            "labels": self.labels(scope),
            "start": self.start_place,
            "step": self.step and f"{self.step:f}",
            "ends": [end.html(scope) for end in self.ends or ()],
        }

    @cached_property
    def _decimals(self) -> list[Decimal]:
        if self.min is None or self.max is None or self.step is None:
            return self.steps or []
        gaps = (self.max - self.min) / self.step
        if gaps < 1 or gaps != math.floor(gaps):
            raise ValueError("`max` must lie a whole number of steps above `min`.")
        if gaps >= MAX_POSITIONS:
            raise ValueError(f"A control can have at most {MAX_POSITIONS:,} positions. Use a larger `step`.")
        return [self.min + self.step * place for place in range(int(gaps) + 1)]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {f"{value + 0.0:.12g}": place for place, value in enumerate(self.values)}
