import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def assert_sound(page):
    violations = Axe().run(page, options=RULES).response["violations"]
    assert not violations, [(v["id"], [node["html"][:300] for node in v["nodes"]]) for v in violations]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_and_fits_the_screen(browsing, site, course, person, scheme, width):
    tab = browsing.anonymous(color_scheme=scheme)
    page = tab.page
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/")
    assert_sound(page)
    tab.sign_in(person)
    assert_sound(page)
    tab.open(course, "controls")
    assert_sound(page)
    tab.open(course, "cheapest-line").predict("More than the target")
    for line in ("0.1", "0.9", "0.53"):
        tab.record(line)
    tab.press("Show hint 1")
    tab.check("missed", "1")
    tab.check("bill", "many")
    page.get_by_label("It moves up").check()
    tab.press("Hand in this lab")
    page.get_by_text("Show as table").click()
    expect(page.locator(".chart")).to_contain_text("Your line costs 381")
    assert_sound(page)
    for path in (f"/courses/{course}/", "/accounts/password/change/", "/courses/none/"):
        page.goto(path)
        assert_sound(page)
    tab.press("Sign out")
    tab.sign_in(site.enroll(course, "ta"))
    page.goto(f"/courses/{course}/gradebook/?q={person.login}")
    assert_sound(page)
    page.locator("#grades").get_by_role("link", name="6").click()
    assert_sound(page)


def test_a_chart_changes_colour_with_the_system(parcels):
    parcels.slider.scroll_into_view_if_needed()
    line = parcels.page.locator(".chart .js-line")
    expect(line).to_have_css("stroke", "rgb(198, 83, 0)")
    parcels.page.emulate_media(color_scheme="dark")
    expect(line).to_have_css("stroke", "rgb(235, 154, 60)")


def test_a_lab_can_be_finished_by_keyboard_alone(browsing, course, person):
    tab = browsing.sign_in(person).open(course, "first-lab")
    page, keyboard = tab.page, tab.page.keyboard

    def tab_to(locator, within):
        """The limit on presses shows that the focus stayed where it was when the page changed."""
        expect(locator).to_be_enabled()
        for _ in range(within):
            keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"{locator} is more than {within} presses of Tab away")

    def enter():
        keyboard.press("Enter")
        expect(page.locator("button[aria-disabled]")).to_have_count(0)

    tab_to(tab.block("call").get_by_label("Yes"), within=12)
    keyboard.press("ArrowDown")
    tab_to(page.get_by_role("button", name="Commit"), within=1)
    enter()
    tab_to(tab.slider, within=2)
    for key, cost in (("ArrowLeft", "7"), ("ArrowLeft", "2")):
        keyboard.press(key)
        expect(tab.tile("Cost")).to_have_text(cost)
        enter()
    tab_to(page.get_by_role("button", name="Show hint 1"), within=3)
    enter()
    expect(page.get_by_text("Which of the two mistakes is dearer?")).to_be_focused()
    tab_to(tab.block("precision").get_by_role("textbox"), within=1)
    keyboard.type("62,5 %")
    enter()
    tab_to(page.get_by_label("A miss costs more"), within=2)
    keyboard.press("Space")
    tab_to(tab.takeaway, within=1)
    keyboard.type("What does each mistake cost?")
    tab_to(page.get_by_role("button", name="Hand in this lab"), within=6)
    enter()
    expect(page.locator("#receipt")).to_be_focused()
    expect(page.locator("#score")).to_have_text("4 out of 4")
