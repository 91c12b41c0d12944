"""Decide which columns hold numbers, infer their decimal marks, and convert them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import filterfalse, repeat

import numpy as np

from lib.files.body import Body
from lib.files.cells import (
    ANY_NUMBER_PATTERN,
    NUMBER_PATTERNS,
    NUMERIC_IDENTIFIER_PATTERN,
    Cell,
    Percentage,
    format_cell,
    is_identifier_column,
    is_name_heading,
    normalise_number_texts,
    select_texts,
)
from lib.files.diagnostics import Diagnostic, create_warning
from lib.files.errors import OptionError
from lib.files.grid import Grid, Location
from lib.files.progress import track_progress
from lib.formatting import quote_value

_MAX_EXACT_INTEGER = 2**53
_SAMPLE_CELL_COUNT = 20
# Searching a column as one string, with a line break before each cell, is much faster than cell by cell.
# The first lookahead is a fast path for the commonest format.
_MISMATCH_PATTERNS = {
    mark: re.compile(rf"\n(?!-?[0-9]++[{mark}]?[0-9]*+\n)(?!{pattern.pattern}(?:\n|\Z))(.+)")
    for mark, pattern in NUMBER_PATTERNS.items()
}
_NOT_A_WORD_PATTERN = re.compile(r"\n[^A-Za-z\n]")
_FLOAT_TRANSLATIONS = {".": str.maketrans("", "", ", '%"), ",": str.maketrans(",", ".", ". '%")}


class ColumnProfile:
    """The evidence in `cells` on whether a column is numeric, and on its decimal mark.

    If the column's numbers are already `parsed`, `cells` is a sample of it.
    """

    def __init__(
        self, name: str, cells: list[Cell], missing: Collection[str], parsed: np.ndarray | None = None
    ) -> None:
        self.name, self.cells, self.parsed = name, normalise_number_texts(cells), parsed
        counts = Counter(self.cells)
        for marker in counts.keys() & missing:
            del counts[marker]
        self._values = list(counts)
        self._numbers: dict[str, np.ndarray] = {}
        texts, words = select_texts(self._values), []
        self._set_number_texts(texts)
        if all(self.mismatches.values()):
            words = list(filterfalse(ANY_NUMBER_PATTERN.fullmatch, texts))
            self._set_number_texts(
                [] if len(words) == len(texts) else list(filter(ANY_NUMBER_PATTERN.fullmatch, texts))
            )
        # Distinct values count too, since "n.d." or "<0.1" can fill most of a column of measurements.
        self.is_mostly_numeric = (
            len(words) < len(counts)
            and (2 * sum(map(counts.__getitem__, words)) <= counts.total() or 2 * len(words) < len(counts))
            and not (texts and is_identifier_column(name, texts))
        )
        has_percentages = "%" in self._joined or (
            len(texts) < len(counts) and Percentage in set(map(type, counts))
        )
        self.percentages = (
            [cell for cell in counts if format_cell(cell).endswith("%")] if has_percentages else []
        )
        # Beside a plain number, 5% may be 5 or 0.05, so the sign is dropped only if every cell has it.
        self.invalid_cells: Sequence[Cell] = words or (
            self.percentages if len(self.percentages) < len(counts) else []
        )
        self.is_numeric = self.is_mostly_numeric and not self.invalid_cells

    def _set_number_texts(self, texts: list[str]) -> None:
        self.number_texts, self._joined = texts, "\n".join(("", *texts))
        matches = {mark: pattern.search(self._joined) for mark, pattern in _MISMATCH_PATTERNS.items()}
        # The first number that is invalid with each decimal mark.
        self.mismatches = {mark: match[1] if match else "" for mark, match in matches.items()}

    @property
    def proven_mark(self) -> str | None:
        """The decimal mark that the column's own cells require, if any."""
        return "," if self.mismatches["."] else "." if self.mismatches[","] else None

    @property
    def marks_present(self) -> set[str]:
        return {mark for mark in NUMBER_PATTERNS if mark in self._joined}

    def convert_cells(self, decimal: str) -> np.ndarray:
        """The column's values, with NaN for each cell that is not a number with this decimal mark."""
        if self.parsed is not None:
            return self.parsed
        if decimal not in self._numbers:
            texts = self.number_texts
            if self.mismatches[decimal]:
                texts = list(filter(NUMBER_PATTERNS[decimal].fullmatch, texts))
            numbers = map(float, "\n".join(texts).translate(_FLOAT_TRANSLATIONS[decimal]).split())
            lookup: dict[Cell, float] = dict(zip(texts, numbers, strict=True))
            lookup |= {cell: float(cell) for cell in self._values if not isinstance(cell, str)}
            self._numbers[decimal] = np.fromiter(
                map(lookup.get, self.cells, repeat(np.nan)), float, len(self.cells)
            )
        return self._numbers[decimal]

    def convert_to_numbers(self, decimal: str) -> np.ndarray:
        """The values of a numeric column, as integers if all are whole."""
        numbers = self.convert_cells(decimal)
        if numbers.dtype.kind == "f" and not (
            numbers[0].is_integer() and (numbers == np.round(numbers)).all()
        ):
            return numbers
        if numbers.min() > -_MAX_EXACT_INTEGER and numbers.max() < _MAX_EXACT_INTEGER:
            return numbers.astype(np.int64, copy=False)
        if self.parsed is None and all(isinstance(cell, str) and cell.isdigit() for cell in self.cells):
            return np.array(list(map(int, select_texts(self.cells))), np.int64)
        return numbers.astype(float, copy=False)


