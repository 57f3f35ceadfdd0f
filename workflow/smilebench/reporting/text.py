"""Numbers, sentences and tables apart from their format. All text here is plain: each format escapes it."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

NA = "NA"
DATASET_HEADING = "Dataset"
SIGNS = {"better": "▲", "worse": "▼"}  # of a verdict

# "- [x]" would be a ticked box in Markdown.
_LETTERS = "abcdefghijklmnopqrstuvwyz"


@dataclass(frozen=True)
class Text:
    """A table's entry or a piece of a sentence, with its footnotes."""

    text: str
    notes: Sequence[str] = ()
    detail: str = ""  # a qualifier in smaller type, such as "k=5" or "7 of 10"
    bold: bool = False
    sign: str = ""  # of significance; only LaTeX shows it
    latex: str | None = None  # the user's own LaTeX for `text`
    link: str = ""  # an address; only the page shows it, like `is_code`
    is_code: bool = False
    warnings: Sequence[str] = ()  # footnotes that stay when the others are turned off

    @property
    def footnotes(self) -> list[str]:
        return [*self.notes, *self.warnings]


@dataclass(frozen=True)
class Table:
    """A table as it is printed, in any format."""

    caption: str
    header: list[Text]
    rows: list[list[Text]]
    footer: list[list[Text]] = field(default_factory=list)
    remarks: Sequence[str] = ()  # footnotes of the whole table
    key: str = ""  # what LaTeX must say also without footnotes, such as what the signs mean
    widths: Sequence[float] = ()  # if the columns after the first hold words, which wrap: their shares of the line


def entries(*values: Text | str) -> list[Text]:
    """A row of a table."""
    return [Text(value) if isinstance(value, str) else value for value in values]


class Footnotes:
    """Letters for footnotes in the order of their first use; equal texts share one."""

    def __init__(self) -> None:
        self.mark_by_text: dict[str, str] = {}
        self._n_uses: Counter[str] = Counter()

    def use(self, mark: str) -> str:
        """A name for one more place where the letter stands, to which its footnote can lead back."""
        self._n_uses[mark] += 1
        return f"{mark}-{self._n_uses[mark]}"

    def uses(self, mark: str) -> list[str]:
        """The names that `use` has given for this letter."""
        return [f"{mark}-{number + 1}" for number in range(self._n_uses[mark])]

    def marks(self, notes: Iterable[str]) -> list[str]:
        """The letters of these footnotes, in order."""
        marks = {self.mark_by_text.setdefault(note, _mark(len(self.mark_by_text))) for note in notes}
        return sorted(marks, key=lambda mark: (len(mark), mark))


def _mark(index: int) -> str:
    higher, letter = divmod(index, len(_LETTERS))
    return (_mark(higher - 1) if higher else "") + _LETTERS[letter]


def tenths(value: float) -> float:
    """`value` to one decimal. Halves go away from zero even if float noise put them just short."""
    if math.isnan(value):
        return value
    return math.copysign(math.floor(abs(value) * 10 + 0.5 + 1e-8), value) / 10 + 0.0  # never -0.0


def points(value: float) -> str:
    """A percentage or a difference of two, to one decimal."""
    return NA if math.isnan(value) else f"{tenths(value):.1f}"


def signed(value: float) -> str:
    """A difference in points, with its sign."""
    if math.isnan(value) or tenths(value) == 0:
        return points(value)
    return f"{tenths(value):+.1f}".replace("-", "−")


def interval(low: float, high: float) -> str:
    """Such as "−0.3 to +1.5"; nothing where there is no interval."""
    return "" if math.isnan(low) else f"{signed(low)} to {signed(high)}"


def p_value(value: float) -> str:
    """A p-value to three decimals."""
    if math.isnan(value):
        return NA
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def p_equals(value: float) -> str:
    """What follows "p" in a sentence: "= 0.012" or "< 0.001"."""
    return p_value(value) if value < 0.001 else f"= {p_value(value)}"


def seconds(value: float) -> str:
    """A time, with fewer decimals the longer it is."""
    if value == 0 or not value < 100:
        return whole(value)
    for least, decimals in ((10, 1), (0.1, 2), (0.001, 3)):
        if value >= least:
            return f"{value:.{decimals}f}"
    return "< 0.001"


def whole(value: float) -> str:
    """A number without decimals, and with its thousands set apart."""
    return NA if math.isnan(value) else f"{value:,.0f}"


def mean_and_std(mean: float, std: float) -> str:
    """Such as "80.0±1.6"; the mean alone where there is no deviation."""
    return points(mean) if math.isnan(std) else f"{points(mean)}±{points(std)}"


def count(number: int, noun: str) -> str:
    """Such as "1 split" or "3 splits"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"; "none" without items."""
    *first, last = list(items) or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def one_line(text: str) -> str:
    """`text` without line breaks or control characters, which would break a row or steer a terminal."""
    visible = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join(visible.split())


def shorten(text: str, length: int) -> str:
    """`text` in at most `length` characters. The middle goes, since related names tend to differ at their ends."""
    if len(text) <= length:
        return text
    tail = length // 3
    return f"{text[: length - tail - 1]}…{text[-tail:]}"


def sentence(text: str) -> str:
    """`text` on one line, with a full stop."""
    text = one_line(text)
    return text if text.endswith((".", "!", "?")) else f"{text}."
