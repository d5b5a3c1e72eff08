"""From an LMS's frame, in a browser that gives that frame no cookies."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests import programs
from tests.browser.conftest import QUIET
from tests.browser.pages import Browsing, Tab
from tests.browser.test_look import assert_sound
from tests.files import FIRST_LAB, JOBS_LAB
from tests.live import Person, until
from tests.lms import TEACHER, Lms, form_to, key_pair

ADMINISTRATOR = """
from courseware.models import User
print(User.objects.create_superuser({login!r}, password={password!r}))
"""
LABELS = {
    **{"name": "Name", "issuer": "Issuer", "client_id": "Client ID", "deployments": "Deployment IDs"},
    **{"auth_url": "Authorisation URL", "token_url": "Token URL", "keys_url": "Key set URL"},
}


class Campus:
    def __init__(self, chromium, site):
        self.site, self.lms, self.browsing = site, Lms(tool_url=site.url), Browsing(chromium, site)
        self.browsing.own.append(self.lms.url)
        self.course = site.course(FIRST_LAB, JOBS_LAB)
        self.lms.enrol("grace", TEACHER), self.lms.enrol("ada"), self.lms.enrol("bo")

    def register(self):
        root = Person(f"root-{self.lms.client_id}", "a long enough password")
        self.site.script(ADMINISTRATOR.format(**vars(root)))
        page = self.browsing.sign_in(root).page
        page.goto("/admin/")
        page.get_by_role("link", name="Add LMS platform").click()
        expect(page.locator(".facts")).to_contain_text(f"{self.site.url}/lti/launch/?pick")
        for name, value in self.lms.details.items():
            page.get_by_label(LABELS[name]).fill(value)
        assert_sound(page)
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".messagelist")).to_contain_text("Campus LMS")

    def framed(self, subject, lab=""):
        page = self.browsing.anonymous().page
        page.goto(self.lms.course_page(subject, lab))
        page.get_by_role("button", name="Launch").click()
        return page, page.frame_locator("iframe")

    def launch(self, subject):
        page, frame = self.framed(subject, "first-lab")
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Open in a new tab").click()
        return Tab(opened.value)

    def link_and_pick(self):
        self.instructor = self.site.enroll(self.course, "instructor")
        staff = self.browsing.sign_in(self.instructor)
        staff.page.goto(f"/courses/{self.course}/gradebook/")
        staff.page.get_by_role("link", name="Your LMS").click()
        staff.press("Make a code")
        page, frame = self.framed("grace")
        frame.get_by_label("Code").fill(staff.page.locator("#code").text_content())
        assert (page.context.cookies(), page.frames[1].evaluate("document.hasStorageAccess()")) == ([], False)
        frame.get_by_role("button", name="Link the course").click()
        frame.locator("[value=first-lab]").check()
        frame.get_by_role("button", name="Add to Campus LMS").click()
        expect(frame.locator("body")).to_have_text("Added 1")
        return staff


@pytest.fixture(scope="module")
def strict(chromium):
    blocking = ["--test-third-party-cookie-phaseout", *QUIET]
    yield (browser := chromium.browser_type.launch(executable_path=programs.chromium(), args=blocking))
    browser.close()


@pytest.fixture
def campus(strict, each_broker):
    (campus := Campus(strict, each_broker)).register()
    yield campus
    campus.browsing.close()
    campus.lms.close()
    assert not campus.browsing.faults


def test_an_instructor_links_and_picks_a_student_works_and_the_grade_goes_back(campus):
    staff, lms = campus.link_and_pick(), campus.lms
    assert lms.links["first-lab"]["lineItem"]["scoreMaximum"] == 4
    assert (lms.picked["aud"], lms.picked["iss"]) == (lms.details["issuer"], lms.client_id)
    assert lms.picked["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "ours"
    staff.page.reload()
    staff.press("Sync the roster")
    expect(staff.page.locator("main")).to_contain_text("The LMS lists 3, of whom 2 got a new seat")
    expect(staff.page.locator("#columns tbody td")).to_have_text(["2", "0", "0", "0", "0"])

    ada = campus.launch("ada")
    ada.predict("No")
    ada.check("precision", "5/8")
    instructor = campus.site.api(campus.instructor, campus.course, "first-lab")
    lms.outages = [(503, "Down for a moment")]
    assert (instructor.put("lock/").status_code, instructor.put("release/").status_code) == (200, 200)
    until(lambda: lms.scores)
    ada.page.reload()
    expect(ada.page.locator("#score")).to_have_text(f"{lms.grade_of('ada'):g} out of 4")
    assert (lms.grade_of("ada"), lms.grade_of("bo"), lms.outages) == (1, "never", [])

    staff.page.locator("#columns").get_by_role("link").click()
    expect(staff.page.locator("#students tbody .state")).to_have_text(["Sent", "No grade yet"])
    assert_sound(staff.page)

    grace = campus.launch("grace")
    grace.sign_in(campus.instructor)
    assert_sound(grace.page)
    grace.press("Yes, that was me")
    expect(campus.launch("grace").page.locator(".topbar")).to_contain_text(campus.instructor.login)


@pytest.mark.parametrize("each_broker", ["site"], indirect=True)
def test_expired_forged_misdirected_and_replayed_launches_are_refused(campus):
    campus.link_and_pick()
    faults = {
        "has expired": {"lifetime": -120},
        "not signed": {"signer": (key_pair("other")[1], "RS256")},
        "another tool": {"claims": {"aud": "another"}},
    }
    for words, fault in faults.items():
        vars(campus.lms).update({"lifetime": 300, "signer": None, "claims": {}} | fault)
        expect((tab := campus.launch("ada")).page.locator("main")).to_contain_text(words)
        assert "sessionid" not in str(tab.page.context.cookies())

    campus.lms.claims, page = {}, campus.browsing.anonymous().page
    with page.expect_request("**/lti/launch/") as sent:
        page.goto(f"/lti/login/?{urlencode(campus.lms.login('ada', 'first-lab'))}")
    page.wait_for_url("**/labs/first-lab/")
    page.set_content(form_to(sent.value.url, sent.value.post_data_json))
    page.get_by_role("button").click()
    expect(page.locator("main")).to_contain_text("used already")
