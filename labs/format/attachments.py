"""A lab's images and notebook. Each is addressed by its content, so that a version always has the same ones."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from labs.format.sources import NO_SOURCES, Sources
from labs.problems import Problem

MAX_ATTACHMENTS = 100

_reading: ContextVar[tuple[Sources, dict[str, "Attachment"]]] = ContextVar("reading")


@dataclass(frozen=True)
class Attachment:
    digest: str
    kind: str
    width: int = 0
    height: int = 0
    data: bytes = field(default=b"", repr=False, compare=False)
    """Empty where the site has it already."""

    @property
    def listed(self) -> list[str | int]:
        """As a version or a draft stores it."""
        return [self.digest, self.kind, self.width, self.height]

    @property
    def stored_as(self) -> str:
        return "notebook" if self.kind == "zip" else "image"


@contextmanager
def collecting_from(sources: Sources) -> Iterator[dict[str, Attachment]]:
    """Gives the files that the text read inside it names. Text is built by pydantic, which passes nothing down."""
    found: dict[str, Attachment] = {}
    before = _reading.set((sources, found))
    try:
        yield found
    finally:
        _reading.reset(before)


def attach(name: str, line: int, *, wanted: str, most: int, make: Callable[[bytes], Attachment]) -> Attachment:
    """Note that the text uses this file. `wanted` is "an image" or "a notebook"."""
    sources, found = _reading.get((NO_SOURCES, {}))
    if name not in found:
        if len(found) == MAX_ATTACHMENTS:
            raise Problem(line, f"A lab can have at most {MAX_ATTACHMENTS} images.")
        found[name] = sources.attachments.get(name) or sources.read(
            name, line, most=most, make=make, how_to_upload=f"Upload it with “Add {wanted}”."
        )
    if not wanted.endswith(found[name].stored_as):
        raise Problem(line, f"`{name}` is not {wanted}.")
    return found[name]
