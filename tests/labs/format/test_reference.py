"""docs/labs.md says what the code does."""

import json
import re

import pytest

from analytics.generators import GENERATORS
from labs.blocks import BLOCKS
from labs.format.check import checked
from labs.format.document import FrontMatter
from labs.format.parser import LANGUAGES
from labs.format.schema import Schema
from labs.format.sources import Sources
from labs.formulas.functions import FUNCTIONS
from labs.formulas.values import SWEEP_FIELDS
from labs.notebooks.exports import notebook_from
from labs.numbers import readings
from labs.scoring import score
from labs.views import VIEWS
from labs.work import Work
from tests.classroom import AtLab
from tests.files import ROOT, zipped
from tests.labs.format.authoring import play

PAGE = (ROOT / "docs/labs.md").read_text()
EXAMPLE = re.compile(r"^````markdown\n(.*?)^````$", re.DOTALL | re.MULTILINE)
IN_CODE = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", EXAMPLE.sub("", PAGE)))))


@pytest.fixture(scope="module")
def lab():
    export = notebook_from(zipped({"index.html": ""}))
    return checked("\n".join(EXAMPLE.findall(PAGE)), Sources(attachments={"alarms.zip": export}))


def schemas(base):
    return [
        base,
        *(schema for child in base.__subclasses__() if "reports" not in child.__module__ for schema in schemas(child)),
    ]


def test_the_examples_make_a_lab_that_can_be_finished(lab):
    assert score(play(Work(lab), ("call", "below"), ("line", {"t": 0.4}), ("share", "2/3"))).total == lab.max_score == 3


def test_every_block_and_view_has_a_section_and_an_example(lab):
    assert set(re.findall(r"(?m)^### `(\w+)`", PAGE)) == {*BLOCKS, *VIEWS}
    assert {block.kind for block in lab.blocks.values()} == {*BLOCKS, "prose"}
    assert {view.kind for block in lab.blocks.values() for view in getattr(block, "show", ())} == set(VIEWS)


def test_every_function_is_listed_and_no_other():
    listed = "".join(re.findall(r"(?m)^\| (`\w+\(.*?) \|", PAGE))
    assert set(re.findall(r"`(\w+)\(", listed)) == set(FUNCTIONS)


def test_every_key_field_and_generator_is_named():
    models = [FrontMatter, *GENERATORS.values(), *(s for s in schemas(Schema) if getattr(s, "kind", "") != "prose")]
    keys = {key for model in models for key in model.model_fields} - {"line"}
    assert {*keys, *SWEEP_FIELDS, *GENERATORS, *filter(None, LANGUAGES)} - IN_CODE == set()


def test_every_fact_about_a_block_is_listed(lab):
    facts = {fact for question in lab.questions.values() for fact in question.facts([], lambda: lab.scope)}
    assert facts - set(re.findall(r"`\w+\.(\w+)", PAGE.partition("### Reading earlier blocks")[2])) == set()


def test_each_spelling_of_a_number_is_read_as_the_table_says():
    table = PAGE.partition("| Kind | Accepted | Read as |\n|---|---|---|\n")[2].partition("\n\n")[0]
    rows = [row.split("|")[2:4] for row in table.splitlines()]
    assert rows
    for spellings, meaning in rows:
        for typed in re.findall("`(.*?)`", spellings):
            assert readings(typed) == ([] if "unreadable" in meaning else [float(meaning)]), typed


def test_the_tutorial_makes_a_lab_that_can_be_finished(room):
    ada = AtLab(room.seat("ada"), room.publish("\n".join(EXAMPLE.findall((ROOT / "docs/tutorial.md").read_text()))))
    ada.run("call", "less")
    assert b"how your prediction fared" not in ada.page().content
    assert [ada.run("soften", {"s": s}).json()["result"] for s in (0.1, 0.4)] == ["wrong", "right"]
    assert b"how your prediction fared" in ada.page().content
    figure = json.loads(ada.block("soften")["frame"]["views"][0]["figure"])
    assert figure["layout"]["yaxis"]["title"]["text"] == "Share of days with rain"
    # (3 * 0.1 ** 2 + 0.9 ** 2) / 4
    ada.save(by_hand="0.21", ranking="same")
    assert ada.submit().json()["score"] == 4
