import os
import re
import signal
import subprocess

from playwright.sync_api import expect

from tests.browser.pages import Browsing, Editor
from tests.browser.test_look import assert_sound
from tests.files import FIRST_LAB, lab_text, png
from tests.live import Site

SCRIPT = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"


def publish(page, choice=None):
    expect(page.get_by_text("It passes every check")).to_be_visible(timeout=60_000)
    assert_sound(page)
    if choice:
        page.get_by_label(choice).check()
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("is live", timeout=60_000)


def editing(browsing, site, course):
    page = browsing.sign_in(site.enroll(course, "instructor")).page
    page.goto(f"/admin/labs/lab/write/{course}/first-lab/")
    return Editor(page)


def test_a_lab_is_written_previewed_published_changed_and_restored_under_a_student(browsing, site, tmp_path):
    course = site.course()
    staff = browsing.sign_in(site.enroll(course, "instructor")).page
    staff.goto("/admin/")
    staff.get_by_role("link", name="Add lab", exact=True).click()
    staff.get_by_label("Title").fill("Six parcels")
    staff.get_by_role("button", name="Start writing").click()
    editor = Editor(staff)
    for sample in ("Slider, chart and hints", "Quiz question", "Written answer"):
        editor.insert(sample)
    (tmp_path / "plot.png").write_bytes(png(60, 40))
    staff.get_by_role("button", name="Add an image").click()
    staff.get_by_label("Image", exact=True).set_input_files(tmp_path / "plot.png")
    staff.get_by_label("What it shows").fill("A black box")
    staff.get_by_role("button", name="Add it").click()
    expect(editor.preview.get_by_alt_text("A black box")).to_have_js_property("naturalWidth", 60)
    editor.preview.get_by_role("spinbutton").fill("0.4")
    editor.preview.get_by_role("button", name="Record this position").click()
    expect(editor.preview.locator("#response-line")).to_contain_text("Goal met")
    expect(editor.preview.locator(".main-svg").first).to_be_visible()

    editor.replace((first := editor.source).replace("goal:", "gaol:"))
    expect(staff.locator("#problems")).to_contain_text(re.compile(r"Line \d+ Unknown key gaol. Did you mean goal"))
    expect(staff.locator(".cm-lintRange-error").first).to_contain_text("gaol")
    assert_sound(staff)
    editor.replace(first)
    expect(editor.checked).to_have_text("No faults.")
    expect(editor.preview.locator("#response-line")).to_contain_text("Goal met")
    staff.get_by_role("button", name="Review and publish").click()
    publish(staff)

    ada = browsing.sign_in(site.enroll(course)).open(course, "six-parcels")
    ada.record("0.6")
    ada.block("quiz").get_by_label("Precision").check()
    ada.takeaway.fill("Price the")
    ada.expect_saved()
    expect(ada.block("line")).to_contain_text("does not meet the goal")

    staff.get_by_role("link", name="Edit the text").click()
    second = re.sub(r"(?s)```choice.*?```", "", first).replace("<= 1", "<= 6").replace("colleague", "friend")
    Editor(staff).replace(second.replace("fn=5", "fn=4"))
    staff.get_by_role("button", name="Review and publish").click()
    expect(staff.get_by_text("1 answer to quiz would be set aside")).to_be_visible(timeout=60_000)
    expect(staff.locator(".difference ins").last).to_contain_text("friend")
    publish(staff, "Move them to this version")
    expect(ada.block("takeaway")).to_contain_text("friend")
    expect(ada.block("quiz")).to_have_count(0)
    expect(ada.block("line")).to_contain_text("Goal met")
    ada.page.keyboard.type(" misses.")
    expect(ada.takeaway).to_have_value("Price the misses.")
    ada.expect_saved()

    staff.get_by_role("button", name="Restore version 1").click()
    publish(staff, "Move them to this version")
    expect(ada.block("quiz").get_by_label("Precision")).to_be_checked()
    assert ada.saved_answers() == {"line": {"t": 0.6}, "quiz": "precision", "takeaway": "Price the misses."}


