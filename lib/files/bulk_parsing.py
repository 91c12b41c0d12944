"""Parse the body of a large text file with pandas, where that gives the same cells as the `csv` module."""

import csv
import io
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from lib.files.body import Body, Indices
from lib.files.byte_scanning import find_offsets, map_chunks
from lib.files.cells import (
    NUMBER_PATTERNS,
    Cell,
    compute_filled_mask,
    is_filled,
    is_name_heading,
    is_number,
    select_texts,
)
from lib.files.delimited import split_line
from lib.files.grid import HEAD_ROW_COUNT, Grid, Row
from lib.files.threads import map_batches

MIN_BULK_ROW_COUNT = HEAD_ROW_COUNT  # a shorter file has already been split in full
CHUNK_ROW_COUNT = 10_000

_MAX_MAGNITUDE = 1e200  # pandas accepts "inf" and exponents that NUMBER_PATTERNS rejects
_QUOTE, _LINE_FEED, _CARRIAGE_RETURN, _ZERO = b'"\n\r0'


class _IrregularTextError(Exception):
    """pandas and the `csv` module may split this text differently."""


def parse_bulk(
    grid: Grid,
    header: Row,
    head: list[Row],
    decimal: str | None,
    text: Collection[str],
    missing: Collection[str],
) -> Body | None:
    """The rows from `head[0]` to the end of the file, or None if the `csv` module has to split them."""
    content, separator = grid.content, grid.separator
    if content is None or separator is None or len(grid.rows) < MIN_BULK_ROW_COUNT or b"\x00" in content:
        return None
    column_count = max(len(row.cells) for row in head)
    # A repeat of an all-numeric header would be parsed as data.
    has_text_heading = any(heading not in missing and not is_number(heading) for heading in header.cells)
    if separator not in "\t;,|" or separator == decimal or not has_text_heading:
        return None
    if column_count > len(header.cells) + 1:
        return None
    text_indices, head_decimal = _predict_column_types(header, head[:20], column_count, text, missing)
    decimal = decimal or ("." if separator == "," else head_decimal)
    try:
        store = BulkStore(content, separator, decimal, head[0].line, column_count)
        store.parse_columns(text_indices, missing)
    except _IrregularTextError, pd.errors.ParserError, csv.Error:
        return None
    return Body(store, np.arange(len(store.line_numbers))).drop_rows(store.find_blank_rows())


def _predict_column_types(
    header: Row, rows: list[Row], column_count: int, text: Collection[str], missing: Collection[str]
) -> tuple[set[int], str]:
    """The indices of text columns, and the decimal mark. A wrong prediction only costs a second pass."""
    text_indices, decimal = set(), "."
    for index in range(column_count):
        heading = header.get_text(index)
        values = [value for row in rows if (value := row.get_text(index)) not in missing]
        if not values or heading in text or is_name_heading(heading):
            text_indices.add(index)
        elif not all(map(NUMBER_PATTERNS["."].fullmatch, values)):
            if all(map(NUMBER_PATTERNS[","].fullmatch, values)):
                decimal = ","
            else:
                text_indices.add(index)
    return text_indices, decimal


