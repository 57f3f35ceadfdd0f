"""Bytes to text."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import check_limit

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_BLOCK_BYTES = 2_000_000
_ADVICE = "Save it as UTF-8, or set `encoding`. UTF-16 without a byte-order mark is utf-16-le or utf-16-be."


def encoding_of(path: Path) -> str:
    """A large file is judged by its first block that is not ASCII, since chardet holds its input twice."""
    import chardet

    with path.open("rb") as file:
        sample = file.read(_BLOCK_BYTES)
        if sample.isascii():
            sample += next((block for block in _blocks(file) if not block.isascii()), b"")
        sample = sample.rstrip(b"\x1a") + file.read(4)  # DOS programs end with Ctrl-Z; a block may cut a letter
    if encoding := chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) or 1)["encoding"]:
        return encoding
    raise SetupError(f"it holds binary data, or text in an encoding that cannot be told. {_ADVICE}")


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    with path.open("rb") as raw:
        check_limit(sum(block.count(b"\n") for block in _blocks(raw)), "lines")
    try:
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(file, start=1):
                if "\0" in line:
                    raise SetupError(f"line {number} holds binary data, so this is not {encoding} text. {_ADVICE}")
                yield number, line.removeprefix("\ufeff").rstrip("\x1a")
    except (UnicodeError, LookupError) as error:
        raise SetupError(f"it cannot be read as {encoding!r} ({getattr(error, 'reason', error)}). {_ADVICE}") from error


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK_BYTES), b"")
