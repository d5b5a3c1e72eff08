import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labs.formulas.compiler import Formula
from labs.formulas.display import checked_format, display
from labs.formulas.functions import FUNCTIONS
from labs.formulas.scope import Scope
from labs.formulas.values import Table
from labs.problems import Problem

NAMES = {
    "x": np.array([3.0, 1.0, 2.0, 1.0]),
    "y": np.array([1.0, 0.0, 1.0, 1.0]),
    "g": np.array(["b", "a", "b", "a"], dtype=object),
    "gap": math.nan,
}
NAMES["t"] = Table({name: NAMES[name] for name in "xyg"})
EXAMPLES = {
    "abs(-x)": [3, 1, 2, 1],
    "all(x > 1)": False,
    "any(x > 2)": True,
    "argmax(x)": 0,
    "argmin(x)": 1,
    "at(sweep(y, x), [3, 2]).tp": [1, 2],
    "bins([10, 10.5, 25, 41], [10, 25, 40])": [0, 1, 1, 3],
    "ceil(-1.5)": -1,
    "confusion(y, x, 2).recall": 2 / 3,
    "confusion(y, x, [1, 2], positive='low').flagged": [2, 3],
    "cost(confusion(y, x, 2), fp=1, fn=5)": 5,
    "count(t[t.x > 1])": 2,
    "count_by(g)": [2, 2],
    "cumsum(x)": [3, 4, 6, 7],
    "defined([1, gap])": [True, False],
    "exp(1)": math.e,
    "floor(-1.5)": -2,
    "log(10)": math.log(10),
    "max(x)": 3,
    "max_by(x, g)": [1, 3],
    "maximum(x, 2)": [3, 2, 2, 2],
    "mean(x > 1)": 0.5,
    "min(x)": 1,
    "min_by(x, g)": [1, 2],
    "minimum(x, 2)": [2, 1, 2, 1],
    "round([0.5, 2.5, -2.5, 2.49])": [1, 3, -3, 2],
    "round(1.005, 2)": 1.01,
    "round(1250, -2)": 1300,
    "round(1e299, 15)": 1e299,
    "sqrt(9)": 3,
    "steps(0, 0.3, 0.1) == [0, 0.1, 0.2, 0.3]": [True] * 4,
    "steps(0, 2e-12, 1e-12) * 1e12": [0, 1, 2],
    "sum(x[x > 9])": 0,
    "sum_by(x, g)": [2, 5],
    "sum_by(x[:0], g[:0])": [],
    "sweep(y, x).roc_auc": 2.5 / 3,
    "sweep(y, x).at(2).fn": 1,
    "unique(g)": ["a", "b"],
    "where(x > 1, 'big', g)": ["big", "a", "big", "a"],
    "binomial([0, 1, 2, 2.5], 2, 0.25)": [9 / 16, 6 / 16, 1 / 16, 0],
    "brier(y, x / 4)": (1 + 1 + 4 + 9) / 64,
    "calibration(y, x / 4, 2).observed": [2 / 3, 1],
    "cheapest(sweep(y, x), fp=1, fn=5, max_flagged=3).threshold": 2,
    "cos(60) + sin(30)": 1,
    "sin(270)": -1,
    "count_sealed(t)": 0,
    "counts(tp=1, fp=3, fn=0, tn=0).precision": 0.25,
    "draw(['a', 'b'], [0, 1], 2, 7)": ["b", "b"],
    "fill_blanks([1, gap], 0)": [1, 0],
    "grid([1, 2], [5, 6]).y": [5, 5, 6, 6],
    "ideal_scores([1, 0, 0])": [1, 0, 0.5],
    "join(0, x[:2])": [0, 3, 1],
    "listing(x[:3])": "3, 1 and 2",
    "majority(y).accuracy": 0.75,
    # The first draws of numpy's RandomState(0), which never change.
    "noise(1, 0)": [1.764052346],
    "random_scores([1], 0)": [0.548813504],
    "order(x)": [1, 3, 2, 0],
    "quantile(x, [0.5, 1])": [1.5, 3],
    "scores(table(column=['', 'x'], value=['', ''], is_text=[false, false], weight=[-3, 1]), t)[0]": 0.5,
    "subgroups(y, x > 1, table(g=g)).gap.recall": 1,
    "subgroups(y, x > 1, table(g=g, x=x), min_size=2, crossed=true).measured.value": ["a", "b", "1", "a × 1"],
    "table(a=x).a": [3, 1, 2, 1],
    "trapezoid([0, 1, 3], [0, 2, 2])": 5,
    "with_columns(t, x=y).x": [1, 0, 1, 1],
    "without(t, 'x').y": [1, 0, 1, 1],
    "x[-1] + x[1:3][1]": 3,
    "g[[2, 1]]": ["b", "a"],
    "t[t.g == 'a' and not t.y == 0].x": [1],
    "1 < x <= 2": [False, False, True, False],
    "x in [1, 2]": [False, True, True, True],
    "'c' not in g": True,
    "'#1' if true else x[99]": "#1",
    "false and x[99] > 0": False,
}
ARITHMETIC = st.recursive(
    st.sampled_from(["a", "b"]) | st.floats(0, 100).map(repr),
    lambda part: st.builds("({} {} {})".format, part, st.sampled_from(["+", "-", "*", "/", "//", "%", "+ -"]), part),
    max_leaves=8,
)
NUMBERS = st.integers(-999, 999).map(lambda n: n / 8)


