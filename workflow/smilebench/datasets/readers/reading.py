"""One reading of a table: what the user asks for, how much is read, and what the user is told."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from smilebench._errors import SetupError
from smilebench._files import PROJECT, read_yaml
from smilebench.config.model import DatasetDefinition

CATALOGUE = read_yaml(PROJECT / "data" / "formats.yaml")
LIMITS: dict[str, int] = CATALOGUE["limits"]
_OTHER_ROWS = 1_000  # titles, headers and footers, which are not yet told from data while a file is read

NO_HEADER = "set `header: false` (--no-header) and name columns by position, such as 1 or last"
CATEGORICAL = "list the column in `categorical` (--categorical)"
LAYOUTS = ["rows", "columns"]


@dataclass(frozen=True)
class Reading(DatasetDefinition):
    """The options of a dataset's definition, and what is said about the table as it is read."""

    header: bool | None = None  # type: ignore[assignment]  # None if the user has not said
    notes: list[str] = field(default_factory=list, init=False)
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
    return f"`{option}` (--{option.replace('_', '-')})"


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(items: Iterable[object], most: int = 12) -> str:
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_limit(count: int, limit: str, what: str = "", advice: str = "Use a sample of the rows.") -> None:
    if count > LIMITS[limit]:
        raise SetupError(f"{count:,} {what or limit} exceed the limit of {LIMITS[limit]:,}. {advice}")


def check_shape(rows: int, columns: int, typed: bool = False) -> None:
    """Refuse a table that is too large already, going by the part read so far."""
    check_limit(columns - 1, "features", "columns besides the label", "Use fewer columns.")
    if rows > LIMITS["rows"] + _OTHER_ROWS:
        check_limit(rows, "rows", "or more rows")
    check_limit(rows * columns, "array cells" if typed else "cells", "or more cells (rows times columns)")
