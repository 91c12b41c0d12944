"""Convert the columns that are not numeric, and decide which of their cells are missing values."""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from lib.files.cells import MISSING_TEXT
from lib.files.diagnostics import Diagnostic, create_warning

_DATE_PATTERN = re.compile(r"\n(\d{4}-\d\d-\d\d|\d\d?-(?:Mar|Sep|Oct|Dec))(?=\n)")
_ABBREVIATION_PATTERN = re.compile(r"(?!(YES|NO|TRUE|FALSE|POS|NEG|ON|OFF|MALE|HIGH|LOW)$)[A-Z]{2,5}\d?")
_GENOTYPE_PATTERN = re.compile(r"(?i)wt|wild[ _-]?type|het(erozyg\w+)?|mutant|rescued?|[+-]/[+-]")
_MAX_GENOTYPE_COUNT = 50


def convert_to_strings(texts: list[str], missing: Collection[str]) -> pd.Series | np.ndarray:
    """`texts` with NaN for each of `missing`. A column without any value is an array of floats."""
    strings = pd.Series(texts, dtype="str")
    if not missing:
        return strings
    is_missing = strings.isin(missing)
    return np.full(len(texts), np.nan) if is_missing.all() else strings.mask(is_missing)


def infer_text_column(
    name: str, texts: list[str], missing: Collection[str], has_numeric_na: Callable[[], bool]
) -> tuple[pd.Series | np.ndarray, list[Diagnostic]]:
    """The column, and warnings of ambiguous cells. `has_numeric_na` tests for "NA" in a numeric column."""
    markers, diagnostics = MISSING_TEXT | set(missing), []
    distinct = dict.fromkeys(texts)
    labels = (
        list(distinct) if markers.isdisjoint(distinct) else [text for text in distinct if text not in markers]
    )
    if "NA" in distinct and "NA" not in missing and (abbreviations := _find_abbreviations(labels)):
        if has_numeric_na():
            diagnostics.append(create_warning("file_na_missing", column=name, labels=abbreviations))
        else:
            markers -= {"NA"}
            diagnostics.append(create_warning("file_na_label", column=name, labels=abbreviations))
    if any(map(_GENOTYPE_PATTERN.fullmatch, labels[:_MAX_GENOTYPE_COUNT])):
        for label in ("null", "NULL"):
            if label in distinct and label not in missing:
                markers -= {label}
                diagnostics.append(create_warning("file_null_label", column=name, label=label))
    # A spreadsheet converts the gene name SEPT2 to a date.
    dates = _DATE_PATTERN.findall("\n".join(("", *labels, "")))
    if 0 < 2 * len(dates) < len(labels):
        diagnostics.append(create_warning("file_dates_in_text", column=name, dates=dates))
    return convert_to_strings(texts, distinct.keys() & markers), diagnostics


def _find_abbreviations(labels: Collection[str]) -> list[str]:
    """The labels that resemble "NA", such as "EU", if they are at least half of `labels`."""
    abbreviations = list(filter(_ABBREVIATION_PATTERN.fullmatch, labels))
    return abbreviations if 2 * len(abbreviations) >= len(labels) else []
