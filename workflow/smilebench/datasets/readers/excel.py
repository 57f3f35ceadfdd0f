"""Excel workbooks: .xlsx through openpyxl and .xls through xlrd."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from smilebench._errors import SetupError
from smilebench.datasets.readers.fields import UNSAVED_FORMULA
from smilebench.datasets.readers.reading import Reading, listed, quoted
from smilebench.datasets.readers.rows import HEAD_ROWS, find_header, header_of, nonblank, table_of
from smilebench.datasets.readers.table import RawTable, Row, field_of, look_up


class _Sheet(NamedTuple):
    """A sheet that is yet to be read."""

    is_visible: bool
    rows: Callable[[], Iterator[Row]]
    hides_some: Callable[[], bool]  # rows or columns, as a filter does


Sheets = dict[str, _Sheet]

_MERGED_RANGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?(?:row|col) [^>]*hidden="(?:1|true)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")
_NONZERO_RESULT = re.compile(rb'<c r="([A-Z]+)\d+"[^>]*><f[^<]*(?:</f>)?<v>(?!0?<)')
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')
_ESCAPED_SPACE = re.compile("_x000[9ABDabd]_")  # such as a carriage return, which XML would not keep


def read_excel(path: Path, reading: Reading) -> RawTable:
    """The table on one sheet of a workbook."""
    data = path.read_bytes()
    sheets = _xlsx_sheets(data) if data.startswith(b"PK") else _xls_sheets(data)
    name = _chosen(sheets, reading)
    reading.notes.append(f"The sheet is {quoted(name)}.")
    if sheets[name].hides_some():
        reading.decisions.append("The sheet's hidden rows and columns are read too.")
    rows = nonblank(sheets[name].rows())
    width = max((len(row.fields) for row in rows), default=0)
    rows = [Row(row.line, [*row.fields, *[""] * (width - len(row.fields))]) for row in rows]
    return table_of(rows, header_of(rows, "row", reading), "row", reading)


def _chosen(sheets: Sheets, reading: Reading) -> str:
    """The sheet that is asked for, or else the one visible sheet that has the label's column."""
    if reading.sheet:
        return list(sheets)[look_up(reading.sheet, list(sheets), "`sheet`", "sheet")[0]]
    heads = {name: nonblank(islice(sheet.rows(), HEAD_ROWS)) for name, sheet in sheets.items() if sheet.is_visible}
    labelled = [name for name, head in heads.items() if find_header(head, reading) is not None]
    candidates = labelled or [name for name, head in heads.items() if head] or list(sheets)[:1]
    if len(candidates) > 1:
        raise SetupError(f"any of the sheets {listed(map(quoted, candidates))} may be meant. Choose one with `sheet`.")
    return candidates[0]


def _unmerged(grid: Iterator[list[Any]], merges: list[tuple[int, int, int]]) -> Iterator[Row]:
    """A field merged over several rows holds for each. A merge is its top and bottom row from 1, and column from 0."""
    waiting = sorted(merges, reverse=True)
    carried: dict[int, tuple[int, Any]] = {}  # by column: the bottom row and the value
    for number, values in enumerate(grid, start=1):
        while waiting and waiting[-1][0] <= number:
            _, bottom, column = waiting.pop()
            carried[column] = bottom, values[column] if column < len(values) else None
        for column, (bottom, value) in carried.items():
            if number <= bottom:
                values.extend([None] * (column + 1 - len(values)))
                values[column] = value
        while values and values[-1] in (None, ""):  # fields that are only formatted
            values.pop()
        yield Row(number, [field_of(value) for value in values])


def _xlsx_sheets(data: bytes) -> Sheets:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import range_boundaries

    results = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    formulas = ExcelReader(io.BytesIO(data), read_only=True, data_only=False, keep_links=False)
    if b"purl.oclc.org/ooxml" in results.archive.read("_rels/.rels"):
        raise SetupError("it is a Strict Open XML workbook, which is not read. Save it as an ordinary .xlsx file.")
    results.read()
    formulas.read()
    members = {sheet.name: relation.target for sheet, relation in results.parser.find_sheets()}
    # A program that cannot calculate stores 0 for every formula, and asks Excel to calculate them on loading.
    recalculate = _RECALCULATE.search(results.archive.read(results.parser.workbook_part_name))

    def value(field: Any, formula: Any, calculated: set[bytes]) -> Any:
        if formula.data_type == "f":
            placeholder = recalculate and field.value == 0 and field.column_letter.encode() not in calculated
            if placeholder or (field.value is None and field.data_type != "str"):
                return UNSAVED_FORMULA
        return _ESCAPED_SPACE.sub(" ", field.value) if isinstance(field.value, str) else field.value

    def rows(name: str) -> Iterator[Row]:
        # openpyxl lists merged fields only for a workbook loaded whole, which takes too much memory.
        xml = results.archive.read(members[name])
        ranges = (range_boundaries(reference.decode()) for reference in _MERGED_RANGE.findall(xml))
        calculated = set(_NONZERO_RESULT.findall(xml))
        results.wb[name].reset_dimensions()  # some programs declare a wrong size, which would cut the table off
        formulas.wb[name].reset_dimensions()
        pairs: Any = ((row, row) for row in results.wb[name].rows)
        if _FORMULA.search(xml):
            pairs = zip(results.wb[name].rows, formulas.wb[name].rows, strict=True)
        grid = ([value(field, formula, calculated) for field, formula in zip(*pair, strict=True)] for pair in pairs)
        return _unmerged(grid, [(top, bottom, left - 1) for left, top, _, bottom in ranges])

    def hides_some(name: str) -> bool:
        return bool(_HIDDEN.search(results.archive.read(members[name])))

    visible = {sheet.title: sheet.sheet_state == "visible" for sheet in results.wb.worksheets}
    return {name: _Sheet(visible[name], partial(rows, name), partial(hides_some, name)) for name in visible}


def _xls_sheets(data: bytes) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, ragged_rows=True, formatting_info=True, logfile=io.StringIO())

    def value(field: Any) -> Any:
        if field.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(field.value, book.datemode)
        if field.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[field.value]
        return bool(field.value) if field.ctype == xlrd.XL_CELL_BOOLEAN else field.value

    def rows(sheet: Any) -> Iterator[Row]:
        grid = (list(map(value, row)) for row in sheet.get_rows())
        return _unmerged(grid, [(top + 1, bottom, left) for top, bottom, left, _ in sheet.merged_cells])

    def hides_some(sheet: Any) -> bool:
        return any(each.hidden for each in [*sheet.rowinfo_map.values(), *sheet.colinfo_map.values()])

    return {
        sheet.name: _Sheet(sheet.visibility == 0, partial(rows, sheet), partial(hides_some, sheet))
        for sheet in book.sheets()
    }
