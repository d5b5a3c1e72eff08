"""Plays a lab through with sample answers, to find what would go wrong in front of a student."""

import re
import time
from collections.abc import Callable, Iterator

from analytics.jobs import trial
from labs.blocks.base import Block, Question, Sample
from labs.blocks.gate import Gate
from labs.format.document import Document
from labs.format.parser import collecting, parse
from labs.format.schema import formulas_in
from labs.format.sources import NO_SOURCES, Sources
from labs.formulas.scope import Scope
from labs.formulas.values import check_field
from labs.problems import BrokenLab, Problem
from labs.work import Work

MAX_PLAYS = 12
MAX_SECONDS = 600
# The views that can list a column row by row.
LISTING = ("table", "heatmap", "cards", "bars", "intervals")
BARE_COLUMN = re.compile(r"\w+(?:\[.*\])?\.(\w+)(?:\[.*\])?")


def checked(source: str, sources: Sources = NO_SOURCES) -> Document:
    """Read a lab and run every check on it."""
    return verified(parse(source, sources))


def verified(lab: Document, progress: Callable[[float], None] = lambda share: None) -> Document:
    """Check each variant. `progress` is called at least every few seconds."""
    started, share = time.monotonic(), 0.0
    too_slow = f"Checking this lab would take over {MAX_SECONDS // 60} minutes. Use fewer variants, positions or rows."

    def tick() -> None:
        progress(share)
        if time.monotonic() > started + MAX_SECONDS:
            raise BrokenLab([Problem(1, too_slow)])

    problems = faults(lab, tick)
    with collecting(problems):
        for done, seed in enumerate([] if problems else lab.pool):
            share, began = (done + 1) / (len(lab.pool) + 1), time.monotonic()
            advice = f"This is in variant {seed}, which a condition in `requires` can leave out."
            if found := faults(lab.variant(seed), tick):
                raise BrokenLab(Problem(fault.line, f"{fault} {advice}") for fault in found)
            # The first variant says how long the rest will take.
            if not done and (time.monotonic() - began) * len(lab.pool) > 2 * MAX_SECONDS:
                raise Problem(1, too_slow)
    if problems:
        raise BrokenLab(problems)
    return lab


def faults(lab: Document, tick: Callable[[], None] = lambda: None) -> list[Problem]:
    """In one variant. `tick` is called before each block and during each job, and may raise to stop the check."""
    problems, front = [*_unreachable_rungs(lab), *_hidden_columns_shown(lab)], lab.front
    with collecting(problems):
        for text in filter(None, [front.summary, front.prerequisites, front.marked, *front.objectives]):
            text.html(Scope(lab.scope.names))
    player = Player(lab, played := list[Problem](), tick)
    with trial.reporting_to(tick):
        for turn in range(MAX_PLAYS):
            if turn < player.turns_needed and not played:
                player.play(turn)
    return problems + played


class Player:
    """On turn n every question gets its nth sample, so that later blocks meet each earlier answer."""

    def __init__(self, lab: Document, problems: list[Problem], tick: Callable[[], None]) -> None:
        self.lab, self.problems, self.tick, self.turns_needed = lab, problems, tick, 1
        self._samples: dict[tuple, list[Sample]] = {}

    def play(self, turn: int) -> None:
        work = Work(self.lab)
        for block in self.lab.blocks.values():
            self.tick()
            with collecting(self.problems):
                if isinstance(block, Gate) and not block.is_open(work.scope(block)):
                    # A student puts their answers right before going on.
                    for id in self.lab.inputs[block.id]:
                        work = self._answer(work, self.lab.questions[id], 0)
                if not work.waits_for(block):
                    self._inspect(work, block)
                    work = self._answer(work, block, turn) if isinstance(block, Question) else work
        for question in self.lab.questions.values():
            with collecting(self.problems):
                if runs := work.runs_of(question.id):
                    question.response(runs, work.scope(question))

    def _inspect(self, work: Work, block: Block) -> list[Sample]:
        key = (block.id, work.fingerprint(block))
        if key not in self._samples:
            self._samples[key] = []
            scope = work.scope(block)
            if found := list(_misspelt_fields(block, scope)) or list(block.faults(scope)):
                self.problems.extend(found)
                return []
            block.public(scope)
            if isinstance(block, Question):
                block.solution(scope)
                for rung in block.hints.rungs if block.hints else ():
                    rung.say.html(scope)
                samples = block.samples(scope)
                # There can be more replies to read than there are turns.
                for sample in samples:
                    block.evaluate(sample.value, scope)
                self._samples[key] = samples
        return self._samples[key]

    def _answer(self, work: Work, question: Question, turn: int) -> Work:
        samples = [] if work.waits_for(question) else self._inspect(work, question)
        readable = [sample for sample in samples if sample.result != "unreadable"]
        if not readable:
            return work
        self.turns_needed = max(self.turns_needed, len(readable))
        return work.with_run(question.evaluate(readable[turn % len(readable)].value, work.scope(question)))


def _misspelt_fields(block: Block, scope: Scope) -> Iterator[Problem]:
    for formula in formulas_in(block):
        for name, field in formula.fields:
            try:
                if name in scope.names:
                    check_field(scope.names[name], field)
            except ValueError as error:
                yield formula.problem(str(error))


def _unreachable_rungs(lab: Document) -> Iterator[Problem]:
    for question in lab.questions.values():
        most = sum(lab.questions[id].most_runs for id in question.counted)
        for rung in question.hints.rungs if question.hints else ():
            if rung.after > most:
                yield Problem(rung.line, f"This hint opens after {rung.after} runs, but at most {most:g} are possible.")


def _hidden_columns_shown(lab: Document) -> Iterator[Problem]:
    hidden = {name for declared in lab.tables.values() for name in declared.hidden}
    views = [view for block in lab.blocks.values() for view in getattr(block, "show", ()) if view.kind in LISTING]
    for formula in formulas_in(views if hidden else ()):
        if (bare := BARE_COLUMN.fullmatch(formula.source)) and bare[1] in hidden:
            yield formula.problem(f"The column `{bare[1]}` is kept from students, so it cannot be shown.")
