"""Find the columns that may identify repeated measures, from their values alone.

There are three kinds of evidence. A column is `nested` if a feature or the target is constant within each of
its levels. It is `repeated` if it holds many recurring labels. A numeric feature is `clustered` if the
target's means at its values depart from any smooth trend, as they do for numbered subjects and not for doses.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Literal

import numpy as np
import pandas as pd

from lib.analysis import column_types
from lib.analysis.column_types import is_categorical
from lib.analysis.duplicates import compute_codes, compute_match_probability
from lib.analysis.feature_selection import MAX_DEFAULT_LEVEL_COUNT, MAX_SERIAL_LEVEL_COUNT
from lib.analysis.variance_tests import compute_f_test, compute_lack_of_fit
from lib.numerics.validation import Matrix, Vector

MIN_GROUP_COUNT = 3
MIN_SUBJECT_COUNT = 5  # a feature with fewer labels is a condition, unless another is nested in it
MIN_LARGE_LEVEL_COUNT = 10
MIN_UNAMBIGUOUS_LEVEL_COUNT = 6  # fewer word labels are more often conditions than subjects
_SCREENING_ROW_COUNT = 1000


@dataclass(frozen=True, eq=False)
class Factor:
    """A column whose values recur. `codes` numbers its levels from 0."""

    name: str
    values: pd.Series
    codes: Vector
    has_unit: bool

    @cached_property
    def sizes(self) -> Vector:
        return np.bincount(self.codes)

    @property
    def level_count(self) -> int:
        return len(self.sizes)

    @property
    def is_text(self) -> bool:
        return is_categorical(self.values)

    @cached_property
    def is_serial(self) -> bool:
        """Whether the levels are numbered labels, or the integers from 0 or 1."""
        if not self.is_text and (self.has_unit or self.values.min() not in (0, 1)):
            return False
        levels = self.values.dropna().unique()
        return column_types.has_serial_labels(levels) if self.is_text else column_types.is_consecutive(levels)

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column has too many labels to be a default feature, or has a heading such as "id"."""
        max_count = MAX_SERIAL_LEVEL_COUNT if self.is_serial else MAX_DEFAULT_LEVEL_COUNT
        return column_types.is_identifier(self.values) or (self.is_text and self.level_count > max_count)

    @property
    def is_label(self) -> bool:
        return self.is_text or self.is_serial or self.is_identifier

    @property
    def is_replicated(self) -> bool:
        return is_replicated(self.codes)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A possible grouping of the rows. `nested_column` is constant within each group."""

    column: str
    codes: Vector
    evidence: Literal["nested", "repeated", "clustered"]
    is_label: bool  # a label is dropped from the default features, and a measurement is kept
    is_ambiguous: bool = False
    nested_column: str | None = None


class GroupDetector:
    """`table` has every column that may be a factor. All three tables have the same rows."""

    def __init__(
        self,
        table: pd.DataFrame,
        features: pd.DataFrame,
        target: pd.Series,
        requested: Collection[str],
        columns_with_units: Collection[str],
    ) -> None:
        self._features, self._target, self._requested = features, target, requested
        self._factors = [
            factor
            for name in table.columns
            if (factor := _create_factor(table[name], name in features.columns, name in columns_with_units))
        ]

    def find_candidates(self) -> Iterator[list[Candidate]]:
        """Lists of candidates, from the strongest evidence to the weakest. Each is computed on demand."""
        labels = [factor for factor in self._factors if self._is_label(factor)]
        yield list(filter(None, map(self._check_nesting, labels)))
        yield list(filter(None, map(self._check_repetition, labels)))
        numbers = [factor for factor in self._factors if not factor.is_text and factor.is_replicated]
        yield list(
            filter(None, (self._check_nesting(factor) for factor in numbers if not self._is_label(factor)))
        )
        yield list(filter(None, (self._check_lack_of_fit(factor, len(numbers)) for factor in numbers)))

    def _is_label(self, factor: Factor) -> bool:
        return factor.is_text or (factor.is_label and factor.name not in self._requested)

    def _is_only_feature(self, factor: Factor) -> bool:
        return self._features.shape[1] == 1 and factor.name in self._features.columns

    def _is_default_feature(self, factor: Factor) -> bool:
        return factor.name in self._features.columns and factor.name not in self._requested

    @cached_property
    def _variables(self) -> pd.DataFrame:
        """The features, then the target."""
        return pd.concat([self._features, self._target], axis=1)

    @cached_property
    def _category_codes(self) -> list[Vector]:
        return [compute_codes(values) for _, values in self._features.items() if is_categorical(values)]

    @cached_property
    def _variable_matrix(self) -> Matrix:
        columns = [
            np.where(values.isna(), np.nan, pd.factorize(values)[0]) if is_categorical(values) else values
            for _, values in self._variables.items()
        ]
        return np.array(columns, dtype=float).T

    def _check_nesting(self, factor: Factor) -> Candidate | None:
        if self._is_only_feature(factor) or not (factor.is_text or factor.level_count > MIN_GROUP_COUNT):
            return None
        is_label = self._is_label(factor)
        max_p_value = (0.1 if is_label else 0.001 / len(self._factors)) / self._features.shape[1]
        repeat_count = len(factor.codes) - factor.level_count
        nested = [
            values
            for values in self._find_constant_variables(factor)
            if compute_match_probability(values) ** repeat_count < max_p_value
        ]
        evidence = [values for values in nested if self._is_subject_property(values, factor)]
        if not evidence or _is_condition_label(factor, nested):
            return None
        if is_label:
            is_ambiguous = not factor.is_serial and factor.level_count < MIN_UNAMBIGUOUS_LEVEL_COUNT
        else:
            # Integers may be ear tags, which must not be a feature, or doses, which must.
            is_ambiguous = not factor.has_unit and column_types.is_integral(factor.values.to_numpy())
        is_ambiguous &= self._is_default_feature(factor)
        return Candidate(factor.name, factor.codes, "nested", is_label, is_ambiguous, str(evidence[0].name))

    def _find_constant_variables(self, factor: Factor) -> list[pd.Series]:
        """The other features, and the target, that have one value within each level of `factor`."""
        matrix = self._variable_matrix
        indices = np.flatnonzero(self._variables.columns != factor.name)
        # The first rows rule out most variables.
        for codes in (factor.codes[:_SCREENING_ROW_COUNT], factor.codes):
            order = np.argsort(codes, kind="stable")
            pairs = np.column_stack([order[:-1], order[1:]])[np.diff(codes[order]) == 0]
            for rows in (pairs[:: len(pairs) // 10 + 1], pairs):
                differences = matrix[np.ix_(rows[:, 0], indices)] - matrix[np.ix_(rows[:, 1], indices)]
                indices = indices[~(abs(differences) > 0).any(axis=0)]
            if not indices.size:
                break
        variables = (self._variables.iloc[:, index] for index in indices.tolist())
        return [values for values in variables if values.nunique() > 1]

    def _is_subject_property(self, values: pd.Series, factor: Factor) -> bool:
        """Whether `values`, which are constant within levels, are more than a recoding of `factor`."""
        level_values = values.groupby(factor.codes).first()
        counts = level_values.value_counts()
        is_serial_text = factor.is_text and factor.is_serial
        has_many_levels = is_serial_text or factor.level_count >= MIN_UNAMBIGUOUS_LEVEL_COUNT
        is_target = values.name == self._target.name
        if counts.max() == 1:
            if is_categorical(values) or not has_many_levels:
                return False
            return factor.is_text or not _is_monotonic(values, factor.values)
        if is_target and not (has_many_levels and factor.is_label):
            return False
        # "Treated or not" is constant within each dose, but only one of its values spans several doses.
        is_covariate = not is_categorical(values) and len(counts) > 2 and factor.is_label and has_many_levels
        return bool(is_serial_text or is_covariate or (counts > 1).sum() >= 2)

    def _check_repetition(self, factor: Factor) -> Candidate | None:
        if factor.name in self._requested or self._is_only_feature(factor):
            return None
        if factor.name in self._features.columns:
            return self._check_label_feature(factor) if factor.is_text else None
        is_grouping = factor.is_identifier
        if not is_grouping and factor.level_count > MIN_GROUP_COUNT:
            p_values = self._compute_p_values(factor)
            is_confounded = p_values[:-1].min() < 0.002 / (len(p_values) - 1)
            is_grouping = p_values[-1] < 0.01 and (is_confounded or self._is_paired(factor))
        return Candidate(factor.name, factor.codes, "repeated", is_label=True) if is_grouping else None

    def _is_paired(self, factor: Factor) -> bool:
        """Whether `factor` numbers subjects that each have one row at every level of a feature."""
        return (
            factor.is_serial
            and not column_types.is_condition_heading(factor.name)
            and not all(map(is_replicated, self._find_crossings(factor)))
        )

    def _check_label_feature(self, factor: Factor) -> Candidate | None:
        """As a feature, a column of subjects lets the model recall each subject's mean."""
        if factor.level_count < MIN_SUBJECT_COUNT:
            is_grouping = self._is_paired(factor) and self._compute_p_values(factor)[-1] < 0.01
            return Candidate(factor.name, factor.codes, "repeated", is_label=True) if is_grouping else None
        if self._compute_p_values(factor)[-1] >= 0.05:
            return None
        has_many_levels = factor.level_count >= MIN_LARGE_LEVEL_COUNT
        crossings = self._find_crossings(factor)
        if any(map(is_replicated, crossings)) and not (factor.is_serial and has_many_levels):
            return None
        if factor.is_serial or has_many_levels:
            return Candidate(factor.name, factor.codes, "repeated", is_label=True)
        # A few names may be strains or subjects. Subjects are usually listed in blocks, or equally often.
        is_blocked = np.ptp(factor.sizes) == 0 or (np.diff(factor.codes) >= 0).all()
        if is_blocked and not crossings:
            return Candidate(factor.name, factor.codes, "repeated", is_label=True, is_ambiguous=True)
        return None

    def _find_crossings(self, factor: Factor) -> list[Vector]:
        """For each feature that is fully crossed with `factor`, the codes of their combinations."""
        crossings = []
        for name, values in self._features.items():
            codes = compute_codes(values)
            if name != factor.name and 1 < codes.max() + 1 <= len(codes) / factor.level_count:
                cells = cross_codes(factor.codes, codes)
                if cells.max() + 1 >= 0.9 * factor.level_count * (codes.max() + 1):
                    crossings.append(cells)
        return crossings

    def _compute_p_values(self, factor: Factor) -> Vector:
        """The one-way analysis of variance of each feature, then of the target, between the levels."""
        matrix = pd.DataFrame(self._variable_matrix)
        matrix = (matrix - matrix.mean()).fillna(0.0)
        between = factor.sizes @ matrix.groupby(factor.codes).mean().to_numpy() ** 2
        within = (matrix.to_numpy() ** 2).sum(axis=0) - between
        return compute_f_test(between, factor.level_count - 1, within, len(matrix) - factor.level_count)

    def _check_lack_of_fit(self, factor: Factor, test_count: int) -> Candidate | None:
        """Compare the target's mean at each value with a polynomial trend, within each condition."""
        min_count = MIN_GROUP_COUNT if factor.is_serial else MIN_UNAMBIGUOUS_LEVEL_COUNT
        if factor.name not in self._features.columns or factor.level_count < min_count:
            return None
        conditions = np.zeros(len(factor.codes), dtype=int)
        for category_codes in self._category_codes:
            crossed = cross_codes(conditions, category_codes)
            if is_replicated(cross_codes(crossed, factor.codes)):
                conditions = crossed
        codes = cross_codes(conditions, factor.codes) if conditions.any() else factor.codes
        if codes.max() + 1 < MIN_UNAMBIGUOUS_LEVEL_COUNT:
            return None
        # The ranks must agree, because in a skewed target a few outliers give a small p-value by themselves.
        is_clustered = all(
            compute_lack_of_fit(target, factor.values, codes, conditions) < 0.01 / test_count
            for target in self._iterate_target_scales()
        )
        return Candidate(factor.name, codes, "clustered", is_label=False) if is_clustered else None

    def _iterate_target_scales(self) -> Iterator[Vector]:
        """The target's values, then their ranks."""
        yield (target := self._variable_matrix[:, -1])
        yield pd.Series(target).rank().to_numpy()


