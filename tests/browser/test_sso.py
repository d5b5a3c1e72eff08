"""Against an independent provider, on loopback."""

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.browser.pages import Browsing
from tests.browser.test_look import assert_sound
from tests.files import FIRST_LAB
from tests.live import Site
from tests.programs import free_port

ROSTER = "name,email\nAda Sample,ada@example.edu\nBo Sample,bo@example.edu\n"
CLIENT = {"BASERATE_OIDC_CLIENT_ID": "id", "BASERATE_OIDC_CLIENT_SECRET": "s"}
PEOPLE = {
    "ada": {"email": "Ada@example.edu", "email_verified": True},
    "pretender": {"email": "bo@example.edu", "email_verified": False},
}


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread() as server:
        url = f"http://localhost:{server.server_port}"
        for subject, claims in PEOPLE.items():
            httpx.put(f"{url}/users/{subject}", json=claims, trust_env=False).raise_for_status()
        yield url


@pytest.fixture(scope="module")
def campus(tmp_path_factory, provider):
    site = Site(tmp_path_factory.mktemp("campus"))
    site.env |= {"BASERATE_OIDC_ISSUER": provider, **CLIENT}
    try:
        site.start()
        (roster := site.directory / "roster.csv").write_text(ROSTER)
        site.command("import_roster", site.course(FIRST_LAB), roster)
        yield site
    finally:
        site.kill()
    assert not site.crashes


@pytest.fixture
def browsing(chromium, campus):
    yield (browsing := Browsing(chromium, campus))
    browsing.close()


def at_the_provider(browsing, path="/"):
    tab = browsing.anonymous()
    # The provider's page names a style sheet on another host.
    tab.page.route("https://**/*", lambda route: route.abort())
    tab.page.goto(path)
    assert_sound(tab.page)
    tab.press("Sign in with your campus account")
    return tab


def authorise(tab, subject):
    tab.page.get_by_placeholder("sub").fill(subject)
    tab.press("Authorize")
    expect(tab.page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_verified_student_lands_in_the_lab_and_an_unverified_one_gets_no_seat(browsing):
    authorise(ada := at_the_provider(browsing, "/courses/course-1/labs/first-lab/"), "ada")
    ada.predict("No")
    ada.expect_saved()
    authorise(pretender := at_the_provider(browsing), "pretender")
    expect(pretender.page.locator("body")).to_contain_text("Your address is not verified")
    assert pretender.page.goto("/courses/course-1/").status == 404


def test_someone_with_a_password_connects_the_two(browsing, campus):
    tab = browsing.sign_in(person := campus.enroll("course-1"))
    tab.page.route("https://**/*", lambda route: route.abort())
    tab.page.get_by_role("link", name="Connect your campus account").click()
    for password in ("a guess", person.password):
        tab.page.get_by_label("Your Baserate password").fill(password)
        assert_sound(tab.page)
        tab.press("Go on")
    authorise(tab, "cy")
    authorise(later := at_the_provider(browsing), "cy")
    expect(later.page.locator(".topbar")).to_contain_text(person.login)


def test_a_refusal_and_an_answer_meant_for_another_browser_sign_nobody_in(browsing):
    (tab := at_the_provider(browsing)).press("Deny")
    expect(tab.page.locator(".flash")).to_contain_text("did not finish")
    answer = httpx.post(at_the_provider(browsing).page.url, data={"sub": "ada"}, trust_env=False).headers["Location"]
    tab.page.goto(answer)
    expect(tab.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_provider_that_is_down_is_named_as_the_cause(chromium, tmp_path):
    site = Site(tmp_path)
    site.env |= {"BASERATE_OIDC_ISSUER": f"http://127.0.0.1:{free_port()}", **CLIENT}
    browsing = Browsing(chromium, site)
    try:
        site.start()
        expect(at_the_provider(browsing).page.locator("main")).to_contain_text("sign-in service is not answering")
    finally:
        browsing.close()
        site.kill()
