"""Input past a limit is refused by a process that has little memory and little processor time."""

import json
import resource
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from labs.format.check import checked
from labs.formulas.compiler import Formula
from labs.formulas.functions import FUNCTIONS
from labs.formulas.scope import Scope
from labs.problems import BrokenLab, Problem
from tests.files import lab_text
from tests.live import Site

MEMORY, SECONDS = 1_200 * 2**20, 45


def let(*formulas):
    return lab_text("Words.", "let:\n" + "".join(f"  a{n}: {formula}\n" for n, formula in enumerate(formulas)))


def explore(controls, show="{tiles: {T: t}}"):
    return lab_text(f"```explore\nid: e\ncontrols: {{t: {{label: T, {controls}}}}}\nshow: [{show}]\n```")


LAUGHS = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x'] * 9)}]\n" for n in range(12))
BOMBS = {
    "size": (lab_text("x" * 5_000_000), "at most 1,000,000 bytes"),
    "nesting": (lab_text("Words.", "let: " + "[" * 200_000), "nest at most 16"),
    "aliases": (lab_text("Words.", LAUGHS), "leading *, & or !"),
    "blocks": (lab_text("## H\n" * 100_000), "at most 500 blocks"),
    "long formula": (let("1" + "+1" * 100_000), "at most 1,000 characters"),
    "deep formula": (let("-" * 900 + "1"), "nest at most 40"),
    "power": (lab_text("```number\nid: n\nprompt: N\nkey: 3999999**3999999\n```"), "undefined"),
    "text": (let("'\"a\" * 300000000'"), "Expected a number"),
    "array": (let("steps(0, 1e12)"), "100,000"),
    "grid": (let("steps(1, 100000)", "grid(a0, a0)"), "cells"),
    "doubling": (let("steps(1, 100000)", *(f"join(a{n}, a{n})" for n in range(40))), "at most 10,000,000 rows"),
    "positions": (explore("min: 0, max: 1e12, step: 1e-9"), "1,001"),
    "work": (
        explore("min: 1, max: 1001, step: 1", "{tiles: {T: 'sum(order(noise(100000, t)))'}}"),
        "too much computing",
    ),
    "generator": (lab_text("Words.", "data: {t: {generate: telecom_customers, rows: 1000000000}}"), "at most 200000"),
    "image": (lab_text("![A](huge.png)"), "million pixels"),
    "maths": (lab_text("$" + "\\frac{" * 3_000 + "1$"), "at most 2,000 characters"),
}


def capped(folder, *args):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))

    site = Site(folder)
    env = site.env | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(site.command_line(*args), env=env, capture_output=True, text=True, preexec_fn=cap)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr[-2_000:]
    return done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
def test_a_lab_past_a_limit_is_refused_at_a_line(tmp_path):
    Image.new("1", (30_000, 30_000)).save(tmp_path / "huge.png")
    for name, (source, _) in BOMBS.items():
        (tmp_path / f"{name}.md").write_text(source)
    lines = capped(tmp_path, "check_lab", tmp_path).splitlines()
    for name, (_, words) in BOMBS.items():
        assert [line for line in lines if line.startswith(f"{tmp_path / name}.md:") and words in line], (name, lines)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
@pytest.mark.parametrize(
    ("name", "piece", "pieces", "words"),
    [("padding", b"0" * 10**6, 401, "400 MB once unzipped"), (f"tables/{'0' * 64}.json", b"0," * 10**6, 70, "cells")],
    ids=["bytes", "cells"],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, name, piece, pieces, words):
    manifest = {"format": 1, "title": "T", "summary": "", "time_zone": "UTC", "tas_extend": False, "sections": []}
    with zipfile.ZipFile(file := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("course.json", json.dumps(manifest | {"datasets": {"a": "0" * 64}, "labs": [], "drafts": []}))
        with archive.open(name, "w") as member:
            for _ in range(pieces):
                member.write(piece)
    assert words in capped(tmp_path, "import_course", "new", file)


MARKS = [
    *"\n\n\t {}[]():,#\"'`$\\|>*&!-",
    "```",
    "---",
    ":::",
    "![",
    "](",
    "$$",
    "id: a",
    "number",
    "choice",
    "title: ",
]
WORDS = [*FUNCTIONS, *"()[],.:+-*/<=%x", "**", " if ", " else ", " and ", " in ", "1", "0.5", "1e308", "'a'", "[1, 2]"]


@settings(max_examples=400)
@given(st.booleans(), st.lists(st.sampled_from(MARKS) | st.text(max_size=4), max_size=40).map("".join))
def test_any_text_gives_a_lab_or_a_fault_with_a_line(has_title, text):
    source = lab_text(text) if has_title else text
    try:
        lines = [1] if checked(source).blocks is not None else []
    except BrokenLab as broken:
        lines = [line for line, _ in broken.problems]
    assert 1 <= min(lines) <= max(lines) <= source.count("\n") + source.count("\r") + 2


VALUES = st.recursive(
    st.sampled_from(
        ["x", "0", "-1", "0.5", "1e299", "1 / 0", "'a'", "true", "[]", "[0, 1]", "['a']", "table(a=[0, 1])"]
    ),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(list(FUNCTIONS)), st.lists(inner, max_size=4).map(", ".join))
        | st.builds("({} {} {})".format, inner, st.sampled_from(["+", "**", "//", "==", "<", "in", "and"]), inner)
        | st.builds("({})[{}]".format, inner, inner)
    ),
    max_leaves=8,
)


@settings(max_examples=1_500)
@given(VALUES | st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=12).map("".join))
def test_any_formula_gives_a_value_or_a_fault_at_its_line(source):
    line = 7
    try:
        Formula(source, 7)(Scope({"x": 2.0}))
    except Problem as problem:
        line = problem.line
    assert line == 7
