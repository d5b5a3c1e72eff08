"""What `explore` and `simulate` share: controls, whose setting is the answer."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from labs.bench import Bench, Setting
from labs.blocks.base import Question, Run
from labs.blocks.figure import Figure
from labs.controls import Control
from labs.format.schema import Formula, Name
from labs.formulas.scope import Scope


class Controlled(Figure, Question):
    # Said again, because `Figure` comes first and its id is optional.
    id: Name
    controls: Annotated[dict[Name, Control], Field(max_length=8)] = {}

    def public_controls(self, scope: Scope) -> list[dict[str, Any]]:
        return [{"name": name, **control.public(scope)} for name, control in self.controls.items()]

    @cached_property
    def moving_let(self) -> dict[str, Formula]:
        moving: dict[str, Formula] = {}
        for name, formula in self.let.items():
            if formula.names & {*self.own_names(), *moving}:
                moving[name] = formula
        return moving

    @property
    def fixed_let(self) -> Mapping[str, Formula]:
        return {name: formula for name, formula in self.let.items() if name not in self.moving_let}

    def own_names(self) -> set[str]:
        return set(self.controls)

    def own_options(self) -> dict[str, list[str]]:
        return {name: list(control.options) for name, control in self.controls.items() if control.options}

    def bench(self, scope: Scope) -> Bench:
        return Bench(scope, self.controls, self.moving_let)

    def setting_of(self, value: Any) -> Setting:
        if not isinstance(value, dict) or value.keys() != self.controls.keys():
            raise self.refuse(f"The answer to `{self.id}` must be an object with: {', '.join(self.controls)}.")
        setting = []
        for name, control in self.controls.items():
            if (place := control.place_of(value[name])) is None:
                raise self.refuse(f"That value of `{name}` is not one of its positions.")
            setting.append(place)
        return tuple(setting)

    def clean(self, value: Any) -> Any:
        return self.bench(Scope({})).values(self.setting_of(value))

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return bool(runs)

    def describe(self, value: Any, scope: Scope) -> str:
        placed = zip(self.controls.values(), self.setting_of(value), strict=True)
        return "; ".join(f"{control.label.html(scope)}: {control.labels(scope)[place]}" for control, place in placed)

    @property
    def has_secret_key(self) -> bool:
        return False
