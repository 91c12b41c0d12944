"""A figure on a static page, driven by mouse, keyboard and touch."""

import dataclasses
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from lib.live import Axis, Slider, explore, standalone_page
from tests.live.sample_figure import MARKUP_TEXT, create_sample_figure, drag_handle
from tests.support import rendered_marks
from tools import driving


@pytest.fixture(scope="module")
def figure():
    return create_sample_figure()


@pytest.fixture(scope="module")
def page_url(figure, tmp_path_factory):
    file = tmp_path_factory.mktemp("figure") / "figure.html"
    file.write_text(standalone_page([figure], MARKUP_TEXT), encoding="utf-8")
    return file.as_uri()


@pytest.fixture
def figure_element(page, page_url):
    page.goto(page_url)
    return page.locator("figure.live")


def test_find_differences_detects_one_step_offset(figure_element, figure):
    assert not rendered_marks.find_differences(
        rendered_marks.read_marks(figure_element), figure.compute_marks(figure.start)
    )
    assert rendered_marks.find_differences(
        rendered_marks.read_marks(figure_element), figure.compute_marks(figure.start | {"x": 2.1})
    )


def test_dragging_handle_updates_both_sliders(page, figure_element, figure):
    drag_handle(page, figure_element, figure, right=3, up=-2)
    expect(figure_element.locator("[name=x]")).to_have_value("5")
    expect(figure_element.locator("[name=y]")).to_have_value("-2")
    expect(figure_element.locator("output")).to_have_text("3.0000")


def test_touch_drag_does_not_scroll_page(browser, page_url):
    with browser.new_page(has_touch=True, viewport={"width": 375, "height": 500}) as page:
        page.goto(page_url)
        box = page.locator("[data-drag] path").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        session = page.context.new_cdp_session(page)
        for event_type, offset in [
            ("touchStart", 0),
            ("touchMove", 20),
            ("touchMove", 40),
            ("touchMove", 70),
        ]:
            session.send(
                "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": x, "y": y - offset}]}
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function("document.querySelector('[name=y]').value > 2.5")
        assert page.evaluate("scrollY") == 0


def test_keyboard_input_updates_status_region(figure_element):
    figure_element.get_by_role("slider", name="Height").press("ArrowRight")
    expect(figure_element.get_by_role("status").filter(has_text="Sum")).to_have_text("Sum 2.1000")


def test_button_sets_exact_values_and_reset_restores_start(figure_element):
    figure_element.get_by_role("button", name="Exact").click()
    expect(figure_element.locator("output")).to_have_text("3.4749")
    figure_element.get_by_role("button", name="Reset").click()
    expect(figure_element.locator("output")).to_have_text("2.0000")


def test_choice_applies_preset_and_clears_when_slider_moves(figure_element):
    figure_element.locator("select").select_option("corner")
    expect(figure_element.locator("output")).to_have_text("13.1230")
    figure_element.get_by_role("slider", name="Height").press("ArrowLeft")
    expect(figure_element.locator("select")).to_have_value("0")
    expect(figure_element.locator("output")).to_have_text("13.0230")


def test_step_advances_once_and_play_stops_at_end(figure_element):
    figure_element.get_by_role("button", name="Step").click()
    expect(figure_element.locator("[name=step]")).to_have_value("1")
    figure_element.get_by_role("button", name="Play").click()
    expect(figure_element.locator("[name=step]")).to_have_value("5")
    expect(figure_element.get_by_role("button", name="Play")).to_be_visible()


def test_copied_link_restores_positions(page, figure_element):
    driving.move_controls(figure_element, {"size": 2, "is_visible": 0})
    figure_element.get_by_role("button", name="Exact").click()
    expect(figure_element.locator("output")).to_have_text("3.4749")
    before = rendered_marks.read_marks(figure_element)
    figure_element.get_by_role("button", name="Copy link").click()
    link = page.evaluate("location.href")
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    expect(figure_element.locator("output")).to_have_text("3.4749")
    assert rendered_marks.read_marks(figure_element) == before


def test_set_positions_is_exact_and_resets_the_other_controls(figure_element):
    driving.move_controls(figure_element, {"y": 3})
    figure_element.evaluate("(figure) => liveFigures.setPositions(figure, { x: 1.2345 })")
    expect(figure_element.locator("output")).to_have_text("1.2345")


def test_position_set_just_before_a_reload_is_restored(page, figure_element):
    with page.expect_navigation():
        figure_element.evaluate(
            "(figure) => { liveFigures.setPositions(figure, { x: 7 }); location.reload(); }"
        )
    expect(figure_element.locator("output")).to_have_text("7.0000")


