"""The built-in datasets."""

from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import file_sha256, read_yaml
from smilebench._paths import PROJECT


def built_in_datasets() -> dict[str, dict[str, Any]]:
    return read_yaml(PROJECT / "data" / "datasets.yaml")


def check_raw_file(path: Path, sha256: str) -> None:
    if file_sha256(path) != sha256:
        raise SetupError(
            f"{path} is not the published file: its SHA-256 differs. Move it away to have it fetched again. "
            "To run an edited copy, give it a name of its own under dataset_definitions."
        )
