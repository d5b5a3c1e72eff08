import pytest
from playwright.sync_api import expect

from tests.browser.pages import Browsing
from tests.files import FIRST_LAB
from tests.live import Site
from tests.programs import PostgreSQL


def replay(tab, request):
    """Deliver a request that was held up on its way."""
    return tab.page.request.fetch(request.url, method=request.method, headers=request.headers, data=request.post_data)


@pytest.fixture
def stoppable(site):
    yield site
    if not site.process:
        site.start()


@pytest.mark.parametrize("is_submitted", [False, True])
def test_a_save_that_arrives_late_does_not_bring_back_the_old_answer(parcels, is_submitted):
    parcels.page.get_by_label("A miss costs more").check()
    parcels.expect_saved()
    parcels.page.route("**/attempt/", lambda route: route.abort(), times=1)
    with parcels.page.expect_request("**/attempt/") as delayed:
        parcels.takeaway.fill("A")
    parcels.takeaway.fill("B")
    parcels.expect_saved()
    if is_submitted:
        parcels.press("Hand in this lab")
    assert replay(parcels, delayed.value).status == 409
    parcels.page.reload()
    expect(parcels.takeaway).to_have_value("B")
    if is_submitted:
        expect(parcels.page.locator("#hand-in")).to_contain_text("Nothing has changed since")


def test_a_save_whose_answer_was_lost_is_no_conflict_with_what_was_typed_next(parcels):
    unanswered = []
    parcels.page.route("**/attempt/", lambda route: unanswered.append(route), times=1)
    with parcels.page.expect_request("**/attempt/") as sent:
        parcels.takeaway.fill("A")
    assert replay(parcels, sent.value).status == 200
    parcels.takeaway.fill("AB")
    expect(parcels.status).to_have_text("Saving…")
    reopened = parcels.another()
    reopened.expect_saved()
    assert reopened.saved_answers()["takeaway"] == "AB"
    unanswered[0].abort()
    parcels.expect_saved()


def test_a_submission_whose_answer_was_lost_is_made_once(browsing, course, person):
    tab = browsing.sign_in(person).open(course, "controls")
    tab.page.route("**/submissions/", lambda route: (route.fetch(), route.abort()), times=1)
    tab.press("Hand in this lab")
    expect(tab.page.locator("#hand-in")).to_contain_text("1 of 2 submissions left")


def test_an_answer_typed_just_before_pressing_back_is_there_on_return(browsing, course, person):
    tab = browsing.sign_in(person).open(course, "first-lab")
    tab.block("call").get_by_label("No").check()
    tab.page.go_back()
    tab.page.go_forward()
    expect(tab.block("call").get_by_label("No")).to_be_checked()
    tab.expect_saved()
    assert tab.saved_answers() == {"call": "other"}


def test_work_goes_on_while_the_server_is_down_and_is_saved_when_it_is_back(parcels, stoppable):
    parcels.page.wait_for_load_state("networkidle")
    stoppable.kill()
    parcels.takeaway.fill("Typed in the dark")
    expect(parcels.status).to_have_text("Not saved yet")
    expect(parcels.notice).to_contain_text("The server cannot be reached")
    parcels.page.get_by_role("spinbutton").fill("0.4")
    expect(parcels.tile("Cost")).to_have_text("2")
    parcels.page.get_by_role("button", name="Record this position").click()
    stoppable.start()
    expect(parcels.block("line")).to_contain_text("Goal met")
    parcels.expect_saved()
    expect(parcels.notice).to_be_empty()
    assert parcels.saved_answers() == {"call": "other", "takeaway": "Typed in the dark", "line": {"t": 0.4}}


def test_leaving_while_the_server_is_down_warns_and_still_keeps_the_answer(parcels, stoppable):
    address, dialogs = parcels.page.url, []
    parcels.page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    stoppable.kill()
    parcels.takeaway.fill("Kept in the browser")
    expect(parcels.status).to_have_text("Not saved yet")
    parcels.page.goto("about:blank")
    assert dialogs == ["beforeunload"]
    stoppable.start()
    parcels.page.goto(address)
    expect(parcels.takeaway).to_have_value("Kept in the browser")
    parcels.expect_saved()
    assert parcels.saved_answers()["takeaway"] == "Kept in the browser"


