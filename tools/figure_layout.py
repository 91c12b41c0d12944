"""Show a live figure in the book's theme, and check its layout on each supported screen."""

from importlib.resources import files
from pathlib import Path

from playwright.sync_api import Locator, Page

from lib.live import Figure, assets
from tools.driving import FIND_LABEL_FAULTS_SCRIPT

SCREEN_SIZES = {"phone": (375, 667), "laptop": (1366, 650), "fullscreen": (1280, 720)}
# The lower limit, in CSS pixels, on a tick label, which is 12 units high.
MIN_TICK_FONT_SIZE = 10

_SHOW_FIGURE_SCRIPT = """async ([html, isFullscreen]) => {
  if (document.fullscreenElement) await document.exitFullscreen();
  const output = document.querySelector(".cell_output");
  output.innerHTML = html;
  liveFigures.initialise(output.firstChild, { restore: false });
  if (isFullscreen) await output.firstChild.requestFullscreen();
}"""

FIND_LAYOUT_FAULTS_SCRIPT = f"""(figure) => {{
  const select = (query) => [...figure.querySelectorAll(query)].filter((part) => part.checkVisibility());
  const describe = (part) => `${{part.className || part.tagName}} "${{part.textContent.slice(0, 25)}}"`;
  const getBox = (part) => part.getBoundingClientRect();
  const barHeight = document.fullscreenElement ? 0 : document.querySelector(".book-bar").offsetHeight;

  function findFaults() {{
    const faults = ({FIND_LABEL_FAULTS_SCRIPT})(figure, {{ includeOverlaps: false }});
    const required = select(
      ".live-panel, .live-key, :is(.live-controls, .live-actions) > *, .live-primary label");
    scrollBy(0, Math.min(...required.map((part) => getBox(part).top)) - barHeight - 1);
    for (const part of required) {{
      const {{ left, right, top, bottom }} = getBox(part);
      const excess = Math.max(-left, right - innerWidth, barHeight - top, bottom - innerHeight);
      if (excess > 0.5) faults.push(`${{describe(part)}} is ${{Math.round(excess)}} px off screen`);
    }}
    const parts = [...required, ...select(".live-title, .live-secondary label, figcaption, .live-plot")];
    const boxes = parts.map(getBox);
    boxes.forEach((box, i) => boxes.slice(0, i).forEach((other, j) => {{
      const width = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const height = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
      if (width > 1 && height > 1 && !parts[j].contains(parts[i])) {{
        faults.push(`${{describe(parts[i])}} overlaps ${{describe(parts[j])}}`);
      }}
    }}));
    for (const panel of select(".live-plot > svg")) {{
      const fontSize = 12 * panel.getScreenCTM().a;
      const isThumbnail = panel.parentElement.nextElementSibling?.checkVisibility();
      if (isThumbnail || fontSize >= {MIN_TICK_FONT_SIZE}) continue;
      faults.push(`tick labels are ${{fontSize.toFixed(1)}} px`);
    }}
    return faults;
  }}

  const faults = findFaults();
  for (const button of select(".live-enlarge")) {{
    button.click();
    faults.push(...findFaults());
  }}
  figure.querySelector(".live-panel").click();
  return [...new Set(faults)];
}}"""


def open_themed_page(page: Page, directory: Path) -> None:
    """Load an empty chapter that has the book's frame and fonts. Its file is written to `directory`."""
    static_directory = Path(str(files("lib.course") / "theme" / "static"))
    links = "".join(
        f'<link rel="stylesheet" href="{(static_directory / f"{name}.css").as_uri()}">'
        for name in ("fonts", "frame", "text", "cells", "print")
    )
    spacer = '<div style="height: 100vh"></div>'
    path = directory / "themed.html"
    path.write_text(
        f'<!doctype html><meta charset="utf-8">{links}<style>{assets.build_stylesheet()}</style>'
        '<header class="book-bar">Book</header><nav id="book-contents" popover></nav>'
        f'<div class="book-page"><main><section>{spacer}<div class="cell_output"></div>'
        f"{spacer}</section></main></div><script>{assets.build_page_script()}</script>",
        encoding="utf-8",
    )
    page.goto(path.as_uri())
    page.evaluate("Promise.all([...document.fonts].map((font) => font.load())).then(() => null)")


def show_figure(page: Page, figure: Figure, screen: str) -> Locator:
    """Put `figure` in the page of `open_themed_page`, on `screen`, which is a key of `SCREEN_SIZES`."""
    width, height = SCREEN_SIZES[screen]
    if page.viewport_size != {"width": width, "height": height}:
        page.evaluate("document.fullscreenElement && document.exitFullscreen()")
        page.set_viewport_size({"width": width, "height": height})
    page.evaluate(_SHOW_FIGURE_SCRIPT, [figure.to_html(), screen == "fullscreen"])
    return page.locator("figure.live")


def find_layout_faults(figure: Locator) -> list[str]:
    """Scroll to `figure`, and list its parts that are off screen, overlap, are cut off or are too small.

    Each thumbnail is enlarged and checked in turn.
    """
    return figure.evaluate(FIND_LAYOUT_FAULTS_SCRIPT)
