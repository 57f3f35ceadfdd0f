"""The built-in datasets: generated, or parsed as their publishers wrote them and checked against the catalogue."""

import csv
import gzip
import hashlib
import io
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.sources import BuiltIn
from smilebench.datasets.dataset import Dataset

GZIP_MARK = b"\x1f\x8b"
_ROWS, _FEATURES = 600, 20  # of the generated datasets

_Value = float | str | None


def pinned(content: bytes, entry: BuiltIn) -> Dataset | None:
    """The dataset, if `content` holds exactly the catalogue's values."""
    try:
        dataset, values = parse(content, entry.layout)
    except Exception:  # each format's library has errors of its own, and all mean that it is another file
        return None
    return dataset if values == entry.values else None


def read_raw_file(path: Path, entry: BuiltIn) -> Dataset:
    if dataset := pinned(path.read_bytes(), entry):
        return dataset
    raise SetupError(
        f"{path} does not hold the published values. Move it away to have it fetched again. "
        "To run an edited copy, give it a name of its own under dataset_definitions."
    )


def pooled(folder: Path, entry: BuiltIn) -> Dataset:
    """The rows of all the dataset's files, with the classes coded over all of them."""
    dataset, values = _from_cells(all_cells(folder, entry), entry.layout)
    if values != entry.values:
        raise SetupError(f"The files in {folder} do not add up to the catalogue's values; they give {values}.")
    return dataset


def all_cells(folder: Path, entry: BuiltIn) -> list[list[_Value]]:
    return [row for part in entry.files for row in _cells((folder / part.file).read_bytes(), entry.layout)]


def parse(content: bytes, layout: dict[str, Any]) -> tuple[Dataset, str]:
    """The dataset, and a hash of it and of every cell that it was made from."""
    return _from_cells(_cells(content, layout), layout)


def _from_cells(cells: list[list[_Value]], layout: dict[str, Any]) -> tuple[Dataset, str]:
    rows = [row[layout.get("leading_columns", 0) :] for row in cells if None not in row]
    columns = list(map(np.array, zip(*rows, strict=True)))
    label_column = columns.pop(0 if layout.get("label_first") else -1)
    n_text = sum(column.dtype.kind == "U" for column in columns)
    coded = [np.unique(column, return_inverse=True)[1] if column.dtype.kind == "U" else column for column in columns]
    features = np.column_stack(coded).astype(np.float64)
    classes, labels = np.unique(label_column, return_inverse=True)
    notes = []
    if dropped := len(cells) - len(rows):
        notes.append(f"Left out {dropped} rows with a missing value.")
    if n_text:
        notes.append(f"Coded text as integers in sorted order, in {n_text} of the columns.")
    names = tuple(name if isinstance(name, str) else f"{name:g}" for name in classes.tolist())
    parts = json.dumps(cells).encode(), features.astype("<f8").tobytes(), labels.astype("<i8").tobytes()
    return Dataset(features, labels, names, notes=tuple(notes)), hashlib.sha256(b"".join(parts)).hexdigest()


def _cells(content: bytes, layout: dict[str, Any]) -> list[list[Any]]:
    content = gzip.decompress(content) if content.startswith(GZIP_MARK) else content
    if "matrices" in layout:
        from scipy.io import loadmat

        arrays = loadmat(io.BytesIO(content))
        return np.hstack([arrays[name] for name in layout["matrices"]], dtype=float).tolist()
    text = content.decode("utf-8-sig")
    if "json_lists" in layout:
        return [row for name in layout["json_lists"] for row in json.loads(text)[name]]
    if layout.get("quoted_text"):
        return [row for row in csv.reader(io.StringIO(text, newline=None)) if row][1:]
    lines = [line for line in text.splitlines() if not re.match(r"\s*([%@]|$)", line)]  # ARFF's comments and header
    first = layout.get("header_lines", 0)
    return [[_value(cell.strip()) for cell in line.split(layout.get("separator"))] for line in lines[first:]]


def _value(cell: str) -> _Value:
    try:
        return float(cell)
    except ValueError:
        return None if cell in ("?", "") else cell


def generate(name: str) -> Dataset:
    if name == "wdbc":
        from sklearn.datasets import load_breast_cancer  # slow to import, and needed only here

        bundled = load_breast_cancer()
        return Dataset(bundled.data, bundled.target, tuple(map(str, bundled.target_names)))
    labels = np.arange(_ROWS) % 2
    noise = np.random.RandomState(0).normal(size=(_ROWS, _FEATURES))  # this generator's stream never changes
    shift = 2 / np.sqrt(_FEATURES)
    first, second = (2 * noise, noise + shift) if name == "ringnorm" else (noise + shift, noise - shift)
    return Dataset(np.where(labels[:, None] == 0, first, second), labels, ("0", "1"))