class BulkStore:
    """A `CellStore` with one row per line. The text of a numeric column is only read on request."""

    def __init__(
        self, content: bytes, separator: str, decimal: str, first_line: int, column_count: int
    ) -> None:
        self._content, self._separator = content, separator
        self._offsets = _find_line_offsets(content)[first_line - 1 :]
        _check_quotes(content, self._offsets, separator)
        before_spaces = np.frombuffer(content, np.uint8)[find_offsets(content, b" ") - 1]
        self._has_initial_spaces = bool(np.isin(before_spaces, [ord(separator), _LINE_FEED]).any())
        self._rows: dict[int, Row] = {}
        self._texts: dict[int, list[Cell]] = {}
        self.decimal, self.column_count = decimal, column_count
        self.line_numbers = first_line + np.arange(len(self._offsets) - 1)
        self.cell_counts = np.full(len(self.line_numbers), column_count)
        self.numbers: dict[int, np.ndarray] = {}

    def parse_columns(self, text_indices: set[int], missing: Collection[str]) -> None:
        numeric_indices = [index for index in range(self.column_count) if index not in text_indices]
        chunks = self._parse_chunks(
            dtype=dict.fromkeys(text_indices, object), na_values=dict.fromkeys(numeric_indices, list(missing))
        )
        if sum(len(chunk[0]) for chunk in chunks) != len(self.line_numbers):
            raise _IrregularTextError  # every row is identified by its line
        parts = list(zip(*chunks, strict=True))
        self._texts = {index: np.concatenate(parts[index]).tolist() for index in text_indices}
        columns = map_batches(
            lambda indices: (_join_numbers(parts[index]) for index in indices),
            range(self.column_count),
            self.column_count if len(chunks) == 1 else 1,
        )
        self.numbers = {index: values for index in numeric_indices if (values := columns[index]) is not None}
        self.read_columns([index for index in numeric_indices if index not in self.numbers])
        if np.diff(self._offsets).max() > csv.field_size_limit() and any(
            max(map(len, select_texts(cells))) > csv.field_size_limit() for cells in self._texts.values()
        ):
            raise _IrregularTextError
        # pandas pads a short row, so only a row with an empty last cell can be short.
        for index in self._find_empty_cells(
            self.column_count - 1, np.arange(len(self.line_numbers))
        ).tolist():
            self.cell_counts[index] = self._count_cells(index)

    def find_blank_rows(self) -> list[int]:
        candidates = np.arange(len(self.line_numbers))
        for column_index in sorted(range(self.column_count), key=self._texts.__contains__):
            candidates = self._find_empty_cells(column_index, candidates)
        return [index for index in candidates.tolist() if not any(map(is_filled, self.read_row(index).cells))]

    @cached_property
    def has_zero_padded_numbers(self) -> bool:
        """Whether a cell such as 007 is in a column that has been read only as numbers."""
        body = memoryview(self._content)[self._offsets[0] - 1 :]
        texts = ("\n".join(("", *select_texts(cells))).encode() for cells in self._texts.values())
        count_in_texts = sum(_count_zero_padded(text, self._separator) for text in texts)
        return _count_zero_padded(body, self._separator) > count_in_texts

    def read_row(self, index: int) -> Row:
        if index not in self._rows:
            cells = split_line(self._get_line(index).decode(), self._separator)
            self._rows[index] = Row(int(self.line_numbers[index]), tuple(cells))
        return self._rows[index]

    def read_columns(self, column_indices: Sequence[int]) -> list[list[Cell]]:
        if unread := [index for index in column_indices if index not in self._texts]:
            starts = range(0, 1, len(self.line_numbers))  # one chunk
            (columns,) = self._parse_rows(starts, usecols=unread, dtype=object, na_filter=False)
            self._texts |= {
                index: cells.tolist() for index, cells in zip(sorted(unread), columns, strict=True)
            }
        return [self._texts[index] for index in column_indices]

    def _parse_chunks(self, **options: Any) -> list[list[np.ndarray]]:
        """The columns of each chunk of rows. pandas releases the GIL, but only parallelises a path itself."""
        starts = range(0, len(self.line_numbers), CHUNK_ROW_COUNT)
        if any(self._count_cells(start) > self.column_count for start in starts):
            raise _IrregularTextError  # pandas does not reject the excess cells of a chunk's first row
        # Each thread has one reader, because creating a reader takes as long as parsing 1,000 rows.
        return map_batches(partial(self._parse_rows, **options), starts)

    def _parse_rows(self, starts: range, **options: Any) -> list[list[np.ndarray]]:
        """The columns of each chunk of `starts.step` rows."""
        stream = io.BytesIO(self._content)  # shares the buffer, where a slice would copy it
        stream.seek(self._offsets[starts[0]])
        with pd.read_csv(
            stream,
            sep=self._separator,
            decimal=self.decimal,
            names=range(self.column_count),
            nrows=len(starts) * starts.step,
            chunksize=starts.step,
            skipinitialspace=self._has_initial_spaces,  # this option slows the tokeniser
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **options,
        ) as reader:
            return [[values.to_numpy() for _, values in frame.items()] for frame in reader]

    def _get_line(self, index: int) -> bytes:
        return self._content[self._offsets[index] : self._offsets[index + 1]]

    def _count_cells(self, index: int) -> int:
        line = self._get_line(index)
        if _QUOTE in line:
            return len(split_line(line.decode(), self._separator))
        return line.count(self._separator.encode()) + 1

    def _find_empty_cells(self, column_index: int, row_indices: Indices) -> Indices:
        """Those of `row_indices` whose cell is empty, or is a missing value in a numeric column."""
        if column_index in self.numbers:
            return row_indices[np.isnan(self.numbers[column_index][row_indices])]
        cells = self._texts[column_index]
        return row_indices[~compute_filled_mask([cells[index] for index in row_indices.tolist()])]


def _join_numbers(parts: Sequence[np.ndarray]) -> np.ndarray | None:
    """The chunks of a column as one array, or None if any cell is not a number."""
    if not all(part.dtype.kind in "if" for part in parts):
        return None
    values = np.concatenate(parts)
    return None if values.dtype.kind == "f" and (np.abs(values) > _MAX_MAGNITUDE).any() else values


def _find_line_offsets(content: bytes) -> Indices:
    """The offset of each line, followed by the length of `content`."""
    following = np.frombuffer(content, np.uint8).take(find_offsets(content, b"\r") + 1, mode="clip")
    if (following != _LINE_FEED).any():
        raise _IrregularTextError
    final_offset = np.array([] if content.endswith(b"\n") else [len(content)], np.intp)
    return np.concatenate([[0], find_offsets(content, b"\n") + 1, final_offset])


def _check_quotes(content: bytes, line_offsets: Indices, separator: str) -> None:
    """Require each pair of quotes to enclose a whole cell on one line. pandas accepts malformed quoting."""
    offsets = find_offsets(content, b'"')
    offsets = offsets[offsets >= line_offsets[0]]
    buffer = np.frombuffer(content, np.uint8)
    boundaries = [ord(separator), _QUOTE, _LINE_FEED, _CARRIAGE_RETURN]
    neighbours = buffer.take(np.concatenate([offsets[::2] - 1, offsets[1::2] + 1]), mode="clip")
    if (np.searchsorted(offsets, line_offsets) % 2).any() or not np.isin(neighbours, boundaries).all():
        raise _IrregularTextError


def _count_zero_padded(content: bytes | memoryview, separator: str) -> int:
    """The number of times that a zero and another digit follow a separator, a quote or white space."""

    def count_in_chunk(_: int, chunk: np.ndarray) -> int:
        is_boundary = (chunk[:-2] == ord(separator)) | (chunk[:-2] <= _QUOTE)
        return int(np.count_nonzero(is_boundary & (chunk[1:-1] == _ZERO) & (chunk[2:] - _ZERO < 10)))

    return sum(map_chunks(count_in_chunk, content, overlap=2))
