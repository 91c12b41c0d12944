"""Read what python-calamine omits from .xlsx and .ods sheets: cell formats, hidden rows and formulas."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise, product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, coordinate_to_tuple

from lib.files.limits import MAX_CELL_COUNT, check_cell_count, check_uncompressed_size

type Coordinate = tuple[int, int]  # row and column, from 0

_MAX_DURATION_DAYS = 999_999_999
_TRUE_VALUES = ("1", "true")
_FORMAT_LITERAL_PATTERN = re.compile(r'"[^"]*"|[\\_*].')
_DIMENSION_PATTERN = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]+)(\d+)"')
_FILLED_CELL_PATTERN = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_FORMULA_PATTERN = re.compile(rb"f(?<=[<:]f)[ >/]")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class SheetFormats:
    percentages: list[Coordinate] = field(default_factory=list)
    struck_through: list[Coordinate] = field(default_factory=list)
    uncalculated: list[Coordinate] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged_ranges: list[tuple[Coordinate, Coordinate]] = field(default_factory=list)


class XlsxArchive:
    """The XML parts of an .xlsx workbook."""

    def __init__(self, file_name: str, archive: ZipFile) -> None:
        self._file_name, self._archive = file_name, archive
        self._workbook = self._parse_part("xl/workbook.xml")
        self._latest_sheet: dict[str, bytes] = {}
        targets = {
            link.get("Id"): link.get("Target", "") for link in self._parse_part("xl/_rels/workbook.xml.rels")
        }
        self._sheet_paths = {
            sheet.get("name"): posixpath.join("/xl", targets[value]).lstrip("/")
            for sheet in self._workbook.iterfind("{*}sheets/{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id") and value in targets
        }

    def check_sheet_size(self, sheet_name: str) -> None:
        """Check before loading, since calamine allocates the whole rectangle round the filled cells."""
        path = self._sheet_paths[sheet_name]
        check_uncompressed_size(self._file_name, self._archive.getinfo(path).file_size)
        with self._archive.open(path) as part:
            dimension = _DIMENSION_PATTERN.search(part.read(4096))
        if (
            dimension
            and column_index_from_string(dimension[1].decode()) * int(dimension[2]) <= MAX_CELL_COUNT
        ):
            return
        # The declared dimension also covers cells that are only formatted.
        xml = self._read_sheet(sheet_name)
        check_cell_count(self._file_name, xml.count(b"<v>"))
        last_rows = {cell[1]: cell[2] for cell in _iterate_last_filled_cells(xml)}
        column_count = max((column_index_from_string(letters.decode()) for letters in last_rows), default=0)
        check_cell_count(self._file_name, column_count * max(map(int, last_rows.values()), default=0))

    def read_formats(self, sheet_name: str) -> SheetFormats:
        xml, formats = self._read_sheet(sheet_name), SheetFormats()
        percent_styles = {
            style
            for style, code in self._number_formats.items()
            if "%" in _FORMAT_LITERAL_PATTERN.sub("", code)
        }
        struck_styles = self._find_struck_styles()
        has_hidden = any(f'hidden="{value}"'.encode() in xml for value in _TRUE_VALUES)
        if not (percent_styles or struck_styles or has_hidden or _FORMULA_PATTERN.search(xml)):
            return formats
        formula_results = {}
        for coordinate, cell in _iterate_xlsx_cells(xml, formats):
            if cell.get("s", "0") in percent_styles:
                formats.percentages.append(coordinate)
            if cell.get("s", "0") in struck_styles:
                formats.struck_through.append(coordinate)
            if len(cell) and cell[0].tag.endswith("}f"):
                formula_results[coordinate] = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
        # Libraries that write formulas store no result, or store 0 and request a calculation on loading.
        is_calculation_pending = any(
            settings.get("fullCalcOnLoad") in _TRUE_VALUES
            for settings in self._workbook.iterfind("{*}calcPr")
        )
        has_placeholders = is_calculation_pending and set(formula_results.values()) <= {"0", False}
        formats.uncalculated = [
            key for key, result in formula_results.items() if has_placeholders or not result
        ]
        return formats

    def find_overflowing_date(self, sheet_name: str) -> Coordinate | None:
        """The first cell whose value is too large for its date or duration format."""
        styles = {style for style, code in self._number_formats.items() if is_date_format(code)}
        for coordinate, cell in _iterate_xlsx_cells(self._read_sheet(sheet_name), SheetFormats()):
            is_date = cell.get("s") in styles and cell.get("t", "n") == "n"
            if is_date and abs(float(cell.findtext("{*}v") or 0)) > _MAX_DURATION_DAYS:
                return coordinate
        return None

    def _read_sheet(self, sheet_name: str) -> bytes:
        """The sheet's XML. The latest is cached, since a large one takes seconds to decompress."""
        if sheet_name not in self._latest_sheet:
            self._latest_sheet = {sheet_name: self._archive.read(self._sheet_paths[sheet_name])}
        return self._latest_sheet[sheet_name]

    def _parse_part(self, path: str) -> Element:
        return ElementTree.fromstring(
            self._archive.read(path) if path in self._archive.namelist() else "<empty/>"
        )

    @cached_property
    def _styles(self) -> Element:
        return self._parse_part("xl/styles.xml")

    @cached_property
    def _number_formats(self) -> dict[str, str]:
        """The format code of each cell style."""
        codes = {str(key): code for key, code in BUILTIN_FORMATS.items()}
        for number_format in self._styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[number_format.get("numFmtId", "")] = number_format.get("formatCode", "")
        styles = self._styles.iterfind("{*}cellXfs/{*}xf")
        return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in enumerate(styles)}

    def _find_struck_styles(self) -> set[str]:
        fonts = {
            str(index)
            for index, font in enumerate(self._styles.iterfind("{*}fonts/{*}font"))
            if any(strike.get("val", "1") in _TRUE_VALUES for strike in font.iterfind("{*}strike"))
        }
        styles = self._styles.iterfind("{*}cellXfs/{*}xf")
        return {str(index) for index, style in enumerate(styles) if style.get("fontId") in fonts}


