"""Set a live figure's controls in a browser, and inspect its labels."""

from collections.abc import Mapping
from typing import Any

from playwright.sync_api import Locator

from lib.live import Figure

SET_CONTROL_SCRIPT = """(figure, name, position) => {
  const input = figure.querySelector(`[name="${name}"]`);
  if (input.type === "checkbox") input.checked = Boolean(position);
  else input.value = position;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""

_MOVE_CONTROLS_SCRIPT = f"""async (figure, positions) => {{
  for (const [name, position] of Object.entries(positions)) {{
    ({SET_CONTROL_SCRIPT})(figure, name, position);
    await new Promise(requestAnimationFrame);
  }}
}}"""

FIND_LABEL_FAULTS_SCRIPT = """(figure, { includeOverlaps }) =>
  [...figure.querySelectorAll(".live-plot > svg")].flatMap((panel) => {
    const bounds = panel.viewBox.baseVal;
    const toPanelUnits = panel.getScreenCTM().inverse();
    // The corners of the glyphs, without the line's leading, in the units of the viewBox.
    function computeCorners(text) {
      const { x, y, width, height } = text.getBBox();
      const [left, right, top, bottom] = [x + 1, x + width - 1, y + 0.25 * height, y + 0.75 * height];
      const matrix = toPanelUnits.multiply(text.getScreenCTM());
      return [[left, top], [right, top], [right, bottom], [left, bottom]]
        .map((corner) => new DOMPoint(...corner).matrixTransform(matrix));
    }
    const labels = [...panel.querySelectorAll("text")]
      .filter((text) => text.ownerSVGElement === panel && text.textContent.trim())
      .filter((text) => text.checkVisibility({ opacityProperty: true }))
      .map((text) => ({ text: text.textContent, corners: computeCorners(text) }));
    const isOutside = ({ x, y }) => x < -1 || x > bounds.width + 1 || y < -1 || y > bounds.height + 1;
    const clipped = labels.filter(({ corners }) => corners.some(isOutside))
      .map(({ text }) => `cut off: ${text}`);
    if (!includeOverlaps) return clipped;
    // Two convex shapes are disjoint if an edge of one has all the corners of the other outside it.
    const hasSeparatingEdge = (corners, others) => corners.some((start, index) => {
      const end = corners[(index + 1) % 4];
      return others.every(({ x, y }) =>
        (end.x - start.x) * (y - start.y) <= (end.y - start.y) * (x - start.x));
    });
    const hasOverlap = (a, b) => !hasSeparatingEdge(a, b) && !hasSeparatingEdge(b, a);
    return clipped.concat(labels.flatMap(({ text, corners }, index) =>
      labels.slice(0, index).filter((other) => hasOverlap(corners, other.corners))
        .map((other) => `overlap: ${text} | ${other.text}`)));
  })"""


def move_controls(figure: Locator, positions: Mapping[str, float]) -> None:
    """Set each input in `positions` in order, waiting for an animation frame after each."""
    figure.evaluate(_MOVE_CONTROLS_SCRIPT, dict(positions))


def find_label_faults(figure: Locator) -> list[str]:
    """Labels that extend beyond their panel ("cut off: …") or overlap each other ("overlap: …")."""
    return figure.evaluate(FIND_LABEL_FAULTS_SCRIPT, {"includeOverlaps": True})


def list_end_positions(figure: Figure) -> list[dict[str, Any]]:
    """A `{name: position}` dictionary for the first and the last position of each control."""
    return [
        {name: control.list_positions()[index]}
        for name, control in figure.controls.items()
        for index in (0, -1)
    ]
