"""One student's stored inputs, judged by another version of the lab."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from courseware.refusals import Invalid
from labs import public
from labs.blocks.base import Question, Run
from labs.blocks.revealing import Revealing
from labs.format.document import Document
from labs.problems import Problem
from labs.work import Work


def replayed(work: Work, lab: Document) -> Work:
    """On the student's own data."""
    return carried_over(work, _on_own_data(lab, work.lab))


def carried_over(work: Work, lab: Document) -> Work:
    """Blocks are matched by id. What no longer fits its block is left out."""
    forms = {id: question.form for id, question in work.lab.questions.items()}
    again, _ = judged_again(work, lab, [run for run in work.runs if takes(lab, run.block, forms[run.block], run.value)])
    answers = {id: value for id, value in work.answers.items() if takes(lab, id, forms[id], value)}
    hints = {id: shown for id, shown in work.hints.items() if id in lab.questions}
    return replace(again, answers=answers, hints=hints)


def takes(lab: Document, block: str, form: str, value: object) -> bool:
    """Whether a value that was given to a question of this form is an answer to the lab's question of that id."""
    if block not in lab.questions or lab.questions[block].form != form:
        return False
    try:
        lab.questions[block].clean(value)
    except Invalid:
        return False
    return True


def judged_again(old: Work, lab: Document, runs: Sequence[Run]) -> tuple[Work, list[int]]:
    """Work with these runs, and the places of those that it kept. A new gate shuts nobody out."""
    seen = (id for id, question in old.lab.questions.items() if id in lab.questions and old.can_see(question))
    again, kept = Work(lab, gates_passed=max((lab.gates_above[id] for id in seen), default=0)), []
    for place, run in enumerate(runs):
        judged = _judged(again, lab.questions[run.block], run)
        if judged.result != "unreadable":
            is_through = again.gates_passed == len(lab.gates)
            again = replace(again, runs=[*again.runs, judged]) if is_through else again.with_run(judged)
            kept.append(place)
    return again, kept


@lru_cache(maxsize=256)
def _on_own_data(lab: Document, own: Document) -> Document:
    return lab.on_data_of(own).variant(own.seed)


def _judged(work: Work, question: Question, run: Run) -> Run:
    """A job's result and a look stand as they were. So does a run that the new version cannot judge."""
    if isinstance(question, Revealing) or work.waits_for(question):
        return run
    try:
        return public.shared(work, question, ("run", repr(run.value)), partial(_evaluate, work, question, run.value))
    except Problem as problem:
        work.lab.log_fault(problem)
        return run


def _evaluate(work: Work, question: Question, value: object) -> Run:
    return question.evaluate(question.clean(value), work.scope(question))
