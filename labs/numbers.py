"""Reads a number the way that people type or paste one."""

import math
import re
import unicodedata

SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2044\u2215÷", "/")
    | {"\u2019": "'", "\u066b": ".", "\u066c": "'", "\u066a": "%", "\u3002": "."}
)
SHAPE = re.compile(
    r"""(?:[=≈~]\ ?)? (?P<sign>[+-]?) \ ?
    (?: (?:(?P<whole>\d+)\ )? (?P<top>[\d.,]+) \ ?/\ ? (?P<bottom>[\d.,]+)
      | (?P<digits>[\d.,·][\d.,·' ]*?)
        (?: \ ?e(?P<e>[+-]?\d{1,3}) | \ ?[x×*]\ ?10(?:\^|\*\*)(?P<power>[+-]?\d{1,3}) )? )
    \ ?(?P<percent>%|per\ ?cent)? \.?""",
    re.VERBOSE,
)
# Each way to write digits: how the whole part is grouped, and the decimal mark.
SPELLINGS = [
    (re.compile(r"(\d*)(?:[.·](\d*))?"), ""),
    (re.compile(r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"), ","),
    (re.compile(r"(\d*),(\d+)"), ""),
    (re.compile(r"([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d*))?"), " '"),
    (re.compile(r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?"), "."),
]


def readings(typed: str, unit: str = "") -> list[float]:
    """Every number that the text can mean, likeliest first: `1,250` is 1250 or 1.25. None, if it is unreadable.

    A percentage is a share of 1, unless the question's own unit is %.
    """
    text = _tidy(typed)
    if unit:
        text = re.sub(rf" ?{re.escape(_tidy(unit).removesuffix('s'))}s?\.?$", "", text)
    match = SHAPE.fullmatch(text)
    if not match:
        return []
    if match["digits"]:
        exponent = int(match["e"] or match["power"] or 0) - (2 if match["percent"] and unit != "%" else 0)
        sizes = [float(f"{digits}e{exponent}") for digits in _spellings(match["digits"])]
    else:
        scale = 100 if match["percent"] and unit != "%" else 1
        pairs = [(float(a), float(b)) for a in _spellings(match["top"]) for b in _spellings(match["bottom"])]
        sizes = [(float(match["whole"] or 0) + top / bottom) / scale for top, bottom in pairs if bottom]
    signed = (-size if match["sign"] == "-" and size else size for size in sizes)
    return list(dict.fromkeys(filter(math.isfinite, signed)))


def _tidy(typed: str) -> str:
    # Normalising would glue 10² into 102 and 1½ into 11/2, so those are spelt out first.
    text = VULGAR_FRACTION.sub(r" \g<0>", SUPERSCRIPTS.sub(r"^\g<0>", typed))
    text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES).casefold()
    # Currency signs and invisible formatting characters come along with a paste.
    kept = (str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) not in ("Sc", "Cf"))
    return " ".join("".join(kept).split())


def _spellings(digits: str) -> list[str]:
    found = []
    for pattern, separators in SPELLINGS:
        match = pattern.fullmatch(digits)
        if match and (match[1] or match[2]):
            found.append(f"{match[1].translate(dict.fromkeys(map(ord, separators)))}.{match[2] or ''}0")
    return found
