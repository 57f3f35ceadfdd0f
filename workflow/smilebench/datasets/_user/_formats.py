"""Tell a file's format and hand it to that format's reader."""

import re
from pathlib import Path

from smilebench._errors import SetupError, suggest
from smilebench.datasets._user import _limits
from smilebench.datasets._user._arff import read_arff
from smilebench.datasets._user._delimited import read_delimited
from smilebench.datasets._user._encoding import Text, decode
from smilebench.datasets._user._excel import XLS_START, XLSX_START, read_excel
from smilebench.datasets._user._libsvm import read_libsvm
from smilebench.datasets._user._report import Report, quoted
from smilebench.datasets._user._table import Table

_TITLES = {"csv": "CSV", "tsv": "TSV", "excel": "Excel", "arff": "ARFF", "libsvm": "LIBSVM"}
_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".arff": "arff",
    ".libsvm": "libsvm",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
}
_COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_ARFF_LINE = re.compile(rb"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)
_LIBSVM_LINE = re.compile(rb"^[ \t]*[-+.\d]+([ \t]+(\d+|qid):[-+.\deE]+)+[ \t]*(#|\r?$)", re.MULTILINE)


def read_table(
    path: Path,
    label: str | None,
    report: Report,
    *,
    format: str | None,
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
) -> Table:
    if format and format not in _TITLES:
        raise SetupError(f"`format` is {format!r}, which is not known. {suggest(format, _TITLES)}")
    data = _contents(path)
    if format == "excel" or (not format and data.startswith((XLSX_START, XLS_START))):
        report.notes.append(f"Read {path.name} as Excel.")
        _note_unused(report, separator=separator, encoding=encoding)
        return read_excel(data, _required(label), sheet, report)

    text = decode(data, encoding)
    kind = format or _SUFFIXES.get(path.suffix.lower()) or _by_content(text)
    report.notes.append(f"Read {path.name} as {_TITLES[kind]} in {text.encoding}.")
    _note_unused(report, sheet=sheet)
    if kind == "libsvm":
        _note_unused(report, separator=separator, label=label)
        return read_libsvm(text)
    if kind == "arff":
        _note_unused(report, separator=separator)
        return read_arff(text, _required(label))
    return read_delimited(text, _required(label), separator or ("\t" if format == "tsv" else None), report)


def _contents(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise SetupError("it is a folder or a stream, not a file.")
        _limits.check(path.stat().st_size, _limits.MAX_FILE_BYTES, "bytes", "Use a sample of the rows.")
        data = path.read_bytes()
    except OSError as error:
        raise SetupError(f"it cannot be read: {error.strerror}.") from error
    if data.startswith(_COMPRESSED_STARTS) or path.suffix.lower() == ".zip":
        raise SetupError("it is compressed. Unpack it first.")
    return data


def _by_content(text: Text) -> str:
    head = text.utf8[:1_000_000]
    if _ARFF_LINE.search(head):
        return "arff"
    return "libsvm" if _LIBSVM_LINE.search(head) else "csv"


def _required(label: str | None) -> str:
    if not label:
        raise SetupError("set `label` to the name of the column that holds the classes.")
    return label


def _note_unused(report: Report, **options: str | None) -> None:
    for option, value in options.items():
        if value:
            report.notes.append(f"`{option}` ({quoted(value)}) is unused in this format.")
