"""Numbers and lists as the tables and sentences print them."""

import math
import unicodedata
from collections.abc import Iterable

NA = "NA"


def tenths(value: float) -> float:
    """`value` to one decimal. Halves go away from zero even if float noise put them just short."""
    if math.isnan(value):
        return value
    return math.copysign(math.floor(abs(value) * 10 + 0.5 + 1e-8), value) / 10 + 0.0  # never -0.0


def points(value: float) -> str:
    return NA if math.isnan(value) else f"{tenths(value):.1f}"


def signed(value: float) -> str:
    if math.isnan(value) or tenths(value) == 0:
        return points(value)
    return f"{tenths(value):+.1f}".replace("-", "−")


def p_value(value: float) -> str:
    if math.isnan(value):
        return NA
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str]) -> str:
    *first, last = list(items) or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def one_line(text: str) -> str:
    """`text` without line breaks or control characters, which would break a row or steer a terminal."""
    visible = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join(visible.split())


def shorten(text: str, length: int) -> str:
    """At most `length` characters. The middle goes, since related names tend to differ at their ends."""
    if len(text) <= length:
        return text
    tail = length // 3
    return f"{text[: length - tail - 1]}…{text[-tail:]}"


def sentence(text: str) -> str:
    text = one_line(text)
    return text if text.endswith((".", "!", "?")) else f"{text}."
