"""What of a lab leaves the server for one student. The page and the API are both built from this alone."""

import gzip
import json
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from labs import hints
from labs.bench import FEW, Setting
from labs.blocks.base import Block, Question, Response
from labs.blocks.explore import Explore
from labs.blocks.report import Report
from labs.blocks.revealing import Revealing
from labs.format.text import plain
from labs.problems import Problem
from labs.work import Work

T = TypeVar("T")

CACHE_BYTES = 64 * 2**20
_cache: LRUCache = LRUCache(CACHE_BYTES, getsizeof=lambda value: 500 + len(repr(value)))
_cache_lock = Lock()


def shared(work: Work, block: Block, what: Hashable, compute: Callable[[], T]) -> T:
    """Compute something once for all students whose runs give this block the same inputs."""
    if block.is_personal:
        return compute()
    key = (work.lab.digest, work.lab.seed, block.id, work.fingerprint(block), what)
    with _cache_lock:
        value = _cache.get(key)
    if value is None:
        value = compute()
        if _cache.getsizeof(value) < CACHE_BYTES // 4:
            with _cache_lock:
                _cache[key] = value
    return value


def block_view(work: Work, block: Block) -> dict[str, Any]:
    """The block before it is answered. `state` is `ready`, `waiting` or `broken`."""

    def view() -> dict[str, Any]:
        named = {"id": block.id, "type": block.kind}
        if waits := work.waits_for(block):
            return {**named, "state": "waiting", "waits_for": [question.id for question in waits]}
        try:
            own = {"rows": _report_rows(work, block)} if isinstance(block, Report) else {}
            return {**named, "state": "ready", **block.public(work.scope(block)), **own}
        except Problem as problem:
            work.lab.log_fault(problem)
            return {**named, "state": "broken", "line": problem.line}

    return shared(work, block, "view", view)


def _report_rows(work: Work, report: Report) -> list[dict[str, Any]]:
    rows = []
    for question in work.lab.reported[report.id]:
        value, status = question.reported(question.draft_in(work.answers), work.history_of(question.id))
        is_shown = value is not None and block_view(work, question)["state"] == "ready"
        answer = question.describe(value, work.scope(question)) if is_shown else ""
        rows.append({"id": question.id, "title": title_of(work, question), "answer": answer, **status._asdict()})
    return rows


def title_of(work: Work, question: Question) -> str:
    return plain(block_view(work, question).get("title", "")) or "A later step"


def progress(work: Work, question: Question) -> dict[str, Any]:
    """How far the student has got with a question that is ready."""
    runs = work.runs_of(question.id)
    try:
        response = question.response(runs, work.scope(question)) if runs else Response("plain", "")
        ladder = hints.public_ladder(work, question)
        output = _output(work, question) if runs and isinstance(question, Revealing) else None
    except Problem as problem:
        work.lab.log_fault(problem)
        response, ladder, output = Response("plain", runs[-1].feedback if runs else ""), None, None
    return {
        "runs": len(runs),
        "tries_left": question.tries_left(runs),
        "result": runs[-1].result if runs else None,
        "last_value": runs[-1].value if runs else None,
        "response": response._asdict(),
        "hints": ladder,
        "output": output,
    }


def _output(work: Work, block: Revealing) -> dict[str, Any]:
    run = work.runs_of(block.id)[-1]
    return shared(work, block, ("output", run.identity), lambda: block.output(run, work.scope(block)))


def blocks(work: Work) -> list[dict[str, Any]]:
    views = ((block, block_view(work, block)) for block in work.visible)
    return [
        {**view, **progress(work, block)} if isinstance(block, Question) and view["state"] == "ready" else view
        for block, view in views
    ]


def zipped_frames(work: Work, block: Explore, setting: Setting) -> bytes:
    """The frames around a setting, as gzipped JSON."""

    def pack() -> bytes:
        frames = block.frames_around(setting, work.scope(block))
        return gzip.compress(json.dumps(frames, separators=(",", ":"), ensure_ascii=False).encode(), 6)

    return shared(work, block, ("frames", setting if block.inputs_possible > FEW else None), pack)
