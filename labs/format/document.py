"""A lab once it has been read. It is shared between requests and never changes."""

import hashlib
import logging
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf, field_validator

from labs.blocks.base import Block, Question
from labs.blocks.gate import Gate
from labs.format.nodes import QUOTE_IT, List, Map, Scalar
from labs.format.schema import Formula, Name, Schema, Text, names_in
from labs.formulas.scope import Scope
from labs.problems import Problem

logger = logging.getLogger(__name__)


class FrontMatter(Schema):
    title: Annotated[str, Field(min_length=1, max_length=200)]
    summary: Text | None = None
    minutes: Annotated[int, Field(ge=1, le=6_000)] | None = None
    objectives: list[Text] = []
    prerequisites: Text | None = None
    marked: Text | None = None
    show_score: Literal["release", "submit"] = "release"
    submissions: Annotated[int, Field(ge=1, le=1_000)] | None = None
    data: Annotated[dict[Name, InstanceOf[Map]], Field(max_length=10)] = {}
    let: dict[Name, Formula] = {}

    @field_validator("objectives", mode="before")
    @classmethod
    def _whole_sentences(cls, node: Any) -> Any:
        if isinstance(node, List) and node.in_brackets:
            for item in node[1:]:
                if isinstance(item, Scalar) and not item.quoted and not item[0].isupper():
                    raise Problem(item.line, QUOTE_IT)
        return node


@dataclass(frozen=True, eq=False)
class Document:
    source: str
    front: FrontMatter
    scope: Scope
    """The tables and the lab's own `let`."""
    blocks: dict[str, Block]
    """In reading order, prose included."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {id: block for id, block in self.blocks.items() if isinstance(block, Question)}

    @cached_property
    def gates(self) -> list[Gate]:
        return [block for block in self.blocks.values() if isinstance(block, Gate)]

    @cached_property
    def gates_above(self) -> dict[str, int]:
        above, passed = {}, 0
        for block in self.blocks.values():
            above[block.id] = passed
            passed += isinstance(block, Gate)
        return above

    @cached_property
    def reads(self) -> dict[str, list[str]]:
        """For each block, the questions that it names."""
        named = {id: {*block.needs, *names_in(block)} for id, block in self.blocks.items()}
        return {id: [other for other in self.questions if other in names] for id, names in named.items()}

    @cached_property
    def inputs(self) -> dict[str, list[str]]:
        """For each block, the earlier questions whose runs can change what it shows, directly or not."""
        inputs: dict[str, list[str]] = {}
        for id in self.blocks:
            earlier = [other for other in self.reads[id] if other in inputs]
            inputs[id] = sorted({*earlier, *(source for other in earlier for source in inputs[other])})
        return inputs

    @cached_property
    def awaited(self) -> set[str]:
        """The questions whose runs something else depends on, so that the page must offer a way to run them."""
        return {*self.ladder_for, *(id for ids in self.reads.values() for id in ids)}

    @cached_property
    def ladder_for(self) -> dict[str, Question]:
        """For each question whose runs open hints, the question that carries the ladder."""
        carriers = [question for question in self.questions.values() if question.hints]
        return {id: question for question in carriers for id in question.counted} | {q.id: q for q in carriers}

    @cached_property
    def max_score(self) -> Decimal:
        return sum((question.points for question in self.questions.values()), Decimal(0))

    @property
    def summary(self) -> str:
        return self.front.summary.plain(Scope(self.scope.names)) if self.front.summary else ""

    def log_fault(self, problem: Problem) -> None:
        """A formula failed on one student's answers. Its message may hold a key, so it goes to the log alone."""
        logger.error("%s, line %d: %s", self.front.title, problem.line, problem)
