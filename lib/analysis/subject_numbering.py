"""Find subjects whose numbering restarts in each condition, such as mice 1, 2 and 3 of each treatment.

Such a column has the same values as a factor of a factorial design. If its cells (one label in one condition)
are the groups and the column stays a feature, the intervals are valid under both interpretations.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from string import ascii_lowercase

import numpy as np
import pandas as pd

from lib.analysis import column_types
from lib.analysis.duplicates import compute_codes
from lib.analysis.group_detection import cross_codes, is_replicated
from lib.analysis.variance_tests import compute_f_test
from lib.numerics.validation import Matrix, Vector

MAX_LEVEL_COUNT = 12
MAX_CONDITION_COLUMN_COUNT = 4
MAX_COVARIATE_COUNT = 30
MAX_TESTED_ROW_COUNT = 5000
MAX_CELL_SIZE_RANGE = 2
# A test on a few subjects has little power, and a miss gives false effects, so these levels are lenient.
MAX_REPEAT_P_VALUE = 0.4  # the rows of a cell differ in no other condition
MAX_SERIES_P_VALUE = 0.1  # the rows of a cell are a series, such as a time course
MAX_COMMON_EFFECT_P_VALUE = 0.01

_ROMAN_NUMERALS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]


@dataclass(frozen=True, eq=False)
class NumberedSubjects:
    """`codes` numbers the combinations of `column` with `conditions`."""

    column: str
    conditions: list[str]
    codes: Vector
    p_value: float


def find_numbered_subjects(
    table: pd.DataFrame, features: pd.DataFrame, target: pd.Series, exempt: Collection[str]
) -> NumberedSubjects | None:
    """The column of `table`, other than those in `exempt`, whose cells differ most clearly in `target`."""
    numbered = [name for name in table.columns if name not in exempt and _is_numbering(table[name])]
    if not numbered:
        return None
    factors = [name for name in features.columns if 1 < _count_levels(features[name]) <= MAX_LEVEL_COUNT]
    factors = sorted(factors, key=lambda name: name in numbered)[:MAX_CONDITION_COLUMN_COUNT]
    # Of two columns that give the same cells, letters are more often the treatment.
    ranks = {name: (column_types.is_categorical(table[name]), -table[name].nunique()) for name in numbered}
    numbered.sort(key=ranks.__getitem__)
    candidates = (
        subjects
        for name in numbered[:MAX_CONDITION_COLUMN_COUNT]
        for conditions, max_p_value in _list_conditions(features, factors, name, numbered)
        if (subjects := _test_cells(table[name], conditions, features, target))
        and subjects.p_value < max_p_value
    )
    best = None
    for subjects in candidates:
        if best is None or (subjects.p_value < best.p_value and (subjects.codes != best.codes).any()):
            best = subjects
    return best


def _count_levels(values: pd.Series) -> int:
    first_count = values.iloc[: 4 * MAX_LEVEL_COUNT].nunique()
    return first_count if first_count > MAX_LEVEL_COUNT else values.nunique()


def _is_numbering(values: pd.Series) -> bool:
    """Whether the levels count from 1, A or I after a common prefix, and are not named as a condition."""
    if not 1 < _count_levels(values) <= MAX_LEVEL_COUNT:
        return False
    is_text = column_types.is_categorical(values)
    labels = [str(level).casefold() if is_text else f"{level:g}" for level in values.dropna().unique()]
    prefix = re.sub(r"(\d+|[a-z])$", "", min(labels))
    if any(map(column_types.is_condition_heading, [str(values.name), prefix])):
        return False
    suffixes = {label.removeprefix(prefix).lstrip("0") for label in labels}
    numbers = [str(number + 1) for number in range(len(labels))]
    return any(suffixes == set(order[: len(labels)]) for order in (numbers, ascii_lowercase, _ROMAN_NUMERALS))


def _list_conditions(
    features: pd.DataFrame, factors: list[str], column: str, numbered: list[str]
) -> Iterator[tuple[list[str], float]]:
    """Each set of `factors` within which `column` may number subjects, and the level of its test."""
    others = [name for name in factors if name != column]
    for count in range(1, len(others) + 1):
        for conditions in combinations(others, count):
            if all(name in conditions or name in numbered for name in others):
                yield list(conditions), MAX_REPEAT_P_VALUE
            elif all(
                column_types.is_categorical(features[name]) or features[name].nunique() == 2
                for name in conditions
            ):
                yield list(conditions), MAX_SERIES_P_VALUE


def _test_cells(
    labels: pd.Series, conditions: list[str], features: pd.DataFrame, target: pd.Series
) -> NumberedSubjects | None:
    """Test for differences between the cells of each condition. None if the cells cannot be subjects."""
    label_codes, condition_codes = compute_codes(labels), np.zeros(len(labels), dtype=int)
    for name in conditions:
        condition_codes = cross_codes(condition_codes, compute_codes(features[name]))
    cells = cross_codes(condition_codes, label_codes)
    if not _is_subject_layout(cells[labels.notna()], condition_codes[labels.notna()]):
        return None

    rows = np.random.default_rng(0).permutation(len(cells))[:MAX_TESTED_ROW_COUNT]
    covariates = features.drop(columns=[labels.name, *conditions], errors="ignore")
    covariates = covariates.iloc[rows, : min(MAX_COVARIATE_COUNT, len(rows) // 4)]
    outcomes = _encode_columns(target.iloc[rows].to_frame())
    covariate_matrix = _encode_columns(covariates)
    with_labels = np.column_stack([covariate_matrix, _encode_columns(labels.iloc[rows].to_frame())])
    null_error, null_df = _compute_residual_error(outcomes, covariate_matrix, condition_codes[rows])
    common_error, common_df = _compute_residual_error(outcomes, with_labels, condition_codes[rows])
    cell_error, cell_df = _compute_residual_error(outcomes, covariate_matrix, cells[rows])
    if not null_df > common_df > cell_df > 0:
        return None
    # A dose or a strain has the same effect in every condition, and unrelated subjects do not.
    common_p_value = compute_f_test(
        null_error - common_error, null_df - common_df, common_error - cell_error, common_df - cell_df
    )
    if common_p_value < MAX_COMMON_EFFECT_P_VALUE:
        return None
    p_value = compute_f_test(null_error - cell_error, null_df - cell_df, cell_error, cell_df)
    return NumberedSubjects(str(labels.name), conditions, cells, float(p_value))


def _is_subject_layout(cells: Vector, conditions: Vector) -> bool:
    """Whether the cells are replicated, and are equal in size or listed in blocks, unlike a survey's."""
    cells = pd.factorize(cells)[0]
    sizes = np.bincount(cells)
    if len(sizes) < 2 * len(np.unique(conditions)) or not is_replicated(cells):
        return False
    return bool(np.ptp(sizes) <= MAX_CELL_SIZE_RANGE or (np.diff(cells) >= 0).all())


def _encode_columns(table: pd.DataFrame) -> Matrix:
    """Standardised numbers and category indicators, with the mean in place of a missing value."""
    if table.columns.empty:
        return np.empty((len(table), 0))
    encoded = pd.get_dummies(table, drop_first=True).astype(float)
    return ((encoded - encoded.mean()) / encoded.std()).fillna(0.0).to_numpy()


def _compute_residual_error(outcomes: Matrix, covariates: Matrix, codes: Vector) -> tuple[float, int]:
    """The residual sum of squares and degrees of freedom of a fit with one intercept per code."""
    table = pd.DataFrame(np.column_stack([outcomes, covariates]))
    centred = (table - table.groupby(codes).transform("mean")).to_numpy()
    outcomes, covariates = np.hsplit(centred, [outcomes.shape[1]])
    covariates = covariates[:, np.linalg.norm(covariates, axis=0) > 1e-8]
    weights, _, rank, _ = np.linalg.lstsq(covariates, outcomes, rcond=1e-8)
    degrees_of_freedom = (len(codes) - len(np.unique(codes)) - int(rank)) * outcomes.shape[1]
    return float(((outcomes - covariates @ weights) ** 2).sum()), degrees_of_freedom
