"""What cells hold: missing values, words, numbers as people write them, and lists of numbers."""

import math
import re
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, check_shape, quoted
from smilebench.datasets.readers.table import Column, RawCell, RawTable, cell_of, folded, text_of

UNSAVED_FORMULA = "#UNCALCULATED!"
_ALWAYS_MISSING = frozenset({"", "?", "#n/a"})
# Among numbers these are missing values. Among words they may be meant: NA is North America, and None a dose.
MISSING_WORDS = frozenset({"na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"})
MISSING_AMONG_NUMBERS = _ALWAYS_MISSING | MISSING_WORDS | {"none", "missing", ".", "-", "--", "–", "—"}
_ERROR = re.compile(r"#(div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|#{3,})")


class Cells:
    """Some rows of a column. Each distinct cell is parsed once, and has one entry in every array but `codes`.

    With `in_bulk`, the cell 1 stands for all the numbers in parts of numeric dtype, which need no parsing.
    """

    def __init__(
        self, table: RawTable, column: Column, rows: np.ndarray, missing: Sequence[str], in_bulk: bool = False
    ) -> None:
        self.table, self.column, self.rows = table, column, rows
        self.sentinels = [parse_number(marker).with_point for marker in missing]  # -999 also stands for -999.0
        seen: dict[RawCell, int] = {"": 0, 1.0: 1}
        codes = [
            self._present(part)
            if in_bulk and 1 not in self.sentinels and part.dtype.kind in "fiu" and not np.isinf(part).any()
            else np.array([seen.setdefault(cell_of(cell), len(seen)) for cell in part.tolist()], dtype=int)
            for part in column.parts
        ]
        all_codes = np.concatenate(codes, dtype=int)[rows]
        used = np.bincount(all_codes, minlength=len(seen)) > 0
        self.codes = (used.cumsum() - 1).astype(np.min_scalar_type(len(seen)))[all_codes]  # indices into `values`
        self.values = [value for value, kept in zip(seen, used, strict=True) if kept]
        self.counts = np.bincount(self.codes)

        numbers = [parse_number(value) for value in self.values]
        self.readings = np.array([number[:2] for number in numbers])  # the number under each of MARKS, or NaN
        self.units = np.array([number.unit for number in numbers], dtype=object)
        markers = {"", *map(folded, missing)} | (set() if column.declared == "nominal" else _ALWAYS_MISSING)
        texts = [folded(value) if isinstance(value, str) else None for value in self.values]
        either = np.where(np.isnan(self.readings[:, 0]), self.readings[:, 1], self.readings[:, 0])
        self.missing = np.isin(either, self.sentinels) | [text in markers for text in texts]  # whatever the type
        self.readings[self.missing] = np.nan
        self.numbers = ~np.isnan(self.readings).all(axis=1)
        self.words = self.where(lambda text: text not in MISSING_AMONG_NUMBERS)
        self.all_numbers = bool(self.numbers.any() and not self.words.any())

    def _present(self, part: np.ndarray) -> np.ndarray:
        return ~np.any([np.isnan(part), *(part == sentinel for sentinel in self.sentinels)], axis=0)

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """The values, other than numbers and those surely missing, whose folded text passes a test."""
        found = ~self.numbers & ~self.missing
        found[found] = [bool(test(folded(self.values[index]))) for index in np.flatnonzero(found)]
        return found

    def needing(self, mark: str) -> np.ndarray:
        """The values that are numbers only with this decimal mark."""
        return self.numbers & np.isnan(self.readings[:, 1 - MARKS.index(mark)])

    def under(self, mark: str) -> np.ndarray:
        """The number that each distinct value stands for; NaN for the rest."""
        misfits = self.needing(MARKS[1 - MARKS.index(mark)])
        self.refuse(misfits, f"is not a number, as the column's decimal mark is {mark!r}. Fix it, or {CATEGORICAL}.")
        return self.readings[:, MARKS.index(mark)]

    def count(self, among: np.ndarray) -> int:
        """The number of rows that hold one of the values marked in `among`."""
        return int(self.counts[among].sum())

    def first(self, among: np.ndarray) -> str:
        """The place and content of the first cell that holds one of the values marked in `among`."""
        row = among[self.codes].argmax()
        cell = quoted(text_of(self.values[self.codes[row]]))
        return f"{self.table.place(self.rows[row])}, column {quoted(self.column.name)}: {cell}"

    def by_row(self, numbers: np.ndarray) -> np.ndarray:
        """Each row's number, given each value's."""
        parts = [part if part.dtype.kind in "fiu" else np.full(len(part), np.nan) for part in self.column.parts]
        stored, parsed = np.concatenate(parts, dtype=float)[self.rows], numbers[self.codes]
        return np.where(np.isnan(stored) | np.isnan(parsed), parsed, stored)

    def refuse(self, among: np.ndarray, fault: str) -> None:
        """If any value is marked in `among`, name the first cell that holds one."""
        if among.any():
            raise SetupError(f"{self.first(among)} {fault}")

    def refuse_errors(self) -> None:
        if (unsaved := self.where(UNSAVED_FORMULA.casefold().__eq__)).any():
            raise SetupError(
                f"{self.first(unsaved).rpartition(':')[0]} is a formula without a saved result: it was never "
                "calculated. Recalculate the workbook in a spreadsheet program and save it, or `drop` the column."
            )
        if self.column.declared != "nominal":
            self.refuse(self.where(_ERROR.fullmatch), "is a spreadsheet error. Correct it, or list it in `missing`.")


