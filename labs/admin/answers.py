"""Stored answers in the words that the student saw."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from courseware.refusals import Invalid
from labs import public
from labs.problems import Problem
from labs.work import Work


def answers_table(work: Work, answers: Mapping[str, Any]) -> str:
    rows = [
        (id, public.title_of(work, question), described(work, id, answers[id]))
        for id, question in work.lab.questions.items()
        if id in answers
    ]
    return render_to_string("admin/parts/answers.html", {"rows": rows})


def described(work: Work, block: str, value: Any) -> SafeString:
    """A block escapes whatever the student typed. Where it cannot describe a value, the value is shown as stored."""
    if (question := work.lab.questions.get(block)) and not work.waits_for(question):
        with suppress(Problem, Invalid):
            return mark_safe(question.describe(question.clean(value), work.scope(question)))
    return escape(value)
