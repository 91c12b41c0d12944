"""The return values of a frame function: SVG elements and readouts whose attributes are templates."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from lib.live.palette import INK, apply_theme
from lib.live.plot_area import PlotArea
from lib.live.program import Program
from lib.live.svg import format_attributes
from lib.live.templates import Phrase, broadcast_unless_scalar, transform_strings
from lib.live.tracing import Value, get_initial_value, is_live

TEXT = "textContent"


@dataclass(frozen=True)
class Binding:
    """One attribute of a mark. `phrase` is formatted per row, and each element takes a run of rows."""

    attribute: str
    phrase: Phrase
    shape: tuple[int, ...]
    visible: Value

    @property
    def is_live(self) -> bool:
        return self.phrase.is_live or is_live(self.visible)

    def format_values(self, element_count: int) -> list[str]:
        """The attribute's initial value for each of `element_count` elements."""
        visible = np.broadcast_to(get_initial_value(self.visible), self.shape).ravel()
        texts = self.phrase.format_elements(self.shape)
        rows = [text if is_visible else "" for text, is_visible in zip(texts, visible, strict=True)]
        stride = len(rows) // max(element_count, 1)
        return ["".join(rows[index * stride : (index + 1) * stride]) for index in range(element_count)]

    def build_spec(self, program: Program) -> dict[str, Any]:
        """The binding as JSON data that refers to steps, which are added to `program`."""
        return {
            "attribute": self.attribute,
            "parts": self.phrase.build_spec(program, self.shape),
            "rowCount": math.prod(self.shape),
            "visible": program.add_value(broadcast_unless_scalar(self.visible, self.shape)),
        }


class Mark:
    """Shapes or labels in a panel. Shapes that share one style are merged into a single path, for speed."""

    def __init__(
        self,
        panel: PlotArea,
        tag: str,
        geometry: Mapping[str, Phrase],
        style: Mapping[str, Any],
        visible: Value,
        clip: bool,
    ) -> None:
        self.panel, self.tag, self.clip = panel, tag, clip
        styles = {name: transform_strings(Phrase("{}", value), apply_theme) for name, value in style.items()}
        style_shape = np.broadcast_shapes(*(phrase.shape for phrase in styles.values()))
        geometry_shape = np.broadcast_shapes(visible.shape, *(phrase.shape for phrase in geometry.values()))
        shape = geometry_shape or style_shape
        if shape[: len(style_shape)] != style_shape:
            raise ValueError(
                f"A mark has shape {shape}, but its colour, width or opacity has shape {style_shape}."
            )
        if tag == "text" and style_shape not in ((), shape):
            raise ValueError(
                f"Labels of shape {shape} need one colour each or one for all, not shape {style_shape}."
            )
        element_shape = shape if tag == "text" else style_shape
        self.count = math.prod(element_shape)
        self.constant_attributes = {
            name: phrase.format_elements()[0] for name, phrase in styles.items() if not phrase.fields
        }
        self.bindings = [Binding(name, phrase, shape, visible) for name, phrase in geometry.items()]
        self.bindings += [
            Binding(name, phrase, element_shape, np.True_) for name, phrase in styles.items() if phrase.fields
        ]

    def render_markup(self, index: int) -> str:
        """The initial SVG of the mark, which is number `index` in its frame."""
        columns = {binding.attribute: binding.format_values(self.count) for binding in self.bindings}
        texts = columns.pop(TEXT, [""] * self.count)
        children = "".join(
            f"<{self.tag}{format_attributes({name: column[row] for name, column in columns.items()})}>"
            f"{escape(text)}</{self.tag}>"
            for row, text in enumerate(texts)
        )
        return f'<g data-mark="{index}"{format_attributes(self.constant_attributes)}>{children}</g>'


class Readout:
    """A labelled value beside the drawing: `Readout("Error", "{:.2f}", error)`.

    With an empty `label` it is a sentence that takes the full width.
    """

    def __init__(self, label: str, pattern: str, *values: Any, colour: str = INK) -> None:
        phrase = Phrase(pattern, *values)
        if phrase.shape:
            raise ValueError(
                f'The readout "{label}" needs scalar values, not arrays of shape {phrase.shape}.'
            )
        self.label, self.colour = label, colour
        self.bindings = [Binding(TEXT, phrase, (), np.True_)]

    @property
    def text(self) -> str:
        """The formatted initial value."""
        return self.bindings[0].format_values(1)[0]

    def render_markup(self, index: int) -> str:
        """The initial HTML of the readout, which is number `index` in its frame."""
        label = f"<span>{escape(self.label)}</span> " if self.label else ""
        style = format_attributes({"style": f"color: {apply_theme(self.colour)}"})
        return (
            f'<label class="{"live-readout" if self.label else "live-sentence"}">{label}'
            f'<span data-mark="{index}"{style}><output aria-live="off">{escape(self.text)}</output></span>'
            "</label>"
        )


def flatten_marks(marks: Any) -> Iterator[Mark | Readout]:
    """The marks and readouts in arbitrarily nested lists and tuples."""
    if isinstance(marks, Mark | Readout):
        yield marks
    elif isinstance(marks, list | tuple):
        for mark in marks:
            yield from flatten_marks(mark)
    else:
        raise ValueError(
            f"A frame function returns marks, such as [panel.line(x, y)], not {type(marks).__name__}."
        )
