"""A student's blocks as HTML. A question's own markup holds no answer, so that a whole class shares one copy."""

import json
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any
from zlib import crc32

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from labs import hints, public
from labs.blocks.base import Block, Question, was_right
from labs.blocks.explore import Explore
from labs.format.document import Document
from labs.formulas.scope import Scope
from labs.frames import Frame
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


@dataclass(frozen=True)
class Section:
    block: Block
    view: dict[str, Any]
    body: Piece
    response: Piece | None = None
    ladder: Piece | None = None

    @property
    def is_bench(self) -> bool:
        return isinstance(self.block, Explore) and self.view["state"] == "ready"


class Slot(str):
    """One string of a frame, with its place in the frame's row."""

    place: int


def sections(work: Work, reviews: dict[str, dict[str, Any]]) -> list[Section]:
    """`reviews` holds what grading has to say under each question."""
    return [_section(work, block, reviews.get(block.id)) for block in work.visible]


def _section(work: Work, block: Block, review: dict[str, Any] | None) -> Section:
    view = public.block_view(work, block)
    body = public.shared(work, block, "body", lambda: _body(work, block, view))
    if not isinstance(block, Question) or view["state"] != "ready":
        return Section(block, view, body)
    progress = public.progress(work, block)
    ladder = progress.pop("hints")
    wants_hint = hints.has_hint_waiting(work, block) and not was_right(work.runs_of(block.id))
    response = {
        **progress,
        "type": block.kind,
        "last_value": json.dumps(progress["last_value"]),
        "hint_at": work.lab.ladder_for[block.id].id if wants_hint else None,
        "review": review,
    }
    return Section(
        block,
        view,
        body,
        _shared_piece(work, block, "labs/response.html", response),
        ladder and _shared_piece(work, block, "labs/ladder.html", {**ladder, "id": block.id}),
    )


def _shared_piece(work: Work, block: Block, template: str, context: dict[str, Any]) -> Piece:
    return public.shared(work, block, (template, repr(context)), lambda: Piece.of(template, context))


def _body(work: Work, block: Block, view: dict[str, Any]) -> Piece:
    named = view.get("waits_for") or view.get("needs") or ()
    context = {**view, "links": [(id, public.title_of(work, work.lab.questions[id])) for id in named]}
    if view["state"] != "ready":
        return Piece.of("labs/not_ready.html", context)
    if isinstance(block, Question):
        context["can_run"] = block.is_checked or block.id in work.lab.awaited
    if "frame" in view:
        context["frame"] = frame = _with_places(view["frame"], count())
        context["views"] = _laid_out(view["views"], frame["views"])
    return Piece.of(f"labs/blocks/{block.kind}.html", context)


def _with_places(frame: Frame, places: count) -> Frame:
    """Number a frame's strings in the order of `frames.slots`."""
    if isinstance(frame, str):
        slot = Slot(frame)
        slot.place = next(places)
        return slot
    if isinstance(frame, dict):
        return {key: _with_places(part, places) for key, part in frame.items()}
    return [_with_places(part, places) for part in frame]


def _laid_out(views: list[dict[str, Any]], frames: list[Frame]) -> list[dict[str, Any]]:
    """Each narrow view moves up to stand beside the narrow one before it."""
    laid = [
        {**view, "template": f"labs/views/{view['kind']}.html", "frame": f}
        for view, f in zip(views, frames, strict=True)
    ]
    narrow = [view for view in laid if not view["wide"]]
    for first, second in zip(narrow[::2], narrow[1::2], strict=False):
        first["paired"] = second["paired"] = True
        laid = [view for view in laid if view is not second]
        laid.insert(next(n for n, view in enumerate(laid) if view is first) + 1, second)
    return laid


@lru_cache(maxsize=200)
def brief(lab: Document) -> SafeString:
    """The head of the page: what the lab is about, and what is marked."""
    front, scope = lab.front, Scope(lab.scope.names)
    words = {name: html_of(getattr(front, name), scope) for name in ("summary", "prerequisites", "marked")}
    objectives = [objective.html(scope) for objective in front.objectives]
    context = {**words, "objectives": objectives, "minutes": front.minutes, "max_score": lab.max_score}
    return render_to_string("labs/brief.html", context)
