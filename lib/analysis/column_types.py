"""Distinguish measurements from identifiers, row counters and amounts written as text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lib.files.cells import CENSORED_VALUE_PATTERN, is_name_heading, is_number
from lib.numerics.validation import Vector

MIN_COUNTER_LENGTH = 8
_MAX_INSPECTED_COUNT = 100

# An upper-case letter straight after the digits is more often a name, such as the well 5A, than a unit.
_AMOUNT_PATTERN = re.compile(r"[-−~]?\d+([.,]\d+)?( [^\W\d_]|[a-zµμ]| ?[%°]|M$)[^\s\d]{0,7}")
_NUMBER_NOTATION_PATTERN = re.compile(r"[-−]?\d[\d.,]* ?(±|\+/?-|[x×*] ?10\^?) ?[-−⁻]?[\d.,⁰¹²³⁴-⁹]+")
# Days 1 to 30 have the same values as a row counter. This only ever keeps a column, and never removes one.
_SERIES_HEADING_PATTERN = re.compile(
    r"(?<![a-z])(time(point)?|(sec|second|min|minute|hour|day|week|month|year|cycle|generation|passage)s?|"
    r"age|dose|conc(entration)?|temp(erature)?|ph|length|position)(?![a-z])",
    re.IGNORECASE,
)
# Diets 1 and 2 have the same values as mice 1 and 2. No heading is needed to detect subjects.
_CONDITION_HEADING_PATTERN = re.compile(
    r"treatment|condition|group|arm|factor|level|drug|compound|diet|medium|genotype|strain|variety|species|"
    r"sex|stage|grade",
    re.IGNORECASE,
)


def is_series_heading(heading: str) -> bool:
    return bool(_SERIES_HEADING_PATTERN.search(heading))


def is_condition_heading(heading: str) -> bool:
    """Whether `heading` names an experimental condition, unlike "mouse in group" or "strain replicate"."""
    words = re.findall(r"[^\W\d_]+", heading)
    return bool(words) and all(
        is_series_heading(word) or _CONDITION_HEADING_PATTERN.fullmatch(word) for word in words
    )


def is_categorical(values: pd.Series) -> bool:
    return values.dtype.kind not in "iuf"


def is_amount(label: str) -> bool:
    """Whether `label` is a number with a unit, such as "5 mM", or is written as "5 ± 1" or "5x10^6"."""
    return bool(_AMOUNT_PATTERN.fullmatch(label) or _NUMBER_NOTATION_PATTERN.fullmatch(label))


def is_integral(numbers: Vector) -> bool:
    """Whether every value is an integer or NaN."""
    return numbers.dtype.kind in "iu" or not any(
        (part > np.floor(part)).any() for part in (numbers[:_MAX_INSPECTED_COUNT], numbers)
    )


def is_consecutive(distinct_numbers: Vector) -> bool:
    """Whether these are integers that mostly go up in ones, such as 1 to 12, or 101 to 106 and 201 to 206."""
    return is_integral(distinct_numbers) and bool((np.diff(np.sort(distinct_numbers)) == 1).mean() >= 0.8)


def is_row_counter(values: pd.Series) -> bool:
    """Whether `values` are consecutive integers in any order, with hardly any repeats."""
    if is_categorical(values) or not is_integral(values.to_numpy(dtype=float)):
        return False
    distinct = values.dropna().unique().astype(float)
    return len(distinct) >= max(MIN_COUNTER_LENGTH, 0.95 * values.count()) and is_consecutive(distinct)


def is_identifier(values: pd.Series) -> bool:
    """Whether `values` are mostly distinct text, or integers under a heading that marks names."""
    if is_categorical(values):
        threshold = max(2, values.count() / 2)
        # For a column of distinct names, the first half of the rows is enough.
        return values.iloc[: int(threshold) + 1].nunique() > threshold or values.nunique() > threshold
    return is_name_heading(str(values.name)) and is_integral(values.to_numpy(dtype=float))


def has_serial_labels(labels: Sequence[str]) -> bool:
    """Whether the distinct `labels` are numbered copies of one or two stems, such as m1, m2, f1 and f2."""
    if not all(re.search(r"\d", label) for label in labels) or find_text_amounts(labels):
        return False
    stems = {re.sub(r"\d+", "#", label) for label in labels}
    return len(stems) <= max(1, len(labels) / 2)


def find_text_amounts(labels: Sequence[str]) -> list[str]:
    """The first distinct `labels`, if most are amounts or are numbers beside a marker such as "n.d."."""
    labels = list(labels[:_MAX_INSPECTED_COUNT])
    amount_count = sum(is_amount(label) or is_number(label) for label in labels)
    marker_count = sum(bool(CENSORED_VALUE_PATTERN.fullmatch(label)) for label in labels)
    is_majority = 2 * (amount_count + marker_count) > max(len(labels), 2)
    return labels if amount_count and is_majority and not all(map(is_number, labels)) else []


def is_numbered_level(values: pd.Series) -> bool:
    """Whether `values` are three or more recurring integers that count from 0 or 1, as batch numbers do."""
    if is_categorical(values) or not is_integral(numbers := values.to_numpy(dtype=float)):
        return False
    levels, sizes = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if not 2 < len(levels) <= len(numbers) / 2 or np.ptp(levels) != len(levels) - 1:
        return False
    # Counts and genotypes also start at 0, but their levels are seldom of equal size.
    return bool(levels[0] == 1 or (levels[0] == 0 and np.ptp(sizes) <= 1))
