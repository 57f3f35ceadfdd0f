"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, tee

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers import limits
from smilebench.datasets.readers.bulk import pandas_options, parse_lines
from smilebench.datasets.readers.layout import FOOTER_ROWS, HEAD_ROWS, Header, collect, find_header, header_of, tabulate
from smilebench.datasets.readers.reading import Reading
from smilebench.datasets.readers.table import Row, Table, folded

_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_BY_NAME = {name: separator for separator, name in _NAMES.items()} | {"\\t": "\t"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)  # Excel's hint, on the first line
_LONG_LINE = 1_000_000
_BATCH_CELLS = 1_000_000
_FIRST_CELLS = 20_000  # these are read one by one


def read_delimited(lines: Iterator[tuple[int, str]], reading: Reading) -> Table:
    sample = list(islice(lines, HEAD_ROWS))
    separator = _separator(sample, reading)
    head, lines = tee(_tidied(chain(sample, lines), separator))
    rows = collect(islice(filter(Row.filled, _rows(head, separator)), HEAD_ROWS))
    del head  # or it would hold on to every line
    header = header_of(rows, "line", reading)
    width = len(header.titles)
    first_rows = [row for row in rows if row.line > header.row.line][: 10 + _FIRST_CELLS // width]
    options = pandas_options(first_rows, header, reading)
    rows, batches = [], []
    waiting: list[tuple[int, str]] = []
    bulk_numbers: list[int] = []

    def parse_waiting() -> None:
        if batch := waiting[:-FOOTER_ROWS]:  # the last lines may be a footer
            batches.append(parse_lines([line for _, line in batch], separator, options))
            bulk_numbers.extend(number for number, _ in batch)
            del waiting[:-FOOTER_ROWS]

    for number, line in lines:
        if first_rows and number > first_rows[-1].line and _is_regular(line, separator, header):
            waiting.append((number, line))
        elif not line.isspace():
            rows += collect([_row(number, line, lines, separator)])
        limits.check_shape(len(rows) + len(waiting) + len(bulk_numbers), width)
        if len(waiting) * width > _BATCH_CELLS:
            parse_waiting()
    parse_waiting()
    table = tabulate(sorted([*rows, *_rows(iter(waiting), separator)]), header, "line", reading)
    table.lines = np.array([*table.lines, *bulk_numbers])
    for index, column in enumerate(table.columns):
        column.parts += [batch[index] for batch in batches]
    table.usual_decimal = "," if separator == ";" else "."  # as a spreadsheet pairs them
    return table


def _is_regular(line: str, separator: str, header: Header) -> bool:
    """Whether a line is one whole row of data, with the right number of cells and no stray quote."""
    bare = line
    if '"' in line:  # take out each cell that is quoted from separator to separator
        between = re.escape(separator)
        bare = re.sub(rf'"(?<![^{between}]")(?:[^"]|"")*+"(?={between}|$)', "", line)
    surplus = bare.count(separator) + 1 - len(header.titles)
    fits = surplus == 0 or (surplus == 1 and line.endswith(f"{separator}\n"))
    if '"' in bare or not fits or not line.strip(f'{separator}" \t\n'):
        return False
    if len(line) > csv.field_size_limit() and max(map(len, line.split(separator))) > csv.field_size_limit():
        return False
    if not header.row.cells or header.label not in line.casefold():
        return True
    return folded(line[: line.find(separator)]).strip('"') != folded(header.row.at(0))  # or it may repeat the header


def _separator(sample: list[tuple[int, str]], reading: Reading) -> str:
    """As given, declared or detected. A line that declares it is taken out of the sample."""
    given = reading.separator or ("\t" if reading.format == "tsv" else None)
    if sample and (declared := _DECLARATION.fullmatch(sample[0][1])):
        given = given or declared[1]
        del sample[0]

    starts = [(number, line[:_LONG_LINE]) for number, line in sample]

    def merit(separator: str) -> tuple[bool, bool, float]:
        rows: list[Row] = []
        with suppress(SetupError):  # the sample may end inside quotes; the full read reports real faults
            rows.extend(filter(Row.filled, _rows(_tidied(starts, separator), separator)))
        names_label = find_header(rows, reading) is not None
        width, count = max(Counter(len(row.cells) for row in rows).items(), key=lambda x: x[1], default=(0, 0))
        splits = names_label or width > 1
        # Spaces occur in any table, so they separate cells only if nothing else does.
        return splits and separator != " ", names_label, count if splits else 0

    separator = _BY_NAME.get(given.casefold(), given) if given else max(_NAMES, key=merit)
    if len(separator) != 1 or separator in '"\r\n':
        raise SetupError(f"`separator` is {separator!r}. Give one character, or one of: {', '.join(_NAMES.values())}.")
    reading.notes.append(f"The separator is: {_NAMES.get(separator, repr(separator))}.")
    return separator


def _tidied(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, str]]:
    # Strict parsing is what finds an unclosed quote, but it would also refuse a space after a closing one.
    space_after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    for number, line in lines:
        if separator == " ":
            line = re.sub("  +", " ", line.replace("\t", " ").lstrip(" "))
        if len(line) > _LONG_LINE:  # splitting it could take all memory
            limits.check_shape(1, line.count(separator))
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
