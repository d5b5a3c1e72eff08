from playwright.sync_api import expect


def unaware_tab(tab):
    """A second tab that hears of the first one's saves only through its own writes."""
    other = tab.another()
    other.mute_pulse()
    expect(other.takeaway).to_be_editable()
    return other


def test_changes_to_different_answers_merge(parcels):
    other = unaware_tab(parcels)
    parcels.takeaway.fill("From the first tab")
    parcels.expect_saved()
    other.page.get_by_label("Damaged parcels are rare").check()
    expect(other.takeaway).to_have_value("From the first tab")
    assert other.saved_answers() == {"call": "other", "takeaway": "From the first tab", "why": "rare"}
    expect(parcels.page.get_by_label("Damaged parcels are rare")).to_be_checked()


def test_a_conflict_shows_both_values_through_a_reload_until_one_is_chosen(parcels):
    other = unaware_tab(parcels)
    parcels.takeaway.fill("First <b>tab</b>")
    parcels.expect_saved()
    other.takeaway.fill("Second tab")
    for _ in ("before the reload", "after it"):
        expect(other.block("takeaway").locator(".words")).to_have_text(["Second tab", "First <b>tab</b>"])
        expect(other.status).to_have_text("Not saved")
        assert other.saved_answers()["takeaway"] == "First <b>tab</b>"
        other.page.reload()
    other.press("Hand in this lab")
    expect(other.page.locator("#hand-in")).to_contain_text("An answer is not saved, so nothing was handed in")
    other.press("Keep mine")
    other.expect_saved()
    assert other.saved_answers()["takeaway"] == "Second tab"


def test_a_conflict_can_be_settled_for_the_saved_value(parcels):
    other = unaware_tab(parcels)
    parcels.record("0.4")
    other.page.get_by_role("spinbutton").fill("0.9")
    other.page.keyboard.press("Enter")
    expect(other.block("line").locator(".words")).to_have_text(["Open at or above: 0.90", "Open at or above: 0.40"])
    other.press("Keep the saved one")
    expect(other.tile("Cost")).to_have_text("2")
    other.expect_saved()
    assert other.saved_answers()["line"] == {"t": 0.4}


def test_a_second_tab_cannot_change_a_prediction(browsing, course, person):
    first = browsing.sign_in(person).open(course, "first-lab")
    second = first.another()
    second.mute_pulse()
    first.predict("No")
    second.predict("Yes")
    expect(second.block("call")).to_contain_text("You have already committed")
    second.press("Go back to the saved answer")
    expect(second.block("call").get_by_label("No")).to_be_checked()


def test_a_one_try_question_counts_once_across_tabs(browsing, course, person):
    first = browsing.sign_in(person).open(course, "controls")
    first.press("Record this position")
    second = first.another()
    second.mute_pulse()
    first.check("doubled", "5")
    second.check("doubled", "12")
    expect(second.block("doubled")).to_contain_text("This was not checked")
    expect(second.block("doubled")).to_contain_text("No tries left")
    second.press("Keep mine")
    second.expect_saved()
    second.press("Hand in this lab")
    grades = browsing.site.command("export_grades", course).stdout.splitlines()
    assert f"{person.login},{person.login},,,,,0" in grades


def test_a_tab_does_not_hand_in_answers_that_it_has_not_shown(parcels):
    other = unaware_tab(parcels)
    parcels.page.get_by_label("Damaged parcels are rare").check()
    parcels.expect_saved()
    other.press("Hand in this lab")
    expect(other.page.locator("#hand-in")).to_contain_text("Look them over, then hand in again")
    expect(other.page.get_by_label("Damaged parcels are rare")).to_be_checked()
    other.press("Hand in this lab")
    expect(other.page.locator("#score")).to_have_text("0 out of 4")