def profile_columns(
    grid: Grid, body: Body, column_indices: dict[str, int], missing: Collection[str], decimal: str | None
) -> list[ColumnProfile]:
    """Profile each column that may hold numbers: from a sample if its parsed numbers are conclusive."""

    def profile_in_full(names: list[str]) -> dict[str, ColumnProfile]:
        columns = zip(names, body.get_columns([column_indices[name] for name in names]), strict=True)
        steps = track_progress(columns, "Parsing columns", len(names) * len(body), len(names))
        return {name: profile for name, cells in steps if (profile := _profile_cells(name, cells, missing))}

    samples = {name: _profile_sample(name, index, body, missing) for name, index in column_indices.items()}
    profiles = {name: profile for name, profile in samples.items() if profile}
    profiles |= profile_in_full([name for name in column_indices if name not in profiles])
    numeric = [profile for profile in profiles.values() if profile.is_numeric]
    if decimal is None and not _is_mark_conclusive(numeric, grid, body.store.decimal):
        profiles |= profile_in_full(
            [
                p.name
                for p in numeric
                if p.parsed is not None
                and p.number_texts
                and p.parsed.dtype.kind == "f"
                and not p.proven_mark
            ]
        )
    return [profiles[name] for name in column_indices if name in profiles]


def _profile_cells(name: str, cells: list[Cell], missing: Collection[str]) -> ColumnProfile | None:
    """The profile of a whole column, or None if each cell is empty or starts with a letter."""
    types = set(map(type, cells))
    if types == {str} and not _NOT_A_WORD_PATTERN.search("\n".join(("", *select_texts(cells)))):
        return None
    if types in ({float}, {float, str}):
        # A workbook's numbers need no parsing, if its other cells are all missing values.
        values = np.array(cells, object)
        is_text = np.fromiter(map(isinstance, cells, repeat(str)), bool, len(cells))
        if all(text in missing for text in values[is_text]):
            values[is_text] = np.nan
            return ColumnProfile(name, [values[is_text.argmin()]], missing, values.astype(float))
    return ColumnProfile(name, cells, missing)


