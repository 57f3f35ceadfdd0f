"""One reading of a table: what the user asks for, how much is read, and what the user is told."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from smilebench._errors import SetupError
from smilebench.config.model import DatasetDefinition

# Each is checked before the memory that it guards is taken.
LIMITS = {
    "bytes": 500_000_000,  # also once unpacked
    "lines": 3_000_000,  # blank ones included
    "rows": 1_000_000,
    "features": 10_000,  # in the file, and again after one-hot coding
    "categories": 1_000,
    "classes": 20_000,  # only for retrieval beyond `MOST_CLASSES`
    "values": 20_000_000,
    "coded values": 250_000_000,
    "array values": 250_000_000,  # numbers that are stored as such need no parsing, and little memory
    "array bytes": 2_500_000_000,
}
_OTHER_ROWS = 1_000  # titles, headers and footers, which are not yet told from data while a file is read

NO_HEADER = "set `header: false` (--no-header) and name columns by position, such as 1 or last"
CATEGORICAL = "list the column in `categorical` (--categorical)"
DROP, KEEP = "`drop` (--drop)", "`keep` (--keep)"
LAYOUTS = ["rows", "columns"]


@dataclass(frozen=True)
class Reading(DatasetDefinition):
    """The options of a dataset's definition, and what is said about the table as it is read."""

    header: bool | None = None  # type: ignore[assignment]  # None if the user has not said
    notes: list[str] = field(default_factory=list, init=False)  # these three become the dataset's
    decisions: list[str] = field(default_factory=list, init=False)
    warnings: list[str] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        for option, choices in {"decimal": [".", ","], "examples_in": LAYOUTS}.items():
            if (value := getattr(self, option)) and value not in choices:
                raise SetupError(f"`{option}` is {value!r}. Give {' or '.join(map(repr, choices))}.")
        if len(self.splits) > 1:
            raise SetupError(f"{' and '.join(map(flag, self.splits[:2]))} both give a split. Set only one.")

    @property
    def splits(self) -> list[str]:
        """The options that give a split."""
        options = ("test", "test_label" if self.test_label else "test_features", "split_column")
        return [option for option in options if getattr(self, option)]

    def category_columns(self) -> list[str]:
        return [name for name in (self.label, self.group, self.split_column, *self.categorical) if name]


def flag(option: str) -> str:
    """An option as a message names it: as a key, and as a flag."""
    return f"`{option}` (--{option.replace('_', '-')})"


def quoted(text: str) -> str:
    """A user's text as a message shows it."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(items: Iterable[object], most: int = 12) -> str:
    """The first items with commas between, and how many more there are."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(count: int, noun: str) -> str:
    """A count with its noun, in the singular or the plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_limit(count: int, limit: str, what: str = "", advice: str = "Use a sample of the rows.") -> None:
    """Refuse a count that is past one of `LIMITS`."""
    if count > LIMITS[limit]:
        raise SetupError(f"{count:,} {what or limit} exceed the limit of {LIMITS[limit]:,}. {advice}")


def check_shape(rows: int, columns: int, typed: bool = False) -> None:
    """Refuse a table that is too large already, going by the part read so far."""
    check_limit(columns - 1, "features", "columns besides the label", "Use fewer columns.")
    if rows > LIMITS["rows"] + _OTHER_ROWS:
        check_limit(rows, "rows", "or more rows")
    check_limit(rows * columns, "array values" if typed else "values", "or more values (rows times columns)")
