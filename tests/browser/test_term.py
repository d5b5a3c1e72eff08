"""A term, from the roster to the export, with a real mail server and nothing but the pages."""

import csv
import email
import email.policy
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from tests.browser.pages import Browsing, Editor
from tests.browser.test_look import assert_sound
from tests.files import ROSTERS
from tests.grading.term import quiz
from tests.live import Site
from tests.programs import free_port

ZONE = "America/Los_Angeles"


class Inbox(dict):
    async def handle_DATA(self, server, session, envelope):
        self[envelope.rcpt_tos[0]] = email.message_from_bytes(
            envelope.content, policy=email.policy.default
        ).get_content()
        return "250 OK"


@pytest.fixture
def term(tmp_path, chromium):
    mail, site = Controller(inbox := Inbox(), hostname="127.0.0.1", port=free_port()), Site(tmp_path)
    site.env |= {
        "BASERATE_URL": site.url,
        "BASERATE_MAIL_URL": f"smtp://127.0.0.1:{mail.port}",
        "BASERATE_MAIL_FROM": "labs@example.edu",
    }
    mail.start()
    browsing = Browsing(chromium, site)
    try:
        site.start()
        yield site, browsing, inbox
    finally:
        browsing.close()
        site.kill()
        mail.stop()
    assert browsing.faults + site.crashes == []


def on_the_clock(**later):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(**later):%Y-%m-%dT%H:%M}"


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_a_term(term, tmp_path):
    site, browsing, inbox = term
    (lab := tmp_path / "quiz.md").write_text(quiz(essay=5, front=""))
    site.command("create_course", "ml", "--timezone", ZONE)
    site.command("load_lab", "ml", lab)
    staff = browsing.sign_in(site.enroll("ml", "instructor"), timezone_id="Asia/Tokyo").page
    ta = browsing.sign_in(site.enroll("ml", "ta")).page

    staff.goto("/admin/")
    click(staff, "Import a roster", "link")
    staff.get_by_label("File").set_input_files(ROSTERS / "registrar.xlsx")
    click(staff, "Preview")
    expect(staff.get_by_text("8 to add, 0 to change")).to_be_visible()
    assert_sound(staff)
    click(staff, "Import")
    click(staff, "Invite", "link")
    click(staff, "E-mail those not yet invited")
    expect(staff.get_by_text("8 invitations sent")).to_be_visible(timeout=60_000)

    zoe, mina = students = browsing.anonymous(), browsing.anonymous()
    for tab, address in zip(students, ["zmuller@example.edu", "mnull+ml@example.edu"], strict=True):
        tab.page.goto(re.search(r"http\S+", inbox[address])[0])
        tab.page.get_by_label("Choose a password").fill("a long enough password")
        tab.press("Make an account and join")
        tab.open("ml", "quiz").check("a", "1")
    zoe.check("b", "3")
    zoe.block("essay").get_by_role("textbox").fill("Because of the base rate.")
    zoe.expect_saved()

    ta.goto("/courses/ml/labs/quiz/class/")
    expect(ta.locator("#standing")).to_contain_text("Working2")
    expect(ta.locator("#steps .main-svg").first).to_be_visible()
    assert_sound(ta)

    staff.goto("/courses/ml/labs/quiz/extensions/")
    staff.get_by_label("Mina Null").check()
    staff.get_by_label("Due", exact=True).fill(on_the_clock(days=2, hours=3))
    click(staff, "Extend those ticked")
    assert_sound(staff)
    # The next whole minute that is at least a few seconds away, so that the worker's clock closes it.
    staff.goto("/admin/labs/schedule/add/")
    staff.get_by_label("Lab:").select_option(label="A test lab")
    staff.get_by_label("Due").fill(on_the_clock(seconds=65))
    click(staff, "Save")
    expect(mina.page.locator("#rule")).to_contain_text(re.compile(r"P[SD]T, with your extension"))
    expect(zoe.notice).to_contain_text("This lab closed on", timeout=90_000)
    expect(ta.locator("#standing")).to_contain_text("Handed in1")
    mina.check("b", "2")
    mina.press("Hand in this lab")

    click(ta, "Mark 1", "link")
    expect(ta.locator("#answer")).to_have_text("Because of the base rate.")
    ta.get_by_label("Words").fill("Names the base rate")
    ta.get_by_label("Worth").fill("4")
    ta.keyboard.press("Enter")
    expect(ta.get_by_role("checkbox", name="Names the base rate")).to_be_visible()
    assert_sound(ta)
    for key in ("1", "c", *"Good", "Control+Enter"):
        ta.keyboard.press(key)
    expect(ta.get_by_role("heading", level=1)).to_have_text("Nothing is left to mark")

    staff.goto("/courses/ml/labs/quiz/class/")
    click(staff, "Settings", "link")
    click(staff, "Edit the text", "link")
    Editor(staff).replace(quiz(second=3, essay=5, front=""))
    click(staff, "Review and publish")
    staff.get_by_role("button", name="Publish", exact=True).click()
    click(staff, "Regrade", "link")
    click(staff, "Preview the new scores")
    expect(staff.get_by_text("1 would rise, 1 would fall")).to_be_visible(timeout=60_000)
    assert_sound(staff)
    staff.get_by_label("Only where the score rises").check()
    click(staff, "Apply it")
    expect(staff.get_by_text("Regraded 1 student.")).to_be_visible(timeout=60_000)

    ta.goto("/courses/ml/gradebook/")
    click(ta, "Release")
    expect(zoe.page.locator("#score")).to_contain_text("14 out of 15")
    expect(zoe.block("essay")).to_contain_text("From staff: Good")
    expect(mina.page.locator("#score")).to_have_count(0)
    click(ta, "14", "link")
    expect(ta.locator("#history tbody tr")).to_have_count(3)
    assert_sound(ta)
    click(ta, "See their live draft", "link")
    expect(ta.locator("#b-essay").get_by_role("textbox")).to_have_value("Because of the base rate.")

    zoe.page.reload()
    click(zoe.page, "Practise")
    zoe.check("a", "7")
    zoe.press("Hand in this lab")
    expect(zoe.page.locator("#score")).to_contain_text("0 out of 15")

    ta.goto("/courses/ml/gradebook/export/")
    ta.get_by_label("Layout").select_option("Canvas")
    click(ta, "Check the file")
    expect(ta.get_by_text("6 would be left out")).to_be_visible()
    assert_sound(ta)
    with ta.expect_download() as download:
        ta.get_by_role("link", name="Download", exact=True).click()
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row[0], row[-1]) for row in rows[1:]] == [
        ("    Points Possible", "15"),
        ("Müller, Zoë", "14"),
        ("Null, Mina", "10"),
    ]
