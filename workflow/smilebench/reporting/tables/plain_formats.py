"""Tables as Markdown and as CSV."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from tabulate import DataRow, TableFormat, tabulate

from smilebench._files import guard, write_text
from smilebench.reporting.text import Footnotes, Table, Text, one_line

# The file is also read in a terminal, so only what could start markup is escaped: an underscore
# between two letters or digits cannot.
_MARKUP = re.compile(r"[\\`*|\[\]$~]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_TAG = re.compile(r"<(?=[^\s=])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)] )|(?=[#>+-]))")


def _rule(widths: list[int], alignments: list[str]) -> str:
    dashes = ("-" * max(1, width - 1) for width in widths)
    rules = (f":{line}" if side == "left" else f"{line}:" for line, side in zip(dashes, alignments, strict=True))
    return f"| {' | '.join(rules)} |"


# The header is laid out as a row, since tabulate would widen its columns.
_PIPES = TableFormat(_rule, None, None, None, None, DataRow("| ", " | ", " |"), 0, None)


def escape_markdown(text: str) -> str:
    """`text` as Markdown that shows it."""
    return _MARKUP.sub(r"\\\g<0>", _TAG.sub("&lt;", _ENTITY.sub("&amp;", one_line(text))))


def to_markdown(table: Table) -> str:
    """The table with its caption and footnotes, aligned so that it reads in a terminal too."""
    footnotes = Footnotes()
    rows = _rows(table, footnotes, escape_markdown, bold="**")
    alignment = ["left"] + ["left" if table.widths else "right"] * (len(table.header) - 1)
    rule, header, *body = tabulate(rows, tablefmt=_PIPES, colalign=alignment, disable_numparse=True).split("\n")
    lines = [escape_markdown(table.caption), "", header, rule, *body]
    notes = [f"- [{mark}] {escape_markdown(text)}" for text, mark in footnotes.mark_by_text.items()]
    notes += ["- " + _BLOCK_START.sub(r"\1\\", escape_markdown(text)) for text in table.remarks]
    return "\n".join([*lines, *([""] if notes else []), *notes]) + "\n"


def to_csv(table: Table, protocol: str) -> str:
    """The table as printed, for a spreadsheet. Footnotes and the `protocol` follow in rows of the same length."""
    footnotes = Footnotes()
    rows = _rows(table, footnotes, one_line)
    notes = [*(f"[{mark}] {text}" for text, mark in footnotes.mark_by_text.items()), *table.remarks, protocol]
    rows += [[one_line(note)] + [""] * (len(table.header) - 1) for note in notes]
    # Without the byte-order mark Excel garbles the ± in every entry.
    return "\ufeff" + _csv(pd.DataFrame(rows), header=False)


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """Write unrounded numbers for programs. A missing value is an empty field."""
    write_text(path, _csv(frame, header=True))


def _csv(frame: pd.DataFrame, header: bool) -> str:
    guarded = frame.map(lambda value: guard(value) if isinstance(value, str) else value)
    return guarded.to_csv(header=header, index=False, float_format="%.12g", lineterminator="\r\n")


def _rows(table: Table, footnotes: Footnotes, escape: Callable[[str], str], bold: str = "") -> list[list[str]]:
    def inline(entry: Text) -> str:
        words = f"{bold}{escape(entry.text)}{bold}" if entry.bold else escape(entry.text)
        detail = f" ({entry.detail})" if entry.detail else ""
        marks = f" [{','.join(footnotes.marks(entry.footnotes))}]" if entry.footnotes else ""
        return words + detail + marks

    return [[inline(entry) for entry in row] for row in (table.header, *table.rows, *table.footer)]
