"""What the reader tells the user."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(items: Iterable[object], most: int = 12) -> str:
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def located(unit: str, lines: Iterable[int]) -> str:
    """Such as "line 3" or "rows 3, 8"."""
    numbers = list(lines)
    return f"{unit}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"
