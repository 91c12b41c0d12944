from itertools import product

import numpy as np
import pandas as pd
import pytest

from lib.files import Upload
from lib.files.table import parse_table

SAMPLES = pd.DataFrame(
    {"dose": [0.4, 1.9, 3.1, 4.8, 6.5, 9.2, 11.6], "signal": [3.27, 9.81, 7.44, 15.02, 12.93, 21.4, 18.66]},
    index=pd.Index([f"tube {number}" for number in range(7)], name="tube"),
)


def parse_frame(frame, **options):
    return parse_table(Upload("lab.csv", frame.to_csv(**options).encode()))


def get_reported_lines(parsed, code):
    return [line for each in parsed.diagnostics if each.code == code for line, _ in each.parameters["rows"]]


@pytest.mark.parametrize("options", [{}, {"index": False}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("decimal_count", [2, 12])
@pytest.mark.parametrize(
    "statistics",
    [
        {"Yhteensä": "sum"},
        {"Moyenne": "mean"},
        {"Écart type": "std"},
        {"Anzahl": "count", "Mittelwert": "mean", "Streuung": "std", "Fehler": "sem", "Höchstwert": "max"},
    ],
)
def test_final_statistics_are_dropped_whatever_their_labels(statistics, decimal_count, options):
    summary = SAMPLES.agg(list(statistics.values())).round(decimal_count).set_axis(list(statistics))
    parsed = parse_frame(pd.concat([SAMPLES, summary]), **options)
    assert parsed.table["signal"].tolist() == SAMPLES["signal"].tolist()
    assert get_reported_lines(parsed, "file_summary_rows") == list(range(9, 9 + len(statistics)))


def test_summary_label_in_a_numeric_column_leaves_it_numeric():
    text = SAMPLES.to_csv(index=False) + "Suma,88.53\n"
    assert parse_table(Upload("lab.csv", text.encode())).table.to_dict("list") == SAMPLES.to_dict("list")


def test_total_of_unrounded_values_is_dropped():
    frame = pd.DataFrame(np.random.default_rng(1).uniform(1, 9, (30, 2)), columns=["x", "y"])
    frame.loc[30] = frame.sum()
    assert len(parse_frame(frame.round(1), index=False).table) == 30
    assert len(parse_frame(frame).table) == 30


def test_subtotal_of_each_group_is_dropped():
    blocks = []
    for group in (SAMPLES[:3], SAMPLES[3:]):
        blocks += [group, group.agg(["mean", "std"]).round(2).set_axis(["Mean", "SD"])]
    assert parse_frame(pd.concat(blocks)).table["dose"].tolist() == SAMPLES["dose"].tolist()


def test_unknown_statistic_below_a_summary_is_reported():
    summary = pd.DataFrame([SAMPLES.mean(), SAMPLES.quantile(0.3)]).set_axis(["Media", "Percentil 30"])
    parsed = parse_frame(pd.concat([SAMPLES, summary]))
    assert get_reported_lines(parsed, "file_summary_rows") == [9]
    assert get_reported_lines(parsed, "file_possible_summary_rows") == [10]


@pytest.mark.parametrize(
    "rows",
    [
        [*product([6, 8], [20, 40], [50, 150]), (7, 30, 100)],
        [(round(100 / 2**step, 2), round(60 / 2**step, 2)) for step in range(11, -1, -1)],
        [(1, 2), (2, 4), (3, 6), (6, 12)],
        [(0.012, 0.031), (0.025, 0.017), (0.019, 0.044), (0.033, 0.028), (0, 0)],
    ],
    ids=["centre point", "dilution series", "small integers", "blank"],
)
def test_designed_last_row_is_kept(rows):
    assert len(parse_frame(pd.DataFrame(rows).add_prefix("x"), index=False).table) == len(rows)


def test_no_row_of_a_random_table_is_dropped():
    random = np.random.default_rng(0)
    for _ in range(100):
        values = random.lognormal(2, 0.5, (random.integers(4, 30), random.integers(1, 4)))
        frame = pd.DataFrame(values.round(random.integers(0, 3))).add_prefix("x")
        assert len(parse_frame(frame, index=False).table) == len(frame)


@pytest.mark.parametrize("labels", [["Mittel"], [""], ["{} moyenne"], ["Media", "Desv"]])
def test_summaries_after_each_block_are_dropped_under_any_label(labels):
    rows = []
    for strain, block in (("wt", SAMPLES[:3]), ("ko", SAMPLES[3:])):
        rows += [[strain, *row] for row in block.to_numpy()]
        statistics = block.agg(["mean", "std"]).round(2).to_numpy()
        rows += [[label.format(strain), *row] for label, row in zip(labels, statistics, strict=False)]
    parsed = parse_frame(pd.DataFrame(rows, columns=["strain", *SAMPLES]), index=False)
    assert parsed.table.signal.tolist() == SAMPLES.signal.tolist()
    assert len(get_reported_lines(parsed, "file_summary_rows")) == 2 * len(labels)


def test_samples_with_periodic_labels_are_kept():
    rng = np.random.default_rng(0)
    for _ in range(20):
        frame = pd.DataFrame({"strain": list("abcd") * 2, "signal": rng.normal(10, 1, 8).round(1)})
        assert len(parse_frame(frame, index=False).table) == 8


def test_recurring_number_in_the_first_column_is_not_a_summary_label():
    scores = [2, -2, 4, 1, 5, 5, -2, -2, -1, 3, 4, 3, 4, 1, -1, 3, -3, 5, 2, -2]
    scores += [-5, 5, 3, 1, -5, 3, -3, -4, 0, 3, 1, 0, 0, -4, 2, 3, 4, 2, 5, 1]
    frame = pd.DataFrame({"score": scores, "site": list("abcd") * 10})
    assert parse_frame(frame, index=False).table.score.tolist() == scores
