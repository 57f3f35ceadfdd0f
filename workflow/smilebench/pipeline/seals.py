"""Tie outputs with fixed names, such as table1.md, to what they were made from.

File times cannot: they miss a return to an earlier config, whose cells are older than the table, and a file
that was cut short. Snakemake's own tracking lives in .snakemake/, which may be deleted.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from smilebench._files import digest, file_sha256
from smilebench._paths import PACKAGE
from smilebench.store.records import Damaged, read_record, write_record

# Between stored splits and what is written from them
REPORTING_CODE = [PACKAGE / name for name in ("reporting", "store", "evaluation/scoring.py", "pipeline/collect.py")]


@dataclass(frozen=True)
class Seal:
    stamp: str  # a hash of all that the files were made from
    files: dict[str, str]  # their hashes, by their paths in the run's folder


def seal(output: Path, name: str, stamp: str, files: Iterable[Path]) -> None:
    hashes = {str(file.relative_to(output)): file_sha256(file) for file in files if file.is_file()}
    write_record(output / "seals" / f"{name}.json", Seal(stamp, hashes))


def is_sealed(output: Path, name: str, stamp: str) -> bool:
    try:
        found = read_record(Seal, output / "seals" / f"{name}.json")
        return found.stamp == stamp and all(file_sha256(output / file) == known for file, known in found.files.items())
    except (OSError, Damaged):
        return False


def files_hash(*paths: Path) -> str:
    """Of these files, and of the code and templates in these folders."""
    inner = [file for path in paths for file in path.rglob("*") if file.suffix in (".py", ".html", ".css")]
    return digest(sorted(map(file_sha256, [*inner, *filter(Path.is_file, paths)])))
