"""Stored records: one file per split, and one per finished job that gathers them."""

from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import read_json, write_json

FORMAT_VERSION = 1
FAULTS = ("failed", "timeout")


def check_format(stored: Any, path: Path) -> None:
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if version != FORMAT_VERSION:
        raise SetupError(f"{path} has format version {version}; this smilebench reads {FORMAT_VERSION}.")


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_json(path, {"format_version": FORMAT_VERSION, **record})


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = read_json(path)
    except ValueError as error:
        raise SetupError(f"{path} is damaged ({error}). Delete it to have it made again.") from error
    check_format(record, path)
    del record["format_version"]
    return record


def split_path(folder: Path, split: int) -> Path:
    return folder / f"split-{split}.json"


def job_path(folder: Path, splits: list[int], attempt: int | str) -> Path:
    return folder / f"job-{splits[0]}-{splits[-1]}-attempt-{attempt}.json"


def due_attempt(folder: Path, splits: list[int], retry: bool) -> int:
    """The latest finished attempt at these splits; with `retry`, a new one if any of them has a fault."""
    numbers = (path.stem.rpartition("-")[2] for path in folder.glob(job_path(folder, splits, "*").name))
    latest = max((int(number) for number in numbers if number.isdecimal()), default=1)
    paths = (split_path(folder, split) for split in splits if retry)
    faults = [record for record in map(read_record, filter(Path.exists, paths)) if record["status"] in FAULTS]
    return max(latest, *(record["attempt"] for record in faults)) + 1 if faults else latest
