"""The first stage: from a Source to a Dataset. Each kind imports only its own reader, which jobs pay for."""

from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import RAW_DATA
from smilebench.config.sources import Source, file_identity
from smilebench.datasets.catalogue import generate
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.encode import encoded


def read(source: Source, mirror: str | None, hosts_folder: Path) -> Dataset:
    if source.kind == "download":
        from smilebench.datasets.download import fetch

        name, entry = source.options["built_in"], source.built_in
        dataset = fetch(name, entry, RAW_DATA, mirror, hosts_folder)
        return encoded(dataset, RAW_DATA / name, entry) if entry.encoder else dataset
    if source.kind == "generated":
        return generate(source.identity["generator"])
    if source.kind == "stored":
        return Dataset.load(Path(source.options["path"]), source.options.get("missing", ()))
    return read_file(source)


def read_file(source: Source) -> Dataset:
    from smilebench.datasets.readers.read import read_user_file

    paths = {key: Path(source.options[key]).expanduser() for key in source.options.keys() & {"path", "test"}}
    options: dict[str, Any] = source.options | paths
    dataset = read_user_file(**options)
    now = file_identity(source.name, source.options)
    if any(now.get(key) != source.identity.get(key) for key in ("sha256", "test")):
        raise SetupError(f"{paths['path']} changed after this run began. Run it again.")
    return dataset
