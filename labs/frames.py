"""Frames: all that a block displays at one setting, as strings which the page only looks up."""

from collections.abc import Iterator, Mapping
from typing import Any

from labs.bench import Setting

# Nested dicts and lists of strings. A block's frames all have one shape, so a string's place names it.
Frame = Any


def slots(frame: Frame, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(frame, str):
        yield path, frame
        return
    for key, part in frame.items() if isinstance(frame, dict) else enumerate(frame):
        yield from slots(part, f"{path}.{key}" if path else str(key))


def pack(frames: Mapping[Setting, Frame]) -> dict[str, Any]:
    """Each frame as a row of places in `strings`, so that what does not change is sent once."""
    strings: dict[str, int] = {}
    rows = {
        ",".join(map(str, setting)): [strings.setdefault(text, len(strings)) for _, text in slots(frame)]
        for setting, frame in frames.items()
    }
    return {"slots": [path for path, _ in slots(next(iter(frames.values())))], "strings": list(strings), "rows": rows}
