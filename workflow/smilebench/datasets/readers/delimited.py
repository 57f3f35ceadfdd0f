"""CSV and TSV. pandas parses the regular lines of a long file, so that their numbers never become Python objects."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, tee

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.datasets.readers.fields import MISSING_AMONG_NUMBERS
from smilebench.datasets.readers.numbers import MARKS, parse_number
from smilebench.datasets.readers.reading import Reading, check_shape
from smilebench.datasets.readers.rows import FOOTER_ROWS, HEAD_ROWS, Header, find_header, header_of, nonblank, table_of
from smilebench.datasets.readers.table import RawTable, Row, folded, matches

_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_BY_NAME = {name: separator for separator, name in _NAMES.items()} | {"\\t": "\t"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)  # Excel's hint, on the first line
_LONG_LINE = 1_000_000
_BATCH_FIELDS = 1_000_000
_FIRST_FIELDS = 20_000  # these are read one by one


def read_delimited(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """The table in the lines of a CSV or TSV file."""
    sample = list(islice(lines, HEAD_ROWS))
    separator = _separator(sample, reading)
    head, lines = tee(_tidied(chain(sample, lines), separator))
    rows = nonblank(islice(filter(Row.filled, _rows(head, separator)), HEAD_ROWS))
    del head  # or it would hold on to every line
    header = header_of(rows, "line", reading)
    width = len(header.titles)
    first_rows = [row for row in rows if row.line > header.row.line][: 10 + _FIRST_FIELDS // width]
    options = _pandas_options(first_rows, header, reading)
    rows, batches = [], []
    waiting: list[tuple[int, str]] = []
    bulk_numbers: list[int] = []

    def parse_waiting() -> None:
        if batch := waiting[:-FOOTER_ROWS]:  # the last lines may be a footer
            frame = pd.read_csv(io.BytesIO("".join(line for _, line in batch).encode()), sep=separator, **options)
            batches.append([column.to_numpy() for _, column in frame.items()])
            bulk_numbers.extend(number for number, _ in batch)
            del waiting[:-FOOTER_ROWS]

    for number, line in lines:
        if first_rows and number > first_rows[-1].line and _is_regular(line, separator, header):
            waiting.append((number, line))
        elif not line.isspace():
            rows += nonblank([_row(number, line, lines, separator)])
        check_shape(len(rows) + len(waiting) + len(bulk_numbers), width)
        if len(waiting) * width > _BATCH_FIELDS:
            parse_waiting()
    parse_waiting()
    table = table_of(sorted([*rows, *_rows(iter(waiting), separator)]), header, "line", reading)
    table.lines = np.array([*table.lines, *bulk_numbers])
    for index, column in enumerate(table.columns):
        column.parts += [batch[index] for batch in batches]
    table.usual_decimal = "," if separator == ";" else "."  # as a spreadsheet pairs them
    return table


def _is_regular(line: str, separator: str, header: Header) -> bool:
    """Whether a line is one whole row of data, with the right number of fields and no stray quote."""
    bare = line
    if '"' in line:  # take out each field that is quoted from separator to separator
        between = re.escape(separator)
        bare = re.sub(rf'"(?<![^{between}]")(?:[^"]|"")*+"(?={between}|$)', "", line)
    surplus = bare.count(separator) + 1 - len(header.titles)
    fits = surplus == 0 or (surplus == 1 and line.endswith(f"{separator}\n"))
    if '"' in bare or not fits or not line.strip(f'{separator}" \t\n'):
        return False
    if len(line) > csv.field_size_limit() and max(map(len, line.split(separator))) > csv.field_size_limit():
        return False
    if not header.row.fields or header.label not in line.casefold():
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
        width, count = max(Counter(len(row.fields) for row in rows).items(), key=lambda x: x[1], default=(0, 0))
        splits = names_label or width > 1
        # Spaces occur in any table, so they separate fields only if nothing else does.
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
            check_shape(1, line.count(separator))
        yield number, space_after_quote.sub('"', line) if '"' in line else line


def _rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[Row]:
    return (_row(number, line, lines, separator) for number, line in lines)


def _row(number: int, line: str, rest: Iterator[tuple[int, str]], separator: str) -> Row:
    """The row that starts with `line`. It takes further lines from `rest` while a quote is open."""
    texts = chain([line], (text for _, text in rest))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        fields = next(reader)
        # Two stray quotes in one column pair up, and hide whole rows between them.
        hidden = (reader.line_num - 1) * (len(fields) - 1)
        if hidden and len(fields) > 2 and any("\n" in field and field.count(separator) == hidden for field in fields):
            raise csv.Error(f"a quoted field runs on to line {number + reader.line_num - 1}")
    except csv.Error as error:
        fault = f'a quote that is unclosed or misplaced ({error}). Inside a quoted field, write a quote twice: ""'
        if "field limit" in str(error):
            fault = f"a field past the size limit of {csv.field_size_limit():,} characters"
            fault += ", or a quote that is unclosed" if reader.line_num > 1 else ""
        raise SetupError(f"line {number} has {fault}.") from error
    return Row(number, [field.strip() for field in fields])


def _pandas_options(first_rows: list[Row], header: Header, reading: Reading) -> dict[str, object]:
    """The first rows show which columns hold numbers, and how the file writes a decimal and a missing value."""
    names = header.names
    missing: dict[int, list[str]] = {}  # for each numeric column
    marks: set[str] = set()
    wanted = filter(None, [header.label, *reading.category_columns()])
    categories = {index for name in wanted for index in matches(name, names)}
    for index in set(range(len(names))) - categories:
        numbers = {str(row.at(index)): parse_number(row.at(index)) for row in first_rows if len(row.fields) > 1}
        others = [field for field, number in numbers.items() if not number.marks or number.unit]
        if len(others) < len(numbers) and MISSING_AMONG_NUMBERS.issuperset(map(folded, {*others} - {*reading.missing})):
            # How a nameless column spells a missing value decides whether it counts as empty, so that stays text.
            missing[index] = ["", "?", *reading.missing, *(others if header.titles[index] else [])]
            marks.update(number.marks for number in numbers.values() if number.marks in MARKS)
    # While the mark is in doubt, only whole numbers may be parsed: pandas gets a mark that no number has.
    decimal = reading.decimal or (marks.pop() if len(marks) == 1 else "\x01")
    text = {index: str for index in range(len(names)) if index not in missing}  # `dtype` would slow every column
    options: dict[str, object] = {"decimal": decimal, "converters": text, "na_values": missing, "low_memory": False}
    options |= {"header": None, "usecols": range(len(names)), "skipinitialspace": True, "keep_default_na": False}
    if pd.__version__.startswith(("2.", "3.0.")):  # later versions round every number correctly unasked
        options["float_precision"] = "round_trip"
    return options
