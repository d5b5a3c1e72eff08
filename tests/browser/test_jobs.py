"""Watching a job, on the embedded worker and on Redis."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import Browsing
from tests.files import JOBS_LAB


@pytest.fixture
def tab(chromium, each_broker):
    browsing, course = Browsing(chromium, each_broker), each_broker.course(JOBS_LAB)
    yield browsing.sign_in(each_broker.enroll(course)).open(course, "jobs")
    browsing.close()
    assert not browsing.faults


def test_a_job_shows_progress_can_be_cancelled_and_survives_a_reload(tab):
    leak = tab.block("leak")
    bar = leak.get_by_role("progressbar")
    leak.get_by_label("Large").check()
    tab.press("Run", leak)
    expect(bar).to_be_visible()
    expect(leak.get_by_role("button", name="Cancel")).to_be_focused()
    tab.press("Cancel", leak)
    expect(bar).to_be_hidden()
    expect(tab.tile("Leaky")).to_have_count(0)

    tab.press("Run", leak)
    tab.page.reload()
    expect(leak.get_by_label("Large")).to_be_checked()
    expect(bar).to_have_js_property("value", 0.3, timeout=90_000)
    expect(tab.tile("Leaky")).to_have_text("0.99", timeout=90_000)
    expect(bar).to_be_hidden()
    tab.page.reload()
    expect(tab.tile("Leaky")).to_have_text("0.99")


def test_a_result_opens_the_words_that_read_it(tab):
    expect(tab.page.get_by_text("The interval is")).to_have_count(0)
    tab.press("Run", tab.block("boot"))
    expect(tab.page.get_by_text("The interval is 12 wide.")).to_be_visible()