def test_two_authors_are_stopped_and_an_outage_loses_nothing(browsing, site):
    course = site.course(FIRST_LAB)
    first, second = editing(browsing, site, course), editing(browsing, site, course)
    first.replace(lab_text("First words."))
    expect(first.preview.get_by_text("First words.")).to_be_visible()
    expect(first.saved).to_have_text("Saved")
    second.replace(lab_text("Second words."))
    expect(second.page.locator("#conflict ins")).to_have_text("+First words.")
    second.page.get_by_role("button", name="Take theirs").click()
    expect(second.text).to_contain_text("First words.")

    second.page.route(
        "**/write/**", lambda route: route.abort() if route.request.method == "POST" else route.fallback()
    )
    second.replace(lab_text("Offline words."))
    expect(second.saved).to_contain_text("Not saved")
    second.page.on("dialog", lambda dialog: dialog.accept())
    second.page.reload()
    second.page.unroute("**/write/**")
    expect(second.saved).to_have_text("Saved")
    first.page.reload()
    expect(first.text).to_contain_text("Offline words.")


def test_script_in_a_lab_never_runs_even_with_no_security_policy(browsing, site, tmp_path):
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran=1" width="9" height="9"/>')
    words = f"{SCRIPT} [link](javascript:window.ran=1) $\\text{{{SCRIPT}}}$"
    chart = f"{{curve: {{x: t, y: t, title: '{SCRIPT}', y_label: '{SCRIPT}', lines: {{'{SCRIPT}': 1}}}}}}"
    views = f"[{chart}, {{bars: {{names: d.name, values: [1]}}}}, {{table: d}}]"
    blocks = [
        f'## {words}\n\n{words} ![{SCRIPT}" onerror="window.ran=1](a.svg)',
        f"```explore\nid: e\ncontrols: {{t: {{label: '{words}', steps: [1, 2]}}}}\nshow: {views}\n```",
        f"```choice\nid: c\nprompt: '{words}'\noptions: {{'\"><script>': '{words}', b: B}}\n```",
    ]
    source = lab_text("\n\n".join(blocks), f"data: {{d: {{name: ['{SCRIPT}']}}}}").replace("A test lab", f"'{SCRIPT}'")
    (tmp_path / "hostile.md").write_text(source)
    course = site.course(tmp_path / "hostile.md")
    page = browsing.sign_in(site.enroll(course), bypass_csp=True).open(course, "hostile").page
    for chart in page.locator(".chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".main-svg").first).to_be_visible()
    expect(page.locator("h1")).to_have_text(SCRIPT)
    assert page.locator("main :is(script:not([type$=json]), [onerror], [href^=javascript])").count() == 0
    assert page.evaluate("window.ran") is None
    alone = browsing.sign_in(site.enroll(course)).page
    alone.goto(page.locator("main img").get_attribute("src"))
    assert alone.evaluate("window.ran") is None
    browsing.faults[:] = [fault for fault in browsing.faults if "sandboxed" not in fault]


def test_the_preview_command_follows_a_file_and_its_data(chromium, tmp_path):
    site, file, table = Site(tmp_path), tmp_path / "mine.md", tmp_path / "t.csv"
    file.write_text(source := lab_text("The sum is {sum(t.x)}.", "data: {t: {file: t.csv}}"))
    table.write_text("x,y\n1,a\n2,b\n")
    command, browsing = site.command_line("preview", file, "--port", site.port), Browsing(chromium, site)
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            address, page = re.search(r"http\S+", process.stdout.readline())[0], browsing.anonymous().page
            assert page.goto("/").status == 403
            page.goto(address)
            preview = page.frame_locator("#preview")
            expect(preview.get_by_text("The sum is 3.")).to_be_visible()
            table.write_text("x,y\n10,a\n2,b\n")
            expect(preview.get_by_text("The sum is 12.")).to_be_visible()
            file.write_text(source.replace("sum(t.x)", "summ(t.x)"))
            expect(page.locator("#problems")).to_contain_text("Did you mean sum?")
            assert_sound(page)
        finally:
            browsing.close()
            os.killpg(process.pid, signal.SIGKILL)
    assert (browsing.faults, (tmp_path / "data/baserate.sqlite3").exists()) == ([], False)
