"""Python in a worker, under real Pyodide, as a lab."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests import programs
from tests.browser.pages import Browsing, Editor
from tests.browser.test_look import assert_sound
from tests.files import ROOT, zipped
from tests.live import Site, until

EXAMPLE = ROOT / "examples/notebook"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
STATE = {"rate": 3, "quiz": {"1": "b"}, "decision": {"choice": "hold", "why": "<b>Rare</b>"}, "quiz_score": "9/9"}


@pytest.fixture(scope="module")
def lab_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    runtime = programs.pyodide(folder)
    files = {f"out/pyodide/{name}": (runtime / name).read_bytes() for name in RUNTIME}
    own = [*(ROOT / "tests/data/notebook").glob("*.*"), EXAMPLE / "baserate_client.py"]
    (folder / "alarms.zip").write_bytes(zipped(files | {f"out/{file.name}": file.read_bytes() for file in own}))
    (folder / "alarms.md").write_text((EXAMPLE / "alarms.md").read_text())
    return folder / "alarms.md"


@pytest.fixture
def browsing(browsing):
    browsing.own.append("http://notebook-")
    return browsing


class Notebook:
    def __init__(self, tab, within=None):
        self.tab, self.element = tab, (within or tab.page).locator("iframe[data-page]")

    @property
    def frame(self):
        expect(self.element.content_frame.get_by_role("heading")).to_be_visible()
        (frame := self.element.element_handle().content_frame()).wait_for_load_state()
        return frame

    def python(self, code):
        return self.frame.evaluate("code => python(code)", code)

    def ask(self, op, **more):
        reply = self.python(f"json.dumps(await ask({op!r}, **{more!r}))")
        return {name: value for name, value in json.loads(reply).items() if name not in ("id", "from")}

    def save(self, state):
        self.python(f"tell('save', state={state!r})")

    def expect_stored(self, state):
        until(lambda: self.tab.saved_answers().get("notebook") == state, 20)


def opened(browsing, site, course, person=None):
    return Notebook(browsing.sign_in(person or site.enroll(course)).open(course, "alarms"))


def test_an_upload_becomes_a_lab_that_saves_restores_hands_in_locks_and_is_marked(browsing, site, lab_file):
    course = site.course()
    instructor = site.enroll(course, "instructor")
    staff = browsing.sign_in(instructor)
    staff.page.goto("/admin/labs/lab/add/")
    staff.page.get_by_label("Or a file").set_input_files(lab_file.with_suffix(".zip"))
    staff.press("Start writing")
    editor = Editor(staff.page)
    assert Notebook(staff, editor.preview).ask("load")["ok"]
    assert editor.source == "---\ntitle: A sample notebook\n---\n\n```notebook\nfile: alarms.zip\n```\n"
    editor.replace(lab_file.read_text())
    staff.press("Review and publish")
    staff.page.get_by_role("button", name="Publish", exact=True).click()
    staff.page.wait_for_url("**/change/")

    notebook = opened(browsing, site, course, student := site.enroll(course))
    assert notebook.ask("load") == {"ok": True, "state": {}, "locked": False, "submitted": False, "submittedAt": None}
    notebook.python("tell('save', state={'rate': float('nan'), 'why': 'NaN \\0'})")
    notebook.expect_stored({"rate": None, "why": "NaN \ufffd"})
    notebook.save(STATE)
    notebook.expect_stored(STATE)
    notebook.tab.page.reload()
    assert notebook.ask("load")["state"] == STATE

    receipt = notebook.ask("submit", state=STATE | {"rate": 4})
    assert abs(datetime.fromisoformat(receipt["submittedAt"]) - datetime.now(UTC)) < timedelta(minutes=1)
    assert notebook.ask("submit", state=STATE | {"rate": 4}) == receipt
    expect(notebook.tab.page.locator("#receipt")).to_contain_text("Handed in")

    notebook.tab.mute_pulse()
    assert site.api(instructor, course, "alarms").put("lock/").status_code == 200
    assert notebook.ask("submit", state=STATE | {"quiz": {"1": "a"}}) == {"ok": False, "locked": True}
    expect(notebook.tab.status).to_have_text("Not saved")
    loaded = opened(browsing, site, course, student).ask("load")
    assert (loaded["state"], loaded["locked"], loaded["submitted"]) == (STATE | {"rate": 4}, True, True)

    staff.page.goto(f"/courses/{course}/labs/alarms/marking/decision/")
    expect(staff.page.locator("#answer")).to_have_text("choice: hold why: <b>Rare</b>")
    staff.page.get_by_label("Points, out of 2").fill("1.5")
    staff.press("Save and go on")
    assert site.command("export_grades", course).stdout.splitlines()[1].endswith(",2.5")


def test_two_tabs_merge_different_answers_and_ask_about_the_same_one(browsing, site, lab_file):
    first = opened(browsing, site, site.course(lab_file))
    second = Notebook(first.tab.another())
    second.tab.mute_pulse()
    assert [one.ask("load")["state"] for one in (first, second)] == [{}, {}]
    first.save({"quiz": {"1": "a"}})
    first.expect_stored({"quiz": {"1": "a"}})
    second.save({"quiz": {"2": "c"}})
    second.expect_stored({"quiz": {"1": "a", "2": "c"}})
    # Its page now knows of the other answer, but the notebook in it does not.
    second.save({"quiz": {"2": "b"}, "rate": 1})
    second.expect_stored({"quiz": {"1": "a", "2": "b"}, "rate": 1})
    expect(second.tab.page.get_by_role("button", name="Reload the notebook")).to_be_visible()

    second.save({"quiz": {"1": "b", "2": "b"}, "rate": 1})
    expect(second.tab.page.locator(".versions .words")).to_have_text(["quiz.1: b", "quiz.1: a"])
    second.tab.page.get_by_text("Your answers, as the site has them").press("Enter")
    expect(second.tab.page.get_by_text("quiz.2: b")).to_be_visible()
    assert_sound(second.tab.page)
    assert "not saved" in second.ask("submit", state={"quiz": {"1": "b", "2": "b"}, "rate": 1})["error"]
    second.tab.press("Keep mine")
    second.expect_stored({"quiz": {"1": "b", "2": "b"}, "rate": 1})

    first.save({"quiz": {"1": "c"}})
    first.tab.press("Keep the saved one")
    old = first.frame.url
    first.tab.press("Reload the notebook")
    until(lambda: first.tab.page.wait_for_timeout(50) or first.frame.url != old)
    assert first.ask("load")["state"] == {"quiz": {"1": "b", "2": "b"}, "rate": 1}


def test_work_and_a_hand_in_wait_through_an_outage(chromium, tmp_path, lab_file):
    site = Site(tmp_path)
    browsing = Browsing(chromium, site)
    try:
        site.start()
        notebook = opened(browsing, site, site.course(lab_file))
        notebook.ask("load")
        site.kill()
        notebook.save({"rate": 1})
        expect(notebook.tab.status).to_have_text("Not saved yet")
        assert "Keep this page open" in notebook.ask("submit", state=STATE)["error"]
        site.start()
        expect(notebook.tab.page.locator("#receipt")).to_contain_text("Handed in")
        notebook.expect_stored(STATE)
    finally:
        browsing.close()
        site.kill()


def test_the_client_loads_saves_and_hands_in_on_the_labs_own_prefix(browsing, site, lab_file, tmp_path):
    (tmp_path / "alarms.zip").write_bytes(lab_file.with_suffix(".zip").read_bytes())
    (tmp_path / "alarms.md").write_text(lab_file.read_text().replace("alarms.zip", "alarms.zip\nprefix: ours &"))
    notebook = opened(browsing, site, site.course(tmp_path / "alarms.md"))
    notebook.python("from baserate_client import Lab; lab = Lab(tag, 'ours &')")
    assert notebook.python("(await lab.load())['ok']") is True
    notebook.python("lab.save({'rate': 2})")
    notebook.expect_stored({"rate": 2})
    assert notebook.python(f"(await lab.submit({STATE!r}))['ok']") is True
    assert notebook.python("(await lab.load())['state']") == STATE
    assert notebook.python("(await Lab(None).load())['ok']") is False


def test_a_notebook_reaches_nothing_of_the_site(browsing, site, lab_file):
    notebook = opened(browsing, site, course := site.course(lab_file))
    tries = """async api => {
        const tried = action => Promise.resolve().then(action).then(() => "allowed", error => error.name);
        return [
            document.cookie,
            await tried(() => parent.document.title),
            await tried(() => fetch(api, { credentials: "include", mode: "no-cors" })),
            await tried(() => (top.location = "about:blank")),
            (await fetch(new URL(api).pathname)).status,
        ];
    }"""
    outcome = notebook.frame.evaluate(tries, f"{site.url}/api/v1/courses/{course}/labs/alarms/attempt/")
    assert outcome == ["", "SecurityError", "TypeError", "SecurityError", 404]
    assert notebook.ask("erase")["ok"] is False
    assert any("Content Security Policy" in fault for fault in browsing.faults)
    browsing.faults.clear()


def test_a_notebook_starts_as_its_gate_opens_and_what_is_typed_during_a_lock_is_saved_after_it(
    browsing, site, lab_file, tmp_path
):
    (tmp_path / "alarms.zip").write_bytes(lab_file.with_suffix(".zip").read_bytes())
    gate = "```text\nid: first\nprompt: Well?\n```\n\n```gate\nneeds: [first]\n```\n\n```notebook"
    (tmp_path / "alarms.md").write_text(lab_file.read_text().replace("```notebook", gate))
    notebook = opened(browsing, site, course := site.course(tmp_path / "alarms.md"))
    notebook.tab.page.get_by_label("Well?").fill("Yes.")
    notebook.tab.press("Record this answer")
    assert notebook.ask("load")["ok"]

    instructor = site.api(site.enroll(course, "instructor"), course, "alarms")
    instructor.put("lock/"), notebook.tab.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(notebook.tab.notice).to_contain_text("not change it")
    notebook.save(STATE)
    instructor.delete("lock/"), notebook.tab.page.evaluate("dispatchEvent(new Event('focus'))")
    notebook.expect_stored(STATE)