def feature_cells(table: RawTable, column: Column, rows: np.ndarray, missing: Sequence[str]) -> Cells:
    """In bulk, unless the column turns out to need each of its numbers as a cell."""
    cells = Cells(table, column, rows, missing, in_bulk=not column.categorical)
    if any(part.dtype != object for part in column.parts) and (cells.words.any() or cells.units.any()):
        return Cells(table, column, rows, missing)
    return cells


class Habits:
    """How the file's numeric columns are written, which settles what one column alone leaves open."""

    def __init__(self, columns: Sequence[Cells], reading: Reading) -> None:
        numeric = [cells for cells in columns if cells.all_numbers]
        self.reading = reading
        self.marks = [mark for mark in MARKS if any(cells.needing(mark).any() for cells in numeric)]
        unparsed = (cells.values[index] for cells in numeric for index in np.flatnonzero(~cells.numbers))
        self.missing_words = MISSING_WORDS.intersection(map(folded, unparsed))

    def mark(self, cells: Cells) -> str:
        if self.reading.decimal:
            return self.reading.decimal
        votes = {mark: cells.count(cells.needing(mark)) for mark in MARKS}
        doubtful = cells.numbers & np.not_equal(*cells.readings.T)
        if any(votes.values()) or not doubtful.any() or cells.column.declared:
            return max(MARKS, key=votes.__getitem__)
        if len(self.marks) == 1:
            return self.marks[0]
        usual = None if self.marks else cells.table.usual_decimal
        if usual and all(usual in str(cells.values[index]) for index in np.flatnonzero(doubtful)):
            advice = f"If {usual!r} sets off thousands, set `decimal` to the other mark."
            self.reading.warnings.append(f"In {cells.first(doubtful)} is read as a decimal. {advice}")
            return usual
        advice = "Its mark may set off decimals or thousands: set `decimal` to '.' or ','."
        raise SetupError(f"{cells.first(doubtful)} is ambiguous. {advice}")


MARKS = (".", ",")

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|(?:USD|EUR|GBP|CHF)(?= ))"
_SHORT_CUT = re.compile(r"-?(?:[0-9]{1,20}(\.(?:[0-9]{1,2}|[0-9]{4,}))?)")  # no doubt about the mark
_NUMBER = re.compile(
    rf"'?(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY}) ?(?P<late_sign>-?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?:[eE](?P<exponent>[-+]?[0-9]{1,4}))?"
    rf"(?P<trailing_minus>-?)(?P<unit> ?(?:%|{_CURRENCY}|°[CF]?)| (?:[^\W\d_]|/){{1,5}})?"
)
_TYPOGRAPHY = str.maketrans("−–’", "--'")


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{other}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if other == "," else ""
    return re.compile(rf"(?P<whole>\d*|{thousands}{lakhs})(?:[{mark}](?P<fraction>\d*))?")


_DIGITS = (_digits_pattern(".", ","), _digits_pattern(",", "."))


class Number(NamedTuple):
    """A cell's value under each decimal mark; NaN where it has none."""

    with_point: float = math.nan
    with_comma: float = math.nan
    unit: str = ""

    @property
    def marks(self) -> str:
        """The decimal marks under which the cell is a number."""
        return ("" if math.isnan(self.with_point) else ".") + ("" if math.isnan(self.with_comma) else ",")


