"""Each fault names the line that is marked `<<<`."""

import pytest

from labs.format.check import checked
from labs.problems import BrokenLab
from tests.files import lab_text
from tests.labs.format.authoring import assert_one_fault, block

CALL = block("predict", "id: call\nprompt: Which?\noptions: {up: Up, down: Down}")
SLIDER = "id: e\ncontrols:\n  t: {label: T, min: 0, max: 3, step: 1}\n"
TILE = "show:\n  - tiles: {T: t}\n"


def number(more="", key="key: 1"):
    return block("number", f"id: n\nprompt: How many?\n{key}\n{more}")


def choice(more):
    return block("choice", f"id: c\nprompt: Which?\noptions: {{a: A, b: B}}\n{more}")


def explore(more):
    return block("explore", SLIDER + more)


def control(settings):
    return block("explore", f"id: e\n{TILE}controls:\n  t: {{label: T, {settings}}} <<<")


def view(settings):
    return block("figure", f"show:\n  - {settings}")


def fenced(text):
    """A fault that belongs to the whole block."""
    return text.replace("\n", " <<<\n", 1)


FORM = [
    (number("tolerence: 1 <<<"), "Unknown key `tolerence`. Did you mean `tolerance`?"),
    ("```numbr <<<\nkey: 1\n```", "Unknown block type `numbr`. Did you mean `number`?"),
    (view("tile: {A: 1} <<<"), "Unknown view `tile`. Did you mean `tiles`?"),
    (fenced(number(key="")), "`key` is missing"),
    (fenced(block("explore", SLIDER.removeprefix("id: e\n") + TILE)), "`id` is missing"),
    (number("tries: few <<<"), "`tries`: Expected a whole number"),
    (number("tries: 0 <<<"), "`tries`: Expected at least 1"),
    (number("points: -1 <<<"), "`points`: Expected at least 0"),
    (number("key: 2 <<<"), "`key` appears twice"),
    (number("explain: <<<"), "`explain` has no value"),
    (view("table:\n      title: T\n      columns:\n        A: {value: 1, format: x} <<<"), "not a number format"),
    (view("curve:\n      x: '[1]'\n      y: '[1]'\n      reveal: some <<<"), "Expected 'all' or 'visited'"),
    (view("tiles:\n      A: {value: '{1} kg', format: .2f} <<<"), "inside the braces"),
    (block("text", "id: my-id <<<\nprompt: Why?"), "cannot be a name"),
    (block("text", "id: if <<<\nprompt: Why?"), "word of the formula language"),
    (block("choice", "id: c\nprompt: Which?\noptions: {a: A} <<<"), "Expected at least 2, not 1"),
    (choice("key: z <<<"), "Unknown option `z`"),
    (choice("key: [a, b] <<<"), "`several: true`"),
    (choice("key: {options: a, formula: '\"b\"'} <<<"), "not both"),
    (fenced(choice("points: 1")), "needs a `key`"),
    (fenced(explore(TILE + "points: 1")), "needs a `goal`"),
    (fenced(block("gate", "say: Wait")), "`needs`, `when` or both"),
    (control("min: 0, max: 1, step: 0.3"), "whole number of steps"),
    (control("min: 0, max: 1, step: 0.0001"), "at most 1,001 positions"),
    (control("min: 0, max: 1"), "`min`, `max` and `step`"),
    (control("steps: [2, 1]"), "must rise"),
    (control("steps: [1, 1.00000000000001]"), "first 12 digits"),
    (control("steps: [1, 2], start: 3"), "not one of this control's positions"),
    (explore("verdicts:\n  - say: Always\n  - {when: t > 1, say: Never} <<<"), "can never show"),
    ("- item\n\n  ```number <<<\n  key: 1\n  ```", "cannot be indented"),
    ("```python <<<\nx = 1\n\n" + number(), "never closed"),
    ("```text <<<\nid: a\nprompt: Why?\n\n" + number(), "never closed"),
]
YAML = [
    (view("tiles: {A: maximum(1, 2)} <<<"), "the value with `maximum(1` at a comma. Put the whole value in quotes"),
    (number("mistakes:\n  - {key: 2, say: Close, but no} <<<"), "the value with `but no` at a comma"),
    (number("mistakes:\n  - {key: 2, say: It is {1:.3f} or less} <<<"), "a value that holds a figure"),
    (control("steps: [1,000, 5,000]"), "split this number at a comma"),
    (control("steps: [1, 2,500]"), "split this number at a comma"),
    (number("explain: Parcel #3 is damaged <<<"), "drops everything from the #"),
    (number("explain: Count the\n  total # of parcels <<<"), "drops everything from the #"),
    (number(r'explain: "$\frac{1}{2}$" <<<'), "backslash"),
    (number(r'explain: "$a \neq b$" <<<'), "backslash"),
    (number(r'explain: "$\sigma$" <<<'), "backslash"),
    (number(r'unit: "\0" <<<'), "backslash"),
    (number("explain: Note: a colon <<<"), "put this in quotes"),
    (number("explain: {1} <<<"), "Put this in quotes"),
    (number("explain: *Really* <<<"), "ut this in quotes"),
    (number('explain: "Never closed <<<\npoints: 1\ntries: 2'), "cannot be read"),
    (number("no colon here <<<\npoints: 1"), "cannot be read"),
    (number("title: é\u2028é\nexplain: a\x07b <<<"), "control character"),
    (number("title: a\u2028b\ntries: x <<<"), "whole number"),
    (number("explain: " + "[" * 50 + "]" * 50 + " <<<"), "nest at most"),
]
NAMES = [
    (number("let: {total: 1}", "key: totl <<<"), "Unknown name `totl`. Did you mean `total`?"),
    (number("let:\n  a: b <<<\n  b: 1"), "`b` is not defined yet"),
    ("You said {call.label}. <<<\n\n" + CALL, "`call` is not defined yet"),
    (fenced(block("gate", "needs: [call]")) + CALL, "`call` is not defined yet"),
    (CALL + fenced(block("gate", "needs: [cal]")), "Did you mean `call`?"),
    (CALL + fenced(CALL), "`call` is already taken"),
    (CALL + number("let:\n  call: 1 <<<"), "`call` is already taken"),
    (CALL + block("gate", 'when: call.answer == "upp" <<<'), "Unknown option `upp`. Did you mean `up`?"),
    (CALL + block("gate", "when: call.answer in ['up', 'dwn'] <<<"), "Unknown option `dwn`"),
    (
        block(
            "explore",
            "id: e\ncontrols: {how: {label: H, options: {a: A, b: B}}}\nshow:\n- tiles:\n    A: how == 'c' <<<",
        ),
        "Unknown option `c`",
    ),
    (CALL + "You said {call.lable}. <<<", "Did you mean `label`?"),
]
PROSE = [
    ("One line\nand {nothing} <<<\nmore", "Unknown name `nothing`"),
    ("| A |\n|---|\n| 1 |\n| {nothing} | <<<", "Unknown name `nothing`"),
    (number("explain: |\n  First\n\n  then {nothing} <<<"), "Unknown name `nothing`"),
    ("A set { of things <<<", "For a plain brace"),
    ("{1:.2q} <<<", "not a number format"),
    ("{[1, 2]} <<<", "only one number or text"),
    ("From ${1}/${2} <<<", "For a price"),
    ("![{1} parcels](a.png) <<<", "description cannot hold a figure"),
    ("[More](https://example.org/{1}) <<<", "address cannot hold a figure"),
    (r"$\fraq{1}{2}$ <<<", r"Unknown maths command `\fraq`"),
    ("$x^$ <<<", "maths cannot be read"),
]
PLAY = [
    (number(key="key: 1 / 3 <<<"), "Give a `tolerance`"),
    (number(key="key: 9e299 * 1e8 <<<"), "at most 1e+100"),
    (number() + block("gate", "when: n.answer > 99 and n.rigth <<<"), "Did you mean `right`?"),
    (number("whole: true", "key: 2.5 <<<"), "not a whole number"),
    (number(key="key: sweep([1, 1, 1], [0.2, 0.6, 0.9]).roc_auc <<<"), "key is undefined: there are no negatives"),
    (number("mistakes:\n  - {key: 2 - 1, say: No} <<<"), "equals the key"),
    (number("mistakes:\n  - {key: 2, say: '{[1][5]}'} <<<"), "no row 5"),
    (number("tries: 2\nhints:\n  - {after: 3, say: Late} <<<"), "at most 2 are possible"),
    (number("hints:\n  - {after: 1, say: '{[1][5]}'} <<<"), "no row 5"),
    (explore(TILE + "goal: {when: t > 9, say: Go} <<<"), "No setting of the controls meets this goal"),
    (explore(TILE + "goal: {when: t < 1, say: Go} <<<"), "already met at the start"),
    (explore(TILE + "goal:\n  when: t > 1\n  say: Pass {t} <<<"), "changes with a control"),
    (explore("verdicts:\n  - {when: t < 2, say: Low} <<<"), "No verdict applies where t = 2"),
    (explore(TILE + "let:\n  a: '[5, 6, 7][t]' <<<"), "This happens where t = 3"),
    (fenced(block("gate", "when: 1 > 2")), "nothing that a student does can open it"),
    (CALL + fenced(block("gate", "needs: [call]\nsay: You said {call.label}")), "may have no answer yet"),
    (CALL + "{1 if call.answer == 'up' else [1][5]} <<<", "no row 5"),
    (choice("key: a\npoints: 1") + "{c.right} <<<", "Unknown field `right`"),
    (choice("key: {formula: '\"z\"'} <<<"), "Unknown option `z`"),
    (view("matrix: 1 <<<"), "not a number"),
    (view("tiles: {A: {value: 1, tone: '\"loud\"'}} <<<"), "A tone is one of"),
    (view("table: {columns: {A: '[1, 2]', B: '[1]'}} <<<"), "differ in length"),
    (view("curve: {x: '[1, 2]', y: '[1]'} <<<"), "`x` has 2 rows, but `y` has 1"),
    (view("curve: {x: 1, y: 1} <<<"), "`x` is one number"),
]
FRONT = [
    ("minuts: 5 <<<", "Did you mean `minutes`?"),
    ("objectives: [Read a matrix, and price it] <<<", "with `and price it` at a comma"),
    ("summary: '{[1, 2]}' <<<", "only one number"),
    ("data:\n  d:\n    a: [1, 2]\n    b: [1] <<<", "`b` has 1 rows"),
    ("data:\n  d:\n    a: [1, two] <<<", "mixes numbers with `two`"),
    ("data:\n  d:\n    postcode: [12345, 01234] <<<", "mixes numbers with `01234`"),
    ("data:\n  d:\n    not repaid: [1] <<<", "cannot be a name"),
    ("data:\n  d:\n    generate: score_band <<<", "Did you mean `score_bands`?"),
    ("data:\n  d:\n    generate: score_bands\n    sise: 5 <<<", "Did you mean `size`?"),
    ("data: {d: {a: [1]}}\nlet:\n  d: 1 <<<", "already taken"),
    ("data: {d: {score: [1]}}\nlet:\n  a: d.scor <<<", "Did you mean `score`?"),
]
FAULTS = FORM + YAML + NAMES + PROSE + PLAY


