"""Find the rows of a body that are not samples: repeated headers, footnotes and summaries."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from lib.files.body import Body
from lib.files.cells import format_cells, is_filled, is_number
from lib.files.diagnostics import Diagnostic, create_warning
from lib.files.grid import Grid, Row
from lib.files.summary_statistics import BlockStatistics

MAX_SUMMARY_ROW_COUNT = 10
MIN_SAMPLE_COUNT = 3
# Thresholds on the probability that a sample matches a statistic by coincidence.
DROP_PROBABILITY = 1e-4
WARN_PROBABILITY = 1e-2
PERIODIC_DROP_PROBABILITY = 1e-3  # a label that recurs only at the ends of blocks is evidence too
MAX_PERIODIC_ROW_COUNT = 10_000

_SUMMARY_LABEL_PATTERN = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|means?|averages?|avg|median|st\.? ?dev|standard (deviation|error))[:.]?"
)
# These also name genes, media and standards, so they count only beside a summary.
_STATISTIC_LABEL_PATTERN = re.compile(
    r"(?i)(s\.?d|std|s\.?e(\.?m)?|%? ?cv ?%?|n|count|min(imum)?|max(imum)?)[:.]?"
)
_SUBTOTAL_LABEL_PATTERN = re.compile(
    r"(?i)(means?|averages?|avg|median|sub-?total)\b|.* (total|mean|average)$"
)
_SUBTOTAL_KEYWORDS = ("mean", "average", "avg", "median", "total")


def drop_repeated_headers(grid: Grid, header: Row, body: Body) -> tuple[Body, list[Diagnostic]]:
    """Concatenated files each contribute their header."""
    headings = set(header.cells)
    column_index = next(
        (index for index in range(body.store.column_count) if index not in body.store.numbers), None
    )
    if column_index is None:
        return body, []
    candidates = [index for index, cell in enumerate(body.get_column(column_index)) if cell in headings]
    repeats = [index for index in candidates if set(body.get_row(index).cells) == headings]
    for row in map(body.get_row, repeats):
        if row.cells != header.cells:
            raise ValueError(
                f"The headings are repeated in another order in {grid.get_location(row.line)}. "
                "Put the columns of both tables in the same order, or save each table in its own file."
            )
    return body.drop_rows(repeats), _diagnose_rows("file_repeated_header", grid, body, repeats)


def drop_footer(grid: Grid, body: Body, column_count: int) -> tuple[Body, list[Diagnostic]]:
    """Drop the footnotes that end the table, and the rows above them that are labelled as summaries."""
    stop = len(body)
    while stop > 1 and column_count > 1 and is_footnote(body.get_row(stop - 1), body.get_row(stop - 2)):
        stop -= 1
    start, has_summary = stop, False
    labels: list[str] = []
    while start > 1:
        label = body.get_row(start - 1).label
        is_summary = bool(_SUMMARY_LABEL_PATTERN.fullmatch(label))
        if not (is_summary or _STATISTIC_LABEL_PATTERN.fullmatch(label)):
            break
        labels = labels or _get_labels(body)
        if label in labels[: start - 1]:  # a recurring "total" is a category, such as total lysate
            break
        start, has_summary = start - 1, has_summary or is_summary
    footer = range(start if has_summary else stop, len(body))
    return body.drop_rows(footer), _diagnose_rows("file_footer", grid, body, footer)


def is_footnote(row: Row, previous_row: Row) -> bool:
    is_separated = row.line > previous_row.line + 1 or row.label.startswith(("#", "*", "```"))
    return is_separated and sum(map(is_filled, row.cells)) == 1 and not is_number(row.label)


def find_summary_rows(
    grid: Grid, body: Body, columns: Sequence[np.ndarray]
) -> tuple[list[int], list[Diagnostic]]:
    """The indices of the rows whose values in the numeric `columns` are statistics of the rows above them."""
    labels = _get_labels(body)
    labelled = _find_subtotal_labels(labels)
    summaries = _find_subtotals(columns, labels, labelled) or _find_periodic_summaries(body, columns, labels)
    remaining = np.delete(np.arange(len(body)), summaries)
    if summaries:
        columns = [column[remaining] for column in columns]
    block, probability = _find_final_summaries(body.drop_rows(summaries), columns)
    block = remaining[block].tolist()
    suspects = set(labelled) or set(_find_detached_final_rows(body))
    if probability < DROP_PROBABILITY:
        summaries = sorted(summaries + block)
        suspects.update(range(block[0], len(body)))
    elif probability < WARN_PROBABILITY:
        suspects.update(block)
    return summaries, [
        *_diagnose_rows("file_summary_rows", grid, body, summaries),
        *_diagnose_rows("file_possible_summary_rows", grid, body, sorted(suspects.difference(summaries))),
    ]


def _diagnose_rows(code: str, grid: Grid, body: Body, row_indices: Iterable[int]) -> list[Diagnostic]:
    rows = [(row.line, row.label) for row in map(body.get_row, row_indices)]
    return [create_warning(code, file=grid.file_name, line_term=grid.line_term, rows=rows)] if rows else []


def _get_labels(body: Body) -> list[str]:
    """Each row's first non-empty cell, or "" if that is in a column already parsed as numbers."""
    labels = np.full(len(body), "", object)
    is_unlabelled = np.ones(len(body), bool)
    for index in range(body.store.column_count):
        is_first = is_unlabelled & body.get_filled_mask(index)
        if index not in body.store.numbers:
            labels[is_first] = np.array(format_cells(body.get_column(index)), object)[is_first]
        is_unlabelled &= ~is_first
        if not is_unlabelled.any():
            break
    return labels.tolist()


