"""The built book, as a reader meets it. The `page` fixture also forbids errors and other hosts."""

import re
import shutil
import subprocess

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.books import NOTEBOOKS, PAGES

# Preloading fetches the stylesheets, which file:// forbids. Only the rule on screen rotation reads them.
WCAG_AA = {
    "preload": False,
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "resultTypes": ["violations"],
}
EXPAND_DETAILS = "document.querySelectorAll('details').forEach(details => details.open = true)"
WAIT_FOR_LAYOUT = (
    "document.fonts.ready.then(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))))"
)
# axe's time grows with the node count. These nodes are aria-hidden, or repeat a syntax colour.
REMOVE_REDUNDANT_NODES = """() => {
  for (const svg of document.querySelectorAll(".live-plot > svg[aria-hidden]")) svg.replaceChildren();
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight pre span")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
  document.body.normalize();
}"""
CHAPTER = PAGES[1]


def open_page(page, book, name):
    page.goto((book / f"{name}.html").as_uri())
    page.evaluate(EXPAND_DETAILS)
    page.evaluate(WAIT_FOR_LAYOUT)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_under_a_megabyte(book, name):
    assert (book / f"{name}.html").stat().st_size < 1_000_000


def switch_screen(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.evaluate(WAIT_FOR_LAYOUT)


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_a_page_opened_from_disk_is_typeset_accessible_and_fits_the_screen(page, book, name):
    open_page(page, book, name)
    assert page.locator(".math:not(:has(.katex))").all_inner_texts() == []
    # Two screens cover both palettes and both layouts.
    screens = [("light", 1280), ("dark", 375)]
    for scheme, width in screens:
        switch_screen(page, scheme, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate(REMOVE_REDUNDANT_NODES)
    for scheme, width in reversed(screens):
        switch_screen(page, scheme, width)
        results = Axe().run(page, options=WCAG_AA)
        assert results.violations_count == 0, results.generate_report()


def test_maths_is_set_in_the_books_own_fonts(page, book):
    open_page(page, book, CHAPTER)
    loaded = page.evaluate(
        "[...document.fonts].filter(font => font.status === 'loaded').map(font => font.family)"
    )
    assert {"KaTeX_Main", "KaTeX_Math"} <= set(loaded)


def test_the_choice_of_dark_colours_survives_a_reload(page, book_url):
    page.goto(f"{book_url}/{PAGES[-1]}.html")
    page.get_by_role("button", name="Dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.get_by_role("button", name="Dark")).to_have_attribute("aria-pressed", "true")


def test_on_a_phone_the_contents_open_and_close_by_keyboard(page, book):
    page.set_viewport_size({"width": 375, "height": 800})
    open_page(page, book, PAGES[-1])
    contents = page.get_by_role("navigation", name="Contents")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").press("Enter")
    page.keyboard.press("Tab")
    expect(contents.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("Escape")
    expect(contents).to_be_hidden()


def test_the_contents_open_and_close_in_a_browser_without_popovers(page, book):
    page.add_init_script("delete HTMLElement.prototype.hidePopover")
    page.set_viewport_size({"width": 375, "height": 667})
    open_page(page, book, PAGES[-1])
    contents = page.get_by_role("navigation", name="Contents")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    expect(contents).to_be_visible()
    page.keyboard.press("Escape")
    expect(contents).to_be_hidden()


def test_every_section_is_laid_out_after_opening_and_a_contents_link_reaches_its_heading(page, book):
    open_page(page, book, CHAPTER)
    page.locator("#book-contents .toctree-l2 > a").last.click()
    expect(page.locator(":target > h2")).to_be_in_viewport()
    page.goto("about:blank")
    open_page(page, book, CHAPTER)
    expect(page.locator("main > section > section").last).to_have_css(
        "content-visibility", "visible", timeout=60_000
    )


def test_each_notebook_can_be_downloaded_with_its_cells_and_no_outputs(book):
    for path in NOTEBOOKS:
        assert f'href="{path.name}" download' in (book / "chapters" / f"{path.stem}.html").read_text("utf-8")
        source, download = (nbformat.read(file, 4).cells for file in (path, book / "chapters" / path.name))
        assert [cell.source for cell in download[1:]] == [cell.source for cell in source]
        assert "course start" in download[0].source
        assert not any(cell.get("outputs") for cell in download)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Install poppler-utils to read a printed PDF.")
def test_a_chapter_prints_its_headings_figures_and_answers_and_no_menus(page, book, tmp_path):
    def keep_letters(text):
        return re.sub(r"\W", "", text)

    page.emulate_media(color_scheme="dark")
    page.goto((book / f"{CHAPTER}.html").as_uri())
    page.pdf(path=tmp_path / "chapter.pdf", format="A4")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "chapter.pdf", "-"]
    printed = keep_letters(subprocess.check_output(command, encoding="utf-8"))
    for selector in ("main h2", ".live-title", "main section > details > p"):
        texts = page.locator(f"{selector}:not(:has(.math))").all_text_contents()
        assert texts and all(keep_letters(text)[:25] in printed for text in texts), selector
    assert keep_letters("Search the book") not in printed
    assert page.locator("details[open]").count() == 0
