import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from lib.analysis.variance_tests import compute_lack_of_fit


@pytest.mark.parametrize("seed", range(3))
def test_lack_of_fit_is_the_larger_p_value_of_statsmodels_nested_models(seed):
    rng = np.random.default_rng(seed)
    ranks, conditions = rng.integers(9, size=150), rng.integers(2, size=150)
    codes = 9 * conditions + ranks
    table = pd.DataFrame({"x": 2.0**ranks, "r": ranks, "c": conditions, "cell": codes})
    table["y"] = rng.normal(size=18)[codes] + rng.normal(size=150)
    cell_model = ols("y ~ C(cell)", table).fit()
    expected = max(
        cell_model.compare_f_test(ols(f"y ~ c * ({trend})", table).fit())[1]
        for trend in ("x", "r + I(r**2) + I(r**3)")
    )
    actual = compute_lack_of_fit(table["y"].to_numpy(), table["x"], codes, conditions)
    assert actual == pytest.approx(expected, rel=1e-6, abs=0)
