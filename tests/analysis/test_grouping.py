"""The detection of related rows. No heading here is an English word for a subject."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lib.files.errors import OptionError
from lib.workflow import analyse
from tests.analysis.null_designs import cross_factors, simulate_subjects
from tests.support.assays import join_messages

pytestmark = pytest.mark.filterwarnings("error")

DOSES = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000]


def simulate_study(**options):
    return simulate_subjects(np.random.default_rng(0), 1, sizes=[6] * 12, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"labels": "numbers"},
        {"labels": "codes"},
        {"labels": "names"},
        {"labels": "numbers", "feature": "subject"},
        {"labels": "names", "feature": "row"},
        {"labels": "names", "feature": "row", "target": "diagnosis"},
    ],
)
@pytest.mark.parametrize("features", [None, ["x0"]])
def test_subjects_are_analysed_as_if_they_had_been_named(options, features):
    table = simulate_study(**options).sample(frac=1, random_state=0)
    result = analyse(table, "y", features)
    assert_allclose(result.weights.weight, analyse(table, "y", groups="Tier").weights.weight)
    # A feature that varies independently of the subjects is not biased by them.
    if features is None or options.get("feature") != "row":
        assert_allclose(result.margins, analyse(table, "y", groups="Tier").margins)
        assert 'groups="Tier"' in join_messages(result) and "groups=False" in join_messages(result)


def test_groups_false_treats_every_row_as_independent():
    assert analyse(simulate_study(), "y", ["x0"], groups=False).groups is None


def test_subjects_numbered_within_each_treatment_are_separate_groups():
    assert analyse(simulate_study(labels="per treatment"), "y").groups.max() + 1 == 12


def test_a_subject_column_with_missing_labels_loses_no_rows():
    table = simulate_study(labels="codes")
    table.loc[[0, 40], "Tier"] = None
    assert len(analyse(table, "y").rows) == len(table)


def test_integers_that_may_be_tags_or_doses_raise_until_groups_is_set():
    table = simulate_study().assign(Tier=lambda table: 4000 + table.Tier**2)
    with pytest.raises(OptionError, match='"Tier" may mark related rows.*groups=False') as error:
        analyse(table, "y")
    assert (error.value.option, error.value.choices) == ("groups", ("Tier",))
    assert "Tier" in analyse(table, "y", groups=False).weights.index


def test_a_few_names_that_may_be_subjects_or_strains_raise_until_one_is_chosen():
    table = simulate_subjects(np.random.default_rng(0), 1, sizes=[8] * 6, labels="names", feature="row")
    with pytest.raises(OptionError, match='groups="Tier"'):
        analyse(table, "y")
    assert analyse(table, "y", ["Tier", "x0"]).groups is None


def test_one_tank_per_treatment_gets_a_warning():
    table = cross_factors(Becken=["B1", "B2"], row=range(15)).drop(columns="row")
    result = analyse(table.assign(arm=table.Becken.map({"B1": "control", "B2": "drug"})), "y")
    assert '"arm = drug": it is collinear with "Becken = B2"' in " ".join(result.warnings)


@pytest.mark.parametrize("groups", [None, "Becken"])
def test_the_outer_level_of_a_hierarchy_is_the_group_and_the_inner_one_is_no_feature(groups):
    table = simulate_study(labels="codes")
    result = analyse(table.assign(Becken=[f"B{row // 12}" for row in table.index]), "y", groups=groups)
    assert result.groups.max() + 1 == 6 and list(result.weights.index) == ["x0 = drug", "(bias)"]


@pytest.mark.parametrize(
    "table",
    [
        cross_factors(dose=DOSES, replicate=[1, 2, 3]).eval("y = y + 100 * dose / (dose + 10)"),
        cross_factors(dose=DOSES, replicate=list("abc")).eval("log_dose = log(dose)"),
        cross_factors(dose=range(6), replicate=range(1, 7)).eval("y = y + 5 * dose"),
        cross_factors(dose=[0, 5, 10, 20, 40, 80], replicate=range(4)).eval("treated = dose > 0"),
        cross_factors(dose=range(6), replicate=[f"R{n}" for n in range(6)]).eval("y = y + dose"),
        cross_factors(day=range(1, 9), strain=["WT", "KO"], replicate=range(3)).eval("y = y + day ** 2"),
        cross_factors(strain=["WT", "KO"], medium=["LB", "M9", "TB"], replicate=range(4)).eval(
            "label = strain + medium", engine="python"
        ),
        cross_factors(strain=list("ABCDEFGHIJKL"), heat=[30, 37], replicate=range(3)).assign(
            y=lambda table: table.y + table.index // 6
        ),
        cross_factors(strain=[f"S{n}" for n in range(12)], replicate=range(5)).drop(columns="replicate"),
    ],
    ids=[
        "sigmoid",
        "log copy",
        "integer doses",
        "treated flag",
        "labelled replicates",
        "time course",
        "condition label",
        "twelve strains",
        "one factor",
    ],
)
def test_dose_series_and_factorial_designs_have_no_groups(table):
    assert analyse(table, "y").groups is None


def test_named_groups_are_not_merged_by_identical_rows():
    table = cross_factors(Maus=[f"m{n}" for n in range(12)], day=range(0, 22, 2))
    table = table.assign(arm=np.where(table.index < 66, "control", "drug"), y=(table.y * table.day).round())
    assert analyse(table, "y", groups="Maus").groups.max() + 1 == 12


def test_four_paired_subjects_are_groups_and_no_feature():
    table = cross_factors(Tier=["P1", "P2", "P3", "P4"], visit=["first", "second"])
    result = analyse(table.assign(y=table.y + np.repeat([0, 30, 12, 21], 2)), "y")
    assert result.groups.max() + 1 == 4 and not result.score.beats_baseline


@pytest.mark.parametrize(
    ("transform", "row_count", "noise"),
    [(np.positive, 100, 0.1), (np.positive, 1000, 1), (np.log1p, 10_000, 4)],
)
def test_skewed_counts_with_a_smooth_effect_are_not_groups(transform, row_count, noise):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        reads = rng.poisson(rng.lognormal(2, 1.2, row_count))
        y = transform(reads) / transform(reads).std() + noise * rng.normal(size=row_count)
        result = analyse(pd.DataFrame({"reads": reads, "x": rng.normal(size=row_count), "y": y}), "y")
        assert result.training.groups is None


def test_outliers_in_a_skewed_target_do_not_make_counts_into_groups():
    for seed in range(6):
        rng = np.random.default_rng(seed)
        counts = pd.DataFrame(rng.poisson(rng.lognormal(3, 1, (300, 10)))).add_prefix("x")
        assert analyse(counts.assign(y=rng.lognormal(size=300)), "y").training.groups is None
