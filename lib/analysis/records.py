"""The outcome of an analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib import evaluation
from lib.analysis.design import Design
from lib.analysis.fitting import Fit
from lib.analysis.inference import Inference
from lib.analysis.orthonormal import BasisTransform
from lib.analysis.response import Response
from lib.analysis.samples import RowLocator
from lib.analysis.scoring import Score
from lib.files.diagnostics import Diagnostic
from lib.numerics.validation import Matrix, Vector


@dataclass(frozen=True, eq=False)
class SourceTable:
    """Every row that was read, indexed by position. `index` has the row labels of an input DataFrame."""

    table: pd.DataFrame
    index: pd.Index
    locate_rows: RowLocator


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The rows that were used, after imputation. `rows` are their indices in the source table."""

    rows: Vector
    inputs: Matrix
    features: Matrix
    observed: Vector
    groups: Vector | None


@dataclass(frozen=True, eq=False)
class InputSchema:
    """What new rows must supply, and the values that the training rows had."""

    ranges: dict[str, tuple[float, float]]
    levels: dict[str, set[str]]
    units: dict[str, str]
    alphabet: str
    extractor_names: dict[str, str]  # the sequence feature behind each computed column
    fill_values: Vector | None  # one per input, with `impute=True`
    transform: BasisTransform | None  # absent for a penalised fit


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A fitted and cross-validated model. `inference` is None for a penalised or saturated fit."""

    source: SourceTable
    response: Response
    design: Design
    schema: InputSchema
    training: TrainingData
    fit: Fit
    inference: Inference | None
    score: Score
    diagnostics: tuple[Diagnostic, ...]

    @property
    def parameters(self) -> Matrix:
        """A row per term and a last one for the bias, with a column per output."""
        return self.response.task.get_parameters(self.fit.model)

    def rank_terms(self) -> Vector:
        """The term indices in descending order of the standard deviation of their contributions."""
        deviations = [column.std() for column in self.training.features.T]  # avoids a copy of the matrix
        spreads = np.linalg.norm(self.parameters[:-1], axis=1) * deviations
        return np.argsort(-spreads, kind="stable")

    def sample_rows(self, max_count: int = 1000) -> Vector:
        """A fixed, stratified sample of indices into the training data."""
        observed = self.training.observed
        if len(observed) <= max_count:
            return np.arange(len(observed))
        strata = self.response.task.get_strata(observed)
        return evaluation.train_test_split(len(observed), max_count / len(observed), stratify=strata)[1]

    def find_diagnostic(self, code: str) -> Diagnostic | None:
        return next((diagnostic for diagnostic in self.diagnostics if diagnostic.code == code), None)
