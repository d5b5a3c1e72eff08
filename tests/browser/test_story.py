import csv
import re

from playwright.sync_api import expect

from tests.files import CHEAPEST_LINE


def drag(tab, to):
    """Drag the thumb from the left end to a share of the track, and keep the button down."""
    tab.slider.scroll_into_view_if_needed()
    box = tab.slider.bounding_box()
    left, width, y = box["x"] + 12, box["width"] - 24, box["y"] + box["height"] / 2
    tab.page.mouse.move(left, y)
    tab.page.mouse.down()
    tab.page.mouse.move(left + to * width, y, steps=8)


def test_a_student_works_through_a_lab_and_the_ta_exports_the_grade(browsing, site):
    course = site.course(CHEAPEST_LINE)
    person = site.enroll(course)
    student = browsing.sign_in(person)
    page = student.page
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_text("Not started")).to_be_visible()
    page.get_by_role("link", name="Start").click()

    # Nothing below the gate is there until the prediction is.
    assert "Try it" not in page.content()
    student.predict("Less than any other line")
    expect(student.block("call").get_by_label("More than the target")).to_be_disabled()

    # Dragging moves the matrix, tiles, verdict and chart, and asks the server for nothing.
    expect(student.tile("Precision")).to_have_text("undefined")
    student.slider.scroll_into_view_if_needed()
    expect(page.locator(".chart")).to_contain_text("Your line costs 500")
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: "/pulse/" in request.url or requests.append(request.url))
    drag(student, to=0.74)
    expect(page.locator(".matrix .count")).to_have_text(["45", "455", "5", "495"])
    expect(student.tile("Accuracy")).to_have_text("0.540")
    expect(student.tile("Cost")).to_have_text("505")
    expect(page.locator(".bench .verdict")).to_contain_text("Dearer than using no model")
    expect(page.locator(".chart")).to_contain_text("Your line costs 505")
    assert requests == []
    page.mouse.up()

    # The third run opens a hint, and a repeat is not a run.
    student.press("Record this position")
    student.record("0.2")
    student.record("0.74")
    expect(student.block("line")).to_contain_text("You have tried this before")
    expect(page.get_by_role("button", name="Show hint")).to_have_count(0)
    student.check("missed", "about eighty")
    expect(student.block("missed")).to_contain_text("This did not use a try")
    student.check("missed", "359")
    expect(student.block("missed")).to_contain_text("4 tries left")
    assert "How many good customers could you turn away" not in page.content()
    student.press("Show hint 1")
    expect(page.get_by_text("How many good customers could you turn away")).to_be_visible()

    student.record("0.41")
    expect(student.block("line")).to_contain_text("Goal met")
    expect(page.get_by_text("Cheapest so far: 402")).to_be_visible()
    expect(student.block("comparison")).to_contain_text("It costs more than you expected")
    student.check("missed", " 368 ")
    page.get_by_label("Accuracy counts both mistakes alike").check()
    student.press("Check", student.block("reason"))
    expect(page.get_by_text("Both done.")).to_be_visible()
    student.takeaway.fill("Ask for the prices <first>.")
    student.expect_saved()

    page.reload()
    expect(student.block("call").get_by_label("Less than any other line")).to_be_checked()
    expect(student.slider).to_have_value("0.41")
    expect(student.tile("Cost")).to_have_text("402")
    expect(student.block("line")).to_contain_text("Goal met")
    expect(page.get_by_text("How many good customers could you turn away")).to_be_visible()
    expect(student.block("missed").get_by_text("Right.")).to_be_visible()
    expect(student.takeaway).to_have_value("Ask for the prices <first>.")

    # The first submission is worth 4 + 2. The second adds the quiz question's 2.
    student.press("Hand in this lab")
    expect(page.locator("#hand-in")).to_contain_text("Before you hand in, answer “A dearer bad loan”")
    page.get_by_label("It stays put").check()
    student.press("Hand in this lab")
    expect(page.locator("#receipt")).to_contain_text(re.compile(r"Handed in .* UTC\..*once the lab has closed", re.S))
    page.get_by_label("It moves up").check()
    expect(page.locator("#receipt")).to_contain_text("You have changed your work since")
    student.press("Hand in again")
    expect(page.locator("#hand-in")).to_contain_text("Nothing has changed since")

    # The lock reaches the open page by itself, and the work stays in view.
    instructor = browsing.sign_in(site.enroll(course, "instructor"))
    instructor.page.get_by_role("link", name="Run your courses in admin").click()
    instructor.page.locator("#content").get_by_role("link", name="Labs", exact=True).click()
    instructor.page.locator("[name=_selected_action]").check()
    instructor.page.locator("[name=action]").select_option("lock_for_class")
    instructor.page.locator("button[name=index]").click()
    expect(student.notice).to_contain_text("Your instructor has locked this lab")
    expect(student.takeaway).not_to_be_editable()
    expect(student.takeaway).to_have_value("Ask for the prices <first>.")
    with site.api(person, course, "cheapest-line") as api:
        revision = api.get("attempt/").json()["revision"]
        assert api.patch("attempt/", json={"base_revision": revision, "answers": {"bill": "539"}}).status_code == 423

    ta = browsing.sign_in(site.enroll(course, "ta"))
    ta.page.get_by_role("link", name="Gradebook").click()
    with ta.page.expect_download() as download:
        ta.page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row["login"], row["cheapest-line"]) for row in rows] == [(person.login, "8")]

    assert "Refusing a group now pays" not in page.content()
    ta.press("Release")
    expect(page.locator("#score")).to_have_text("8 out of 10")
    expect(student.block("dearer")).to_contain_text("Refusing a group now pays")
    expect(student.block("bill")).to_contain_text("The key: 539 units")

    ta.page.locator("#grades").get_by_role("link", name="8").click()
    expect(ta.page.locator("#score")).to_have_text("8 out of 10")
    ta.page.get_by_role("link", name="Number 2").click()
    expect(ta.page.get_by_text("Ask for the prices <first>.")).to_be_visible()
    ta.page.go_back()
    ta.page.get_by_role("link", name="Number 1").click()
    expect(ta.page.locator("#score")).to_have_text("6 out of 10")
    expect(ta.page.get_by_text("This one does not count")).to_be_visible()


def test_an_instructor_tries_a_lab_and_starts_again_without_entering_the_gradebook(browsing, site, course):
    person = site.enroll(course, "instructor")
    tab = browsing.sign_in(person).open(course, "first-lab")
    tab.predict("No")
    tab.page.get_by_label("A miss costs more").check()
    tab.press("Hand in this lab")
    expect(tab.page.locator("#score")).to_have_text("1 out of 4")
    assert person.login not in site.command("export_grades", course).stdout
    tab.press("Start again")
    expect(tab.page.get_by_role("button", name="Commit to this")).to_be_enabled()
    assert tab.saved_answers() == {}
