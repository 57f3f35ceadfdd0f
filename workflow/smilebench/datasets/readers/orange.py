"""The headers of Orange's tables: three rows of names, types and flags, or one row of names such as `cD#kind`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from smilebench.datasets.readers.numbers import is_number
from smilebench.datasets.readers.table import Column, Row, text_of

_TYPES = {"c": "continuous", "d": "discrete", "s": "string", "t": "time"}
_TYPE_WORDS = {*_TYPES.values(), "numeric", "categorical", "text"}
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_ATTRIBUTE = re.compile(r"(?:\\ |[^ =])+=(?:\\ |[^ ])*")  # key=value, which may stand among the flags
_PREFIXED = re.compile(r"(?=[^#])(?P<role>[cmi]?)(?P<kind>[CDST]?)#(?P<name>\S.*)")


class Declaration(NamedTuple):
    """What an Orange header says of a column."""

    name: str
    kind: str = ""
    role: str = ""  # none for a feature

    def apply_to(self, column: Column) -> None:
        if self.kind in ("continuous", "numeric"):
            column.declared = "numeric"
        elif self.kind in ("discrete", "categorical"):
            column.categorical, column.declared = True, "category"
        if self.role:
            column.unusable = f"the header flags it as {self.role}"
        elif self.kind in ("string", "text"):
            column.unusable = "the header declares it as free text"


def declarations(rows: Sequence[Row]) -> tuple[list[Declaration], int]:
    """What the rows from a table's names on declare, and the last line that does. Nothing, unless they are Orange's."""
    names, blank = rows[0], Row(0, [])
    if len(rows) > 2:
        second, third = rows[1:3]
        readings = [(second, third)]  # blank rows are not among `rows`, and show as gaps
        readings += [(second, blank)] if third.line > second.line + 1 else []
        readings += [(blank, second)] if second.line > names.line + 1 else []
        for types, flags in readings:
            if declared := _of_three_rows(names, types, flags):
                return declared, max(types.line, flags.line)
    return _of_one_row(names), names.line


def _of_three_rows(*rows: Row) -> list[Declaration]:
    width = len(rows[0].fields)
    names, types, flags = ([text_of(row.at(index)) for index in range(width)] for row in rows)
    flag_words = [_ATTRIBUTE.sub("", text).split() for text in flags]
    all_flags = {word for words in flag_words for word in words}
    if any(map(is_number, types)) or not all_flags <= {*_ROLES, *_ROLES.values()}:
        return []
    # Single letters alone may be data, but then they would fill the third row too.
    is_spelled_out = bool(_TYPE_WORDS.intersection(types) or all_flags - set(_ROLES))
    is_abbreviated = set(types) <= {*_TYPES, ""} and any(types) and not all(flags)
    if not is_spelled_out and not is_abbreviated:
        return []
    roles = [_ROLES.get(words[0], words[0]) if words else "" for words in flag_words]
    if "class" not in roles and not all(map(_is_type, types)):
        return []
    return list(map(Declaration, names, map(_kind, types), roles))


def _is_type(text: str) -> bool:
    return text in {*_TYPES, *_TYPE_WORDS, ""} or " " in text


def _kind(text: str) -> str:
    """Any other text is the list of a discrete column's values."""
    return text if text in {*_TYPE_WORDS, ""} else _TYPES.get(text, "discrete")


def _of_one_row(row: Row) -> list[Declaration]:
    names = list(map(text_of, row.fields))
    found = list(map(_PREFIXED.fullmatch, names))
    # A lone C#8 is a name, or a note of music in a file without a header.
    if not any(parts and parts["role"] for parts in found) and not all(found):
        return []
    return [
        Declaration(parts["name"], _TYPES.get(parts["kind"].lower(), ""), _ROLES.get(parts["role"], ""))
        if parts
        else Declaration(name)
        for name, parts in zip(names, found, strict=True)
    ]