def _find_subtotal_labels(labels: list[str]) -> list[int]:
    joined = "\n".join(labels).lower()
    if not any(keyword in joined for keyword in _SUBTOTAL_KEYWORDS):
        return []
    return [index for index, label in enumerate(labels) if _SUBTOTAL_LABEL_PATTERN.match(label)]


def _find_subtotals(columns: Sequence[np.ndarray], labels: list[str], labelled: list[int]) -> list[int]:
    """Each `labelled` row that summarises the rows since the previous one, and the statistics below it."""
    subtotals: list[int] = []
    start = 0
    for index in labelled:
        if index < start:
            continue
        statistics, stop = BlockStatistics(columns, start, index), index
        while (
            stop < len(labels)
            and (stop == index or _is_statistic_label(labels[stop]))
            and statistics.estimate_coincidence(stop) is not None
        ):
            stop += 1
        subtotals += range(index, stop)
        start = max(stop, index + 1)
    return subtotals


def _find_periodic_summaries(body: Body, columns: Sequence[np.ndarray], labels: list[str]) -> list[int]:
    """Rows under any label, or none, that end the table and each block of it, and summarise their blocks."""
    if not 2 * (MIN_SAMPLE_COUNT + 1) <= len(body) <= MAX_PERIODIC_ROW_COUNT:
        return []
    # "wt Mittel" and "ko Mittel" have the same key. So do all numbers, and all rows with an empty first cell.
    keys = [
        ("" if is_number(label) else label.rpartition(" ")[2]) if is_filled else None
        for label, is_filled in zip(labels, body.get_filled_mask(0), strict=True)
    ]
    for row_count in (3, 2, 1):  # a mean may be followed by a standard deviation and a count
        starts = [index for index in range(len(keys)) if keys[index : index + row_count] == keys[-row_count:]]
        blocks = list(zip([0, *(start + row_count for start in starts)], starts, strict=False))
        if len(blocks) < 2 or any(stop - start < MIN_SAMPLE_COUNT for start, stop in blocks):
            continue
        probability = 1.0
        for start, stop in blocks:
            statistics = BlockStatistics(columns, start, stop)
            for index in range(stop, stop + row_count):
                coincidence = statistics.estimate_coincidence(index)
                probability = math.inf if coincidence is None else probability * coincidence
            if probability == math.inf:
                break
        if probability < PERIODIC_DROP_PROBABILITY:
            return [index for start in starts for index in range(start, start + row_count)]
    return []


def _is_statistic_label(label: str) -> bool:
    patterns = (_SUMMARY_LABEL_PATTERN, _STATISTIC_LABEL_PATTERN, _SUBTOTAL_LABEL_PATTERN)
    return any(pattern.fullmatch(word) for word in (label, *label.split()) for pattern in patterns)


def _find_final_summaries(body: Body, columns: Sequence[np.ndarray]) -> tuple[list[int], float]:
    """The final rows that best match statistics of all rows above, and the probability of a coincidence."""
    best: tuple[list[int], float] = ([], 1.0)
    for start in reversed(range(max(len(body) - MAX_SUMMARY_ROW_COUNT, MIN_SAMPLE_COUNT), len(body))):
        statistics = BlockStatistics(columns, 0, start)
        if statistics.estimate_coincidence(start) is None:
            continue
        matches = {
            index: match for index in range(start, len(body)) if (match := statistics.match_row(index))
        }
        # Several samples may lie near the mean, so each statistic is evidence only once.
        probabilities = dict(sorted(matches.values(), reverse=True))
        unmatched_count = len(body) - start - len(matches)
        probability = math.prod(probabilities.values()) * _weigh_label(body, start) * 100**unmatched_count
        if probability < best[1]:
            best = (list(matches), probability)
    return best


def _weigh_label(body: Body, row_index: int) -> float:
    """A factor on the probability of coincidence: above 1 if the row is labelled like the samples above."""

    def get_format(row: Row) -> str:
        return "0" if is_number(row.label) else re.sub(r"\d+", "0", row.label)

    row = body.get_row(row_index)
    above = [body.get_row(index) for index in range(max(row_index - 20, 0), row_index)]
    formats, row_format = set(map(get_format, above)), get_format(row)
    follows_only_gap = above[-1].line - above[0].line == len(above) - 1 and row.line > above[-1].line + 1
    if row_format in formats and row_format != "0":
        return 100.0
    if follows_only_gap or (row_format not in formats and (row_format == "0" or formats == {"0"})):
        return 0.02
    return 0.05 if row_format not in formats and 2 * len(formats) <= len(above) else 1.0


def _find_detached_final_rows(body: Body) -> range:
    """The last few rows, if only they lack a first cell, or if they follow the only blank line."""
    lines, has_first_cell = body.line_numbers, body.get_filled_mask(0)
    for start in range(max(len(body) - 3, MIN_SAMPLE_COUNT), len(body)):
        is_contiguous = lines[start - 1] - lines[0] == start - 1
        if is_contiguous and lines[start] > lines[start - 1] + 1 and start > 2 * (len(body) - start):
            return range(start, len(body))
        if has_first_cell[:start].all() and not has_first_cell[start:].any():
            return range(start, len(body))
    return range(0)
