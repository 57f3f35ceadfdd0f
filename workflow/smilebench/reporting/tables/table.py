"""A table apart from its format. All text here is plain: each renderer escapes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

# "- [x]" would be a ticked box in Markdown.
_LETTERS = "abcdefghijklmnopqrstuvwyz"


@dataclass(frozen=True)
class Text:
    """A table's cell or a sentence, with its footnotes."""

    text: str
    notes: Sequence[str] = ()
    detail: str = ""  # a qualifier in smaller type, such as "k=5" or "7 of 10"
    bold: bool = False
    sign: str = ""  # of significance; only LaTeX shows it
    latex: str | None = None  # the user's own source for `text`
    link: str = ""  # on the page, to a traceback
    sheet: "Sheet | None" = None  # what it opens to on the page


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[Text]
    rows: list[list[Text]]
    remarks: list[str]


def plain(*texts: str) -> list[Text]:
    return [Text(text) for text in texts]


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[Text]
    rows: list[list[Text]]
    footer: list[list[Text]] = field(default_factory=list)
    remarks: Sequence[str] = ()  # footnotes of the whole table
    prose: bool = False  # the cells hold words, so they wrap and align left
    key: str = ""  # explains the signs, so it stays when the footnotes go


class Footnotes:
    """Letters for footnotes in the order of their first use; equal texts share one."""

    def __init__(self) -> None:
        self.mark_by_text: dict[str, str] = {}

    def marks(self, notes: Iterable[str]) -> list[str]:
        marks = {self.mark_by_text.setdefault(note, _mark(len(self.mark_by_text))) for note in notes}
        return sorted(marks, key=lambda mark: (len(mark), mark))


def _mark(index: int) -> str:
    higher, letter = divmod(index, len(_LETTERS))
    return (_mark(higher - 1) if higher else "") + _LETTERS[letter]
