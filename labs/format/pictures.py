"""A lab's images. Each is addressed by its content, so that a version always shows the same ones."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it.token import Token

from analytics.digests import digest_of
from courseware.refusals import Invalid
from labs.format.sources import NO_SOURCES, Sources
from labs.problems import Problem

MAX_BYTES = 5_000_000
MAX_PIXELS = 40_000_000
MAX_IMAGES = 100
TYPES = {"png": "image/png", "jpeg": "image/jpeg", "gif": "image/gif", "webp": "image/webp", "svg": "image/svg+xml"}
SVG = re.compile(rb"<svg\s[^>]{0,2000}http://www\.w3\.org/2000/svg")
ORIENTATION, ON_ITS_SIDE = 274, (5, 6, 7, 8)
HOW_TO_UPLOAD = "Upload it with “Add an image”."

_reading: ContextVar[tuple[Sources, dict[str, "Picture"]]] = ContextVar("reading")


@dataclass(frozen=True)
class Picture:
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


def picture_from(data: bytes) -> Picture:
    from PIL import Image

    if len(data) > MAX_BYTES:
        raise Invalid(f"An image can be at most {MAX_BYTES // 10**6} MB.")
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and SVG.search(data[:10_000]):
        return Picture(digest_of(data, "image"), "svg", data=data)
    too_large = Invalid(f"An image can have at most {MAX_PIXELS // 10**6} million pixels.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            image.load()
            width, height = image.size[:: -1 if image.getexif().get(ORIENTATION) in ON_ITS_SIDE else 1]
            # A camera's JPEG can hold further frames, which Pillow calls MPO.
            kind = str(image.format).lower().replace("mpo", "jpeg")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Invalid("This is not a whole PNG, JPEG, GIF, WebP or SVG image.") from None
    return Picture(digest_of(data, "image"), kind, width, height, data)


@contextmanager
def collecting_from(sources: Sources) -> Iterator[dict[str, Picture]]:
    """Gives the images that the text read inside it shows. Text is built by pydantic, which passes nothing down."""
    found: dict[str, Picture] = {}
    before = _reading.set((sources, found))
    try:
        yield found
    finally:
        _reading.reset(before)


def place(token: Token, line: int) -> None:
    """Point an image at the site's own copy."""
    name, (sources, found) = unquote(str(token.attrGet("src"))).removeprefix("./"), _reading.get((NO_SOURCES, {}))
    if not token.content.strip():
        raise Problem(line, "An image needs a description, for those who cannot see it: `![What it shows](name.png)`.")
    if re.match(r"\w+:|/", name) or not name.isprintable():
        raise Problem(line, "An image is a file of the lab’s own, named as in `plot.png`, and not an address.")
    if name not in found:
        if len(found) == MAX_IMAGES:
            raise Problem(line, f"A lab can have at most {MAX_IMAGES} images.")
        found[name] = sources.images.get(name) or sources.read(
            name, line, most=MAX_BYTES, make=picture_from, how_to_upload=HOW_TO_UPLOAD
        )
    picture = found[name]
    token.attrs["src"] = f"/images/{picture.digest}.{picture.kind}"
    if picture.width:
        token.attrs |= {"width": picture.width, "height": picture.height, "loading": "lazy"}
