import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labs.numbers import readings

SPELLINGS = {
    0.5: [
        *(".5", "0.5", "0.50", "+0.5", "5e-1", "  0.5  ", "0,5", ",5", "0.5\n", "\t0.5", "0.5.", "00.5", "0·5"),
        *("50%", "50 %", "50\u00a0%", "50 percent", "50 Per cent", "５０％", "０．５", "0。5", "٠٫٥", "०.५"),
        *("1/2", "1 / 2", "½", "1⁄2", "1÷2", "0.25/0.5", "1,000/2,000", "1 000/2 000"),
        *("5E-1", "5 e-1", "5×10^-1", "5 x 10^-1", "5*10**-1", "5×10⁻¹", "5e−1", "0.05e+1"),
        *("=0.5", "≈ 0.5", "~.5", "$0.50", "0,50 €", "£.5", "\u200e0.5\u200b", "\ufeff0.5"),
    ],
    -3: ["-3", "−3", "–3", "—3", "－３", "- 3", "-3.", "-$3", "$-3", "-6/2", "-300%"],
    1.5: ["1½", "1 ½", "1 1/2", "3/2", "150%"],
    1234567.5: ["1,234,567.5", "1 234 567,5", "1.234.567,5", "1'234'567.5", "1\u202f234\u00a0567.5", "12,34,567.5"],
    0.125: ["0,125", "0.125", "12.5%", "12,5 %", "⅛"],
    0: ["0", "-0", "0.", "0%", "0/5"],
}
UNREADABLE = [
    *("", " ", ".", ",", "-", "%", "e5", "1e", "five", "nan", "inf", "-inf", "1e999", "1/0", "0x10", "1_000"),
    *("82 of 950", "1 2", "12 34", "0.5 or 0.6", "0.5, 0.6", "0.5 0.6", "1-2", "1+2", "2*3", "2x3", "1:2", "1/2/3"),
    *("<0.5", "0.5?", "±1", "--1", "5-", "(5)", "1..2", "1.2.3", "1,2,3", "1,23.4", "50%%", "5k", "5 kg", "5‰"),
    *("10²", "2^3", "1₂", "①", "⒈5", "½0", "1.5½", "1 3/2", "1 000/2/3"),
    *("1$2", "$100 $200", "82\t950", "1\n200"),
]


@pytest.mark.parametrize(("typed", "number"), [(typed, x) for x, ways in SPELLINGS.items() for typed in ways])
def test_a_number_is_read_however_it_is_typed(typed, number):
    assert readings(typed) == [number]


@pytest.mark.parametrize("typed", UNREADABLE)
def test_what_is_not_one_number_is_never_read_as_one(typed):
    assert readings(typed) == []


@pytest.mark.parametrize(
    ("typed", "numbers"), [("1,250", [1250, 1.25]), ("1.250", [1.25, 1250]), ("1 250/500", [2.5, 1.5])]
)
def test_an_ambiguous_spelling_has_both_readings_likeliest_first(typed, numbers):
    assert readings(typed) == numbers


@pytest.mark.parametrize(
    ("typed", "unit", "numbers"),
    [
        ("722 units", "units", [722]),
        ("1 Unit.", "units", [1]),
        ("3 loans", "loan", [3]),
        ("5kg", "kg", [5]),
        ("4 m²", "m²", [4]),
        ("$5", "$", [5]),
        ("12.5", "%", [12.5]),
        ("12.5%", "%", [12.5]),
        ("12.5 percent", "%", [12.5]),
        ("5 m", "ms", []),
        ("5 ms", "m", []),
        ("5 kg", "g", []),
        ("5s", "$", []),
    ],
)
def test_only_the_questions_own_unit_may_follow(typed, unit, numbers):
    assert readings(typed, unit) == numbers


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_whatever_python_prints_is_read_back_exactly(number):
    assert readings(repr(number))[0] == number


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", " .", "'.", "\u00a0,"]))
def test_grouped_digits_are_read_in_any_convention(cents, marks):
    assert readings(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))) == [cents / 100]


@given(st.integers(0, 999), st.integers(0, 99), st.sampled_from([" ", ", ", " or ", "-", " to ", ";", "\t", " $"]))
def test_two_numbers_are_never_read_as_one(first, second, between):
    assert readings(f"{first}{between}{second}") == []


@given(st.text(max_size=200) | st.text("0123456789.,' /e-%½²$x^", max_size=12), st.text(max_size=3))
def test_any_text_gives_finite_numbers_or_none(typed, unit):
    assert all(map(math.isfinite, readings(typed, unit)))


@pytest.mark.parametrize("piece", ["1", "1 ", "1,", "1.", ",000", "11,", "1/", "1 1/", "' ", "$ ", "½", "²", "ﷺ"])
def test_a_long_near_miss_is_refused(piece):
    # A pattern that backtracked exponentially would never return from these.
    assert readings((piece * 200)[:199] + "!") == []
