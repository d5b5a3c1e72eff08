"""Readies a block's views for templates/labs/views.html."""

from itertools import count
from typing import Any

from labs.frames import Frame


class Slot(str):
    """One string of a frame, with its place in the frame's row."""

    place: int


def bind(view: dict[str, Any]) -> dict[str, Any]:
    """A block's public view, with each string of its frame numbered and its views in the order drawn."""
    frame = _with_places(view["frame"], count())
    return {**view, "frame": frame, "views": _laid_out(view["views"], frame["views"])}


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
        {**view, "template": f"labs/views/{view['template']}.html", "frame": f}
        for view, f in zip(views, frames, strict=True)
    ]
    narrow = [view for view in laid if not view["wide"]]
    for first, second in zip(narrow[::2], narrow[1::2], strict=False):
        first["paired"] = second["paired"] = True
        laid = [view for view in laid if view is not second]
        laid.insert(next(n for n, view in enumerate(laid) if view is first) + 1, second)
    return laid
