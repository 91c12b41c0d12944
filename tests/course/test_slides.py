"""`course slides`: the decks, opened from disk at 1280 × 720."""

import pytest
from playwright.sync_api import expect

from lib.course.lesson_plans import read_lesson_plan
from lib.course.slides import write_slides
from tests.support.books import NOTEBOOKS

CHAPTERS = NOTEBOOKS[1:]
FIND_OVERFLOWING_SLIDES = """() => Reveal.getSlides().flatMap((slide, index) => {
  Reveal.slide(index, 0, 99);
  const selector = ".live-plot > svg, .live :is(input, select, button, output), .slide-content > *, .katex";
  const getBottom = (element) => element.closest(".live")?.getBoundingClientRect().bottom ?? 720;
  return [...slide.querySelectorAll(selector)]
    .map((element) => [element, element.getBoundingClientRect()])
    .filter(([element, box]) =>
      box.top < -1 || box.left < -1 || box.bottom > getBottom(element) + 1 || box.right > 1281)
    .map(([element]) => `slide ${index + 1}: ${element.tagName}`);
})"""


@pytest.fixture(scope="module")
def slides_directory(book, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("slides")
    write_slides(book.parents[1], book, output_directory)
    return output_directory


def open_deck(page, slides_directory, name, figure_id=None):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((slides_directory / f"{name}.html").as_uri())
    page.wait_for_function("window.Reveal?.isReady() && document.fonts.status === 'loaded'")
    if figure_id:
        page.evaluate(
            "id => Reveal.slide(Reveal.getIndices(document.getElementById(id).closest('section')).h)",
            figure_id,
        )


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_deck_has_every_figure_with_notes_and_each_slide_fits(page, book, slides_directory, path):
    open_deck(page, slides_directory, path.stem)
    chapter_html = (book / "chapters" / f"{path.stem}.html").read_text(encoding="utf-8")
    assert page.locator("section.slide-figure").count() == chapter_html.count('<figure class="live') > 0
    assert page.locator("section.slide-predict").count() == chapter_html.count("callout-predict") > 0
    assert page.locator("section.slide-question").count() >= ('class="quiz ' in chapter_html)
    assert page.locator(".slide-formula .katex").count() >= ('<div class="math' in chapter_html)
    assert "Minutes" in page.locator(".slide-figure .notes").first.text_content()
    assert page.locator(".slide-misconceptions p").count() == len(read_lesson_plan(path).misconceptions) > 0
    assert page.evaluate(FIND_OVERFLOWING_SLIDES) == []


@pytest.mark.parametrize("key", ["PageDown", "ArrowRight"])
def test_a_clicker_changes_the_slide_while_a_slider_has_the_focus(page, slides_directory, key):
    open_deck(page, slides_directory, CHAPTERS[0].stem, "figure-1-1")
    slider, readout = page.locator("#figure-1-1 input").first, page.locator("#figure-1-1 output").first
    initial_text, initial_position = readout.text_content(), page.evaluate("Reveal.getIndices()")
    slider.press("End")
    expect(readout).not_to_have_text(initial_text)
    slider.press("ArrowDown")
    value = slider.input_value()
    assert page.evaluate("Reveal.getIndices()") == initial_position
    slider.press(key)
    assert page.evaluate("Reveal.getIndices()") != initial_position and slider.input_value() == value


def test_the_clicker_applies_a_misconceptions_setting(page, slides_directory):
    misconception = read_lesson_plan(CHAPTERS[0]).misconceptions[0]
    open_deck(page, slides_directory, CHAPTERS[0].stem, misconception.figure_id)
    page.keyboard.press("PageDown")
    expect(page.locator(".present .slide-misconceptions p").first).to_be_visible()
    page.keyboard.press("PageDown")
    inputs = page.locator(f"#{misconception.figure_id}")
    positions = {
        name: float(inputs.locator(f"[name={name}]").input_value()) for name in misconception.positions
    }
    assert positions and positions == misconception.positions


def test_a_pasted_figure_link_is_read_as_a_setting(tmp_path):
    (tmp_path / "instructors.md").write_text(
        "### Week 1\n\nAfter [it](a.ipynb), they can fit.\n\n"
        "| minutes | show | do |\n|---|---|---|\n| 0–5 | Figure 1.1 | Vote. |\n\n"
        "**Misconceptions**\n\n- *It is flat.* It rises. "
        "<!-- https://example.org/a.html?figure-1-1.slope=0.5#figure-1-1 -->\n",
        encoding="utf-8",
    )
    (misconception,) = read_lesson_plan(tmp_path / "a.ipynb").misconceptions
    assert (misconception.belief, misconception.refutation) == ("It is flat.", "It rises.")
    assert (misconception.figure_id, misconception.positions) == ("figure-1-1", {"slope": 0.5})
    assert read_lesson_plan(tmp_path / "other.ipynb").steps == []
