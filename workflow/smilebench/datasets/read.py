"""The first stage: from a Source to a Dataset. Each kind imports only its own reader, which jobs pay for."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench._files import RAW_DATA
from smilebench.config.sources import Source, file_identity
from smilebench.datasets.catalogue import generate
from smilebench.datasets.dataset import Dataset, is_of_an_earlier_reader
from smilebench.datasets.encode import encoded


def read(source: Source, mirror: str | None, hosts_folder: Path) -> Dataset:
    if source.kind == "download":
        from smilebench.datasets.download import fetch

        name, entry = source.options["built_in"], source.built_in
        dataset = fetch(name, entry, RAW_DATA, mirror, hosts_folder)
        return encoded(dataset, RAW_DATA / name, entry) if entry.encoder else dataset
    if source.kind == "generated":
        return generate(source.identity["generator"])
    return read_file(source)


def read_file(source: Source) -> Dataset:
    from smilebench.datasets.readers.read import read_user_file

    paths = {key: Path(source.options[key]).expanduser() for key in source.options.keys() & {"path", "test"}}
    options: dict[str, Any] = source.options | paths
    dataset = read_user_file(**options)
    if not file_identity(source.name, source.options).items() <= source.identity.items():
        raise SetupError(f"{paths['path']} changed after this run began. Run it again.")
    return dataset


def corrected(source: Source, stored: Iterable[Path], earlier: Iterable[Source]) -> Source:
    """A user's file gets a new identity only if an earlier reader made other values of it.

    `stored` are where its values may lie, and `earlier` the datasets of earlier runs, which may have lost those.
    """
    if source.kind != "file":
        return source
    mended = replace(source, identity=source.identity | {"reading": "corrected"})
    today = cache(partial(read_file, source))
    for other in earlier:
        old = other.summary if other.identity == source.identity else None
        if other.identity == mended.identity or (old and old.has_text is None and old.shape != today().summary().shape):
            return mended
    for path in filter(is_of_an_earlier_reader, stored):
        if not _have_equal_values(Dataset.load(path), today()):
            return mended
    return source


def _have_equal_values(one: Dataset, other: Dataset) -> bool:
    parts = ("features", "labels", "text_columns")
    return all(np.array_equal(getattr(one, part), getattr(other, part), equal_nan=True) for part in parts)