def parse_number(cell: RawCell) -> Number:
    if isinstance(cell, float):
        return Number(cell, cell)
    if plain := _SHORT_CUT.fullmatch(cell):
        value = float(cell)
        return Number(value, math.nan if plain[1] else value)
    if cell.startswith('="') and cell.endswith('"'):  # how exports keep Excel from reformatting a cell
        cell = cell[2:-1]
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's negative
        cell = f"-{cell[1:-1]}"
    parts = _NUMBER.fullmatch(cell.translate(_TYPOGRAPHY))
    if not parts:
        return Number()
    sign = parts["sign"] + (parts["late_sign"] or "") + parts["trailing_minus"]
    if len(sign) > 1:
        return Number()
    unit = (parts["currency"] or "") + (parts["unit"] or "").strip()
    # Shifting the exponent is exact: 1.1 / 100 is not the float that a workbook stores for 1.1%.
    exponent = int(parts["exponent"] or 0) - 2 * (unit == "%")
    with_point, with_comma = (_float_of(sign, pattern.fullmatch(parts["digits"]), exponent) for pattern in _DIGITS)
    return Number(with_point, with_comma, unit)


def is_number(cell: RawCell) -> bool:
    return bool(parse_number(cell).marks)


def _float_of(sign: str, digits: re.Match[str] | None, exponent: int) -> float:
    if not digits:
        return math.nan
    whole = "".join(filter(str.isdigit, digits["whole"]))
    value = float(f"{sign}0{whole}.{digits['fraction'] or 0}e{exponent}")
    return value if math.isfinite(value) else math.nan


# As Python, NumPy and PyTorch print a list, a tuple, an array or a tensor of numbers.
_WRITTEN_VECTOR = re.compile(r"\[.*\]|\(.+, .+\)|(array|tensor)\(\[.*\)", re.DOTALL)
_PUNCTUATION = re.compile(r"np\.\w+|array|tensor|\w+=[^,)]+|[\[\](),]")


def spread_vectors(table: RawTable, kept_whole: Sequence[str]) -> None:
    """A column `v` whose cells are lists or tensors becomes the columns `v 1`, `v 2` and so on."""
    whole, columns = set(map(folded, kept_whole)), []
    for column in table.columns:
        if column.categorical or folded(column.name) in whole or not _holds_vectors(column):
            columns.append(column)
        else:
            matrix = _stacked(table, column, len(columns))
            columns += [Column(f"{column.name} {index + 1}", [values]) for index, values in enumerate(matrix.T)]
    table.columns = columns


def _is_missing_vector(cell: Any) -> bool:
    return folded(cell) in MISSING_AMONG_NUMBERS if isinstance(cell, str) else cell is None


def _holds_vectors(column: Column) -> bool:
    cells = (cell for part in column.parts if part.dtype == object for cell in part)
    first = next((cell for cell in cells if not _is_missing_vector(cell)), None)
    if isinstance(first, str):
        return bool(_WRITTEN_VECTOR.fullmatch(first) and _vector(first.replace("...", "")).size)
    return isinstance(first, Sized) and not isinstance(first, bytes)


def _stacked(table: RawTable, column: Column, other_columns: int) -> np.ndarray:
    matrix = np.empty((0, 0))
    for row, cell in enumerate(np.concatenate(column.parts, dtype=object)):
        if isinstance(cell, str) and "..." in cell:
            advice = "is a list that was cut short when it was saved. Save it whole, with .tolist() or as Parquet"
            raise SetupError(f"{table.place(row)}, column {quoted(column.name)} {advice}.")
        if _is_missing_vector(cell):
            continue
        vector = _vector(cell)
        if not matrix.size:
            check_shape(len(table.lines), other_columns + len(vector), table.typed)
            matrix = np.full((len(table.lines), len(vector)), np.nan, vector.dtype)
        if not 0 < len(vector) == matrix.shape[1]:
            fault = f"is nested, but not equally long lists of numbers: see {table.place(row)}"
            raise SetupError(f"column {quoted(column.name)} {fault}. Correct that, or `drop` the column.")
        matrix = matrix.astype(np.promote_types(matrix.dtype, vector.dtype), copy=False)
        matrix[row] = vector
    return matrix


def _vector(cell: Any) -> np.ndarray:
    """Empty if the cell is no list of numbers. Single precision is kept, since it takes half the memory."""
    if isinstance(cell, str):
        cell = _PUNCTUATION.sub(" ", cell).replace("None", "nan").split()
    with suppress(ValueError, TypeError):
        values = np.asarray(cell)
        return values.ravel() if values.dtype.kind == "f" else np.array(values.tolist(), float).ravel()
    return np.empty(0)
