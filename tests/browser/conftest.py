import pytest
from playwright.sync_api import expect, sync_playwright

from tests import programs
from tests.browser.pages import Browsing
from tests.files import CHEAPEST_LINE, FIRST_LAB, ROOT

# Longer than the page's pulse, on a busy machine.
expect.set_options(timeout=20_000)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="package")
def chromium():
    path = programs.chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def course(chromium, site):
    """Shared by the tests that leave it unlocked. Each has a student of its own."""
    return site.course(FIRST_LAB, CHEAPEST_LINE, ROOT / "tests/data/controls.md")


@pytest.fixture
def browsing(chromium, site):
    browsing = Browsing(chromium, site)
    yield browsing
    browsing.close()
    assert not browsing.faults


@pytest.fixture
def person(site, course):
    return site.enroll(course)


@pytest.fixture
def parcels(browsing, course, person):
    """The parcels lab, open past its gate."""
    page = browsing.sign_in(person).open(course, "first-lab")
    page.predict("No")
    return page
