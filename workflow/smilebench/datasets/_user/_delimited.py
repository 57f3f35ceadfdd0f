"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from smilebench._errors import SetupError
from smilebench.datasets._user._encoding import Text
from smilebench.datasets._user._layout import HEAD_ROWS, collect, find_header, tabulate
from smilebench.datasets._user._limits import MAX_FEATURES, check
from smilebench.datasets._user._report import Report
from smilebench.datasets._user._table import Row, Table

_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_BY_NAME = {name: separator for separator, name in _NAMES.items()} | {"\\t": "\t"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)  # Excel's hint, on the first line
_SAMPLE_LINE_LENGTH = 1_000_000


def read_delimited(text: Text, label: str, separator: str | None, report: Report) -> Table:
    declared = _DECLARATION.fullmatch(next(text.lines(), ""))
    separator = _checked(separator or (declared[1] if declared else _detect(text, label)))
    report.notes.append(f"The separator is: {_NAMES.get(separator, repr(separator))}.")
    rows = collect(_rows(text.lines(), separator))
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    return tabulate(rows[1:] if declared else rows, label, "line", "," if separator == ";" else ".", report)


def _checked(separator: str) -> str:
    separator = _BY_NAME.get(separator.casefold(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise SetupError(f"`separator` is {separator!r}. Give one character, or one of: {', '.join(_NAMES.values())}.")
    return separator


def _detect(text: Text, label: str) -> str:
    sample = [line[:_SAMPLE_LINE_LENGTH] for line in islice(text.lines(), HEAD_ROWS)]

    def merit(separator: str) -> tuple[bool, bool, float]:
        rows: list[Row] = []
        with suppress(SetupError):  # the sample may end inside quotes; the full read reports real faults
            rows.extend(row for row in _rows(sample, separator) if row.filled())
        names_label = find_header(rows, label) is not None
        width, count = max(Counter(len(row.cells) for row in rows).items(), key=lambda x: x[1], default=(0, 0))
        splits = names_label or width > 1
        # Spaces occur in any table, so they separate cells only if nothing else does.
        return splits and separator != " ", names_label, count if splits else 0

    return max(_NAMES, key=merit)


def _tidied(lines: Iterable[str], separator: str) -> Iterator[str]:
    # Strict parsing is what finds an unclosed quote, but it would also refuse a space after a closing one.
    space_after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    for number, line in enumerate(lines, start=1):
        if len(line) > _SAMPLE_LINE_LENGTH:  # splitting it could take all memory
            check(line.count(separator), MAX_FEATURES, f"separators in line {number}")
        yield space_after_quote.sub('"', line) if '" ' in line else line


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(_tidied(lines, separator), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallowed_rows(cells, reader.line_num - line, separator):
                raise csv.Error(f"a quoted cell runs on to line {reader.line_num}")
            yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise SetupError(
            f"line {line} has a quote that is unclosed or misplaced ({error}). "
            'Inside a quoted cell, write a quote twice: "".'
        ) from error


def _swallowed_rows(cells: list[str], breaks: int, separator: str) -> bool:
    """Whether two stray quotes in one column have paired up, with whole rows between them."""
    hidden = breaks * (len(cells) - 1)
    return len(cells) > 2 and any("\n" in cell and cell.count(separator) == hidden for cell in cells)
