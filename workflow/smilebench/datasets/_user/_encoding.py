"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smilebench._errors import SetupError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_BLOCK_BYTES = 8_000_000
_ADVICE = "Save it as UTF-8, or set `encoding`. UTF-16 without a byte-order mark is utf-16-le or utf-16-be."


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte-order mark. The encoding is detected unless it is given."""
    encoding = encoding or _detect(data)
    with decoding(encoding):
        return data.decode(encoding).removeprefix("\ufeff")


def encoding_of(path: Path) -> str:
    """A large file is judged by its first block that is not ASCII, since chardet holds its input twice."""
    with path.open("rb") as file:
        start = file.read(_BLOCK_BYTES)
        blocks = iter(lambda: file.read(_BLOCK_BYTES), b"")
        telling = next((block for block in blocks if not block.isascii()), b"") if start.isascii() else b""
        return _detect((start + telling + file.read(4)).rstrip(b"\x1a"))  # DOS programs end with Ctrl-Z


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise SetupError(f"it is not valid {encoding}. {_ADVICE}") from error
    except LookupError as error:
        raise SetupError(f"`encoding` is {encoding!r}, which is not usable. Try utf-8 or cp1252.") from error


def _detect(data: bytes) -> str:
    import chardet

    if encoding := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)["encoding"]:
        return encoding
    raise SetupError(f"it holds binary data, or text in an encoding that cannot be told. {_ADVICE}")
