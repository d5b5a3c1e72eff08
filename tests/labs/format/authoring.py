"""Writing small labs, and playing them with no database."""

from textwrap import dedent

import pytest

from labs.format.check import checked
from labs.problems import BrokenLab
from labs.work import Work
from tests.files import lab_text

# Marks the line that a fault must name. It is taken out before the lab is read.
HERE = " <<<"


def block(kind, settings):
    return f"```{kind}\n{dedent(settings).strip()}\n```\n\n"


def start(body, front=""):
    return Work(checked(lab_text(body, front)))


def evaluate(work, id, value):
    question = work.lab.questions[id]
    return question.evaluate(question.clean(value), work.scope(question))


def play(work, *tries):
    for id, value in tries:
        work = work.with_run(evaluate(work, id, value))
    return work


def public(work, id):
    shown = work.lab.blocks[id]
    return shown.public(work.scope(shown))


def prose(text, front=""):
    return public(start(text, front), "part-0")["body"].strip()


def frames_seen(work, id, setting=None):
    """The frames that a page is sent, unpacked: for each setting, the string in each slot."""
    explore = work.lab.questions[id]
    scope = work.scope(explore)
    packed = explore.frames_around(setting or explore.bench(scope).start, scope)
    return {
        key: {slot: packed["strings"][place] for slot, place in zip(packed["slots"], row, strict=True)}
        for key, row in packed["rows"].items()
    }


def assert_one_fault(body, words, front=""):
    source = lab_text(body, front)
    marked = source[: source.index(HERE)].count("\n") + 1
    with pytest.raises(BrokenLab) as caught:
        checked(source.replace(HERE, ""))
    [(line, message)] = caught.value.problems
    assert words in message
    assert line == marked, message
