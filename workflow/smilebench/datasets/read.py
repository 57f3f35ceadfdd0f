"""The first stage: from a Source to a Dataset. Each kind imports only its own reader, which jobs pay for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import RAW_DATA
from smilebench.config.sources import Source, file_identity, openml_identity
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.generate import generate


def read(source: Source, mirror: str | None, hosts_folder: Path) -> Dataset:
    """The dataset of any source. A run's jobs note in `hosts_folder` which hosts are down."""
    if source.kind == "download":
        return _downloaded(source, mirror, hosts_folder)
    if source.kind == "openml":
        from smilebench.datasets.openml import read_openml

        return read_openml(source)
    if source.kind == "generated":
        return generate(source.identity["generator"])
    if source.kind == "stored":
        return Dataset.load(Path(source.options["path"]), source.options.get("missing", ()))
    return read_file(source)


def with_known_values(source: Source) -> Source:
    """An OpenML dataset is known by its values, so its first download must come before its keys are made."""
    if source.kind != "openml" or "values" in source.identity:
        return source
    from smilebench.datasets.openml import read_openml

    read_openml(source)
    return replace(source, identity=openml_identity(source.name, source.options))


def _downloaded(source: Source, mirror: str | None, hosts_folder: Path) -> Dataset:
    from smilebench.datasets.catalogue import read_built_in
    from smilebench.datasets.download import fetch
    from smilebench.datasets.encode import encoded

    name, entry = source.options["built_in"], source.built_in
    fetch(name, entry, RAW_DATA, mirror, hosts_folder)
    dataset = read_built_in(RAW_DATA / name, entry)
    return encoded(dataset, RAW_DATA / name, entry) if entry.encoder else dataset


def read_file(source: Source) -> Dataset:
    """A user's file, which must still be the one that the run was planned for."""
    from smilebench.datasets.readers.read import read_user_file

    paths = {key: Path(source.options[key]).expanduser() for key in source.options.keys() & {"path", "test"}}
    options: dict[str, Any] = source.options | paths
    dataset = read_user_file(**options)
    now = file_identity(source.name, source.options)
    if any(now.get(key) != source.identity.get(key) for key in ("sha256", "test")):
        raise SetupError(f"{paths['path']} changed after this run began. Run it again.")
    return dataset
