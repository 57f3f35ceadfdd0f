"""Unpack a file, tell its format and hand it to that format's reader."""

import bz2
import gzip
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench.datasets._user import _limits
from smilebench.datasets._user._arff import read_arff
from smilebench.datasets._user._arrays import read_libsvm, read_mat, read_npz, read_parquet
from smilebench.datasets._user._delimited import read_delimited
from smilebench.datasets._user._encoding import decoding, encoding_of
from smilebench.datasets._user._excel import read_excel
from smilebench.datasets._user._reading import Reading
from smilebench.datasets._user._table import Table

_TEXT = {"csv": read_delimited, "tsv": read_delimited, "arff": read_arff, "keel": read_arff, "libsvm": read_libsvm}
_BINARY = {"excel": read_excel, "npz": read_npz, "mat": read_mat, "parquet": read_parquet}
FORMATS = (*_TEXT, *_BINARY)
_TITLES = {"excel": "Excel workbook", "npz": "NumPy archive", "mat": "MATLAB file", "parquet": "Parquet file"}
_SUFFIXES = {"tab": "tsv", "svm": "libsvm", "svmlight": "libsvm"} | {name: name for name in _TEXT}
_STARTS = {
    "npz": rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy",
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "mat": rb"MATLAB \d\.\d MAT-file",
    "parquet": rb"PAR1\x15",
}
_PACKED: dict[bytes, Callable[[Path], Any]] = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY": bz2.open, rb"\xfd7zXZ": lzma.open}
_REFUSED = {rb"\x1f\x9d": "a .Z file", rb"\x28\xb5\x2f\xfd": "a Zstandard file", rb".{257}ustar[\0 ]": "a tar archive"}
_ARFF_LINE = re.compile(r"[ \t]*@relation\s", re.IGNORECASE)
_LIBSVM_LINE = re.compile(r"[ \t]*[-+.\d]+([ \t]+(\d+|qid):[-+.\deE]+)+[ \t]*(#|$)")
_USED_BY = {"sheet": ["excel"], "separator": ["csv", "tsv"], "encoding": list(_TEXT), "features": ["npz", "mat"]}


def read_table(path: Path, reading: Reading) -> Table:
    if reading.format and reading.format not in FORMATS:
        raise SetupError(f"`format` is {reading.format!r}, which is not known. {suggest(reading.format, FORMATS)}")
    if path.exists() and not path.is_file():
        raise SetupError("it is a folder or a stream, not a file.")
    with _blaming("file"), _unpacked(path) as plain:
        kind = reading.format or next((kind for kind in _STARTS if _starts(plain, _STARTS[kind])), "")
        if kind in _BINARY:
            _note(path, kind, _TITLES[kind], reading)
            return _read_binary(plain, kind, reading)
        encoding = reading.encoding or encoding_of(plain)
        with closing(_lines(plain, encoding)) as lines:
            head = list(islice(lines, 1000))
            kind = kind or _SUFFIXES.get(plain.suffix[1:].lower()) or _by_content(head)
            _note(path, kind, f"{kind.upper()} in {encoding}", reading)
            return _TEXT[kind](enumerate(chain(head, lines), start=1), reading)


@contextmanager
def _blaming(title: str) -> Iterator[None]:
    """A damaged file raises whatever its zip, XML or record parser does."""
    try:
        yield
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"it is not a readable {title} ({getattr(error, 'strerror', None) or error}).") from error


def _starts(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as file:
        return bool(re.match(pattern, file.read(512), re.DOTALL))


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    _limits.check(path.stat().st_size, _limits.MAX_FILE_BYTES, "bytes")
    with TemporaryDirectory() as folder:
        if unpack := next((_PACKED[start] for start in _PACKED if _starts(path, start)), None):
            with unpack(path) as source, (path := Path(folder, path.stem)).open("wb") as target:
                while target.write(source.read(1_000_000)):
                    _limits.check(target.tell(), _limits.MAX_FILE_BYTES, "or more unpacked bytes")
        refused = [title for start, title in _REFUSED.items() if _starts(path, start)]
        if refused or path.suffix.lower() == ".zip":
            raise SetupError(f"it is {refused[0] if refused else 'a .zip archive'}. Unpack it first.")
        yield path


def _read_binary(path: Path, kind: str, reading: Reading) -> Table:
    with _blaming(_TITLES[kind]), warnings.catch_warnings(action="ignore"):  # about styles, which hold no data
        if _starts(path, b"PK"):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            _limits.check(unpacked, _limits.MAX_FILE_BYTES, "unpacked bytes")
        return _BINARY[kind](path, reading)


def _lines(path: Path, encoding: str) -> Any:
    with decoding(encoding), path.open(encoding=encoding) as file:
        for number, line in enumerate(file, start=1):
            _limits.check(number, _limits.MAX_LINES, "or more lines")
            if "\0" in line:
                raise SetupError(f"line {number} holds binary data, so this is not {encoding} text. Set `encoding`.")
            yield line.removeprefix("\ufeff").rstrip("\x1a")


def _by_content(head: list[str]) -> str:
    if any(map(_ARFF_LINE.match, head)):
        return "arff"
    return "libsvm" if any(map(_LIBSVM_LINE.match, head)) else "csv"


def _note(path: Path, kind: str, title: str, reading: Reading) -> None:
    reading.notes.append(f"Read {path.name} as {title}.")
    for option, kinds in _USED_BY.items():
        if getattr(reading, option) and kind not in kinds:
            reading.warnings.append(f"`{option}` (--{option}) is unused in this format.")