def value(source, **names):
    result = Formula(source, 7)(Scope({**NAMES, **names}))
    return result.tolist() if isinstance(result, np.ndarray) else result


@given(ARITHMETIC, NUMBERS, NUMBERS)
def test_arithmetic_is_pythons_own(source, a, b):
    try:
        expected = eval(source, {"a": a, "b": b})
    except ZeroDivisionError:
        assert math.isnan(value(source, a=a, b=b))
    else:
        assert value(source, a=a, b=b) == expected or not math.isfinite(expected)


@given(ARITHMETIC, st.lists(NUMBERS, min_size=1, max_size=4), NUMBERS)
def test_a_column_is_worked_out_row_by_row(source, column, b):
    by_row = [value(f"a + {source}", a=a, b=b) for a in column]
    np.testing.assert_array_equal(value(f"a + {source}", a=np.array(column), b=b), by_row)


@given(NUMBERS, NUMBERS, st.sampled_from(["a < b", "a >= b", "a == b", "0 < a != b", "a > 0 or not b > 0", "-a ** 2"]))
def test_comparisons_and_precedence_are_pythons_own(a, b, source):
    assert value(source, a=a, b=b) == eval(source, {"a": a, "b": b})


@pytest.mark.parametrize(("source", "expected"), EXAMPLES.items())
def test_a_formula_gives_what_is_worked_out_by_hand(source, expected):
    assert value(source) == pytest.approx(expected)


def test_every_function_has_an_example():
    assert {source.partition("(")[0] for source in EXAMPLES} >= FUNCTIONS.keys()