@pytest.mark.parametrize(("body", "words"), FAULTS, ids=[words for _, words in FAULTS])
def test_a_fault_has_its_line_and_plain_words(body, words):
    assert_one_fault(body, words)


@pytest.mark.parametrize(("front", "words"), FRONT, ids=[words for _, words in FRONT])
def test_a_fault_in_the_front_matter_has_its_line_and_plain_words(front, words):
    assert_one_fault("Prose.", words, front)


def test_a_reply_is_checked_however_many_options_come_before_it():
    options = "".join(f"  o{n}: Option\n" for n in range(20))
    last = "  last: {label: Last, say: '{[1][5]}'} <<<"
    assert_one_fault(block("choice", f"id: c\nprompt: Which?\nkey: o0\noptions:\n{options}{last}"), "no row 5")


def test_faults_in_several_blocks_are_reported_together():
    with pytest.raises(BrokenLab) as caught:
        checked(lab_text(number("tries: x") + choice("key: z")))
    assert [line.split(": ")[0] for line in caught.value.report("lab.md").splitlines()] == ["lab.md:10", "lab.md:17"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("", "starts with its settings"),
        ("---\ntitle: Unclosed\n", "starts with its settings"),
        ("---\n---\n", "`title` is missing"),
        (lab_text("a" * 10**6), "at most 1,000,000 bytes"),
        (lab_text("## A\n" * 501), "at most 500 blocks"),
        (lab_text("\ud800"), "not text"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_lab_is_refused(source, words):
    with pytest.raises(BrokenLab, match=words):
        checked(source)