@pytest.mark.parametrize("cookie", ["sessionid", "csrftoken"])
def test_changes_wait_through_an_expired_sign_in(parcels, person, cookie):
    parcels.page.context.clear_cookies(name=cookie)
    parcels.takeaway.fill("Typed while signed out")
    expect(parcels.status).to_have_text("Not saved yet")
    parcels.notice.get_by_role("link", name="Sign in again").click()
    if cookie == "sessionid":
        parcels.sign_in(person)
    expect(parcels.takeaway).to_have_value("Typed while signed out")
    parcels.expect_saved()
    assert parcels.saved_answers()["takeaway"] == "Typed while signed out"


def test_waiting_changes_never_reach_the_next_person_at_the_computer(parcels, person, site, course):
    next_tab = parcels.another()
    next_tab.press("Sign out")
    next_tab.sign_in(site.enroll(course))
    next_tab.open(course, "first-lab").predict("Yes")
    parcels.takeaway.fill("The first student's words")
    expect(parcels.notice).to_contain_text("This page belongs to an earlier sign-in")
    next_tab.page.reload()
    expect(next_tab.takeaway).to_have_value("")
    assert next_tab.saved_answers() == {"call": "same"}
    next_tab.press("Sign out")
    next_tab.sign_in(person)
    parcels.expect_saved()
    assert parcels.saved_answers()["takeaway"] == "The first student's words"


def test_a_change_that_a_lock_refused_is_kept_and_saved_when_the_lab_reopens(browsing, site):
    course = site.course(FIRST_LAB)
    tab = browsing.sign_in(site.enroll(course)).open(course, "first-lab")
    tab.predict("No")
    tab.mute_pulse()
    with site.api(site.enroll(course, "instructor"), course, "first-lab") as instructor:
        instructor.put("lock/", json={"reason": "Time is up."})
        tab.takeaway.fill("A moment too late")
        expect(tab.notice).to_contain_text("Time is up.")
        expect(tab.page.locator("#receipt")).to_contain_text("Handed in automatically")
        tab.page.unroute("**/pulse/")
        tab.page.reload()
        expect(tab.takeaway).to_have_value("A moment too late")
        expect(tab.block("takeaway")).to_contain_text("This change is not saved")
        assert "takeaway" not in tab.saved_answers()
        instructor.delete("lock/")
    tab.expect_saved()
    assert tab.saved_answers()["takeaway"] == "A moment too late"


def test_an_answer_that_is_too_long_is_refused_alone_and_stays_in_its_box(parcels):
    parcels.takeaway.fill("x" * 20_001)
    parcels.page.get_by_label("A miss costs more").check()
    expect(parcels.block("takeaway")).to_contain_text("the limit is 20,000")
    expect(parcels.page.locator("#hand-in li", has_text="Why does the cheapest")).to_contain_text("Answered")
    expect(parcels.takeaway).to_have_value("x" * 20_001)
    parcels.takeaway.fill("Shorter")
    parcels.expect_saved()
    assert parcels.saved_answers() == {"call": "other", "why": "price", "takeaway": "Shorter"}


def test_with_the_database_down_the_page_says_so_and_catches_up_by_itself(chromium, tmp_path):
    with PostgreSQL() as database:
        browsing = Browsing(chromium, site := Site(tmp_path, database.new_database()))
        try:
            site.start()
            tab = browsing.sign_in(site.enroll(course := site.course(FIRST_LAB))).open(course, "first-lab")
            tab.predict("No")
            database.crash()
            tab.takeaway.fill("Typed with no database")
            expect(tab.status).to_have_text("Not saved yet")
            expect(tab.another().page.get_by_text("cannot use its database just now")).to_be_visible()
            database.start()
            tab.expect_saved()
            assert tab.saved_answers()["takeaway"] == "Typed with no database"
        finally:
            browsing.close()
            site.kill()
    assert [fault for fault in browsing.faults if not fault.startswith("503")] == []
