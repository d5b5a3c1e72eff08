import pytest
from playwright.sync_api import expect


@pytest.fixture
def tab(browsing, course, person):
    tab = browsing.sign_in(person).open(course, "controls")
    tab.page.wait_for_load_state("networkidle")
    return tab


def slider(tab, name):
    return tab.page.get_by_role("slider", name=name)


def test_every_kind_of_control_moves_the_views_and_survives_a_reload(tab):
    slider(tab, "Width").fill("7")
    slider(tab, "Scale").press("End")
    tab.page.get_by_label("Triangle").check()
    tab.page.get_by_role("switch").check()
    slider(tab, "Height").press("ArrowRight")
    expect(tab.tile("Area")).to_have_text("28,000")
    tab.expect_saved()
    assert tab.saved_answers() == {"box": {"a": 7, "b": 4, "scale": 1000, "shape": "triangle", "twice": True}}
    tab.page.reload()
    expect(tab.page.locator(".views tbody td")).to_have_text(["28,000", "56,000"])
    expect(slider(tab, "Scale")).to_have_attribute("aria-valuetext", "1,000")
    slider(tab, "Width").press("Home")
    expect(tab.tile("Per width")).to_have_text("undefined")


def test_a_missing_frame_is_waited_for_and_no_other_numbers_show_meanwhile(tab):
    held = []
    tab.page.route("**/frames/*", lambda route: held.append(route), times=1)
    slider(tab, "Width").fill("10")
    expect(tab.tile("Area")).to_have_text("30")
    slider(tab, "Height").fill("5")
    expect(tab.tile("Area").locator("[data-html]")).to_be_hidden()
    held[0].continue_()
    expect(tab.tile("Area").locator("[data-html]")).to_be_visible()
    expect(tab.tile("Area")).to_have_text("50")


def test_a_block_waits_for_the_one_that_it_reads_and_follows_it(tab):
    expect(tab.block("doubled")).to_contain_text("This part uses your own results")
    tab.press("Record this position")
    expect(tab.block("doubled")).to_contain_text("the area that you recorded, 6?")
    tab.block("doubled").get_by_role("textbox").fill("60")
    slider(tab, "Width").fill("10")
    tab.press("Record this position")
    expect(tab.block("doubled")).to_contain_text("the area that you recorded, 30?")
    tab.press("Check", tab.block("doubled"))
    expect(tab.block("doubled").get_by_text("Right.")).to_be_visible()


def test_feedback_shows_only_beside_the_answer_that_it_is_about(tab):
    tab.page.get_by_label("Two", exact=True).check()
    tab.press("Check", tab.block("even"))
    expect(tab.block("even").get_by_text("Not right.")).to_be_visible()
    tab.page.get_by_label("Four").check()
    expect(tab.block("even").get_by_text("Not right.")).to_be_hidden()
    tab.press("Check", tab.block("even"))
    expect(tab.block("even").get_by_text("Right.", exact=True)).to_be_visible()


def test_an_authors_markup_stays_text_in_prose_tables_and_charts(tab):
    slider(tab, "Width").fill("3")
    expect(tab.page.get_by_text("<script>alert(1)</script> stays text")).to_be_visible()
    expect(tab.page.get_by_role("rowheader", name="<img src=x onerror=alert(1)>")).to_be_visible()
    tab.page.get_by_text("Show as table").click()
    expect(tab.page.locator(".chart")).to_contain_text("<b onclick=alert(1)>Size</b>")
    expect(tab.page.locator("figure thead th").first).to_have_text("<b onclick=alert(1)>Size</b>")
    expect(tab.page.locator("main math")).to_have_count(1)


def test_a_chart_and_its_table_hold_only_the_positions_visited(browsing, course, person):
    tab = browsing.sign_in(person).open(course, "cheapest-line")
    tab.predict("More than the target")
    for line in ("0.41", "0.68"):
        tab.slider.fill(line)
    tab.expect_saved()
    tab.page.reload()
    tab.page.get_by_text("Show as table").click()
    expect(tab.page.locator("figure tbody td")).to_have_text(["500", "402", "449"])
    expect(tab.page.locator(".chart .trace").first.locator(".point")).to_have_count(3)


def test_the_number_box_takes_a_decimal_comma_and_refuses_what_is_out_of_range(parcels):
    box = parcels.page.get_by_role("spinbutton")
    for typed in ("0,45", "12"):
        box.select_text()
        box.press_sequentially(typed)
        box.press("Enter")
        expect(parcels.slider).to_have_value("0.45")
    expect(parcels.block("line")).to_contain_text("Enter a number from 0.00 to 1.00")
