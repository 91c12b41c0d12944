"""A figure as HTML. It contains its first frame, so that it shows and prints without JavaScript."""

import json
import traceback
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby, takewhile
from typing import Any

from lib.live import assets
from lib.live.controls import Choice, Control, Toggle
from lib.live.definition import FigureDefinition
from lib.live.marks import Mark, Readout
from lib.live.plot_area import PANEL_WIDTH, PlotArea
from lib.live.svg import format_attributes
from lib.live.tracing import NotRecordable


def standalone_page(figures: Sequence[FigureDefinition], title: str, preface_html: str = "") -> str:
    """One HTML file in which `figures` are live with no other file and no network."""
    return (
        '<!doctype html><html lang="en" class="live-standalone"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{assets.build_stylesheet()}</style></head>"
        f"<body><main><h1>{escape(title)}</h1>{preface_html}{''.join(map(render_figure, figures))}</main>"
        f"<script>{assets.build_page_script()}</script></body></html>"
    )


def render_figure(figure: FigureDefinition, *, allow_untraced: bool = False, has_link: bool = True) -> str:
    """The `<figure>` element, with native inputs. `has_link` adds the Copy link button."""
    if figure.why_not_recorded and not allow_untraced:
        raise NotRecordable(
            f'"{figure.title}" cannot be shown on a page without Python: {figure.why_not_recorded}'
        ) from figure.why_not_recorded
    inputs = "".join(_render_input(name, control) for name, control in figure.controls.items())
    primary_readouts, secondary_readouts = render_readout_boxes(figure)
    # Escaping "<" keeps a label such as </script> from closing the element.
    spec = json.dumps(figure.spec, separators=(",", ":"), ensure_ascii=False).replace("<", r"\u003c")
    return (
        f'<figure class="live" id="{figure.id}">{render_heading(figure)}'
        f'<div class="live-body {get_layout_class(figure)}"><div class="live-main">{render_drawing(figure)}'
        f'{primary_readouts}<div class="live-controls">{inputs}</div>'
        f"{render_actions(figure, has_link=has_link)}</div>{secondary_readouts}</div>"
        f'<script type="application/json">{spec}</script>'
        f"<figcaption>{render_caption(figure)}</figcaption></figure>"
    )


def get_layout_class(figure: FigureDefinition) -> str:
    return {1: "live-single", 2: "live-pair", 3: "live-triple"}.get(len(figure.panels), "live-grid")


def render_heading(figure: FigureDefinition) -> str:
    number = f"<span>Figure {escape(figure.number)}</span> " if figure.number else ""
    return f'<div class="live-title">{number}{escape(figure.title)}</div>'


def render_caption(figure: FigureDefinition) -> str:
    return f'<div class="live-caption">{escape(figure.caption)}</div>'


def render_drawing(figure: FigureDefinition) -> str:
    """The panels and the legend."""
    panels = "".join(_render_panel(figure, index) for index in range(len(figure.panels)))
    max_height = max((panel.height for panel in figure.panels), default=0)
    style = f"--live-count: {len(figure.panels)}; --live-aspect: {max_height / PANEL_WIDTH:.3f}"
    entries = "".join(
        f'<span><svg viewBox="0 0 24 16" aria-hidden="true">{entry.render_symbol()}</svg>'
        f"{escape(entry.label)}</span>"
        for entry in figure.key
    )
    legend = f'<div class="live-key">{entries}</div>' if entries else ""
    return (
        f'<div class="live-drawing"><div class="live-panels" style="{style}">{panels}</div>{legend}'
        '<div class="live-error" role="alert"></div><div class="live-announcement" role="status"></div></div>'
    )


def render_readout_boxes(figure: FigureDefinition) -> list[str]:
    """The box of the main readouts, and the box of the others."""
    return [
        f'<div class="live-{name}"><div class="live-box">'
        f'<div class="live-readouts">{readouts}</div></div></div>'
        for name, readouts in zip(("primary", "secondary"), _render_readouts(figure.marks), strict=True)
    ]


