"""Find rows that repeat a sequence or a feature vector, which must not be split between folds."""

import numpy as np
import pandas as pd

from lib.files.diagnostics import Diagnostic, create_warning
from lib.numerics.validation import Vector

MIN_DISTINCT_ROW_COUNT = 10


def find_duplicate_keys(
    table: pd.DataFrame, target: pd.Series, sequences: pd.Series | None
) -> tuple[list[Vector], list[Diagnostic]]:
    """For sequences and for features, where they repeat: an integer per row that duplicates share."""
    candidates = {
        "sequence": None if sequences is None else compute_codes(sequences),
        "features": _compute_row_key(table, target),
    }
    keys, diagnostics, is_reported = [], [], np.zeros(len(table), dtype=bool)
    for kind, key in candidates.items():
        if key is not None and (is_new := pd.Series(key).duplicated().to_numpy() & ~is_reported).any():
            keys.append(key)
            is_reported |= is_new
            diagnostics.append(create_warning("duplicate_rows", kind=kind, count=int(is_new.sum())))
    return keys, diagnostics


def compute_codes(values: pd.Series) -> Vector:
    """An integer from 0 per distinct value. Each missing value gets its own."""
    codes, distinct = pd.factorize(values)
    is_missing = codes < 0
    codes[is_missing] = len(distinct) + np.arange(is_missing.sum())
    return codes


def merge_keys(keys: list[Vector]) -> Vector:
    """The connected components of the graph that links rows with an equal value in any of `keys`."""
    if len(keys) == 1:
        return keys[0]
    # scipy.sparse takes 0.2 s to import, and few tables have two kinds of duplicate.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(keys[0]))
    first_rows = np.concatenate([np.unique(key, return_index=True)[1][key] for key in keys])
    edges = coo_array(
        (np.ones(len(first_rows)), (np.tile(rows, len(keys)), first_rows)), shape=(len(rows),) * 2
    )
    return connected_components(edges, directed=False)[1]


def _compute_row_key(table: pd.DataFrame, target: pd.Series) -> Vector | None:
    """A key shared by identical rows, unless the values (doses, counts) could match by chance."""
    # A few columns usually show that every row is distinct.
    if not all(table.iloc[:, :count].duplicated().any() for count in (1, 5, 30)):
        return None
    # A monotonic transform of another column, such as the logarithm of a dose, is no further evidence.
    columns = {values.rank(method="dense").to_numpy().tobytes(): values for _, values in table.items()}
    for compared in (list(columns.values()), [*columns.values(), target]):
        key = pd.factorize(
            pd.util.hash_pandas_object(pd.concat(compared, axis=1, ignore_index=True), index=False)
        )[0]
        sizes = np.bincount(key)
        if sizes.max() == 1:
            return None
        match_probability = np.prod([compute_match_probability(values) for values in compared])
        expected_pair_count = match_probability * len(key) * (len(key) - 1) / 2
        if (sizes * (sizes - 1)).sum() / 2 > 4 * expected_pair_count and len(sizes) >= MIN_DISTINCT_ROW_COUNT:
            return key
    return None


def compute_match_probability(values: pd.Series) -> float:
    """The probability that two rows drawn at random have equal values."""
    return float((values.value_counts(normalize=True, dropna=False) ** 2).sum())
