"""A block's formulas across the settings of its controls."""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeVar

from labs.controls import Control
from labs.formulas.compiler import Formula
from labs.formulas.scope import Scope

# The place of each control, in the order written.
Setting = tuple[int, ...]
T = TypeVar("T")

# Up to this many settings, the page gets the frames of them all.
FEW = 1_200
# Up to this many, a check tries them all.
CHECKED = 12_000


class Bench:
    def __init__(self, scope: Scope, controls: Mapping[str, Control], let: Mapping[str, Formula]) -> None:
        """`scope` holds all that stays still, and `let` the names that move with a control."""
        self.scope, self.controls, self.let = scope, controls, let
        self.sizes = [len(control.values) for control in controls.values()]
        self.size = math.prod(self.sizes)
        self.start: Setting = tuple(control.start_place for control in controls.values())
        self._remembered: dict[Hashable, Any] = {}

    def values(self, setting: Setting) -> dict[str, Any]:
        return {name: c.values[place] for (name, c), place in zip(self.controls.items(), setting, strict=True)}

    def describe(self, setting: Setting) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.values(setting).items())

    def at(self, setting: Setting) -> "Position":
        return Position(self, setting, self.scope.extend(self.values(setting), self.let))

    def along(self, setting: Setting, axis: int) -> list[Setting]:
        """Every position of one control, with the others held."""
        return [(*setting[:axis], place, *setting[axis + 1 :]) for place in range(self.sizes[axis])]

    def around(self, setting: Setting) -> list[Setting]:
        """All settings where those are few, and otherwise those one control away."""
        if self.size <= FEW:
            return list(product(*map(range, self.sizes)))
        return list(dict.fromkeys(near for axis in range(len(setting)) for near in self.along(setting, axis)))

    def to_check(self) -> Iterator[Setting]:
        """All settings or, where they are too many, the corners and a fixed sample."""
        if self.size <= CHECKED:
            yield from product(*map(range, self.sizes))
            return
        yield from product(*((0, size - 1) for size in self.sizes))
        draw = random.Random(0).randrange
        yield from (tuple(map(draw, self.sizes)) for _ in range(FEW))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that many frames share, such as a curve, is done once."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]


@dataclass(frozen=True)
class Position:
    bench: Bench
    setting: Setting
    scope: Scope