def render_layer(panel: PlotArea, marks: Sequence[Mark | Readout]) -> str:
    """The SVG of those `marks` that belong to `panel`."""
    own = {index: mark for index, mark in enumerate(marks) if isinstance(mark, Mark) and mark.panel is panel}
    # Consecutive marks share a viewport, since each viewport costs the browser time in every frame.
    runs = (
        (is_clipped, "".join(own[index].render_markup(index) for index in indices))
        for is_clipped, indices in groupby(own, lambda index: own[index].clip)
    )
    return "".join(panel.clip_markup(markup) if is_clipped else markup for is_clipped, markup in runs)


def render_frame(figure: FigureDefinition, positions: Mapping[str, float]) -> dict[str, Any]:
    """The markup of each panel's marks and of the readouts at `positions`, or the frame function's error."""
    try:
        marks = figure.compute_marks(positions)
        layers = [render_layer(panel, marks) for panel in figure.panels]
        return {"layers": layers, "readouts": _render_readouts(marks)}
    except Exception as error:  # The frame function is the reader's code, and its error shows in the figure.
        return {"error": "".join(traceback.format_exception_only(error)).strip()}


def render_actions(figure: FigureDefinition, *, has_link: bool) -> str:
    buttons = [("set", str(index), button.label) for index, button in enumerate(figure.buttons)]
    for name, control in figure.controls.items():
        if control.play:
            buttons += [("play", name, "Play"), ("step", name, "Step")]
    buttons += [("reset", "", "Reset"), ("fullscreen", "", "Full screen")]
    if has_link:
        buttons.append(("link", "", "Copy link"))
    elements = "".join(
        f'<button type="button"{format_attributes({"data-action": action, "value": value})}>'
        f"{escape(label)}</button>"
        for action, value, label in buttons
    )
    return f'<div class="live-actions">{elements}</div>'


def _render_panel(figure: FigureDefinition, index: int) -> str:
    panel = figure.panels[index]
    title = f'<div class="live-panel-title">{escape(panel.title)}</div>' if panel.title else ""
    # The first panel carries the text alternative of the whole drawing.
    role = {"aria-hidden": "true"} if index else {"role": "img", "aria-label": figure.alt or figure.title}
    button = (
        f'<button type="button" class="live-enlarge" aria-label="Enlarge panel {index + 1}"></button>'
        if len(figure.panels) > 1
        else ""
    )
    return (
        f'<div class="live-panel{"" if index else " live-selected"}">{title}'
        f'<div class="live-plot" style="aspect-ratio: {PANEL_WIDTH} / {panel.height}">'
        f'<svg viewBox="0 0 {PANEL_WIDTH} {panel.height}"{format_attributes(role)}>'
        f"{panel.render_backdrop(f'{figure.id}-{index}')}"
        f'<g class="live-marks">{render_layer(panel, figure.marks)}</g></svg></div>{button}</div>'
    )


def _render_readouts(marks: Sequence[Mark | Readout]) -> list[str]:
    """The HTML of the main readouts (a leading sentence, or one row of values), and that of the others."""
    readouts = {index: mark for index, mark in enumerate(marks) if isinstance(mark, Readout)}
    value_count = len(list(takewhile(lambda readout: readout.label, readouts.values())))
    primary_count = 2 if value_count == 4 else max(1, min(value_count, 3))
    elements = [readout.render_markup(index) for index, readout in readouts.items()]
    return ["".join(elements[:primary_count]), "".join(elements[primary_count:])]


def _render_input(name: str, control: Control) -> str:
    label = f"<span>{escape(control.label)}</span>"
    attributes = format_attributes({"name": name, "autocomplete": "off"})
    if isinstance(control, Toggle):
        checked = " checked" * int(control.start)
        return f'<label class="live-toggle"><input type="checkbox"{attributes}{checked}>{label}</label>'
    if isinstance(control, Choice):
        options = "".join(
            f'<option value="{index}"{" selected" * (index == control.start)}>{escape(option)}</option>'
            for index, option in enumerate(control.names)
        )
        return f'<label class="live-choice">{label}<select{attributes}>{options}</select></label>'
    attributes += format_attributes(
        {"min": control.low, "max": control.high, "step": control.step, "value": control.start}
    )
    value = format_attributes({"aria-hidden": "true", "data-longest": control.format_longest_position()})
    return (
        f'<label class="live-slider">{label}<span class="live-value"{value}>'
        f"<span>{escape(control.format_position(control.start))}</span></span>"
        f'<span class="live-track"><input type="range"{attributes}></span></label>'
    )
