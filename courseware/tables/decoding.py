from collections.abc import Sequence

import charset_normalizer

# With a free choice, the library garbles short Windows files.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, *, also: Sequence[str] = ()) -> str | None:
    """The text of an uploaded file, or None if it is in none of the usual encodings or those in `also`."""
    match = charset_normalizer.from_bytes(data, cp_isolation=[*ENCODINGS, *also]).best()
    return None if match is None else str(match)
