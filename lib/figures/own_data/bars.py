"""The difference between one row's prediction and a typical row's, as a bar per term."""

import numpy as np

from lib.analysis import Analysis
from lib.analysis.column_names import strip_unit
from lib.analysis.design import Term
from lib.figures.contribution_bars import MAX_BAR_COUNT, ContributionBars, build_contribution_axis
from lib.figures.own_data import scales
from lib.figures.own_data.feature_controls import compute_outputs
from lib.figures.own_data.target_views import create_view
from lib.live import Choice, Figure, Mark, Phrase, Readout, Steps, Value, take
from lib.live.controls import Control
from lib.live.palette import MODEL
from lib.numerics.validation import Vector

MAX_ROW_COUNT = 101
MAX_STORED_VALUE_COUNT = 20_000
_LINE_CHARACTER_COUNT = 41


def bars_figure(result: Analysis, number: str = "") -> Figure:
    """One row's contributions, measured from a typical row so that the bias does not dominate."""
    view, training, design = create_view(result), result.training, result.design
    outputs, order = compute_outputs(result, training.features), result.rank_terms()
    row_count = min(len(outputs), MAX_ROW_COUNT, max(5, MAX_STORED_VALUE_COUNT // len(order)))
    rows = np.argsort(outputs[:, 0], kind="stable")[
        np.linspace(0, len(outputs) - 1, row_count).round().astype(int)
    ]
    typical_inputs = training.inputs.mean(axis=0) * [term.is_measurement for term in design.inputs]
    typical_features = design.compute_features(typical_inputs[None])
    typical_outputs = compute_outputs(result, typical_features)[0]
    differences = (training.features[rows] - typical_features)[:, order]
    weights_by_output = result.parameters[order].T

    feature_formats = [
        ".0f"
        if np.isin(column, (-1, 0, 1)).all()
        else scales.choose_number_format(training.features[:, index])
        for index, column in zip(order, differences.T, strict=True)
    ]
    names = [
        _truncate_name(design.terms[index], weights, column, feature_format, view.number_format)
        for index, weights, column, feature_format in zip(
            order, weights_by_output.T, differences.T, feature_formats, strict=True
        )
    ]
    axes = [build_contribution_axis("", differences, weights, 0) for weights in weights_by_output]
    bars = ContributionBars(
        names,
        scales.build_axis(
            scales.append_unit("Difference from typical", view.unit),
            [limit for axis in axes for limit in (axis.low, axis.high)],
            scales.MAX_WIDE_LABEL_LENGTH,
        ),
        bias_name="Bias (the same in every row)",
        total_name="Total difference",
        feature_format=feature_formats,
        term_format=view.number_format,
    )

    def draw_frame(row: Value, output: Value = 0) -> list[Mark | Readout]:
        row_outputs, template = take(outputs[rows], row), f"{{:{view.number_format}}}"
        return [
            *bars.draw_marks(take(differences, row), take(weights_by_output, output), 0),
            Readout(scales.append_unit("Typical row", view.unit), template, take(typical_outputs, output)),
            Readout(
                scales.append_unit("This row", view.unit), template, take(row_outputs, output), colour=MODEL
            ),
            *view.build_row_readouts(row_outputs.reshape(1, -1), take(training.observed[rows], row)),
        ]

    start = row_count * 9 // 10
    if not differences[start].any():  # the figure would open with no bars
        start = int(abs(differences @ weights_by_output[0]).argmax())
    locations = [result.source.locate_rows([row]) for row in training.rows[rows]]
    controls: dict[str, Control] = {
        "row": Steps("Row of the table", range(row_count), start, names=locations)
    }
    if output_names := view.get_output_names():
        controls["output"] = Choice("Log-odds of", output_names)
    return Figure(
        number=number,
        title="One prediction, term by term",
        caption=_build_caption(
            result, row_count, f"log-odds of {output_names[0]}" if output_names else "prediction"
        ),
        alt="A chain of signed bars, one for each feature, that adds up to the difference between the "
        "model's answers for this row and for a typical one. The readouts write out the sum.",
        panels=[bars.panel],
        controls=controls,
        frame=draw_frame,
        key=bars.key,
    )


def _truncate_name(
    term: Term, weights: Vector, differences: Vector, feature_format: str, term_format: str
) -> str:
    """As much of the name as fits beside the longest arithmetic that the term's bar shows."""
    factors = weights.repeat(len(differences)), np.tile(differences, len(weights))
    template = f"{{:.3g}} × {{:{feature_format}}} = {{:+{term_format}}}"
    arithmetic = Phrase(template, *factors, factors[0] * factors[1])
    max_length = min(
        22, max(5, _LINE_CHARACTER_COUNT - max(map(len, arithmetic.format_elements(arithmetic.shape))))
    )
    name = strip_unit(term.name) if len(term.name) > max_length and term.unit else term.name
    return scales.truncate_middle(name, max_length)


def _build_caption(analysis: Analysis, offered_count: int, sort_key: str) -> str:
    row_count, terms = len(analysis.training.rows), analysis.design.terms
    rows = "every row" if offered_count == row_count else f"{offered_count} of the {row_count:,} rows"
    has_categories = any(term.level is not None for term in terms)
    return (
        "Each bar is a weight times the difference between this row and a typical one, which has the average "
        f"of every measurement{' and the reference of each category' * has_categories}. The features that "
        f"move the predictions most come first{', and the rest share a bar' * (len(terms) > MAX_BAR_COUNT)}. "
        f"The slider runs through {rows}, from the lowest {sort_key} to the highest."
    )
