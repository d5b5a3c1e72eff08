"""The shipped lab's slider in Chromium, against the 16.7 ms that a 60 Hz screen allows for each frame."""

import re
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import sync_playwright

from benchmarks import timing

FRAME = 1 / 60
# Moves the slider once in every frame. Gives the time until the numbers are in the page, and between frames.
DRAG = """async slider => {
  const numbers = [], frames = [];
  for (let step = 1, last = await new Promise(requestAnimationFrame); step <= 300; step++) {
    slider.value = Math.abs((step % 200) - 100) / 100;
    const start = performance.now();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    numbers.push(performance.now() - start);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return [numbers, frames];
}"""


def measure(address: str, password: str) -> tuple[list[float], list[float]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(f"{address}courses/judging-models/labs/cheapest-line/")
        page.get_by_label("Login").fill("student")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        page.get_by_role("radio").first.check()
        page.keyboard.press("Enter")
        page.locator(".bench").scroll_into_view_if_needed()
        page.get_by_text("Your line costs").wait_for()
        return page.get_by_role("slider").evaluate(DRAG)


def run() -> None:
    with subprocess.Popen(
        [sys.executable, "manage.py", "demo", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            printed = ""
            while demo.stdout and "Ctrl+C" not in printed and (line := demo.stdout.readline()):
                printed += line
            numbers, frames = measure(re.findall(r"http://\S+", printed)[0], re.findall(r"student +(\S+)", printed)[0])
        finally:
            demo.terminate()
    timing.heading("Dragging", "One frame", "Frames")
    for name, milliseconds in (
        ("Move to new numbers in the page, mean", statistics.mean(numbers)),
        ("Between frames with the chart following, median", statistics.median(frames)),
        ("Between frames with the chart following, 95th percentile", statistics.quantiles(frames, n=20)[-1]),
    ):
        timing.row(name, milliseconds / 1000, FRAME, milliseconds / 1000 / FRAME)
