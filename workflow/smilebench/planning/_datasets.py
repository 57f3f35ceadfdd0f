"""Resolve a dataset's name to its source and its identity."""

from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import digest, file_sha256
from smilebench._paths import RAW_DATA
from smilebench.datasets._catalogue import check_raw_file
from smilebench.planning._code import code_of
from smilebench.planning._names import slug

_DISPLAY_KEYS = ("title", "notes", "credit")
_READERS = {"download": "_published", "generated": "_generated", "file": "_user"}


def plan_dataset(name: str, config: dict[str, Any], built_in: dict[str, Any], output: Path) -> dict[str, Any]:
    """A DatasetInfo, less its summary, with how to get the data and a fingerprint of the result."""
    entry = config["dataset_definitions"].get(name) or built_in.get(name)
    if entry is None:
        raise SetupError(f"Unknown dataset {name!r}. {suggest(name, [*built_in, *config['dataset_definitions']])}")
    source = {key: value for key, value in entry.items() if key not in _DISPLAY_KEYS}
    identity = {key: value for key, value in source.items() if key not in ("path", "addresses")}
    kind = "file" if "path" in entry else "generated" if "generator" in entry else "download"
    if kind == "file":
        path = Path(entry["path"]).expanduser()
        if not path.is_file():
            raise SetupError(f"Dataset {name!r}: there is no file {path}.")
        identity |= {"sha256": file_sha256(path), "suffix": path.suffix.lower()}
        identity |= {key: sorted(identity[key]) for key in ("drop", "categorical", "missing") if key in identity}
    elif kind == "download" and (raw := RAW_DATA / name / entry["file"]).exists():
        check_raw_file(raw, entry["sha256"])
    reader = code_of([f"smilebench.datasets.{_READERS[kind]}"])
    fingerprint = digest([identity, reader.source, reader.versions])
    return {
        "name": name,
        "label": entry.get("title", name),
        "published": kind == "download",
        "identity": identity,
        "notes": entry.get("notes", []),
        "kind": kind,
        "source": source,
        "fingerprint": fingerprint,
        "file": str(output / "datasets" / f"{slug(name)}-{fingerprint}.npz"),
    }
