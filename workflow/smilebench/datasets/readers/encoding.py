"""Bytes to text."""

from collections.abc import Iterator
from pathlib import Path

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import check_limit

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_ADVICE = "Save it as UTF-8, or set `encoding`. UTF-16 without a byte-order mark is utf-16-le or utf-16-be."


def encoding_of(path: Path) -> str:
    """The encoding that chardet finds for the whole file."""
    import chardet

    content = path.read_bytes().rstrip(b"\x1a")  # DOS programs end a file with Ctrl-Z
    if encoding := chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]:
        return encoding
    raise SetupError(f"it holds binary data, or text in an encoding that cannot be told. {_ADVICE}")


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The file's lines as text, each with its number from 1."""
    check_limit(path.read_bytes().count(b"\n"), "lines")
    try:
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(file, start=1):
                if "\0" in line:
                    raise SetupError(f"line {number} holds binary data, so this is not {encoding} text. {_ADVICE}")
                yield number, line.removeprefix("\ufeff").rstrip("\x1a")
    except (UnicodeError, LookupError) as error:
        raise SetupError(f"it cannot be read as {encoding!r} ({getattr(error, 'reason', error)}). {_ADVICE}") from error