def _profile_sample(
    name: str, column_index: int, body: Body, missing: Collection[str]
) -> ColumnProfile | None:
    """The profile of a parsed column, or None if its other cells could show that it holds identifiers."""
    numbers = body.get_numbers(column_index)
    if numbers is None or is_name_heading(name):
        return None
    sampled = numbers if np.isnan(numbers[:_SAMPLE_CELL_COUNT]).any() else numbers[:_SAMPLE_CELL_COUNT]
    cells = body.get_cells(column_index, np.flatnonzero(~np.isnan(sampled))[:_SAMPLE_CELL_COUNT])
    profile = ColumnProfile(name, cells, missing, numbers)
    if not profile.is_numeric:
        return None
    if all(map(NUMERIC_IDENTIFIER_PATTERN.fullmatch, profile.number_texts)) and (
        np.nanmax(numbers) >= _MAX_EXACT_INTEGER or body.store.has_zero_padded_numbers
    ):
        return None
    return profile


def _is_mark_conclusive(profiles: list[ColumnProfile], grid: Grid, mark: str) -> bool:
    """Whether further cells with the decimal mark `mark` would leave `infer_decimal_marks` unchanged."""
    if proven := {profile.proven_mark for profile in profiles} - {None}:
        return proven == {mark}
    return mark == "." and grid.separator != ";" and not any("," in p.marks_present for p in profiles)


def estimate_values(profiles: list[ColumnProfile], decimal: str | None) -> list[np.ndarray]:
    """The mostly numeric columns as numbers, with the likeliest decimal mark and without raising an error."""
    has_comma = any(profile.is_numeric and profile.proven_mark == "," for profile in profiles)
    return [
        profile.convert_cells(decimal or profile.proven_mark or ("," if has_comma else "."))
        for profile in profiles
        if profile.is_mostly_numeric
    ]


def locate_cell(profile: ColumnProfile, cell: Cell, grid: Grid, body: Body) -> Location:
    return grid.get_location(int(body.line_numbers[profile.cells.index(cell)]))


def infer_decimal_marks(
    profiles: list[ColumnProfile], grid: Grid, body: Body, decimal: str | None
) -> tuple[dict[str, str], list[Diagnostic]]:
    """Each numeric column's decimal mark. One such as 1,234 follows the other columns, if they agree."""

    def describe_cell(profile: ColumnProfile, cell: str) -> str:
        return f"{quote_value(cell)} in {locate_cell(profile, cell, grid, body)}"

    for profile in profiles:
        name, mismatches = quote_value(profile.name), profile.mismatches
        if decimal is not None and mismatches[decimal]:
            raise OptionError(
                f"Column {name} has {describe_cell(profile, mismatches[decimal])}, which is not a number "
                f'with decimal="{decimal}". Correct that cell, or omit decimal=.',
                "decimal",
                NUMBER_PATTERNS,
            )
        if all(mismatches.values()):
            raise OptionError(
                f"Column {name} mixes decimal marks: {describe_cell(profile, mismatches['.'])} and "
                f"{describe_cell(profile, mismatches[','])}. Use one mark throughout, "
                f"or set text=[{name}] if the cells are labels.",
                "text",
                [profile.name],
            )
    marks = {profile.name: decimal or profile.proven_mark or "." for profile in profiles}
    proven = {mark for profile in profiles if (mark := profile.proven_mark)}
    diagnostics = []
    for profile in profiles:
        present = profile.marks_present
        if decimal or profile.proven_mark or not present:
            continue
        # Semicolons suggest a decimal-comma locale. Otherwise a point is a decimal point.
        if not proven and present == {"."} and grid.separator != ";":
            continue
        cell = next(text for text in profile.number_texts if "," in text or "." in text)
        integer = cell.replace(",", "").replace(".", "")
        if len(proven) != 1 or len(present) > 1:
            raise OptionError(
                f"Column {quote_value(profile.name)} has {describe_cell(profile, cell)}, which could mean "
                f'{cell.replace(",", ".")} or {integer}. Set decimal="," or decimal=".".',
                "decimal",
                NUMBER_PATTERNS,
            )
        (marks[profile.name],) = proven
        if present != proven:
            location = locate_cell(profile, cell, grid, body)
            diagnostics.append(
                create_warning(
                    "file_thousands_separator",
                    location=location,
                    value=cell,
                    number=integer,
                    decimal=marks[profile.name],
                )
            )
    return marks, diagnostics
