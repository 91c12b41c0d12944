"""A figure's inputs. Each control has a position, from which its value is computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from lib.live.templates import format_number
from lib.live.tracing import TracedArray, Value, take


class Control:
    """A position between `low` and `high` that changes by `step`, initially `start`."""

    play = False
    continuous = False
    names: Sequence[str] = ()
    sets: Sequence[Mapping[str, float]] = ()

    def __init__(self, label: str, low: float, high: float, start: float, step: float) -> None:
        if not (np.isfinite([low, high, start, step]).all() and low <= start <= high and step > 0):
            raise ValueError(
                f'"{label}" has low={low}, high={high}, step={step} and start={start}. '
                "Give finite numbers, a positive step, and a start between low and high."
            )
        self.label, self.low, self.high, self.start, self.step = label, low, high, start, step
        self.decimals = max(_count_decimals(low), _count_decimals(step))
        self.position_count = int((high - low) / step + 1e-9) + 1

    def list_positions(self) -> list[float]:
        return [round(self.low + index * self.step, self.decimals) for index in range(self.position_count)]

    def compute_value(self, position: Value) -> Value:
        """The frame function's argument at `position`, which is a numpy scalar or a traced array."""
        return position.astype(int)

    def compute_position(self, value: float) -> float:
        return value

    def format_position(self, position: float) -> str:
        """The text shown beside the control at `position`."""
        if self.names:
            return self.names[int(position)]
        return format_number(position, f".{min(self.decimals, 9)}f")

    def format_longest_position(self) -> str:
        """The longest text that is shown beside the control, for which room is reserved."""
        return max(self.names or map(self.format_position, (self.low, self.high)), key=len)

    def build_spec(self) -> dict[str, Any]:
        keys = ("low", "high", "start", "step", "decimals", "names", "sets", "play", "continuous")
        return {key: getattr(self, key) for key in keys}


class Slider(Control):
    """A number between `low` and `high`. It is an integer if `low` and `step` are `int`s."""

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        start: float | None = None,
        *,
        step: float | None = None,
        play: bool = False,
    ) -> None:
        if not low < high:
            raise ValueError(
                f'"{label}" has low={low} and high={high}. Give two different limits, the lower one first.'
            )
        self.is_integer = all(isinstance(number, int | np.integer) for number in (low, step))
        number_type = int if self.is_integer else float
        if step is None:
            step = float(f"1e{int(np.floor(np.log10((high - low) / 50)))}")
        if start is None:
            start = round(
                low + (high - low) // (2 * step) * step, max(_count_decimals(low), _count_decimals(step))
            )
        super().__init__(label, number_type(low), number_type(high), number_type(start), number_type(step))
        self.play, self.continuous = play, not self.is_integer

    def compute_value(self, position: Value) -> Value:
        # The default integer has 32 bits in WebAssembly, where powers of a slider would overflow.
        return position.astype(np.int64 if self.is_integer else float)


class Steps(Control):
    """A slider over listed numbers, such as learning rates that grow tenfold."""

    def __init__(
        self,
        label: str,
        values: Sequence[float] | np.ndarray,
        start: float | None = None,
        *,
        names: Sequence[str] = (),
        play: bool = False,
    ) -> None:
        self.label, self.values, self.play = label, np.array(values), play
        self.names = list(names) or [f"{value:,g}".replace("-", "−") for value in self.values]
        super().__init__(label, 0, len(values) - 1, 0 if start is None else self.compute_position(start), 1)

    def compute_value(self, position: Value) -> Value:
        return take(self.values, position.astype(int))

    def compute_position(self, value: float) -> float:
        if value not in self.values:
            raise ValueError(f'"{self.label}" has no step at {value}. Use one of {self.values.tolist()}.')
        return self.values.tolist().index(value)


class Choice(Control):
    """One of several named options. The frame function receives its index.

    `sets` gives, for each option, values for other controls. An option with an empty entry is
    selected when those controls no longer match.
    """

    def __init__(
        self, label: str, options: Sequence[str], start: int = 0, *, sets: Sequence[Mapping[str, float]] = ()
    ) -> None:
        if sets and len(sets) != len(options):
            raise ValueError(f'"{label}" has {len(options)} options, so `sets` needs as many entries.')
        super().__init__(label, 0, len(options) - 1, int(start), 1)
        self.names, self.sets = [str(option) for option in options], sets


class Toggle(Control):
    """On or off. The frame function receives True or False."""

    def __init__(self, label: str, start: bool = False) -> None:
        super().__init__(label, 0, 1, int(start), 1)

    def compute_value(self, position: Value) -> Value:
        return position.astype(bool)

    def format_position(self, position: float) -> str:
        return "on" if position else "off"


@dataclass(frozen=True)
class Button:
    """Sets controls to exact values, which may lie between a slider's steps."""

    label: str
    sets: Mapping[str, float] = field(default_factory=dict)


class TracedControl(TracedArray):
    """The traced array that a frame function receives for `control`."""

    def __init__(self, name: str, control: Control) -> None:
        self.control = control
        self.position = TracedArray("control", [], float(control.start), name=name)
        value = control.compute_value(self.position)
        super().__init__("identity", [value], value.initial_value)


def _count_decimals(number: float) -> int:
    return max(0, -int(Decimal(f"{number:.10g}").normalize().as_tuple().exponent))
