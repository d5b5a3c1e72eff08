import json
import re

import pytest

from labs.format.check import checked
from labs.format.parser import decode, parse
from labs.format.text import plain
from labs.problems import BrokenLab
from labs.work import Work
from tests.files import FIRST_LAB, ROOT
from tests.labs.format.authoring import block, evaluate, play, prose, public, start

SOURCE = FIRST_LAB.read_text().replace("Ten parcels", "Dix colis abîmés – “5 €”")
SCRIPT = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_lab_is_the_same_however_an_editor_saved_it(encoding, newline):
    assert parse(decode(SOURCE.replace("\n", newline).encode(encoding))).digest == parse(SOURCE).digest


def test_a_file_that_is_not_text_is_refused():
    with pytest.raises(BrokenLab, match=r"Line 1: This is not a text file"):
        decode((ROOT / "docs/lab.png").read_bytes())


def test_tabs_indent_as_spaces_do():
    tabbed = re.sub(r"(?m)^(  )+", lambda indent: "\t" * (len(indent[0]) // 2), SOURCE)
    ours, theirs = Work(checked(tabbed)), Work(checked(SOURCE))
    assert "\t\tscore" in tabbed
    assert [public(ours, id) for id in ours.lab.blocks] == [public(theirs, id) for id in theirs.lab.blocks]


def test_yaml_types_nothing():
    words = ["No", "yes", "off", "null", "~", "1.10", "010", "12:30", "2024-01-01"]
    options = "".join(f"  {word}: {word}\n" for word in words)
    work = start(block("choice", f"id: c\nprompt: Which?\nkey: No\noptions:\n{options}"))
    assert public(work, "c")["options"] == [{"id": word, "label": word} for word in words]
    assert evaluate(work, "c", "No").result == "right"


def test_comments_hashes_and_tight_lists_that_lose_nothing_are_allowed():
    front = "# About\nminutes: 5  # roughly\ndata: {d: {a: [100,200,300], code: [01, 02, 03]}}"
    work = start(block("text", "id: a\nprompt: 'Is C# #1?'\ntitle: \"{sum(d.a)} {d.code[0]}\""), front)
    assert (work.lab.front.minutes, public(work, "a")["prompt"], public(work, "a")["title"]) == (
        5,
        "Is C# #1?",
        "600 01",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{a * a * 100} and {a:.0%} and *{a}*", "25 and 50% and 0.5"),
        ("{[1, 2, 3][1:][0]:.1f} {'a:b'}", "2.0 a:b"),
        (r"\{a} `{a}` $x_{a}$", "{a} {a} xa"),
        ("```python\nd = {a: 1}\n```", "d = {a: 1}"),
        ("````markdown\n```number\nkey: {a}\n```\n````", "```number key: {a} ```"),
        (r"$5 and $6, or ${a} and ${a}, or \${a}/\${a}", "$5 and $6, or $0.5 and $0.5, or $0.5/$0.5"),
        (r"So $$\argmax_x$$ it is", "So argmaxx it is"),
        ("| A |\n|---|\n| {a} |", "A 0.5"),
        ("[{a}](https://example.org)", "0.5"),
    ],
)
def test_braces_are_figures_except_in_maths_and_code(text, words):
    assert plain(prose(text, "let: {a: 0.5}")) == words


def test_aligned_maths_has_a_row_for_each_line_and_two_columns():
    html = prose("$$\n\\begin{aligned} a &= b \\\\ c &< d \\end{aligned}\n$$")
    assert [[plain(cell) for cell in re.findall("<mtd.*?</mtd>", row)] for row in html.split("</mtr>")[:-1]] == [
        ["a", "=b"],
        ["c", "<d"],
    ]


def test_prose_is_cut_at_each_heading_of_the_outline():
    work = start("Intro\n\n## One {1 + 1}\n\nA\n\n### Deeper\n\n## Two")
    assert [public(work, id)["heading"] for id in work.lab.blocks] == ["", "One 2", "Two"]


@pytest.mark.parametrize("shape", ["%s", "## %s", "`%s`", "```\n%s\n```", "{'%s'}", "| %s |\n|---|", r"$\text{%s}$"])
def test_html_in_prose_stays_text(shape):
    html = "".join(public(start(shape % SCRIPT), "part-0").values())
    assert "<img" not in html
    assert SCRIPT in plain(html)


@pytest.mark.parametrize("text", ["[a](javascript:alert(1))", r"$\href{javascript:alert(1)}{a}$", r"$\style{x:y}{a}$"])
def test_no_link_or_maths_carries_a_script_or_a_style(text):
    assert not re.search("href=|style=", prose(text))


def test_html_in_labels_data_and_charts_stays_text():
    body = f"""
        id: e
        title: {SCRIPT}
        controls:
          t: {{label: {SCRIPT}, steps: [1, 2], ends: [{SCRIPT}, {SCRIPT}]}}
          o: {{label: O, options: {{a: {SCRIPT}, b: B}}}}
        readout: "{{d.a[0]}}"
        show:
          - tiles: {{{SCRIPT}: "d.a[0]"}}
          - table: {{columns: {{{SCRIPT}: d.a, B: "{{d.a}}"}}}}
          - matrix: {{of: "confusion([1], [1], t)", cells: {{tp: {SCRIPT}}}}}
          - curve: {{x: t, y: t, y_label: "{{d.a[0]}}", mark_label: {SCRIPT}, lines: {{{SCRIPT}: 1}}}}
    """
    echo = block("text", "id: words\nprompt: Why?") + "{words.answer}"
    work = play(start(block("explore", body) + echo, f"data: {{d: {{a: ['{SCRIPT}']}}}}"), ("words", SCRIPT))
    sent = json.dumps([public(work, id) for id in work.lab.blocks])
    assert "<img" not in sent
    assert "&lt;img" in public(work, "part-2")["body"]
    assert "<img" not in work.lab.questions["words"].describe(SCRIPT, work.lab.scope)
