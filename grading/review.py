"""A submission question by question, with its keys: for staff, and for a student once it is released."""

from typing import Any

from grading.grades import as_graded, submitted_work
from grading.models import Grade
from labs import public
from labs.blocks.base import Question
from labs.models import Attempt
from labs.problems import Problem
from labs.work import Work


def for_staff(work: Work, grade: Grade) -> list[dict[str, Any]]:
    then = as_graded(submitted_work(work, grade.submission), grade)
    return [_review(then, question, grade) | _tries(then, question) for question in then.lab.questions.values()]


def for_student(attempt: Attempt, work: Work, latest: Grade | None) -> dict[str, dict[str, Any]]:
    """By block id, for the submission that counts. A key is included only where the answer was made final for it."""
    if not latest or not hasattr(attempt, "result") or not (attempt.is_released or attempt.is_practice):
        return {}
    grade = latest if attempt.result.grade_id == latest.pk else attempt.result.grade or latest
    then, now = as_graded(submitted_work(work, grade.submission), grade), as_graded(work, grade)
    scored = (q for q in now.lab.questions.values() if q.points and now.can_answer(q))
    return {
        q.id: _review(then, q, grade)
        | {"solution": _solution(now, q) if attempt.is_practice or q.id in attempt.keys_shown else ""}
        for q in scored
    }


def _review(then: Work, question: Question, grade: Grade) -> dict[str, Any]:
    points, runs = grade.parts.get(question.id), then.runs_of(question.id)
    answer = question.counted_answer(question.draft_in(then.answers), runs)
    is_shown = answer is not None and public.block_view(then, question)["state"] == "ready"
    return {
        "answer": question.describe(answer, then.scope(question)) if is_shown else "",
        "points": points and float(points),
        "max_points": float(question.points),
        "awaiting_marking": bool(question.points) and points is None,
        "comments": [*mark["ticked"], *filter(None, [mark["comment"]])]
        if (mark := grade.marks.get(question.id))
        else [],
    }


def _tries(then: Work, question: Question) -> dict[str, Any]:
    view, runs = public.block_view(then, question), then.runs_of(question.id)
    return {
        "view": view,
        "heading": view.get("prompt") or view.get("goal") or view.get("title") or question.id,
        "is_written": question.is_marked_by_staff,
        "reached": then.can_answer(question),
        "status": question.status(question.draft_in(then.answers), runs),
        "runs": [(question.describe(run.value, then.scope(question)), run.result) for run in runs],
        "hints": then.hints.get(question.id, 0),
        "solution": _solution(then, question),
    }


def _solution(work: Work, question: Question) -> str:
    try:
        return "" if work.waits_for(question) else question.solution(work.scope(question))
    except Problem as problem:
        work.lab.log_fault(problem)
        return ""
