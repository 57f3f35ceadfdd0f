"""Tables as Markdown and as CSV."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from smilebench._csv_text import guard
from smilebench._files import write_text
from smilebench.reporting._layout import Footnotes, Table, Text
from smilebench.reporting._wording import one_line

# The file is also read in a terminal, so only what could start markup is escaped: an underscore
# between two letters or digits cannot.
_MARKUP = re.compile(r"[\\`*|\[\]$~]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_TAG = re.compile(r"<(?=[^\s=])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)] )|(?=[#>+-]))")


def escape_markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _TAG.sub("&lt;", _ENTITY.sub("&amp;", one_line(text))))


def to_markdown(table: Table) -> str:
    footnotes = Footnotes()
    rows = [
        [_inline(cell, footnotes, escape_markdown, bold="**") for cell in row]
        for row in (table.header, *table.rows, *table.footer)
    ]
    widths = [max(3, *map(_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, [":".ljust(widths[0], "-"), *(":".rjust(width, "-") for width in widths[1:])])
    lines = [escape_markdown(table.caption), ""]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [row[0] + gaps[0], *(gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))]
        lines.append(f"| {' | '.join(padded)} |")
    notes = [f"- [{mark}] {escape_markdown(text)}" for text, mark in footnotes.mark_by_text.items()]
    notes += ["- " + _BLOCK_START.sub(r"\1\\", escape_markdown(text)) for text in table.remarks]
    return "\n".join([*lines, *([""] if notes else []), *notes]) + "\n"


def to_csv(table: Table) -> str:
    """The table as printed, for a spreadsheet. Footnotes follow in rows of the same length."""
    footnotes = Footnotes()
    rows = [[_inline(cell, footnotes, one_line) for cell in row] for row in (table.header, *table.rows, *table.footer)]
    notes = [f"[{mark}] {text}" for text, mark in footnotes.mark_by_text.items()] + list(table.remarks)
    rows += [[one_line(note)] + [""] * (len(table.header) - 1) for note in notes]
    # Without the byte-order mark Excel garbles the ± in every cell.
    return "\ufeff" + _csv(rows)


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """Write unrounded numbers for programs. A missing value is an empty cell."""
    write_text(path, _csv([list(frame.columns), *frame.itertuples(index=False)]))


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_csv_value(value) for value in row] for row in rows)
    return buffer.getvalue()


def _csv_value(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    return guard(value) if isinstance(value, str) else value


def _inline(cell: Text, footnotes: Footnotes, escape: Callable[[str], str], bold: str = "") -> str:
    parts = [f"{bold}{escape(cell.text)}{bold}" if cell.bold else escape(cell.text)]
    if cell.detail:
        parts.append(f"({cell.detail})")
    if cell.notes:
        parts.append(f"[{','.join(footnotes.marks(cell.notes))}]")
    return " ".join(parts)


def _width(text: str) -> int:
    """Columns in a terminal."""
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
