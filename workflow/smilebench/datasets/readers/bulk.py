"""Let pandas parse the regular lines of a long text file, so that their numbers never become Python objects."""

import io

import numpy as np

from smilebench.datasets.readers.cells import MISSING_AMONG_NUMBERS
from smilebench.datasets.readers.layout import Header
from smilebench.datasets.readers.numbers import MARKS, parse
from smilebench.datasets.readers.reading import Reading
from smilebench.datasets.readers.table import Row, folded, matches


def pandas_options(first_rows: list[Row], header: Header, reading: Reading) -> dict[str, object]:
    """The first rows show which columns hold numbers, and how the file writes a decimal and a missing value."""
    names = header.names
    missing: dict[int, list[str]] = {}  # for each numeric column
    marks: set[str] = set()
    categories = {index for name in reading.category_columns() for index in matches(name, names)}
    for index in set(range(len(names))) - categories:
        numbers = {str(row.at(index)): parse(row.at(index)) for row in first_rows if len(row.cells) > 1}
        others = [cell for cell, number in numbers.items() if not number.marks or number.unit]
        if len(others) < len(numbers) and MISSING_AMONG_NUMBERS.issuperset(map(folded, {*others} - {*reading.missing})):
            # How a nameless column spells a missing value decides whether it counts as empty, so that stays text.
            missing[index] = ["", "?", *reading.missing, *(others if header.titles[index] else [])]
            marks.update(number.marks for number in numbers.values() if number.marks in MARKS)
    # While the mark is in doubt, only whole numbers may be parsed: pandas gets a mark that no number has.
    decimal = reading.decimal or (marks.pop() if len(marks) == 1 else "\x01")
    text = {index: str for index in range(len(names)) if index not in missing}  # `dtype` would slow every column
    return {"decimal": decimal, "converters": text, "na_values": missing, "usecols": range(len(names))}


def parse_lines(lines: list[str], separator: str, options: dict[str, object]) -> list[np.ndarray]:
    import pandas as pd

    options = options | {"header": None, "skipinitialspace": True, "keep_default_na": False, "low_memory": False}
    if pd.__version__.startswith(("2.", "3.0.")):  # later versions round every number correctly unasked
        options["float_precision"] = "round_trip"
    frame = pd.read_csv(io.BytesIO("".join(lines).encode()), sep=separator, **options)
    return [column.to_numpy() for _, column in frame.items()]
