"""Opens and runs notebooks in a real JupyterLab, for tests and benchmarks."""

import nbformat
from playwright.sync_api import Locator, Page

from lib.notebooks.transforms import KERNEL_SPEC
from tools.lab_server import LabServer

_KERNEL_TIMEOUT_MS = 120_000
_KERNEL_IS_IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"


def open_notebook(
    page: Page, lab: LabServer, name: str, notebook: nbformat.NotebookNode, interface: str = "lab"
) -> None:
    """Save the notebook as `name` in the server's directory, open it, and wait for its kernel."""
    notebook.metadata["kernelspec"] = KERNEL_SPEC
    nbformat.write(notebook, lab.directory / name)
    page.goto(lab.build_url(name, interface))
    wait_for_kernel(page)


def wait_for_kernel(page: Page) -> None:
    page.wait_for_function(_KERNEL_IS_IDLE, timeout=_KERNEL_TIMEOUT_MS)


def run_cell(page: Page, index: int, wait: bool = True) -> None:
    page.evaluate(
        """async ([index, wait]) => {
          jupyterapp.shell.currentWidget.content.activeCellIndex = index;
          const finished = jupyterapp.commands.execute("notebook:run-cell");
          if (wait) await finished;
        }""",
        [index, wait],
    )


def run_all(page: Page) -> None:
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")


def save_notebook(page: Page) -> None:
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")


def restart_kernel(page: Page) -> None:
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_for_kernel(page)


def scroll_to_cell(page: Page, index: int) -> Locator:
    """The cell at `index`. JupyterLab does not lay out the cells that are far from the viewport."""
    page.evaluate("(index) => jupyterapp.shell.currentWidget.content.scrollToItem(index, 'start')", index)
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def shut_down_kernel(page: Page) -> None:
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