def _iterate_last_filled_cells(xml: bytes) -> Iterator[re.Match[bytes]]:
    """The match of `_FILLED_CELL_PATTERN` for the last filled cell of each row."""
    row_ends = (tag.start() for tag in re.finditer(rb"row>", xml))
    for start, end in pairwise(chain([0], row_ends, [len(xml)])):
        while (end := xml.rfind(b'c r="', start, end)) >= 0:
            if cell := _FILLED_CELL_PATTERN.match(xml, end):
                yield cell
                break


def _iterate_xlsx_cells(xml: bytes, formats: SheetFormats) -> Iterator[tuple[Coordinate, Element]]:
    """Yield each non-empty cell, and record hidden rows and columns in `formats`."""
    row = 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            if element.get("hidden") in _TRUE_VALUES:
                formats.hidden_rows.append(range(row - 1, row))
            for cell in element:
                reference = cell.get("r")
                column = coordinate_to_tuple(reference)[1] if reference else column + 1
                if len(cell):
                    yield (row - 1, column - 1), cell
            element.clear()
        elif element.tag.endswith("}col") and element.get("hidden") in _TRUE_VALUES:
            formats.hidden_columns.append(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))


def read_ods_formats(archive: ZipFile, sheet_name: str) -> SheetFormats:
    def get_span(element: Element, start: int, attribute: str) -> range:
        return range(start, start + int(element.get(_ODS_TABLE + attribute, 1)))

    formats, rows, columns, is_selected = SheetFormats(), range(0), range(0), False
    for event, element in ElementTree.iterparse(io.BytesIO(archive.read("content.xml")), ("start", "end")):
        tag = element.tag.removeprefix(_ODS_TABLE)
        if event == "start" and tag == "table":
            is_selected = element.get(_ODS_TABLE + "name") == sheet_name
        if event == "start" or tag not in ("table-column", "table-row"):
            continue
        is_hidden = element.get(_ODS_TABLE + "visibility", "visible") != "visible"
        if is_selected and tag == "table-column":
            columns = get_span(element, columns.stop, "number-columns-repeated")
            formats.hidden_columns += [columns] if is_hidden else []
        elif is_selected:
            rows, cell_columns = get_span(element, rows.stop, "number-rows-repeated"), range(0)
            formats.hidden_rows += [rows] if is_hidden else []
            for cell in element:
                cell_columns = get_span(cell, cell_columns.stop, "number-columns-repeated")
                if cell.get(_ODS_VALUE_TYPE) == "percentage":
                    formats.percentages += product(rows, cell_columns)
                elif cell.get(_ODS_TABLE + "formula") and not cell.get(_ODS_VALUE_TYPE) and not len(cell):
                    formats.uncalculated += product(rows, cell_columns)
                if len(span := get_span(cell, rows.start, "number-rows-spanned")) > 1:
                    formats.merged_ranges.append(((span[0], cell_columns[0]), (span[-1], cell_columns[0])))
        element.clear()
    return formats
