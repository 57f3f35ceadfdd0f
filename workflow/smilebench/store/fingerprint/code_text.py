"""Hash code as text without comments, docstrings and blank lines. Syntax trees dump differently on each Python."""

import ast
import functools
import hashlib
import io
import tokenize
import warnings
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from smilebench._errors import SetupError

_HAVE_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def read_code(path: Path) -> bytes:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


def code_hash(path: Path) -> str:
    """What is neither Python nor a rule file counts byte for byte, since we do not know its comments."""
    return _hash_of(read_code(path), path.suffix)


@functools.cache
def _hash_of(content: bytes, suffix: str) -> str:
    with suppress(SyntaxError, ValueError, tokenize.TokenError):  # importing it reports the fault
        if suffix == ".py":
            content = bare_python(content)
        elif suffix == ".smk":
            content = b"\n".join(line for line in _lines_without_comments(content) if line.strip())
    return hashlib.sha256(content).hexdigest()


@functools.cache
def syntax_nodes(source: bytes) -> list[ast.AST]:
    with warnings.catch_warnings(action="ignore"):  # of the user's escapes, which importing it warns of too
        return list(ast.walk(ast.parse(decode_source(source))))


def bare_python(source: bytes) -> bytes:
    lines, nodes = _lines_without_comments(source), syntax_nodes(source)
    docstrings = {node.body[0].value for node in nodes if _has_docstring(node)}  # type: ignore[attr-defined]
    inside_text: set[int] = set()
    for node in nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in docstrings:
            inside_text.update(range(node.lineno - 1, (node.end_lineno or 0) - 1))
    for node in docstrings:
        first, last = node.lineno - 1, node.end_lineno - 1
        rest = lines[first][: node.col_offset] + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [rest] + [b""] * (last - first)
    kept = (line if number in inside_text else line.rstrip() or None for number, line in enumerate(lines))
    return b"\n".join(line for line in kept if line is not None)


def _has_docstring(node: ast.AST) -> bool:
    return isinstance(node, _HAVE_DOCSTRINGS) and ast.get_docstring(node, clean=False) is not None


def _lines_without_comments(source: bytes) -> list[bytes]:
    """In UTF-8, in which a syntax tree counts its columns."""
    text = decode_source(source)
    lines = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline) if "#" in text else ():
        if token.type == tokenize.COMMENT:
            line, column = token.start
            lines[line - 1] = lines[line - 1][:column].rstrip()
    return [line.encode() for line in lines]
