"""Hash code as text without comments, docstrings and blank lines. Syntax trees dump differently on each Python."""

import ast
import functools
import hashlib
import io
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Self

from smilebench._errors import SetupError
from smilebench._files import file_sha256

_CODE_SUFFIXES = (".py", ".smk")
_DIGITS = 16
_HAVE_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class FileHash:
    """What a file held: a hash of its bytes, which is quick to check, and one of its code alone."""

    whole: str
    code: str

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(_hash_of_bytes(path), code_hash(path))

    def has_bytes_of(self, path: Path) -> bool:
        return _hash_of_bytes(path) == self.whole

    def has_code_of(self, path: Path) -> bool:
        return path.is_file() and (self.has_bytes_of(path) or code_hash(path) == self.code)


def read_code(path: Path) -> bytes:
    """With the same line ends on every system."""
    with _reading(path):
        return path.read_bytes().replace(b"\r\n", b"\n")


def code_hash(path: Path) -> str:
    """What is neither Python nor a rule file counts byte for byte, since we do not know its comments."""
    return _hash_of(read_code(path), path.suffix) if path.suffix in _CODE_SUFFIXES else _hash_of_bytes(path)


def input_hash(path: Path) -> str:
    """The hash of a file that a method loaded or read. That it is missing counts too."""
    return code_hash(path) if path.is_file() else ""


def _hash_of_bytes(path: Path) -> str:
    if path.suffix in _CODE_SUFFIXES:
        return hashlib.sha256(read_code(path)).hexdigest()[:_DIGITS]
    with _reading(path):
        return file_sha256(path)[:_DIGITS]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


@functools.cache
def _hash_of(content: bytes, suffix: str) -> str:
    with suppress(SyntaxError, ValueError, tokenize.TokenError):  # importing it reports the fault
        if suffix == ".py":
            content = bare_python(content)
        else:
            content = b"\n".join(line for line in _lines_without_comments(content) if line.strip())
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


@functools.cache
def syntax_nodes(content: bytes) -> list[ast.AST]:
    """Every node of a Python file's syntax tree."""
    with warnings.catch_warnings(action="ignore"):  # of the user's escapes, which importing it warns of too
        return list(ast.walk(ast.parse(decode_source(content))))


def bare_python(content: bytes) -> bytes:
    """Python code without its comments, docstrings and blank lines."""
    lines, nodes = _lines_without_comments(content), syntax_nodes(content)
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


def _lines_without_comments(content: bytes) -> list[bytes]:
    """In UTF-8, in which a syntax tree counts its columns."""
    text = decode_source(content)
    lines = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline) if "#" in text else ():
        if token.type == tokenize.COMMENT:
            line, column = token.start
            lines[line - 1] = lines[line - 1][:column].rstrip()
    return [line.encode() for line in lines]
