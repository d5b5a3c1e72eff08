from playwright.sync_api import expect

from tests.browser.test_look import assert_sound
from tests.labs.reports.owner import churn, csv


def test_a_student_uploads_a_file_and_moves_the_threshold_of_its_report(browsing, course, person):
    table, tab = churn(), browsing.sign_in(person)
    page = tab.page
    page.goto(f"/courses/{course}/")
    page.get_by_role("link", name="Evaluate a model").click()
    assert_sound(page)
    page.locator("input[type=file]").set_input_files({"name": "m.csv", "mimeType": "text/csv", "buffer": csv(table)})
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Price of a false negative").fill("4")
    assert_sound(page)
    page.get_by_role("button", name="Make the report").click()

    truth = table.churned == "yes"
    expect(tab.tile("Recall")).to_have_text(f"{(table.score[truth] >= 0.5).mean():.3f}")
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    assert_sound(page)
    tab.slider.press("Home")
    expect(tab.tile("Cost")).to_have_text(str(sum(~truth)))
    tab.press("Go to the cheapest")
    expect(page.get_by_text("No threshold is cheaper")).to_be_visible()
    page.reload()
    expect(page.get_by_text("No threshold is cheaper")).to_be_visible()
