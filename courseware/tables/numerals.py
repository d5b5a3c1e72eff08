"""Numbers as people write them. One decimal mark holds for a whole column, so its cells explain each other."""

import math
import re
from collections.abc import Iterable, Sequence

PLAIN_FORMS = str.maketrans("\u2212\uff0d\uff0b\uff0e\uff0c\uff05\u202f\u2009\u2019", "--+.,%  '")
MARK_NAMES = {".": "point", ",": "comma"}
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3} ?%?")


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+| ?%)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
FOR_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class BadNumeral(ValueError):
    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


def is_numeral(text: str) -> bool:
    return bool(_marks(text.translate(PLAIN_FORMS)))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark of the first cell that can be read in only one way."""
    for text in texts:
        if len(marks := _marks(text.translate(PLAIN_FORMS))) == 1:
            return marks[0]
    return None


def parse(texts: Sequence[str], *, point_is_decimal: bool) -> list[float]:
    """A column's cells as finite numbers, an empty one as NaN.

    `point_is_decimal` settles a column in which every cell reads both ways, as 1.234 does.
    """
    mark = decimal_mark(texts)
    matches, for_python = PATTERNS[mark or "."].fullmatch, FOR_PYTHON[mark or "."]
    percentages = next(filter(None, texts), "").endswith(("%", "\uff05"))
    values = []
    for index, cell in enumerate(texts):
        text = cell if cell.isascii() else cell.translate(PLAIN_FORMS)
        if not text:
            values.append(math.nan)
            continue
        if not matches(text):
            if mark and _marks(text):
                raise BadNumeral(index, f"does not use the decimal {MARK_NAMES[mark]} that other rows do")
            raise BadNumeral(index, "is not a number")
        if not mark and EITHER_WAY.fullmatch(text) and not (point_is_decimal and "." in text):
            advice = "Save the column with no thousands separator, or with one more decimal"
            raise BadNumeral(index, f"could have decimals or thousands. {advice}")
        if text.endswith("%") != percentages:
            raise BadNumeral(index, f"is {'not ' if percentages else ''}a percentage, unlike the rows above it")
        # Dividing by 100 would round twice, and could move a score across a threshold that equals it.
        value = float(text.translate(for_python).replace("%", "e-2"))
        if math.isinf(value):
            raise BadNumeral(index, "is too large a number")
        values.append(value)
    return values


def _marks(text: str) -> list[str]:
    return [mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(text)]
