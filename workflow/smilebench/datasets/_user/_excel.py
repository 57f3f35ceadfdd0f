"""Excel workbooks: .xlsx through openpyxl and .xls through xlrd."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from smilebench._errors import SetupError, suggest
from smilebench.datasets._user import _limits
from smilebench.datasets._user._cells import UNSAVED_FORMULA
from smilebench.datasets._user._layout import HEAD_ROWS, collect, find_header, tabulate
from smilebench.datasets._user._report import Report, listed, quoted
from smilebench.datasets._user._table import Cell, Row, Table, matches, number_cell

XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"

_MERGED_RANGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


class _Merge(NamedTuple):
    top: int  # rows count from 1
    bottom: int
    column: int  # the leftmost, from 0


class _Sheet(NamedTuple):
    name: str
    visible: bool
    values: Callable[[], Iterator[list[Any]]]
    merges: Callable[[], list[_Merge]]

    def rows(self) -> Iterator[Row]:
        """A cell merged over several rows holds for each of them, though only the first stores it."""
        waiting = sorted(self.merges(), reverse=True)
        carried: dict[_Merge, Any] = {}
        for number, values in enumerate(self.values(), start=1):
            carried = {merge: value for merge, value in carried.items() if merge.bottom >= number}
            for merge, value in carried.items():
                values.extend([None] * (merge.column + 1 - len(values)))
                values[merge.column] = value
            while waiting and waiting[-1].top <= number:
                merge = waiting.pop()
                if merge.column < len(values):
                    carried[merge] = values[merge.column]
            while values and values[-1] in (None, ""):  # cells that are only formatted
                values.pop()
            yield Row(number, [_cell(value) for value in values])


def read_excel(data: bytes, label: str, sheet: str | None, report: Report) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            sheets = _xls_sheets(data) if data.startswith(XLS_START) else _xlsx_sheets(data)
            chosen = _named(sheets, sheet) if sheet else _holding(sheets, label)
            rows = collect(chosen.rows())
    except SetupError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip, XML or record parser does
        raise SetupError(
            f"it is not a readable Excel workbook ({error}). If it is damaged, has a password or is of "
            "another kind, save it again as .xlsx or CSV."
        ) from error
    report.notes.append(f"The sheet is {quoted(chosen.name)}.")
    return tabulate(_padded(rows), label, "row", None, report)


def _padded(rows: list[Row]) -> list[Row]:
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, [*row.cells, *[""] * (width - len(row.cells))]) for row in rows]


def _named(sheets: list[_Sheet], name: str) -> _Sheet:
    names = [sheet.name for sheet in sheets]
    if found := matches(name, names):
        return sheets[found[0]]
    raise SetupError(f"`sheet` names {quoted(name)}, but there is no such sheet. {suggest(name, names)}")


def _holding(sheets: list[_Sheet], label: str) -> _Sheet:
    """The one visible sheet that has the label's column."""
    heads = [(sheet, collect(islice(sheet.rows(), HEAD_ROWS))) for sheet in sheets if sheet.visible]
    labelled = [sheet for sheet, head in heads if find_header(head, label) is not None]
    candidates = labelled or [sheet for sheet, head in heads if head] or sheets[:1]
    if len(candidates) > 1:
        names = listed(quoted(sheet.name) for sheet in candidates)
        raise SetupError(
            f"{'each' if labelled else 'none'} of the sheets {names} has a column {quoted(label)}. "
            "Choose one with `sheet`."
        )
    return candidates[0]


def _cell(value: Any) -> Cell:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()  # as Excel shows it and writes it to CSV
    if isinstance(value, int | float):
        return number_cell(value)
    return str(value).strip()


def _xlsx_sheets(data: bytes) -> list[_Sheet]:
    import openpyxl  # here, since its import takes longer than reading a small CSV file

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    _limits.check(unpacked, _limits.MAX_UNPACKED_BYTES, "bytes of unpacked workbook", "Save it as CSV.")

    @cache
    def book(results: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)

    def cells(name: str, results: bool) -> Iterator[tuple[int, Any]]:
        sheet = book(results)[name]
        sheet.reset_dimensions()  # some programs declare a wrong size, which would cut the table off
        yield from enumerate(sheet.iter_rows())

    def values(name: str) -> Iterator[list[Any]]:
        # Among the results a formula that was never calculated looks like an empty cell, so the formulas
        # lead, and the results are parsed only as far as they are needed.
        results = cells(name, results=True)
        for index, row in cells(name, results=False):
            if any(cell.data_type == "f" for cell in row):
                saved = next(other for position, other in results if position == index)
                yield [_result(cell, result) for cell, result in zip(row, saved, strict=True)]
            else:
                yield [cell.value for cell in row]

    def merges(sheet: Any) -> list[_Merge]:
        # openpyxl lists merged cells only for a workbook loaded whole, which takes too much memory.
        with sheet._get_source() as source:
            ranges = [openpyxl.utils.range_boundaries(ref.decode()) for ref in _MERGED_RANGE.findall(source.read())]
        return [_Merge(top, bottom, left - 1) for left, top, _, bottom in ranges]

    return [
        _Sheet(sheet.title, sheet.sheet_state == "visible", partial(values, sheet.title), partial(merges, sheet))
        for sheet in book(False).worksheets
    ]


def _result(cell: Any, saved: Any) -> Any:
    unsaved = cell.data_type == "f" and saved.value is None and saved.data_type != "str"
    return UNSAVED_FORMULA if unsaved else saved.value


def _xls_sheets(data: bytes) -> list[_Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, ragged_rows=True, formatting_info=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def values(sheet: Any) -> Iterator[list[Any]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    def merges(sheet: Any) -> list[_Merge]:
        return [_Merge(top + 1, bottom, left) for top, bottom, left, _ in sheet.merged_cells]

    return [
        _Sheet(sheet.name, sheet.visibility == 0, partial(values, sheet), partial(merges, sheet))
        for sheet in book.sheets()
    ]
