"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from smilebench._errors import SetupError, about
from smilebench.datasets.readers.numbers import parse_number
from smilebench.datasets.readers.reading import Reading, check_shape, quoted
from smilebench.datasets.readers.table import Column, RawTable, matches, text_of

_TOKEN = re.compile(
    r"""  '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*"
        | %.*                                                # a comment
        | [^\s,{}%'"] (?: [^\s,{}%] | %(?=\s*(?:[,}]|$)) )*  # a bare word, which may end in a percent sign
        | (?:^|(?<=,)) (?=\s*,) | (?<=,) (?=\s*$)            # nothing, beside a comma
        | [^\s,]""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:[nrt]|u([0-9a-fA-F]{4})|(.))")


def read_arff(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """The table in an ARFF or KEEL file, with the types that it declares."""
    columns: list[Column] = []
    allowed: dict[int, list[str]] = {}  # the values that each nominal attribute declares
    roles: dict[str, list[str]] = {}  # KEEL's inputs and outputs
    rows: dict[int, list[str]] = {}
    weights: dict[int, str] = {}
    in_data = False
    for number, line in lines:
        tokens = list(takewhile(lambda token: not token.startswith("%"), _TOKEN.findall(line)))
        keyword = tokens[0].casefold() if tokens else ""
        with about(f"line {number} is not valid ARFF", ValueError):
            if tokens and in_data:
                if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                    tokens, weights[number] = tokens[:-3], tokens[-2]
                rows[number] = _instance(tokens, len(columns), allowed)
            elif keyword == "@attribute" and len(tokens) > 2:
                columns.append(_attribute(text_of(_unquoted(tokens[1])), tokens[2]))
                if tokens[2] == "{":
                    allowed[len(columns) - 1] = [_unquoted(token) for token in tokens[3:] if token != "}"]
            elif keyword in ("@input", "@inputs", "@output", "@outputs"):
                roles[keyword.rstrip("s")] = [_unquoted(token) for token in tokens[1:]]
            elif tokens and keyword not in ("@relation", "@data"):
                raise ValueError("expected @relation, @attribute with a name and a type, or @data.")
        in_data = in_data or keyword == "@data"
        check_shape(len(rows), len(columns))

    if not columns or not in_data:
        raise SetupError("it is not valid ARFF: it needs @attribute lines, then @data.")
    if len({parse_number(weights.get(number, "1")).with_point for number in rows}) > 1:
        reading.warnings.append("The file weights its rows, but in these scores each counts once.")
    if not reading.label:
        roles.setdefault("@output", [columns[-1].name])  # as in Weka
    used = roles.get("@input", []) + roles.get("@output", [])
    for index, column in enumerate(columns):
        column.parts.append(np.array([row[index] for row in rows.values()], dtype=object))
        if "@input" in roles and not matches(column.name, used):
            column.unusable = "it is not among the @inputs"
    outputs = roles.get("@output", [])
    label = outputs[0] if len(outputs) == 1 and not reading.label else None
    return RawTable(columns, np.array(list(rows)), label=label)


def _attribute(name: str, kind: str) -> Column:
    kind = kind.casefold().partition("[")[0]  # KEEL gives a range
    if kind in ("numeric", "real", "integer"):
        return Column(name, [], declared="numeric")
    if kind in ("{", "string"):
        return Column(name, [], categorical=True, declared="nominal")
    if kind == "date":
        return Column(name, [], unusable="it holds dates")
    raise ValueError(f"attribute {quoted(name)} is of the type {quoted(kind)}, which is not read.")


def _instance(tokens: list[str], width: int, allowed: dict[int, list[str]]) -> list[str]:
    if tokens[0] == "{" and tokens[-1] == "}":
        row = [allowed[index][0] if allowed.get(index) else "0" for index in range(width)]
        pairs = [token for token in tokens[1:-1] if token]
        if len(pairs) % 2 or not all(index.isdecimal() and int(index) < width for index in pairs[::2]):
            raise ValueError(f"a sparse row needs pairs of an index below {width} and a value.")
        for position, token in zip(pairs[::2], pairs[1::2], strict=True):
            row[int(position)] = _unquoted(token)
    else:
        row = list(map(_unquoted, tokens[:-1] if tokens[width:] == [""] else tokens))  # a comma may trail
    if len(row) != width:
        raise ValueError("it does not have one value for each attribute.")
    for index, values in allowed.items():
        if row[index] and row[index] not in values:
            raise ValueError(f"attribute {index + 1} does not declare the value {quoted(row[index])}.")
    return row


def _unquoted(token: str) -> str:
    """Empty for a missing value. In quotes, a question mark is a value like any other."""
    if token in ("'", '"', "{", "}"):
        raise ValueError(f"a {token} is unclosed or misplaced.")
    if token.startswith(("'", '"')):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[2] or " ", token[1:-1])
    return "" if token in ("?", "<null>") else token
