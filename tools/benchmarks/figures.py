"""Every slider of every figure, dragged where it stands in its chapter."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator

from lib.browser.chromium import launch_chromium
from lib.browser.server import serve_directory
from lib.notebooks.storage import read_notebook
from lib.notebooks.transforms import clear_outputs
from tools import lab_driving
from tools.benchmarks.book import HTML, NOTEBOOKS, build_book_once
from tools.benchmarks.input_driver import DragResult, InputDriver, start_input_driver
from tools.benchmarks.report import report_measurement
from tools.lab_server import start_jupyter_lab

SECONDS_PER_SLIDER = 1.0
SLOWDOWN, SLOW_PAGE_RATE = 4, 45
# The most that any figure could reach on this computer.
BARE_SLIDER_HTML = '<p>50</p><input type="range" oninput="this.previousSibling.textContent = this.value">'
COUNT_STOPS_SCRIPT = "(slider) => (slider.max - slider.min) / slider.step + 1"
# Runs before the page's own scripts. It moves the first slider to an end once its figure is initialised.
FIRST_RESPONSE_SCRIPT = """window.firstResponse = new Promise(function pollSlider(done) {
  const slider = document.querySelector(".live-ready input[type=range]");
  if (!slider) return requestAnimationFrame(() => pollSlider(done));
  new MutationObserver(() => requestAnimationFrame(() => done(performance.now())))
    .observe(slider.closest(".live").querySelector(".live-marks"), { subtree: true, attributes: true });
  slider.value = slider.value === slider.max ? slider.min : slider.max;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def benchmark_opening() -> Iterator[bool]:
    build_book_once()
    with serve_directory(HTML) as address, launch_chromium() as browser:
        for path in NOTEBOOKS:
            with browser.new_page() as page:  # A context of its own, so nothing is cached.
                page.add_init_script(FIRST_RESPONSE_SCRIPT)
                page.goto(f"{address}/chapters/{path.stem}.html", wait_until="commit")
                seconds = page.evaluate("firstResponse") / 1000
            size = f"{(HTML / 'chapters' / f'{path.stem}.html').stat().st_size / 1000:.0f} kB"
            yield report_measurement(
                f"open {path.stem}, until a slider answers", seconds, "s", maximum=0.5, note=size
            )


def benchmark_page_figures() -> Iterator[bool]:
    for name, drags in _measure_page_drags(slowdown=1):
        yield _report_slowest(f"page, {name}", drags, minimum=50)
        yield report_measurement(
            f"page, {name}", max(drag.script_ms for drag in drags), "ms script", maximum=4
        )


def benchmark_slow_page_figures() -> Iterator[bool]:
    with start_input_driver() as driver:
        driver.page.set_content(BARE_SLIDER_HTML)
        driver.devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        drag = driver.measure_best_drag(
            driver.page.locator("input"), driver.page.locator("p"), SECONDS_PER_SLIDER
        )
    yield report_measurement("slow page, a slider and a number on an empty page", drag.redrawn, "frames/s")
    for name, drags in _measure_page_drags(slowdown=SLOWDOWN):
        yield _report_slowest(f"slow page, {name}", drags, minimum=SLOW_PAGE_RATE)


def benchmark_lab_figures() -> Iterator[bool]:
    with (
        tempfile.TemporaryDirectory() as directory,
        start_jupyter_lab(Path(directory)) as lab,
        start_input_driver() as driver,
    ):
        for path in NOTEBOOKS:
            lab_driving.open_notebook(driver.page, lab, path.name, clear_outputs(read_notebook(path)))
            lab_driving.run_all(driver.page)
            driver.page.wait_for_timeout(3000)
            for name, drags in _measure_all_drags(driver, "input[type=range]"):
                yield _report_slowest(f"JupyterLab, {name}", drags, minimum=50)
            lab_driving.shut_down_kernel(driver.page)


def _measure_page_drags(slowdown: int) -> Iterator[tuple[str, list[DragResult]]]:
    build_book_once()
    with serve_directory(HTML) as address, start_input_driver() as driver:
        for path in NOTEBOOKS:
            driver.page.goto(f"{address}/chapters/{path.stem}.html")
            driver.devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            if slowdown > 1:
                driver.sufficient_rate = SLOW_PAGE_RATE
            yield from _measure_all_drags(driver, "input[type=range]")


def _measure_all_drags(driver: InputDriver, selector: str) -> Iterator[tuple[str, list[DragResult]]]:
    for figure in driver.page.locator(".live").all():
        name = " ".join((figure.locator(".live-title").text_content() or "").split())[:44]
        drags = [_measure_slider(driver, figure, slider) for slider in figure.locator(selector).all()]
        if drags:
            yield name, drags


def _measure_slider(driver: InputDriver, figure: Locator, slider: Locator) -> DragResult:
    figure.get_by_role("button", name="Reset").click()
    stop_count = min(100, round(slider.evaluate(COUNT_STOPS_SCRIPT)))
    return driver.measure_best_drag(slider, figure.locator(".live-panels"), SECONDS_PER_SLIDER, stop_count)


def _report_slowest(task: str, drags: list[DragResult], minimum: int) -> bool:
    """A slider that has no effect until another control has moved does not count."""
    slowest = min((drag for drag in drags if drag.redrawn), key=lambda drag: drag.redrawn, default=drags[0])
    return report_measurement(
        task, slowest.redrawn, "frames/s", minimum=minimum, note=f"of {slowest.shown:.0f} shown"
    )
