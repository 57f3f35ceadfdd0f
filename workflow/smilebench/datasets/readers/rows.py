"""Find the table among the rows of a text file or a sheet: below its title and above its footer."""

import re
from collections.abc import Iterable, Sequence
from statistics import median_high, median_low
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError, suggest
from smilebench.datasets.readers.fields import MISSING_AMONG_NUMBERS
from smilebench.datasets.readers.numbers import is_number, parse_number
from smilebench.datasets.readers.orange import Declaration, declarations
from smilebench.datasets.readers.reading import NO_HEADER, Reading, check_shape, counted, listed, quoted
from smilebench.datasets.readers.table import (
    PANDAS_UNNAMED,
    Column,
    RawTable,
    Row,
    folded,
    matches,
    text_of,
    uncommented,
)

HEAD_ROWS = 200  # how far down the header is looked for
FOOTER_ROWS = 20
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|average|mean)( ?[:(].*)?")


class Header(NamedTuple):
    """The row that names a table's columns."""

    row: Row  # without fields if the file has no header
    titles: list[str]  # one for each column; empty where it has no name
    label: str = ""  # the folded title of the label's column
    declared: Sequence[Declaration] = ()  # one for each column, if the header is Orange's

    @property
    def names(self) -> list[str]:
        return [title or f"column {index + 1}" for index, title in enumerate(self.titles)]


def nonblank(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not blank. Reading stops as soon as they pass a limit."""
    kept: list[Row] = []
    width = 0
    for row in rows:
        if any(field != "" and text_of(field) for field in row.fields):
            kept.append(row)
            width = max(width, len(row.fields))
            check_shape(len(kept), width)
    return kept


def find_header(rows: Sequence[Row], reading: Reading) -> int | None:
    """The index of the row that names the label's column."""
    found, most_fields = None, 0
    for index, row in enumerate(rows[:HEAD_ROWS] if reading.header is not False else []):
        fields = row.filled()
        # A title may mention the label too, as in "Target:, species", but it has fewer fields.
        fuller = len(row.fields) > 1 and len(fields) > most_fields
        names_label = fuller and folded(reading.label) in {uncommented(folded(fields[0])), *map(folded, fields)}
        if names_label and (found is None or not any(map(is_number, fields))):
            found, most_fields = index, len(fields)
    return found


def header_of(rows: list[Row], unit: str, reading: Reading) -> Header:
    """The header among a table's first rows; without one, the columns' positions."""
    if not rows:
        raise SetupError("there is no data in it.")
    if reading.header is not False and (header := _orange_header(rows, reading)):
        return header
    if not reading.label:
        raise SetupError("set `label` to the column that holds the classes.")
    rows, start = rows[:HEAD_ROWS], find_header(rows, reading)
    if start is None or _is_below_header(rows, start, reading.label):
        usual = median_high(len(row.filled()) for row in rows)
        if usual < 2:
            advice = " If it has more, set `separator`." if unit == "line" else ""
            raise SetupError(f"only one column was found, and a label and a feature are needed.{advice}")
        if reading.header is False:
            return _positions([row for row in rows if len(row.filled()) > 1])
        start = next(index for index, row in enumerate(rows) if len(row.filled()) >= max(2, 0.6 * usual))
    row, below = rows[start], rows[start + 1 :]
    titles = ["" if PANDAS_UNNAMED.fullmatch(title) else title for title in map(text_of, row.fields)]
    titles = _without_comment_mark(titles, below, reading)
    one_short = below and median_low(len(other.fields) for other in below) == len(titles) + 1
    if one_short and titles[-1] and 2 * sum(other.at(len(titles)) != "" for other in below) > len(below):
        titles.insert(0, "")  # as R writes a table with row names
    names = Header(row, titles).names
    # `first` and `last` match any row, so they are no sign that this one is a header.
    if not reading.header and folded(reading.label) not in map(folded, names):
        guess = suggest(reading.label, names)
        fault = f"the header in {unit} {row.line} has no such column. {guess} If that {unit} holds data,"
        raise SetupError(f"`label` names {quoted(reading.label)}, but {fault} {NO_HEADER}.")
    return Header(row, titles, "".join(folded(titles[index]) for index in matches(reading.label, names)[:1]))


def _orange_header(rows: list[Row], reading: Reading) -> Header | None:
    rows = rows[find_header(rows, reading) or 0 :]
    declared, last_line = declarations(rows)
    if not declared:
        return None
    titles = [declaration.name for declaration in declared]
    flagged = [declaration.name for declaration in declared if declaration.role == "class"]
    label = reading.label or (flagged[0] if len(flagged) == 1 else "")
    return Header(Row(last_line, rows[0].fields), titles, folded(label), declared)


def _without_comment_mark(titles: list[str], below: list[Row], reading: Reading) -> list[str]:
    """NumPy's savetxt writes its header as a comment. But `#` and `# of rooms` may also be names."""
    first, *others = titles
    if not below or not first.startswith("#"):
        return titles
    if first == "#":
        return others if median_low(len(row.fields) for row in below) < len(titles) else titles
    is_named = folded(first) in map(folded, [*reading.category_columns(), *reading.drop])
    return titles if is_named or " " in uncommented(first) else [uncommented(first), *others]


def _is_comment(row: Row, width: int) -> bool:
    """Between spaces, the words of a comment are fields."""
    start = text_of(row.fields[0])
    return start.startswith("#") if len(row.fields) == 1 else start == "#" and len(row.fields) != width


def _positions(rows: list[Row]) -> Header:
    rows = [row for row in rows if row.fields[0] != "#"] or rows
    usual = median_low(len(row.fields) for row in rows)
    width = max(index + 1 for row in rows for index in range(usual) if row.at(index) != "")
    return Header(Row(rows[0].line - 1, []), [str(index + 1) for index in range(width)])


def _is_below_header(rows: list[Row], index: int, label: str) -> bool:
    """Whether `label` was found in a row of data, as happens when it names a class instead of a column."""
    fields = rows[index].filled()
    if all(len(above.filled()) < len(fields) for above in rows[:index]):
        return False
    position = list(map(folded, rows[index].fields)).index(folded(label))
    others = (row for row in rows[index + 1 :] if row.filled() != fields)
    return any(map(is_number, fields)) or any(folded(row.at(position)) == folded(label) for row in others)


def table_of(rows: list[Row], header: Header, unit: str, reading: Reading) -> RawTable:
    """The rows below the header as a table, without comments, repeated headers and a footer."""
    body, skipped = [], []
    titles = [folded(field) for field in header.row.filled()]
    for row in rows:
        fields = row.filled()
        comment = _is_comment(row, len(header.titles))
        repeat = len(fields) == len(titles) and all(map(str.__eq__, titles, map(folded, fields)))
        if row.line > header.row.line and not comment and not repeat:
            body.append(row)
        elif row.line > header.row.line or (row != header.row and not header.declared):
            skipped.append(row.line)
    if skipped:
        reading.notes.append(f"Skipped a title, a comment or a repeated header in {unit} {listed(skipped)}.")
    width = max(index + 1 for index, title in enumerate(header.titles) if title)  # separators may trail after it
    for _ in range(min(FOOTER_ROWS, len(body) - 1)):
        if _ends_in_footer(body, width):
            row = body.pop()
            start = quoted(text_of(row.filled()[0]))
            reading.decisions.append(f"Skipped {unit} {row.line}, which starts with {start}, as a total or a footer.")
    for row in body:
        if len(row.fields) < width or (len(row.fields) > len(header.titles) and any(map(str, row.fields[width:]))):
            expected = f"the header in {unit} {header.row.line} has {width}" if titles else f"most have {width}"
            advice = "Give a missing value an empty field, and put quotes around a field that holds the separator."
            raise SetupError(f"{unit} {row.line} has {counted(len(row.fields), 'field')}, but {expected}. {advice}")
    columns = [
        Column(name, [np.array([row.at(index) for row in body], dtype=object)], named=bool(header.titles[index]))
        for index, name in enumerate(header.names)
    ]
    for declaration, column in zip(header.declared, columns, strict=False):
        declaration.apply_to(column)
    if header.declared:
        reading.notes.append("The header is Orange's, and its types and flags hold.")
    elif header.row.fields and not reading.header:
        _doubt_header(header, columns, unit, reading)
    if 0 < len(header.row.fields) < len(columns):
        _mark_row_names(columns[0], header, reading)
    lines = np.array([row.line for row in body], dtype=int)
    return RawTable(columns, lines, unit, label=reading.label or header.label, usual_decimal=None)


def _ends_in_footer(body: list[Row], width: int) -> bool:
    row, fields = body[-1], body[-1].filled()
    remark = (len(fields) == 1 or 2 * len(row.fields) <= width) and not any(map(is_number, fields))
    if not remark and not _TOTAL.fullmatch(folded(fields[0])):
        return False
    # A word that its column has used before, be it "total", is a category.
    position = row.fields.index(fields[0])
    return all(earlier.at(position) != fields[0] for earlier in body[:-1])


def _doubt_header(header: Header, columns: list[Column], unit: str, reading: Reading) -> None:
    """Refuse a header that looks like the rows below it, and say so where it only might."""
    below = {folded(column.name): set(map(folded, column.parts[0][:HEAD_ROWS])) for column in columns if column.named}
    words = {title for title in below if not is_number(title)} - MISSING_AMONG_NUMBERS
    if any(all(map(is_number, below[title] - MISSING_AMONG_NUMBERS or ["none"])) for title in words):
        return  # a word above numbers is a name
    like_data = np.mean([title not in words or title in fields for title, fields in below.items()])
    steps = np.diff([parse_number(title).with_point for title in header.titles if is_number(title)])
    numbered = len(steps) > 1 and (steps == 1).all()  # as pandas names columns
    label_recurs = header.label in below.get(header.label, ())
    doubt = f"{unit} {header.row.line} looks like data. If it is, {NO_HEADER}. If it is a header, set `header: true`."
    if like_data > 0.5 and (label_recurs or (is_number(header.label) and not numbered)):
        raise SetupError(doubt)
    if label_recurs or (like_data >= 0.5 and not numbered):
        reading.decisions.append(f"The header is {unit} {header.row.line}. If that holds data, {NO_HEADER}.")


def _mark_row_names(column: Column, header: Header, reading: Reading) -> None:
    """The name that a header lacks is the first only if that column holds row names, or an option names it."""
    if column.name in map(folded, [*reading.category_columns(), *reading.drop]):
        return
    fields = column.parts[0]
    if len(set(fields)) < len(fields) or any(parse_number(field).marks in (".", ",") for field in fields):
        raise SetupError(
            f"the header in line {header.row.line} is one name short, and the first column holds no row names. "
            "Name every column. If the first is the nameless one, `label` and `drop` know it as 'column 1'."
        )
    column.unusable = "the header is one name short, so it is taken to hold row names"
