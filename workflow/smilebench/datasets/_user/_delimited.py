"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from smilebench._errors import SetupError
from smilebench.datasets._user import _limits
from smilebench.datasets._user._bulk import Bulk
from smilebench.datasets._user._layout import HEAD_ROWS, collect, find_header, header_of, tabulate
from smilebench.datasets._user._reading import Reading
from smilebench.datasets._user._table import Row, Table

_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_BY_NAME = {name: separator for separator, name in _NAMES.items()} | {"\\t": "\t"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)  # Excel's hint, on the first line


def read_delimited(lines: Iterator[tuple[int, str]], reading: Reading) -> Table:
    sample = list(islice(lines, HEAD_ROWS))
    declared = _DECLARATION.fullmatch(sample.pop(0)[1]) if sample and _DECLARATION.fullmatch(sample[0][1]) else None
    separator = reading.separator or ("\t" if reading.format == "tsv" else declared and declared[1])
    separator = _BY_NAME.get(separator.casefold(), separator) if separator else _detect(sample, reading)
    if len(separator) != 1 or separator in '"\r\n':
        raise SetupError(f"`separator` is {separator!r}. Give one character, or one of: {', '.join(_NAMES.values())}.")
    reading.notes.append(f"The separator is: {_NAMES.get(separator, repr(separator))}.")

    lines = _tidied(chain(sample, lines), separator)
    rows = collect(islice(filter(Row.filled, _rows(lines, separator)), HEAD_ROWS))
    header = header_of(rows, "line", reading)
    bulk = Bulk(separator, header.names, [row for row in rows if row.line > header.row.line], reading)
    for number, line in lines:
        if header.may_repeat(line, separator) or not bulk.accepts(number, line):
            rows += collect([_row(number, line, lines, separator)])
        _limits.check_shape(len(rows) + bulk.count, len(header.names))
    rows += _rows(bulk.finish(), separator)
    table = tabulate(sorted(rows), header, "line", reading)
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    table.usual_decimal = "," if separator == ";" else "."
    return bulk.added_to(table)


def _detect(sample: list[tuple[int, str]], reading: Reading) -> str:
    def merit(separator: str) -> tuple[bool, bool, float]:
        rows: list[Row] = []
        with suppress(SetupError):  # the sample may end inside quotes; the full read reports real faults
            rows.extend(filter(Row.filled, _rows(_tidied(sample, separator), separator)))
        names_label = find_header(rows, reading) is not None
        width, count = max(Counter(len(row.cells) for row in rows).items(), key=lambda x: x[1], default=(0, 0))
        splits = names_label or width > 1
        # Spaces occur in any table, so they separate cells only if nothing else does.
        return splits and separator != " ", names_label, count if splits else 0

    return max(_NAMES, key=merit)


def _tidied(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, str]]:
    # Strict parsing is what finds an unclosed quote, but it would also refuse a space after a closing one.
    space_after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    for number, line in lines:
        if separator == " ":
            line = re.sub("  +", " ", line.replace("\t", " ").strip()) + "\n"
        if len(line) > 1_000_000:  # splitting it could take all memory
            _limits.check_shape(1, line.count(separator))
        yield number, space_after_quote.sub('"', line) if '"' in line else line


def _rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[Row]:
    return (_row(number, line, lines, separator) for number, line in lines)


def _row(number: int, line: str, rest: Iterator[tuple[int, str]], separator: str) -> Row:
    """The row that starts with `line`. It takes further lines from `rest` while a quote is open."""
    source = chain([line], (text for _, text in rest))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
        # Two stray quotes in one column pair up, and hide whole rows between them.
        hidden = (reader.line_num - 1) * (len(cells) - 1)
        if hidden and len(cells) > 2 and any("\n" in cell and cell.count(separator) == hidden for cell in cells):
            raise csv.Error(f"a quoted cell runs on to line {number + reader.line_num - 1}")
    except csv.Error as error:
        fault = f'a quote that is unclosed or misplaced ({error}). Inside a quoted cell, write a quote twice: ""'
        if "field limit" in str(error):
            fault = f"a cell past the size limit of {csv.field_size_limit():,} characters"
            fault += ", or a quote that is unclosed" if reader.line_num > 1 else ""
        raise SetupError(f"line {number} has {fault}.") from error
    return Row(number, [cell.strip() for cell in cells])
