"""A file's own words: tidied for comparing, and made safe for showing."""

import unicodedata
from collections.abc import Sequence

INVISIBLE = "\ufeff\u200b\u2060"
SHOWN_LENGTH = 60
SHOWN_ITEMS = 20


def tidy(text: str) -> str:
    """The same text whatever padding it has, and however its accents and spaces are encoded."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().strip(INVISIBLE).strip()


def folded(text: str) -> str:
    """A form in which texts are equal if they differ only in case, spacing or the width of their letters."""
    return " ".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would obey spelt out."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else c.encode("unicode_escape").decode() for c in text)


def quoted(text: str) -> str:
    return f'"{printable(text[:SHOWN_LENGTH])}{"..." if len(text) > SHOWN_LENGTH else ""}"'


def listed(texts: Sequence[str]) -> str:
    more = f" and {len(texts) - SHOWN_ITEMS:,} more" if len(texts) > SHOWN_ITEMS else ""
    return ", ".join(map(quoted, texts[:SHOWN_ITEMS])) + more
