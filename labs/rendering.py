"""A student's blocks as HTML. A question's own markup holds no answer, so that a whole class shares one copy."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any
from zlib import crc32

from cachetools import LRUCache, cached
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from labs import hints, layout, public
from labs.blocks.base import Block, Question, was_right
from labs.blocks.explore import Explore
from labs.blocks.modelcard import ModelCard
from labs.blocks.notebook import Notebook
from labs.blocks.predict import Predict
from labs.format.document import Document
from labs.formulas.scope import Scope
from labs.views.base import html_of
from labs.work import Work


@dataclass(frozen=True)
class Piece:
    """HTML that the page replaces when its stamp changes, and otherwise leaves alone with its focus and typing."""

    html: SafeString
    stamp: int

    @classmethod
    def of(cls, template: str, context: dict[str, Any]) -> "Piece":
        html = render_to_string(template, context).strip()
        return cls(mark_safe(html), crc32(html.encode()))


@lru_cache(maxsize=5_000)
def cached_piece(template: str, **context: Hashable) -> Piece:
    """For small pieces that many students share. Rendering a template costs more than all else on the page."""
    return Piece.of(template, context)


@cache
def assets() -> SafeString:
    """The page names every module, so that the browser fetches them side by side and not import by import."""
    modules = sorted(f"labs/{path.name}" for path in Path(__file__).with_name("static").glob("labs/*.js"))
    return render_to_string("labs/assets.html", {"modules": modules})


def blocks(work: Work, reviews: dict[str, dict[str, Any]]) -> SafeString:
    """`reviews` holds what grading has to say under each question."""
    return mark_safe("".join(_section(work, block, reviews.get(block.id)) for block in work.visible))


def _section(work: Work, block: Block, review: dict[str, Any] | None) -> str:
    view = public.block_view(work, block)
    is_question = isinstance(block, Question) and view["state"] == "ready"
    response = _response(work, block, review) if isinstance(block, Question) and is_question else None

    def render() -> str:
        context = {"id": block.id, "body": public.shared(work, block, "body", lambda: _body(work, block, view))}
        if response:
            context["is_bench"] = isinstance(block, Explore | ModelCard | Notebook)
            output = response["output"] and layout.bind(response["output"])
            context["response"] = Piece.of("labs/response.html", {**response, "output": output})
        if response and (ladder := response["hints"]):
            is_priced = any(rung["price"] for rung in ladder["rungs"])
            context["ladder"] = Piece.of("labs/ladder.html", {**ladder, "id": block.id, "is_priced": is_priced})
        return render_to_string("labs/section.html", context)

    return public.shared(work, block, ("section", repr(response)), render)


def _response(work: Work, question: Question, review: dict[str, Any] | None) -> dict[str, Any]:
    progress, is_right = public.progress(work, question), was_right(work.runs_of(question.id))
    wants_hint = not is_right and progress["runs"] and hints.has_hint_waiting(work, question)
    return {
        **progress,
        "type": question.kind,
        "last_value": json.dumps(progress["last_value"]),
        "shows_tries": question.limit and not is_right and not review and not isinstance(question, Predict),
        "hint_at": work.lab.ladder_for[question.id].id if wants_hint else None,
        "verdict_at": _judged_call(work, question) if progress["runs"] else None,
        "review": review,
    }


def _judged_call(work: Work, question: Question) -> str | None:
    """An earlier prediction whose verdict this question's run has brought. It may be far up the page."""
    for id in work.lab.judged_by.get(question.id, ()):
        if all(map(work.runs_of, [id, *work.lab.reads[id]])):
            return id
    return None


def _body(work: Work, block: Block, view: dict[str, Any]) -> Piece:
    named = view.get("waits_for") or view.get("needs") or ()
    context = {**view, "links": [(id, public.title_of(work, work.lab.questions[id])) for id in named]}
    if view["state"] != "ready":
        return Piece.of("labs/not_ready.html", context)
    if isinstance(block, Question):
        context["can_run"] = block.is_checked or block.id in work.lab.awaited
        context["has_title"] = bool(block.title)
    if "frame" in view:
        context = layout.bind(context)
    return Piece.of(f"labs/blocks/{block.template or block.kind}.html", context)


@cached(LRUCache(maxsize=1_000), key=lambda lab: (lab.digest, lab.seed), lock=Lock())
def brief(lab: Document) -> SafeString:
    """The head of the page: what the lab is about, and what is marked."""
    front, scope = lab.front, Scope(lab.scope.names)
    words = {name: html_of(getattr(front, name), scope) for name in ("summary", "prerequisites", "marked")}
    objectives = [objective.html(scope) for objective in front.objectives]
    context = {**words, "objectives": objectives, "minutes": front.minutes, "max_score": lab.max_score}
    return render_to_string("labs/brief.html", context)
