"""One student's work on one lab, with no database behind it: what they may see, and what formulas know of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from labs.blocks.base import Block, Question, Run
from labs.format.document import Document
from labs.formulas.scope import Scope
from labs.formulas.values import Record


@dataclass(frozen=True, eq=False)
class Work:
    lab: Document
    answers: Mapping[str, Any] = field(default_factory=dict)
    runs: Sequence[Run] = ()
    hints: Mapping[str, int] = field(default_factory=dict)
    """How many rungs have been shown, by the id of the block that carries the ladder."""
    gates_passed: int = 0
    _scopes: dict[str, Scope] = field(default_factory=dict, init=False)

    def runs_of(self, id: str) -> list[Run]:
        return self._runs_by_block.get(id, [])

    def history_of(self, id: str) -> list[Run]:
        """In the order made, repeats included."""
        return [run for run in self.runs if run.block == id]

    def can_see(self, block: Block) -> bool:
        return self.lab.gates_above[block.id] <= self.gates_passed

    @cached_property
    def visible(self) -> list[Block]:
        """The blocks above the first shut gate, and that gate. Nothing else may leave the server."""
        passed = {gate.id for gate in self.lab.gates[: self.gates_passed]}
        return [block for block in self.lab.blocks.values() if self.can_see(block) and block.id not in passed]

    def waits_for(self, block: Block) -> list[Question]:
        """The earlier questions that this block reads and that have no run yet."""
        ids = self.lab.inputs[block.id] if block.waits else ()
        return [self.lab.questions[id] for id in ids if not self.runs_of(id)]

    def can_answer(self, question: Question) -> bool:
        return self.can_see(question) and not self.waits_for(question)

    def fingerprint(self, block: Block) -> tuple:
        """Equal for any two students to whom this block shows the same."""
        return tuple(tuple(run.key for run in self.runs_of(id)) for id in self.lab.inputs[block.id])

    def scope(self, block: Block) -> Scope:
        if block.id not in self._scopes:
            facts = {id: self._facts(self.lab.questions[id]) for id in self.lab.reads[block.id]}
            self._scopes[block.id] = Scope(self.lab.scope.names).extend(facts, block.fixed_let)
        return self._scopes[block.id]

    def runs_counted(self, question: Question) -> int:
        """The runs that open this question's hints."""
        return sum(len(self.runs_of(id)) for id in question.counted)

    def with_run(self, run: Run) -> "Work":
        """The work after one more run. A gate that opens stays open, whatever is run later."""
        work, passed = replace(self, runs=[*self.runs, run]), self.gates_passed
        while passed < len(self.lab.gates) and (gate := self.lab.gates[passed]).is_open(work.scope(gate)):
            passed += 1
        return replace(work, gates_passed=passed)

    @cached_property
    def _runs_by_block(self) -> dict[str, list[Run]]:
        """A repeat is no new run: it moves the one that it repeats to the end."""
        by_block: dict[str, dict[tuple, Run]] = {}
        for run in self.runs:
            distinct = by_block.setdefault(run.block, {})
            distinct.pop(run.key, None)
            distinct[run.key] = run
        return {id: list(distinct.values()) for id, distinct in by_block.items()}

    def _facts(self, question: Question) -> Record:
        runs = self.runs_of(question.id)
        facts = question.facts(runs, lambda: self.scope(question))
        return Record({"done": lambda: bool(runs), "runs": lambda: len(runs), **facts})
