"""One student's stored inputs, judged by another version of the lab."""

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
    """Blocks are matched by id. What no longer fits its block is left out, and a new gate shuts nobody out."""
    lab = _on_own_data(lab, work.lab)
    shared = {id: q for id, q in lab.questions.items() if type(q) is type(work.lab.questions.get(id))}
    reached = [lab.gates_above[id] for id, question in shared.items() if work.can_see(work.lab.questions[id])]
    answers = {id: value for id, value in work.answers.items() if id in shared and _fits(shared[id], value)}
    hints = {id: shown for id, shown in work.hints.items() if id in shared}
    again = Work(lab, answers, (), hints, max(reached, default=0))
    for run in work.runs:
        if (question := shared.get(run.block)) and _fits(question, run.value):
            judged = _judged(again, question, run)
            if judged.result != "unreadable":
                again = (
                    replace(again, runs=[*again.runs, judged])
                    if again.gates_passed == len(lab.gates)
                    else again.with_run(judged)
                )
    return again


@lru_cache(maxsize=256)
def _on_own_data(lab: Document, own: Document) -> Document:
    return lab.on_data_of(own)


def _fits(question: Question, value: object) -> bool:
    try:
        question.clean(value)
    except Invalid:
        return False
    return True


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
