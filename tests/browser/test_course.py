"""Each shipped lab, from its first block to full marks."""

import re

import pytest
from playwright.sync_api import expect

from labs import shipped
from labs.scoring import score
from tests.browser.test_look import assert_sound
from tests.labs.library.playing import finished
from tests.live import until


def set_controls(form, question, value):
    for control, place in zip(form.locator("[data-control]").all(), question.setting_of(value), strict=True):
        if (box := control.get_by_role("spinbutton")).count():
            box.fill(f"{float(box.get_attribute('min')) + place * float(box.get_attribute('step')):.10g}")
        elif control.get_by_role("radio").count():
            control.get_by_role("radio").nth(place).check()
        elif control.get_by_role("switch").count():
            control.get_by_role("switch").set_checked(bool(place))
        else:
            control.get_by_role("slider").fill(str(place))


def answer(tab, question, value):
    form = tab.block(question.id).locator("form")
    match form.get_attribute("data-type"):
        case "predict" | "choice":
            form.locator(f"input[value='{value}']").check()
        case "grid":
            for row, option in value.items():
                form.locator(f"input[data-row='{row}'][value='{option}']").check()
        case "reasoned":
            form.locator(f"input[value='{value['option']}']").check()
            form.get_by_role("textbox").fill(value["why"])
        case "modelcard":
            for item, entry in value.items():
                field = form.locator(f"[data-item='{item}']")
                field.check() if entry is True else field.fill(entry)
        case "number" | "text":
            form.get_by_role("textbox").fill(value)
        case _:
            set_controls(form, question, value)
    if (button := form.locator("button:not([type=button])")).count():
        tab.press(button.inner_text(), form)
    if question.kind in ("simulate", "sealed"):
        expect(tab.block(question.id).locator(".response .output")).to_be_visible(timeout=90_000)


def work_through(tab, slug):
    work = finished(slug)
    for id, question in work.lab.questions.items():
        answer(tab, question, work.answers[id])
    for chart in tab.page.locator(".chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".main-svg").first).to_be_visible()
    return work


@pytest.mark.parametrize("slug", shipped.labs())
def test_a_student_finishes_the_lab_with_full_marks(browsing, site, slug):
    course = site.course(shipped.LIBRARY / f"{slug}.md")
    tab = browsing.sign_in(site.enroll(course)).open(course, slug)
    page, work = tab.page, work_through(tab, slug)
    expect(page.locator("#hand-in")).to_contain_text("Everything is done")
    assert_sound(page)
    for disclosure in page.locator("figure:has(.chart) details").all():
        disclosure.locator("summary").click()
        expect(disclosure.locator("tbody tr").first).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 800})
    page.emulate_media(color_scheme="dark")
    until(lambda: page.evaluate("document.documentElement.scrollWidth <= innerWidth"), 10)
    assert_sound(page)

    tab.press("Hand in this lab")
    with site.api(site.enroll(course, "instructor"), course, slug) as instructor:
        instructor.put("lock/")
        instructor.put("release/")
    page.reload()
    by_staff = sum(question.points for question in work.lab.questions.values() if question.is_marked_by_staff)
    assert score(work).total + by_staff == work.lab.max_score
    expect(page.locator("#score")).to_have_text(re.compile(f"^{score(work).total:.0f} out of {work.lab.max_score:.0f}"))


def test_a_student_downloads_their_card_and_prints_their_words(browsing, site):
    course = site.course(shipped.LIBRARY / "model-card.md")
    tab = browsing.sign_in(site.enroll(course)).open(course, "model-card")
    page, work = tab.page, finished("model-card")
    for id in ("call", "groups", "boot"):
        answer(tab, work.lab.questions[id], work.answers[id])
    page.get_by_label("Overall figure and baseline").check()
    page.get_by_label("Where not to use it").fill("Never in <b>tier 4</b>.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    card = download.value.path().read_text()
    assert ("0.7778" in card, "Never in &lt;b&gt;tier 4" in card, "Input fields" in card) == (True, True, False)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".printed").filter(has_text="Never in <b>tier 4</b>.")).to_be_visible()
