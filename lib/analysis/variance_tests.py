"""The F tests that detect groups of related rows."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from lib.numerics.validation import Vector

MIN_LACK_OF_FIT_FRACTION = 0.2


def compute_f_test(effect: Vector | float, effect_df: int, error: Vector | float, error_df: int) -> Vector:
    """The p-value for two sums of squares and their degrees of freedom. It is 1 if `effect` is zero."""
    error = np.maximum(error, 1e-12 * effect + np.finfo(float).tiny)
    return fdtrc(effect_df, error_df, effect / error * error_df / effect_df)


def compute_lack_of_fit(target: Vector, values: pd.Series, codes: Vector, conditions: Vector) -> float:
    """The p-value for the means of `target` lying on a smooth trend in `values`, within each condition.

    `codes` numbers the combinations of value and condition. The trends are a line in the values, and a cubic
    in their ranks, which follows a dilution series. The result is 1 if either leaves little unexplained.
    """
    sizes = np.bincount(codes)
    means = np.bincount(codes, target) / sizes
    pure_error, error_df = ((target - means[codes]) ** 2).sum(), len(codes) - len(sizes)
    cell_rows = np.empty(len(sizes), dtype=int)
    cell_rows[codes] = np.arange(len(codes))
    cell_values = values.iloc[cell_rows].astype(float)
    condition_cells = cell_values.groupby(conditions[cell_rows]).indices.values()

    def test_trend(x: Vector, max_degree: int) -> float:
        sums_of_squares, degrees_of_freedom = np.zeros(2), np.zeros(2, dtype=int)  # lack of fit, total
        for cells in condition_cells:
            level_count, y, weights = len(pd.unique(x[cells])), means[cells], sizes[cells]
            if degree := min(max_degree, (level_count - 1) // 2):
                trend = np.polynomial.Polynomial.fit(x[cells], y, degree, w=np.sqrt(weights))(x[cells])
                sums_of_squares += [weights @ (y - fit) ** 2 for fit in (trend, weights @ y / weights.sum())]
                degrees_of_freedom += [len(y) - degree - 1, len(y) - 1]
        # Sampling noise is subtracted, because it is most of both sums if the cells are small.
        excess, total = sums_of_squares - degrees_of_freedom * pure_error / error_df
        if excess <= max(0, MIN_LACK_OF_FIT_FRACTION * total):
            return 1.0
        return float(compute_f_test(sums_of_squares[0], degrees_of_freedom[0], pure_error, error_df))

    p_value = test_trend(cell_values.fillna(cell_values.mean()).to_numpy(), 1)
    if p_value == 1:
        return p_value
    return max(p_value, test_trend(cell_values.rank(method="dense", na_option="bottom").to_numpy(), 3))
