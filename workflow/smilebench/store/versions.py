"""What our own code is known by: declared versions, and whether its files are as released.

Who changes a result raises its version; the tests in tests/golden fail until then. Anyone else's edit to the package
is seen in data/released.json, the hashes of its files, which `make hashes` writes.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

from smilebench._files import PACKAGE, PROJECT, read_json
from smilebench.config.methods import catalogue
from smilebench.store.fingerprint.code_text import FileHash

PIPELINE_VERSION = 1  # of the way from a dataset to a score. Each method's own is in data/methods.yaml.
THEORY_VERSION = 1  # of the experiments on the bound

RELEASED = PROJECT / "data" / "released.json"

_WITHOUT_RESULTS = ("cli", "reporting")  # all that a command decides passes through the config, which keys hold


@dataclass(frozen=True)
class Version:
    """A declared number, and a hash of any code that the number does not vouch for."""

    number: int | None
    other_code: str = ""

    def __str__(self) -> str:
        return "+".join(str(part) for part in (self.number, self.other_code) if part)


def estimator_versions() -> dict[str, int]:
    """The declared version of each built-in method, by the import path of its estimator."""
    versions: dict[str, int] = {}
    for entry in catalogue()["methods"].values():
        versions[entry["estimator"]] = max(entry["version"], versions.get(entry["estimator"], 1))
    return versions


def package_files() -> list[Path]:
    """Those of the package that can touch a result."""
    parts = [part for part in PACKAGE.iterdir() if part.name not in (*_WITHOUT_RESULTS, "_project")]
    return sorted(file for part in parts for file in (part, *part.rglob("*.py")) if file.suffix == ".py")


def name_in_package(path: Path) -> str:
    """A file's name in data/released.json."""
    return path.relative_to(PACKAGE).as_posix()


def hash_now(path: Path) -> FileHash:
    """The hashes of a file of the package. Only one whose bytes are not as released needs parsing."""
    released = _released().get(name_in_package(path))
    return released if released and released.has_bytes_of(path) else FileHash.of(path)


def edits_among(files: dict[str, FileHash]) -> dict[str, str]:
    """Of these files of the package, the code hashes of those that are not as released."""
    now = {name_in_package(Path(file)): hashes.code for file, hashes in files.items()}
    released = {name: hashes.code for name, hashes in _released().items()}
    return {name: code for name, code in now.items() if code != released.get(name)}


@functools.cache
def _released() -> dict[str, FileHash]:
    return {name: FileHash(*hashes) for name, hashes in read_json(RELEASED).items()}