@pytest.mark.parametrize(
    "source",
    [
        *("1 / 0", "0 / 0", "1 % 0", "1 / (1 / 0)", "log(0)", "sqrt(-1)", "(-8) ** 0.5", "3999999 ** 3999999"),
        *("gap * 0", "gap ** 0", "1 ** gap", "round(gap)", "maximum(gap, 1)", "minimum(1, gap)", "bins(gap, [1])"),
        *("sum([1, gap])", "mean([1, gap])", "max([1, gap])", "argmin([1, gap])", "max_by([1, gap], [1, 1])[0]"),
        *("mean(x[:0])", "confusion(y, x, 9).precision + 1", "sweep([1, 1], [0.2, 0.6]).roc_auc", "9 ** 9 ** 9 ** 9"),
    ],
)
def test_undefined_stays_undefined(source):
    assert math.isnan(value(source))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x.__class__", "has no `.__class__`"),
        ("t.columns", "Unknown column"),
        ("sweep(y, x).__dict__", "Unknown field"),
        ("sweep(y, x).cost", "Unknown field"),
        ("sweep(y, x).recal", "Did you mean `recall`?"),
        ("x.tofile('a')", "Unknown function"),
        ("'{0.x}'.format(t)", "Unknown function"),
        ("__import__('os')", "Unknown function"),
        ("(lambda: 1)()", "cannot use"),
        ("[a for a in x]", "cannot use"),
        ("f'{x}'", "cannot use"),
        ("(a := 1)", "cannot use"),
        ("sum(*x)", "cannot use"),
        ("None", "cannot use"),
        ("1e999", "cannot use"),
        ("sum(**t)", "Name each argument once"),
        ("cost(x, fp=1, fp=2, fn=1)", "Name each argument once"),
        ("1 # one\n + 2", "# comment"),
        (r"'\ud800'", "control character"),
        ("1 +", "not a formula"),
        ("2 ^ 3", "`**`"),
        ("(x > 1) & (y > 0)", "`and` or `or`"),
        ("max(1, 2)", "maximum(a, b)"),
        ("'a' * 1e9", "Expected a number, not text"),
        ("g == 1", "Cannot compare"),
        ("[1, 'a']", "only numbers, only text"),
        ("x + [1]", "differ in length: 1 and 4"),
        ("x[4]", "no row 4"),
        ("x[0.5]", "no row 0.5"),
        ("x[gap]", "undefined"),
        ("x[false and x > 1]", "not by a single yes or no"),
        ("1 if x > 1 else 2", "any(), all() or where()"),
        ("1 and true", "Expected a condition"),
        ("sweep(x, y)", "labels must be 0 or 1"),
        ("sweep(y, x, positive=g)", '"high" or "low"'),
        ("round(1, 1e200)", "15 places"),
        ("steps(0, 1e9)", "100,000 values"),
        ("steps(0, 1, 0)", "100,000 values"),
        ("1" + " + 1" * 300, "at most 1,000 characters"),
        ("-" * 900 + "1", "nest at most"),
        ("(" * 400 + "1" + ")" * 400, "not a formula"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_formula_is_refused_with_its_line_and_plain_words(source, words):
    with pytest.raises(Problem) as caught:
        value(source)
    assert words in str(caught.value)
    assert caught.value.line == 7


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_given_the_wrong_kind_of_value_complains_and_never_crashes(name):
    kinds = ["2", "gap", "'a'", "true", "x", "g", "x[:0]", "t", "sweep(y, x)"]
    shapes = ["{0}", "{0}, {1}", "x > 1, {0}, {1}", "{0}, x, {1}", "{0}, fp={1}, fn=1"]
    answered = 0
    for source in {f"{name}({shape.format(a, b)})" for shape in shapes for a in kinds for b in kinds} | set(
        filter(lambda example: example.startswith(f"{name}("), EXAMPLES)
    ):
        try:
            value(source)
        except Problem:
            continue
        answered += 1
    assert answered


def test_work_is_refused_before_it_is_done():
    # A broadcast column takes no memory, so only the refusal keeps this from sorting 100 million rows.
    with pytest.raises(Problem, match="too much computing"):
        value("unique(huge)", huge=np.broadcast_to(0.0, 10**8))


def test_picking_rows_cannot_blow_a_table_up():
    wide = Table({f"c{n}": np.zeros(1) for n in range(200)})
    with pytest.raises(Problem, match="at most 10,000,000 cells"):
        value("wide[0 * steps(1, 100000)]", wide=wide)


def test_let_cannot_hold_unbounded_memory():
    with pytest.raises(Problem, match="hold more than"):
        Scope({"big": np.broadcast_to(0.0, 10**7)}).extend({}, {f"a{n}": Formula("big", 1) for n in range(6)})


@pytest.mark.parametrize(
    ("shown", "spec", "text"),
    [
        (1234567.0, "", "1,234,567"),
        (0.1 + 0.2, "", "0.3"),
        (2 / 3, "", "0.667"),
        (0.000012345, "", "0.0000123"),
        (-1.5, "", "−1.5"),
        (0.125, ".2f", "0.13"),
        (1.005, ".2f", "1.01"),
        (-0.001, ".1f", "0.0"),
        (0.1425, ".1%", "14.3%"),
        (1234.5, ",d", "1,235"),
        (2.0, "+d", "+2"),
        (1e20, ",", "100,000,000,000,000,000,000"),
        (1234.0, ".1e", "1.2e+3"),
        (0.0, ".2e", "0"),
        (math.nan, ".1%", "undefined"),
        (True, "", "yes"),
    ],
)
def test_a_value_is_shown_as_it_would_be_written_by_hand(shown, spec, text):
    assert display(shown, checked_format(spec)) == text


@pytest.mark.parametrize("spec", [".2", ".2d", "999999999d", ".999f", "s", ">9"])
def test_an_unknown_format_is_refused(spec):
    with pytest.raises(ValueError, match="not a number format"):
        checked_format(spec)
