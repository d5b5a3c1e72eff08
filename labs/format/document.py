"""A lab once it has been read. It is shared between requests and never changes."""

import logging
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf, field_validator

from analytics.digests import digest_of
from analytics.jobs.packing import pack
from labs.blocks.base import Block, Question
from labs.blocks.gate import Gate
from labs.blocks.report import Report
from labs.format.attachments import Attachment
from labs.format.data import Declared
from labs.format.nodes import List, Map, Scalar, split_at
from labs.format.schema import Formula, Name, Schema, Text, names_in
from labs.formulas.scope import Scope
from labs.problems import Problem

logger = logging.getLogger(__name__)


SEED = "seed"
UNVARIED = 0
# Seeds tried for each place in the pool.
CANDIDATES = 50


class Variants(Schema):
    shorthand = "count"

    count: Annotated[int, Field(ge=2, le=200)]
    requires: Annotated[list[Formula], Field(max_length=20)] = []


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
    variants: Variants | None = None

    @field_validator("objectives", mode="before")
    @classmethod
    def _whole_sentences(cls, node: Any) -> Any:
        if isinstance(node, List) and node.in_brackets:
            for item in node[1:]:
                if isinstance(item, Scalar) and not item.quoted and not item[0].isupper():
                    raise split_at(item)
        return node


@dataclass(frozen=True, eq=False)
class Document:
    source: str
    front: FrontMatter
    tables: dict[str, Declared]
    blocks: dict[str, Block]
    """In reading order, prose included."""
    attachments: dict[str, Attachment]
    seed: int = UNVARIED
    data_from: str = ""
    """Identifies its tables, where they are an earlier version's."""
    _variants: dict[int, "Document"] = field(default_factory=dict, init=False)

    @cached_property
    def scope(self) -> Scope:
        """The tables and the lab's own `let`."""
        tables = {
            key: t for name, declared in self.tables.items() for key, t in declared.named(name, self.seed).items()
        }
        return Scope({SEED: float(self.seed), **tables}).extend({}, self.front.let)

    def variant(self, seed: int) -> "Document":
        """The same lab on the data of one seed."""
        if seed != self.seed and seed not in self._variants:
            self._variants[seed] = replace(self, seed=seed)
        return self._variants.get(seed, self)

    def on_data_of(self, *earlier: "Document") -> "Document":
        """This text, with each table as a student first met it. Their data never changes under their answers."""
        first = {name: declared for lab in reversed(earlier) for name, declared in lab.tables.items()}
        kept = {
            name: own.with_rows_of(first[name])
            for name, own in self.tables.items()
            if name in first and first[name].identity != own.identity
        }
        identity = repr([(name, first[name].identity, sorted(first[name].hidden)) for name in kept])
        return replace(self, tables=self.tables | kept, data_from=identity) if kept else self

    @cached_property
    def pool(self) -> list[int]:
        """The first seeds whose data meet the lab's requirements."""
        if not (variants := self.front.variants):
            return []
        tried = range(UNVARIED + 1, CANDIDATES * variants.count + 1)
        pool = list(islice((seed for seed in tried if replace(self, seed=seed).unmet is None), variants.count))
        if len(pool) < variants.count:
            found = f"Only {len(pool)} of {len(tried):,} seeds meet"
            raise Problem(variants.line, f"{found} `requires`. Ask for less, or lower `count`.")
        return pool

    @property
    def unmet(self) -> Formula | None:
        """The first requirement that this variant's data fail."""
        scope, requires = Scope(self.scope.names), self.front.variants.requires if self.front.variants else []
        return next((formula for formula in requires if not formula.holds(scope)), None)

    @cached_property
    def downloads(self) -> tuple[str, ...]:
        return tuple(name for name, declared in self.tables.items() if declared.handling.download)

    @cached_property
    def supplied(self) -> dict[str, bytes]:
        """The tables that the text does not hold, packed, by their names in `Sources`."""
        return {declared.source: declared.packed for declared in self.tables.values() if declared.source}

    @cached_property
    def digest(self) -> str:
        attachments = [file.digest for file in self.attachments.values()]
        return digest_of(pack([self.source, self.data_from, self.supplied, attachments]))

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
    def judged_by(self) -> dict[str, list[str]]:
        """For each question, the earlier ones whose verdicts read it."""
        earlier = {id: list(self.questions)[:place] for place, id in enumerate(self.questions)}
        return {id: [other for other in others if id in self.reads[other]] for id, others in earlier.items()}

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
    def reported(self) -> dict[str, list[Question]]:
        """For each report, the questions that it lists: by default all those above it."""
        reported, above = {}, list[str]()
        for id, block in self.blocks.items():
            if isinstance(block, Report):
                reported[id] = [self.questions[other] for other in block.of or above]
            above += [id] * isinstance(block, Question)
        return reported

    @cached_property
    def max_score(self) -> Decimal:
        return sum((question.points for question in self.questions.values()), Decimal(0))

    @property
    def summary(self) -> str:
        return self.front.summary.plain(Scope(self.scope.names)) if self.front.summary else ""

    def log_fault(self, problem: Problem) -> None:
        """A formula failed on one student's answers. Its message may hold a key or an answer, so it goes nowhere."""
        logger.error("A formula failed in %r, variant %d, at line %d.", self.front.title, self.seed, problem.line)
