"""What fields hold: missing values, words or numbers."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.numbers import MARKS, parse_number
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, quoted
from smilebench.datasets.readers.table import Column, RawField, RawTable, field_of, folded, text_of

UNSAVED_FORMULA = "#UNCALCULATED!"
_ALWAYS_MISSING = frozenset({"", "?", "#n/a"})
# Among numbers these are missing values. Among words they may be meant: NA is North America, and None a dose.
MISSING_WORDS = frozenset({"na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"})
MISSING_AMONG_NUMBERS = _ALWAYS_MISSING | MISSING_WORDS | {"none", "missing", ".", "-", "--", "–", "—"}
_ERROR = re.compile(r"#(div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|#{3,})")


class Fields:
    """Some rows of a column. Each distinct field is parsed once, and has one entry in every array but `codes`.

    With `in_bulk`, the field 1 stands for all the numbers in parts of numeric dtype, which need no parsing.
    """

    def __init__(
        self, table: RawTable, column: Column, rows: np.ndarray, missing: Sequence[str], in_bulk: bool = False
    ) -> None:
        self.table, self.column, self.rows = table, column, rows
        self.sentinels = [parse_number(marker).with_point for marker in missing]  # -999 also stands for -999.0
        seen: dict[RawField, int] = {"": 0, 1.0: 1}
        codes = [
            self._present(part)
            if in_bulk and 1 not in self.sentinels and part.dtype.kind in "fiu" and not np.isinf(part).any()
            else np.array([seen.setdefault(field_of(field), len(seen)) for field in part.tolist()], dtype=int)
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
        """The place and content of the first field that holds one of the values marked in `among`."""
        row = among[self.codes].argmax()
        field = quoted(text_of(self.values[self.codes[row]]))
        return f"{self.table.place(self.rows[row])}, column {quoted(self.column.name)}: {field}"

    def by_row(self, numbers: np.ndarray) -> np.ndarray:
        """Each row's number, given each value's."""
        parts = [part if part.dtype.kind in "fiu" else np.full(len(part), np.nan) for part in self.column.parts]
        stored, parsed = np.concatenate(parts, dtype=float)[self.rows], numbers[self.codes]
        return np.where(np.isnan(stored) | np.isnan(parsed), parsed, stored)

    def refuse(self, among: np.ndarray, fault: str) -> None:
        """If any value is marked in `among`, name the first field that holds one."""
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


def feature_fields(table: RawTable, column: Column, rows: np.ndarray, missing: Sequence[str]) -> Fields:
    """A feature's fields: in bulk, unless the column turns out to need each of its numbers as a field."""
    fields = Fields(table, column, rows, missing, in_bulk=not column.categorical)
    if any(part.dtype != object for part in column.parts) and (fields.words.any() or fields.units.any()):
        return Fields(table, column, rows, missing)
    return fields


class Habits:
    """How the file's numeric columns are written, which settles what one column alone leaves open."""

    def __init__(self, columns: Sequence[Fields], reading: Reading) -> None:
        numeric = [fields for fields in columns if fields.all_numbers]
        self.reading = reading
        self.marks = [mark for mark in MARKS if any(fields.needing(mark).any() for fields in numeric)]
        unparsed = (fields.values[index] for fields in numeric for index in np.flatnonzero(~fields.numbers))
        self.missing_words = MISSING_WORDS.intersection(map(folded, unparsed))

    def mark(self, fields: Fields) -> str:
        if self.reading.decimal:
            return self.reading.decimal
        votes = {mark: fields.count(fields.needing(mark)) for mark in MARKS}
        doubtful = fields.numbers & np.not_equal(*fields.readings.T)
        if any(votes.values()) or not doubtful.any() or fields.column.declared:
            return max(MARKS, key=votes.__getitem__)
        if len(self.marks) == 1:
            return self.marks[0]
        usual = None if self.marks else fields.table.usual_decimal
        if usual and _are_decimals(fields, doubtful, usual):
            advice = f"If {usual!r} sets off thousands, set `decimal` to the other mark."
            self.reading.decisions.append(f"In {fields.first(doubtful)} is read as a decimal. {advice}")
            return usual
        advice = "Its mark may set off decimals or thousands: set `decimal` to '.' or ','."
        raise SetupError(f"{fields.first(doubtful)} is ambiguous. {advice}")


def _are_decimals(fields: Fields, doubtful: np.ndarray, mark: str) -> bool:
    """Who writes 12.500 for twelve and a half would write 850.000 and not 850, so those two are thousands apart."""
    texts = [str(fields.values[index]) for index in np.flatnonzero(doubtful)]
    has_whole_numbers = (fields.numbers & ~doubtful & (fields.readings[:, 0] != 0)).any()
    is_padded = any(text.endswith("0") for text in texts)
    return all(mark in text for text in texts) and not (has_whole_numbers and is_padded)