def _create_factor(values: pd.Series, is_feature: bool, has_unit: bool) -> Factor | None:
    if is_categorical(values):
        if column_types.find_text_amounts(values.iloc[:_SCREENING_ROW_COUNT].dropna().unique()):
            return None
    elif not column_types.is_integral(numbers := values.to_numpy(dtype=float)):
        first_numbers = numbers[:_SCREENING_ROW_COUNT]
        if not is_feature or len(pd.unique(first_numbers)) > 0.9 * len(first_numbers):
            return None
    if (missing_count := len(values) - values.count()) > len(values) / 2:
        return None
    factor = Factor(str(values.name), values, compute_codes(values), has_unit)
    is_recurring = 1 < factor.sizes.max() <= 0.8 * len(values)
    return factor if is_recurring and factor.level_count - missing_count >= MIN_GROUP_COUNT else None


def _is_condition_label(factor: Factor, nested: list[pd.Series]) -> bool:
    """Whether `factor` only names the cells of a full factorial design of the `nested` variables."""
    crossed = [values for values in nested if values.nunique() < factor.level_count]
    return (
        len(crossed) > 1
        and prod(values.nunique() for values in crossed) == factor.level_count
        and len(set(zip(*crossed, strict=True))) == factor.level_count
    )


def _is_monotonic(values: pd.Series, reference: pd.Series) -> bool:
    ordered = values.groupby(reference).first().dropna()
    return ordered.is_monotonic_increasing or ordered.is_monotonic_decreasing


def is_replicated(codes: Vector) -> bool:
    """Whether most rows share their code with another row."""
    return bool((len(codes) - np.count_nonzero(np.bincount(codes) == 1)) / len(codes) >= 0.8)


def cross_codes(first: Vector, second: Vector) -> Vector:
    return pd.factorize(first * (second.max() + 1) + second)[0]


def is_refinement(fine: Vector, coarse: Vector) -> bool:
    """Whether every group of `fine` lies within one group of `coarse`."""
    return bool(cross_codes(fine, coarse).max() == fine.max())
