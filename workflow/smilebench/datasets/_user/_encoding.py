"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from smilebench._errors import SetupError

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_UTF8_ACCENT_OR_PUNCTUATION = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")


@dataclass(frozen=True)
class Text:
    utf8: bytes  # one emoji would make a `str` of the whole file four times as large
    encoding: str  # of the file

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")


def decode(data: bytes, encoding: str | None) -> Text:
    encoding = encoding or _detect(data)
    try:
        text = data.decode(encoding)
        utf8 = text.encode().removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")  # DOS programs end with Ctrl-Z
    except UnicodeDecodeError as error:
        line = len((data[: error.start].decode(encoding, "replace") + ".").splitlines())
        raise SetupError(f"line {line} is not valid {encoding}. Save the file as UTF-8, or set `encoding`.") from error
    except (LookupError, ValueError) as error:
        raise SetupError(f"`encoding` is {encoding!r}, which is not usable. Try utf-8 or cp1252.") from error
    if (position := utf8.find(b"\0")) >= 0:
        line = len(utf8[: position + 1].splitlines())
        raise SetupError(
            f"line {line} holds binary data, so this is not {encoding} text. Save the table as CSV, or set `encoding`."
        )
    return Text(utf8, encoding)


def _detect(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 8:  # digits and separators each have one zero byte in UTF-16
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    try:
        data.decode()
    except UnicodeDecodeError:
        # A file pasted together from both encodings must fail, or one word would become two categories.
        if not _UTF8_ACCENT_OR_PUNCTUATION.search(data):
            return "Windows-1252"
    return "UTF-8"
