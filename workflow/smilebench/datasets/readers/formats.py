"""Unpack a file, tell its format and hand it to that format's reader. data/formats.yaml has the signs of each."""

import bz2
import gzip
import lzma
import re
import warnings
import zipfile
import zlib
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench.datasets.readers import arff, arrays, delimited, excel, frames
from smilebench.datasets.readers.cells import spread_vectors
from smilebench.datasets.readers.encoding import encoding_of, numbered_lines
from smilebench.datasets.readers.reading import CATALOGUE, Reading, check_limit, flag
from smilebench.datasets.readers.table import RawTable

_TEXT = dict.fromkeys(("csv", "tsv"), delimited.read_delimited)
_TEXT |= {"arff": arff.read_arff, "keel": partial(arff.read_arff, is_keel=True), "libsvm": arrays.read_libsvm}
_BINARY = {"excel": excel.read_excel, "npz": arrays.read_npz, "mat": arrays.read_mat, "parquet": frames.read_parquet}
_FORMATS = (*_TEXT, *_BINARY)
_PACKED = {r"\x1f\x8b": gzip.open, r"BZh\d1AY": bz2.open, r"\xfd7zXZ": lzma.open}


def read_table(path: Path, reading: Reading) -> RawTable:
    if reading.format and reading.format not in _FORMATS:
        raise SetupError(f"`format` is {reading.format!r}, which is not known. {suggest(reading.format, _FORMATS)}")
    if path.exists() and not path.is_file():
        raise SetupError("it is a folder or a stream, not a file.")
    try:
        check_limit(path.stat().st_size, "array bytes", "bytes")
        with TemporaryDirectory() as folder:
            plain = _unpacked(path, Path(folder, path.stem))
            kind = reading.format or _by_start(plain, CATALOGUE["starts"])
            check_limit(plain.stat().st_size, _bytes_limit(kind), "bytes" if plain == path else "unpacked bytes")
            table = (_read_binary if kind in _BINARY else _read_text)(plain, path.name, kind, reading)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SetupError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    spread_vectors(table, [*reading.drop, *reading.category_columns()])
    return table


def _bytes_limit(kind: str | None) -> str:
    return "array bytes" if kind in ("npz", "mat", "parquet") else "bytes"


def _by_start(path: Path, choices: dict[str, Any]) -> Any:
    with path.open("rb") as file:
        start = file.read(512)
    return next((choice for pattern, choice in choices.items() if re.match(pattern.encode(), start, re.DOTALL)), None)


def _unpacked(path: Path, copy: Path) -> Path:
    if unpack := _by_start(path, _PACKED):
        with unpack(path) as source, copy.open("wb") as target:
            while target.write(source.read(1_000_000)):
                check_limit(target.tell(), "array bytes", "or more unpacked bytes")
        path = copy
    if kind := ".zip" if path.suffix.lower() == ".zip" else _by_start(path, CATALOGUE["refused"]):
        advice = "Save the data with np.savez(file, X=X, y=y)" if kind in (".npy", "pickle") else "Unpack it first"
        raise SetupError(f"it is a {kind} file, which is not read. {advice}.")
    return path


def _read_binary(path: Path, name: str, kind: str, reading: Reading) -> RawTable:
    title = CATALOGUE["titles"][kind]
    _note(f"Read the {title} {name}.", kind, reading)
    try:
        if kind in ("excel", "npz") and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            check_limit(unpacked, _bytes_limit(kind), "unpacked bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            return _BINARY[kind](path, reading)
    except SetupError:
        raise
    except Exception as error:  # a damaged file raises whatever its zip, XML or record parser does
        raise SetupError(f"it is not a readable {title} ({error}). Save it again, unencrypted.") from error


def _read_text(path: Path, name: str, kind: str | None, reading: Reading) -> RawTable:
    encoding = reading.encoding or encoding_of(path)
    lines = numbered_lines(path, encoding)
    head, patterns = list(islice(lines, 1000)), CATALOGUE["typical_lines"]
    typical = (kind for kind, pattern in patterns.items() if any(re.match(pattern, line) for _, line in head))
    kind = kind or CATALOGUE["suffixes"].get(path.suffix[1:].lower()) or next(typical, "csv")
    if kind == "arff" and path.suffix.lower() == ".dat":
        kind = "keel"
    _note(f"Read {name} as {kind.upper()} in {encoding}.", kind, reading)
    return _TEXT[kind](chain(head, lines), reading)


def _note(note: str, kind: str, reading: Reading) -> None:
    reading.notes.append(note)
    for option, kinds in CATALOGUE["used_by"].items():
        if getattr(reading, option) and kind not in kinds:
            reading.warnings.append(f"{flag(option)} is unused in this format.")
