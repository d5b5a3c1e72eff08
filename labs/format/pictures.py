"""Checks a lab's images, and points its text at the site's copies."""

import io
import re
import warnings
from urllib.parse import unquote

from markdown_it.token import Token

from analytics.digests import digest_of
from courseware.refusals import Invalid
from labs.format.attachments import Attachment, attach
from labs.problems import Problem

MAX_BYTES = 5_000_000
MAX_PIXELS = 40_000_000
TYPES = {"png": "image/png", "jpeg": "image/jpeg", "gif": "image/gif", "webp": "image/webp", "svg": "image/svg+xml"}
SVG = re.compile(rb"<svg\s[^>]{0,2000}http://www\.w3\.org/2000/svg")
ORIENTATION, ON_ITS_SIDE = 274, (5, 6, 7, 8)


def picture_from(data: bytes) -> Attachment:
    from PIL import Image

    if len(data) > MAX_BYTES:
        raise Invalid(f"An image can be at most {MAX_BYTES // 10**6} MB.")
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and SVG.search(data[:10_000]):
        return Attachment(digest_of(data, "image"), "svg", data=data)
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
    return Attachment(digest_of(data, "image"), kind, width, height, data)


def place(token: Token, line: int) -> None:
    """Point an image at the site's own copy."""
    name = unquote(str(token.attrGet("src"))).removeprefix("./")
    if not token.content.strip():
        raise Problem(line, "An image needs a description, for those who cannot see it: `![What it shows](name.png)`.")
    if re.match(r"\w+:|/", name) or not name.isprintable():
        raise Problem(line, "An image is a file of the lab’s own, named as in `plot.png`, and not an address.")
    picture = attach(name, line, wanted="an image", most=MAX_BYTES, make=picture_from)
    token.attrs["src"] = f"/images/{picture.digest}.{picture.kind}"
    if picture.width:
        token.attrs |= {"width": picture.width, "height": picture.height, "loading": "lazy"}
