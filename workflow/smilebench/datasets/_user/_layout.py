"""Find the table among the rows of a text file or a sheet: below its title and above its footer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np

from smilebench._errors import SetupError, suggest
from smilebench.datasets._user import _limits
from smilebench.datasets._user._numbers import is_number
from smilebench.datasets._user._report import Report, counted, located, quoted
from smilebench.datasets._user._table import Cell, Column, Row, Table, find_label, folded, text_of

HEAD_ROWS = 200  # how far down the header is looked for
_FOOTER_ROWS = 20
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|average|mean)( ?[:(].*)?")
_PANDAS_UNNAMED = re.compile(r"Unnamed: \d+")


def collect(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not blank. Reading stops as soon as they pass a limit."""
    kept: list[Row] = []
    width = 0
    for row in rows:
        if any(cell != "" and text_of(cell) for cell in row.cells):
            kept.append(row)
            width = max(width, len(row.cells))
            _limits.check_shape(len(kept), width)
    return kept


def find_header(rows: Sequence[Row], label: str) -> int | None:
    """The index of the row that names the label's column."""
    wanted = folded(label)
    found = None
    for index, row in enumerate(rows[:HEAD_ROWS]):
        cells = row.filled()
        if len(row.cells) < 2 or wanted not in map(folded, cells):
            continue
        # A title may mention the label too, as in "Target:, species", but it has fewer cells.
        if found is None or (len(cells) > len(rows[found].filled()) and not any(map(is_number, cells))):
            found = index
    return found


def tabulate(rows: list[Row], label: str, unit: str, usual_decimal: str | None, report: Report) -> Table:
    start = _checked_header(rows, label, unit)
    header = rows[start]
    if start:
        report.notes.append(f"Skipped {located(unit, (row.line for row in rows[:start]))} above the header.")
    titles = ["" if _PANDAS_UNNAMED.fullmatch(title) else title for title in map(text_of, header.cells)]
    names = [title or f"column {index + 1}" for index, title in enumerate(titles)]
    label_index = find_label(label, names)

    body = _without_interruptions(rows[start + 1 :], header, label_index, unit, report)
    width = max(index + 1 for index, title in enumerate(titles) if title)
    body = _without_footer(body, width, unit, report)
    for row in body:
        _check_width(row, header, width, unit)

    lines = np.array([row.line for row in body], dtype=int)
    columns = []
    for index, name in enumerate(names):
        column = Column.of(name, (_cell(row, index) for row in body), lines, unit)
        columns.append(replace(column, named=bool(titles[index])))
    if _is_data(header) and titles[label_index] in map(text_of, columns[label_index].values):
        raise _no_header(header, unit)
    return Table.of(columns, label_index, usual_decimal)


def _cell(row: Row, index: int) -> Cell:
    return row.cells[index] if index < len(row.cells) else ""


def _is_data(row: Row) -> bool:
    cells = row.filled()
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _no_header(row: Row, unit: str) -> SetupError:
    return SetupError(f"{unit} {row.line} holds data where a header should be. Add a {unit} of column names above it.")


def _is_below_header(rows: list[Row], index: int, label: str) -> bool:
    """Whether `label` was found in a row of data, as happens when it names a class instead of a column."""
    cells = rows[index].filled()
    if all(len(above.filled()) < len(cells) for above in rows[:index]):
        return False
    position = list(map(folded, rows[index].cells)).index(folded(label))
    others = (row for row in rows[index + 1 : index + HEAD_ROWS] if row.filled() != cells)
    return any(map(is_number, cells)) or any(folded(_cell(row, position)) == folded(label) for row in others)


def _checked_header(rows: list[Row], label: str, unit: str) -> int:
    if not rows:
        raise SetupError("there is no data in it.")
    found = find_header(rows, label)
    if found is not None and not _is_below_header(rows, found, label):
        return found
    usual = median_high(len(row.filled()) for row in rows[:HEAD_ROWS])
    if usual < 2:
        advice = " If it has more, set `separator`." if unit == "line" else ""
        raise SetupError(f"only one column was found, and a label and a feature are needed.{advice}")
    likely = next(row for row in rows if len(row.filled()) >= max(2, 0.6 * usual))
    if _is_data(likely):
        raise SetupError(f"no column is named {quoted(label)}: {_no_header(likely, unit)}")
    raise SetupError(
        f"`label` names {quoted(label)}, but the header in {unit} {likely.line} has no such column. "
        + suggest(label, map(text_of, likely.filled()))
    )


def _without_interruptions(body: list[Row], header: Row, label: int, unit: str, report: Report) -> list[Row]:
    """Leave out comment lines, and the repeats of the header that joining files or pages leaves behind."""
    titles = [folded(cell) for cell in header.filled()]
    label_title = folded(header.cells[label])
    kept, skipped = [], []
    for row in body:
        comment = len(row.cells) == 1 and text_of(row.cells[0]).startswith("#")
        repeat = folded(_cell(row, label)) == label_title and list(map(folded, row.filled())) == titles
        if comment or repeat:
            skipped.append(row.line)
        else:
            kept.append(row)
    if skipped:
        report.notes.append(f"Skipped a repeated header or a comment in {located(unit, skipped)}.")
    return kept


def _without_footer(body: list[Row], width: int, unit: str, report: Report) -> list[Row]:
    end = len(body)
    while end > max(1, len(body) - _FOOTER_ROWS) and _is_footer(body, end - 1, width):
        end -= 1
    for row in body[end:]:
        start = quoted(text_of(row.filled()[0]))
        report.warnings.append(f"Skipped {unit} {row.line}, which starts with {start}, as a total or a footer.")
    return body[:end]


def _is_footer(body: list[Row], index: int, width: int) -> bool:
    row = body[index]
    cells = row.filled()
    numbers = any(map(is_number, cells))
    remark = not numbers and (len(cells) == 1 or 2 * len(row.cells) <= width)
    if not remark and not _TOTAL.fullmatch(folded(cells[0])):
        return False
    # A word that its column has used before, be it "total", is a category.
    position = row.cells.index(cells[0])
    return all(_cell(earlier, position) != cells[0] for earlier in body[:index])


def _check_width(row: Row, header: Row, width: int, unit: str) -> None:
    """`width` reaches the last named column. Separators may trail after it."""
    short = len(row.cells) < width
    long = len(row.cells) > len(header.cells) and any(cell != "" for cell in row.cells[width:])
    if short or long:
        advice = (
            "Give a gap an empty cell."
            if short
            else "Name every column, and put quotes around a cell that holds the separator."
        )
        raise SetupError(
            f"{unit} {row.line} has {counted(len(row.cells), 'cell')}, but the header in {unit} "
            f"{header.line} has {width}. {advice}"
        )
