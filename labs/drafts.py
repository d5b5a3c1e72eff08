"""Saving answers, field by field."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from courseware import prepared
from courseware.models import User
from courseware.refusals import Conflict, Final, Invalid
from labs.access import access_to
from labs.attempts import Address, holding, question_in
from labs.models import Attempt
from labs.versions import document_of, document_with

DRAFT_FIELDS = ["answers", "revision", "revisions", "saved_at"]


def save_answers(
    *, actor: User, address: Address, base_revision: int, answers: Mapping[str, Any], now: datetime
) -> Attempt:
    """Save all of these answers or none. An answer of None clears its block."""
    with holding(actor, address, now) as attempt:
        access_to(attempt, now).require_open()
        removed = _set_aside(attempt, answers)
        questions = {id: question_in(attempt, id) for id in answers if id not in removed}
        cleaned = {id: None if answers[id] is None else q.clean(answers[id]) for id, q in questions.items()}
        if merge(attempt, cleaned, base_revision, now) or removed:
            prepared.update(attempt, [*DRAFT_FIELDS, *["set_aside"] * bool(removed)])
    return attempt


def _set_aside(attempt: Attempt, answers: Mapping[str, Any]) -> set[str]:
    """Keep what was being typed as its question was removed. Returns the ids of such questions."""
    strangers = answers.keys() - document_of(attempt.version).questions.keys()
    earlier = map(document_with, attempt.earlier if strangers else ())
    removed = {id: question for lab in earlier for id, question in lab.questions.items() if id in strangers}
    for id, question in removed.items():
        if answers[id] is not None:
            others = [one for one in attempt.set_aside if (one["block"], one["form"]) != (id, question.form)]
            attempt.set_aside = [*others, {"block": id, "form": question.form, "value": question.clean(answers[id])}]
    return set(removed)


def merge(attempt: Attempt, answers: Mapping[str, Any], base_revision: int, now: datetime) -> bool:
    """Put answers into a held attempt, without storing it. Says whether there is anything to store."""
    if base_revision > attempt.revision:
        raise Invalid(f"`base_revision` is ahead of the latest revision, which is {attempt.revision}.")
    differing = [id for id, value in answers.items() if value != attempt.answers.get(id)]
    for id in differing:
        require_changeable(attempt, id)
    newer = changed_since(attempt, base_revision)
    if conflicts := {id: {"yours": answers[id], "saved": newer[id]} for id in differing if id in newer}:
        message = "A newer answer was saved from another tab or device, so this one was not saved."
        raise Conflict(message, conflicts=conflicts, revision=attempt.revision, changed=newer)
    # Saving an unchanged value still takes a revision. That turns away a delayed save which was sent before it.
    fresh = {id: value for id, value in answers.items() if id not in newer}
    if fresh:
        attempt.revision += 1
        attempt.revisions |= dict.fromkeys(fresh, attempt.revision)
        attempt.answers = {id: value for id, value in (attempt.answers | fresh).items() if value is not None}
        attempt.saved_at = now
    return bool(fresh)


def changed_since(attempt: Attempt, revision: int) -> dict[str, Any]:
    return {id: attempt.answers.get(id) for id, written in attempt.revisions.items() if written > revision}


def require_changeable(attempt: Attempt, id: str) -> None:
    if id in attempt.committed:
        raise Final("You have already committed to an answer here, and it cannot change.", block=id)
    if id in attempt.keys_shown:
        raise Final("The key to this question has been released, so your answer is final.", block=id)
