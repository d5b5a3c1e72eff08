"""The names that a formula can read, and the work that it may do."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from labs.formulas.values import Value, cells_in

if TYPE_CHECKING:
    from labs.formulas.compiler import Formula

# In cells read or made. It keeps one block, across all its positions, to a few seconds.
MAX_WORK = 1_000_000_000
# In cells held by `let` names at once: 400 MB.
MAX_HELD = 50_000_000


class Budget:
    def __init__(self) -> None:
        self.left = MAX_WORK

    def spend(self, cells: int) -> None:
        self.left -= cells
        if self.left < 0:
            raise ValueError("This block needs too much computing. Use fewer positions, rows or formulas.")


class Scope:
    def __init__(self, names: Mapping[str, Value], budget: Budget | None = None) -> None:
        self.names = dict(names)
        self.budget = budget or Budget()

    def extend(self, names: Mapping[str, Value], let: Mapping[str, "Formula"]) -> "Scope":
        """A scope with more names, and with each `let` evaluated in order. It shares this one's budget."""
        scope, held = Scope({**self.names, **names}, self.budget), 0
        for name, formula in let.items():
            scope.names[name] = value = formula(scope)
            held += cells_in(value)
            if held > MAX_HELD:
                raise formula.problem(f"The names in `let` hold more than {MAX_HELD:,} values together.")
        return scope
