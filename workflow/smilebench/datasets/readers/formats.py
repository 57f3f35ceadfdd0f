"""Tell a file's format, and hand it to that format's reader."""

import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from smilebench._errors import SetupError, suggest
from smilebench.datasets.readers import arff, arrays, delimited, excel, frames, texts
from smilebench.datasets.readers.archives import by_start, unpacked
from smilebench.datasets.readers.encoding import encoding_of, numbered_lines
from smilebench.datasets.readers.reading import DROP, Reading, check_limit, flag
from smilebench.datasets.readers.table import RawTable
from smilebench.datasets.readers.vectors import spread_vectors


class _Binary(NamedTuple):
    """A format that is not text."""

    title: str  # as messages name it
    read: Callable[[Path, Reading], RawTable]
    limit: str = "array bytes"


_BINARY = {
    "excel": _Binary("Excel workbook", excel.read_excel, "bytes"),
    "npz": _Binary("NumPy archive", arrays.read_npz),
    "mat": _Binary("MATLAB file", arrays.read_mat),
    "parquet": _Binary("Parquet file", frames.read_parquet),
    "feather": _Binary("Feather file", frames.read_feather),
}
_TEXT: dict[str, Callable[[Iterator[tuple[int, str]], Reading], RawTable]] = {
    "csv": delimited.read_delimited,
    "tsv": delimited.read_delimited,
    "arff": arff.read_arff,
    "keel": arff.read_arff,
    "libsvm": arrays.read_libsvm,
    "jsonl": frames.read_json_lines,
    **texts.FORMATS,
}
_FORMATS = (*_TEXT, *_BINARY)

# A file that is not text is told by its first bytes. The first pattern that matches decides.
_STARTS = {
    rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy": "npz",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "excel",
    rb"MATLAB \d\.\d MAT-file": "mat",
    # Version 4 has no mark, so this is the head of its first matrix, in either byte order.
    rb"([\0-4]\0{3}.{8}[\0\1]\0{3}.\0{3}|\0\0[\3\4].{9}\0{3}[\0\1]\0{3}.)[A-Za-z]": "mat",
    rb"PAR1\x15": "parquet",
    rb"ARROW1\0\0": "feather",
}

# A text format is told by the file's suffix, or else by one of its first lines. Any other text is CSV.
_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".arff": "arff",
    ".keel": "keel",
    ".libsvm": "libsvm",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}
_TYPICAL_LINES = {
    "arff": re.compile(r"\s*@relation\s", re.IGNORECASE),
    "libsvm": re.compile(r"\s*[-+.\d]+(\s+(\d+|qid):[-+.\deE]+)+\s*(#|$)"),
    "jsonl": re.compile(r'\s*\{\s*"[^"]*"\s*:.*\}\s*$'),
}

# The options that only some formats use
_ARRAYS = ["npz", "mat"]
_USED_BY = {
    "sheet": ["excel"],
    "separator": ["csv", "tsv"],
    "encoding": list(_TEXT),
    "features": _ARRAYS,
    "examples_in": _ARRAYS,
    "test_label": _ARRAYS,
    "test_features": _ARRAYS,
}


def read_table(path: Path, reading: Reading) -> RawTable:
    """The raw table in a file of any format that is read."""
    if reading.format and reading.format not in _FORMATS:
        raise SetupError(f"`format` is {reading.format!r}, which is not known. {suggest(reading.format, _FORMATS)}")
    if path.exists() and not path.is_file():
        raise SetupError("it is a folder or a stream, not a file.")
    try:
        check_limit(path.stat().st_size, "array bytes", "bytes")
        with TemporaryDirectory() as folder:
            plain = unpacked(path, Path(folder), reading)
            kind = reading.format or by_start(plain, _STARTS) or ""
            check_limit(plain.stat().st_size, _bytes_limit(kind), "bytes" if plain == path else "unpacked bytes")
            table = (_read_binary if kind in _BINARY else _read_text)(plain, path.name, kind, reading)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SetupError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    spread_vectors(table, [*reading.drop, *reading.category_columns()])
    return table


def _bytes_limit(kind: str) -> str:
    return _BINARY[kind].limit if kind in _BINARY else "bytes"


def _read_binary(path: Path, name: str, kind: str, reading: Reading) -> RawTable:
    title = _BINARY[kind].title
    _note(f"Read the {title} {name}.", kind, reading)
    try:
        if kind in ("excel", "npz") and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            check_limit(size, _bytes_limit(kind), "unpacked bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            return _BINARY[kind].read(path, reading)
    except SetupError:
        raise
    except Exception as error:  # a damaged file raises whatever its zip, XML or record parser does
        raise SetupError(f"it is not a readable {title} ({error}). Save it again, unencrypted.") from error


def _read_text(path: Path, name: str, kind: str, reading: Reading) -> RawTable:
    encoding = reading.encoding or encoding_of(path)
    lines = numbered_lines(path, encoding)
    head = list(islice(lines, 1000))
    typical = (kind for kind, pattern in _TYPICAL_LINES.items() if any(pattern.match(line) for _, line in head))
    kind = kind or _SUFFIXES.get(path.suffix.lower()) or next(typical, "csv")
    if kind == "arff" and path.suffix.lower() == ".dat":
        kind = "keel"
    _note(f"Read {name} as {kind.upper()} in {encoding}.", kind, reading)
    return _TEXT[kind](chain(head, lines), reading)


def _note(note: str, kind: str, reading: Reading) -> None:
    reading.notes.append(note)
    for option, kinds in _USED_BY.items():
        if getattr(reading, option) and kind not in kinds:
            if kinds is _ARRAYS:  # to go on would score other columns or rows than were asked for
                raise SetupError(
                    f"{flag(option)} is for .npz and .mat files. In a table, use {DROP} or {flag('test')}."
                )
            reading.decisions.append(f"{flag(option)} is unused in this format.")