def test_invalid_link_parameters_fall_back_to_start(page, page_url):
    page.goto(f"{page_url}?figure-9-1.x=99&figure-9-1.y=abc&figure-9-1.size=0.4")
    expect(page.locator("svg text").last).to_have_text(f"{MARKUP_TEXT} 0.1")
    expect(page.locator("output")).to_have_text("2.0000")


def test_full_screen_enlarges_drawing(page, figure_element):
    page.set_viewport_size({"width": 1600, "height": 900})
    initial_width = figure_element.locator(".live-panel").bounding_box()["width"]
    figure_element.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement?.id === 'figure-9-1'")
    assert figure_element.locator(".live-panel").bounding_box()["width"] > 1.2 * initial_width


def test_labels_are_escaped(figure_element):
    driving.move_controls(figure_element, {"size": 2})
    expect(figure_element.locator("b")).to_have_count(0)
    expect(figure_element.locator("svg text").filter(has_text=MARKUP_TEXT)).to_have_text(
        [MARKUP_TEXT, f"{MARKUP_TEXT} 10.0"]
    )
    expect(figure_element.locator("figcaption")).to_have_text(MARKUP_TEXT)


def test_first_frame_renders_without_javascript(browser, page_url):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(page_url)
        expect(page.locator("output")).to_have_text("2.0000")
        expect(page.locator("svg text").last).to_have_text(f"{MARKUP_TEXT} 1.0")


def test_copied_link_contains_only_its_own_figure(page, figure, tmp_path):
    file = tmp_path / "two.html"
    file.write_text(
        standalone_page([figure, dataclasses.replace(figure, number="9.11")], ""), encoding="utf-8"
    )
    page.goto(f"{file.as_uri()}?figure-9-11.x=7&highlight=sum")
    expect(page.locator("output")).to_have_text(["2.0000", "7.0000"])
    page.get_by_role("button", name="Copy link").first.click()
    link = urlsplit(page.evaluate("location.href"))
    assert set(parse_qs(link.query)) == {f"figure-9-1.{name}" for name in figure.controls}
    assert link.fragment == "figure-9-1"
    page.reload()
    expect(page.locator("output")).to_have_text(["2.0000", "7.0000"])


def test_positions_persist_across_reload_and_back_until_link_is_followed(page, page_url):
    link = f"{page_url}?figure-9-1.x=7"
    page.goto(link)
    page.get_by_role("button", name="Exact").click()
    page.reload()
    expect(page.locator("output")).to_have_text("3.4749")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("output")).to_have_text("3.4749")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("output")).to_have_text("7.0000")
    page.get_by_role("button", name="Reset").click()
    page.reload()
    expect(page.locator("output")).to_have_text("2.0000")


def test_inserted_untraced_figure_requests_frames_from_callback(page, figure_element):
    untraced = explore(
        lambda x, k: x / (3 - int(k)) + 1 // (3 - int(k)),
        Axis("x", 0, 1),
        Axis("y", 0, 3),
        k=Slider("k", 0, 3, 0, step=1),
    )
    page.expose_function("computeFrame", untraced.render_frame)
    page.evaluate(
        """(html) => {
          document.body.innerHTML = html;
          liveFigures.initialise(document.querySelector("figure"), { computeFrame });
        }""",
        untraced.to_html(allow_untraced=True),
    )
    driving.move_controls(figure_element, {"k": 3})
    expect(figure_element.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(figure_element.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(figure_element.locator(".live-marks")).to_have_css("opacity", "0.3")
    driving.move_controls(figure_element, {"k": 2})
    expect(figure_element.get_by_role("alert")).to_be_hidden()
    expect(figure_element.locator(".live-marks")).to_have_css("opacity", "1")
    rendered = rendered_marks.read_marks(figure_element)
    assert not rendered_marks.find_differences(rendered, untraced.compute_marks({"k": 2}))


def test_colours_follow_theme_without_light_dark_function(page, figure_element):
    assert "light-dark(" not in page.content()
    points = figure_element.locator('[data-mark="2"]')
    expect(points).to_have_css("stroke", "rgb(93, 104, 119)")
    page.emulate_media(color_scheme="dark")
    expect(points).to_have_css("stroke", "rgb(163, 174, 189)")
    page.emulate_media(media="print")
    expect(points).to_have_css("stroke", "rgb(93, 104, 119)")
