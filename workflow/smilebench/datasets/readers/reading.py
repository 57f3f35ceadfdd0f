"""One reading of a file: what the user asks for, and what the user is told."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

NO_HEADER = "set `header: false` (--no-header) and name columns by position, such as 1 or last"
GROUP, SPLIT_COLUMN, TEST = "`group` (--group)", "`split_column` (--split-column)", "`test` (--test)"
CATEGORICAL = "list the column in `categorical` (--categorical)"


@dataclass(frozen=True)
class Reading:
    label: str | None = None
    drop: Sequence[str] = ()
    categorical: Sequence[str] = ()
    missing: Sequence[str] = ()
    sheet: str | None = None
    format: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None  # None if the user has not said
    features: str | None = None
    group: str | None = None
    test: Path | None = None
    split_column: str | None = None
    notes: list[str] = field(default_factory=list, init=False)
    warnings: list[str] = field(default_factory=list, init=False)

    def category_columns(self) -> list[str]:
        return [name for name in (self.label, self.group, self.split_column, *self.categorical) if name]


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(items: Iterable[object], most: int = 12) -> str:
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
