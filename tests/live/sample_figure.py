"""A small figure with one control of each type, for the page and notebook tests."""

import numpy as np

from lib.live import Axis, Button, Choice, Figure, Panel, Readout, Slider, Steps, Toggle, lookup, take

MARKUP_TEXT = "</script><b>$x_1$ & {y}"


def create_sample_figure():
    panel = Panel(Axis(MARKUP_TEXT, 0, 10), Axis("y", -5, 5))

    def draw_frame(x, y, step, size, preset, is_visible):
        path, label = lookup(lambda size: (np.linspace(0, size, 6), f"{MARKUP_TEXT} {size}"), size)
        return [
            panel.points(take(path, step), preset - 4, visible=is_visible),
            panel.text(5, 4, label),
            panel.points(x, y),
            panel.handle(x, y, moves=("x", "y")),
            Readout("Sum", "{:.4f}", x + y),
        ]

    return Figure(
        title=MARKUP_TEXT,
        number="9.1",
        caption=MARKUP_TEXT,
        panels=[panel],
        frame=draw_frame,
        controls={
            "x": Slider(MARKUP_TEXT, 0, 10, 2, step=0.1),
            "y": Slider("Height", -5, 5, 0, step=0.1),
            "step": Slider("Step number", 0, 5, 0, step=1, play=True),
            "size": Steps("Size", [0.1, 1, 10], 1),
            "preset": Choice("Preset", ["custom", "corner"], sets=[{}, {"x": 9.123, "y": 4}]),
            "is_visible": Toggle("Visible", True),
        },
        buttons=[Button("Exact", {"x": np.pi, "y": 1 / 3})],
    )


def drag_handle(page, locator, figure, right, up):
    """Drag the handle by `right` and `up`, in the units of the axes."""
    locator.locator("[data-drag]").scroll_into_view_if_needed()
    box = locator.locator("[data-drag] path").evaluate("(path) => path.getBoundingClientRect().toJSON()")
    scale = locator.locator(".live-plot > svg").evaluate("(panel) => panel.getScreenCTM().a")
    _, _, width, height = figure.panels[0].box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right * width * scale / 10, y - up * height * scale / 10, steps=5)
    page.mouse.up()
