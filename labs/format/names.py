"""Checks that every name in a lab means exactly one thing, and is defined before it is used."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from labs.blocks.base import Block, Question
from labs.format.document import SEED, FrontMatter
from labs.format.schema import formulas_in
from labs.formulas.compiler import Formula
from labs.problems import Problem, unknown


def check(front: FrontMatter, blocks: list[Block]) -> Iterator[Problem]:
    questions = {block.id for block in blocks if isinstance(block, Question)}
    known, ids = {SEED, *front.data}, set[str]()
    if SEED in front.data:
        yield _taken(front.data[SEED].line, SEED)
    yield from _lets(front.let, known, questions)
    yield from _uses(front, known, questions)
    options = {f"{block.id}.{fact}": ids for block in blocks for fact, ids in block.option_facts().items()}
    for block in blocks:
        yield from _misspelt_options(block, options | block.own_options())
        if block.id in ids or block.id in known:
            yield _taken(block.line, block.id)
        yield from _block(block, known, questions)
        ids.add(block.id)
        known |= {block.id} & questions


def _block(block: Block, known: set[str], questions: set[str]) -> Iterator[Problem]:
    for name in [*block.needs, *block.listed]:
        if name not in questions & known:
            yield Problem(block.line, _missing("block", name, questions & known, questions))
    if isinstance(block, Question) and block.held_by not in {block.id, *known}:
        yield Problem(block.line, f"This needs a `{block.held_by}` block above it.")
    if isinstance(block, Question) and block.hints:
        for name in set(block.counted) - questions:
            yield Problem(block.hints.line, unknown("block", name, questions))
    yield from (_taken(block.line, name) for name in block.own_names() if name in known | questions)
    local = known | block.own_names()
    yield from _lets(block.let, local, questions)
    for field, part in block:
        yield from _uses(part, local | questions if field in block.looks_ahead else local, questions)


def _misspelt_options(block: Block, options: Mapping[str, list[str]]) -> Iterator[Problem]:
    """A comparison with an id that no option has would be false for ever."""
    for formula in formulas_in(block):
        for name, text in formula.compared:
            if name in options and text not in options[name]:
                yield formula.problem(unknown("option", text, options[name]))


def _lets(let: Mapping[str, Formula], known: set[str], questions: set[str]) -> Iterator[Problem]:
    """Check each `let` against those above it, adding it to `known`."""
    for name, formula in let.items():
        yield from _uses(formula, known, questions | let.keys())
        if name in known or name in questions:
            yield _taken(formula.line, name)
        known.add(name)


def _uses(part: Any, known: set[str], later: set[str]) -> Iterator[Problem]:
    for formula in formulas_in(part):
        for name in formula.names - known:
            yield Problem(formula.line, _missing("name", name, known, later))


def _missing(kind: str, name: str, known: Iterable[str], later: set[str]) -> str:
    return (
        f"`{name}` is not defined yet: only what stands above can be read."
        if name in later
        else unknown(kind, name, known)
    )


def _taken(line: int, name: str) -> Problem:
    return Problem(line, f"The name `{name}` is already taken. Choose another.")
