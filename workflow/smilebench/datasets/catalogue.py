"""The built-in datasets' files: read as a user's are, with the catalogue's options, and checked against its pins."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from smilebench._errors import SetupError, about
from smilebench._files import file_sha256
from smilebench.config.sources import BuiltIn
from smilebench.datasets.dataset import ColumnType, Dataset
from smilebench.datasets.readers.formats import read_table
from smilebench.datasets.readers.read import dataset_of
from smilebench.datasets.readers.reading import Reading
from smilebench.datasets.readers.table import Column, RawTable


def read_built_in(folder: Path, entry: BuiltIn) -> Dataset:
    """The dataset whose files are in `folder`, if it has the pinned values."""
    with about(str(folder)):
        dataset, values = read_with_pin([folder / part.file for part in entry.files], entry)
    if values != entry.values:
        raise SetupError(f"The files in {folder} do not add up to the catalogue's values; they give {values}.")
    return dataset


def has_published_values(path: Path, part: BuiltIn) -> bool:
    """Whether a file is one of a dataset's, as published or with other line ends or packing."""
    if file_sha256(path) == part.sha256:
        return True
    try:
        return read_with_pin([path], part)[1] == part.values
    except SetupError:
        return False


def require_published_values(path: Path, part: BuiltIn) -> None:
    """Refuse a file in data/raw that has been edited."""
    if not has_published_values(path, part):
        raise SetupError(
            f"{path} does not hold the published values. Move it away to have it fetched again. "
            "To run an edited copy, give it a name of its own under dataset_definitions."
        )


def read_with_pin(paths: Sequence[Path], entry: BuiltIn) -> tuple[Dataset, str]:
    """The dataset of these files, and the hash that the catalogue calls `values`.

    It covers every value of the files, those left out too, and what the reader made of them.
    """
    reading = Reading(**entry.options)
    table = _pooled(paths, entry, reading)
    order = np.argsort(table.lines)
    columns = [map(_as_pinned, _values(column)[order]) for column in table.columns]
    pin = hashlib.sha256(json.dumps(list(zip(*columns, strict=True))).encode())
    if entry.encoder:  # until they are encoded, the texts are known by their rank
        texts = table.columns[0]
        texts.parts = [np.unique(_values(texts).astype(str), return_inverse=True)[1]]
    dataset = _as_described(dataset_of(table, reading), entry)
    pin.update(dataset.features.astype("<f8").tobytes())
    for codes in (dataset.labels, dataset.text_columns, dataset.groups):
        if codes is not None:
            pin.update(np.array(codes, dtype="<i8").tobytes())
    return dataset, pin.hexdigest()


def texts_of(folder: Path, entry: BuiltIn) -> list[str]:
    """Each row's text, in a dataset that has an encoder."""
    table = _pooled([folder / part.file for part in entry.files], entry, Reading(**entry.options))
    return _values(table.columns[0])[np.argsort(table.lines)].tolist()


def _pooled(paths: Sequence[Path], entry: BuiltIn, reading: Reading) -> RawTable:
    """One table, so that all the files are typed and coded alike."""
    table, *others = (read_table(path, reading) for path in paths)
    for other in others:
        if entry.side_by_side:
            table.columns += other.columns
        else:
            table.lines = np.concatenate([table.lines, table.lines.max() + other.lines])
            for column, continued in zip(table.columns, other.columns, strict=True):
                column.parts += continued.parts
    return table


def _values(column: Column) -> np.ndarray:
    return np.concatenate(column.parts, dtype=object)


def _as_pinned(value: float | str) -> float | str | None:
    """One spelling for each number, and None for a gap. It must never change, so it is not the reader's."""
    try:
        number = float(value)
    except (ValueError, TypeError):
        return None if value in ("?", "") else value
    return None if math.isnan(number) else number


def _as_described(read: Dataset, entry: BuiltIn) -> Dataset:
    """The reader's notes and warnings are left out: they advise options, which only the catalogue can set."""
    names = entry.columns or read.columns
    if all(map(str.isdecimal, names)):  # positions in the file, which also count the columns that are left out
        names = [str(index + 1) for index in range(len(names))]
    types = tuple(replace(kind, name=name) for kind, name in zip(read.types, names, strict=False))
    dataset = Dataset(read.features, read.labels, read.classes, read.text_columns, types=types, groups=read.groups)
    if entry.complete_rows:
        dataset = _complete_rows(dataset)
    return _with_integer_codes(dataset) if entry.integer_codes else dataset


def _complete_rows(dataset: Dataset) -> Dataset:
    kept = ~np.isnan(dataset.features).any(axis=1)
    notes = (*dataset.notes, f"Left out {(~kept).sum()} rows with a missing value.")
    groups = None if dataset.groups is None else dataset.groups[kept]
    return replace(dataset, features=dataset.features[kept], labels=dataset.labels[kept], groups=groups, notes=notes)


def _with_integer_codes(dataset: Dataset) -> Dataset:
    """The codes of text become plain numbers, which are not one-hot coded."""
    note = f"Coded text as integers in sorted order, in {len(dataset.text_columns)} of the columns."
    types = tuple(map(ColumnType, dataset.columns))
    return replace(dataset, text_columns=(), types=types, notes=(*dataset.notes, note))
