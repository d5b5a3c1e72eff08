"""Reads a number the way that people type or paste one."""

import math
import re
import unicodedata
from itertools import product

SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2044\u2215÷", "/")
    | {"\u2019": "'", "\u066b": ".", "\u066c": "'", "\u066a": "%", "\u3002": "."}
)
# Every currency sign has become $ by now. One may stand before the number or after it.
CURRENCY = re.compile(r"^([=≈~]? ?[+-]?) ?\$ ?| ?\$(?=\.?$)")
SHAPE = re.compile(
    r"""(?:[=≈~]\ ?)? (?P<sign>[+-]?) \ ?
    (?: (?P<top>[\d.,][\d.,' ]*?) \ ?/\ ? (?P<bottom>[\d.,][\d.,' ]*?)
      | (?P<digits>[\d.,·][\d.,·' ]*?)
        (?: \ ?e(?P<e>[+-]?\d{1,3}) | \ ?[x×*]\ ?10(?:\^|\*\*)(?P<power>[+-]?\d{1,3}) )? )
    \ ?(?P<percent>%|per\ ?cent)? \.?""",
    re.VERBOSE,
)
MIXED_NUMBER = re.compile(r"(\d+) ([1-9]\d*)")
# Each way to write digits: how the whole part is grouped, and the decimal mark.
SPELLINGS = [
    (re.compile(r"(\d*)(?:[.·](\d+))?"), ""),
    (re.compile(r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?"), ","),
    (re.compile(r"(\d*),(\d+)"), ""),
    (re.compile(r"([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d+))?"), " '"),
    (re.compile(r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?"), "."),
]


def readings(typed: str, unit: str = "") -> list[float]:
    """Every number that the text can mean, likeliest first: `1,250` is 1250 or 1.25. Empty, if it is unreadable.

    A percentage is a share of 1, unless the question's own unit is %.
    """
    match = SHAPE.fullmatch(CURRENCY.sub(r"\1", _without_unit(_tidy(typed), _tidy(unit)), count=1))
    if not match:
        return []
    shift = -2 if match["percent"] and unit != "%" else 0
    if match["digits"]:
        exponent = int(match["e"] or match["power"] or 0) + shift
        sizes = [float(f"{digits}e{exponent}") for digits in _spellings(match["digits"])]
    else:
        sizes = [size / 10**-shift for size in _fractions(match["top"], match["bottom"])]
    signed = (-size if match["sign"] == "-" and size else size for size in sizes)
    return list(dict.fromkeys(filter(math.isfinite, signed)))


def _tidy(typed: str) -> str:
    text = "".join(map(_plain_character, typed))
    # A digit after ½ would join its denominator.
    if re.search(rf"{VULGAR_FRACTION.pattern}.*\d", text):
        return ""
    # Normalising would glue 10² into 102 and 1½ into 11/2, so those are spelt out first.
    text = VULGAR_FRACTION.sub(r" \g<0>", SUPERSCRIPTS.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES).casefold()
    # A tab or a line break between digits parts two pasted cells. It never groups thousands.
    return " ".join(re.sub(r"[\t\n\r]", ";", text.strip()).split())


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "No" and not (SUPERSCRIPTS.match(character) or VULGAR_FRACTION.match(character)):
        # A subscript or a circled digit is a label, not part of the number.
        return "?"
    # Invisible formatting characters come along with a paste.
    return {"Cf": "", "Sc": "$"}.get(category, str(unicodedata.decimal(character, character)))


def _without_unit(text: str, unit: str) -> str:
    # A word may be singular or plural, but `m` is not `ms`.
    pattern = f"{re.escape(unit.removesuffix('s'))}s?" if len(unit) > 2 else re.escape(unit)
    return re.sub(rf" ?{pattern}\.?$", "", text) if unit not in ("", "$") else text


def _fractions(top: str, bottom: str) -> list[float]:
    tops, bottoms = _spellings(top), _spellings(bottom)
    # Nobody changes convention halfway, so 1,000/2,000 is never 500.
    pairs = zip(tops, bottoms, strict=True) if len(tops) == len(bottoms) else product(tops, bottoms)
    sizes = [float(a) / float(b) for a, b in pairs if float(b)]
    if (mixed := MIXED_NUMBER.fullmatch(top)) and bottom.isdecimal() and float(mixed[2]) < float(bottom):
        sizes.append(float(mixed[1]) + float(mixed[2]) / float(bottom))
    return sizes


def _spellings(digits: str) -> list[str]:
    found = []
    for pattern, separators in SPELLINGS:
        # As numpy prints it, `5.` is 5.
        match = pattern.fullmatch(digits.removesuffix("."))
        if match and (match[1] or match[2]):
            found.append(f"{match[1].translate(dict.fromkeys(map(ord, separators)))}.{match[2] or ''}0")
    return found
