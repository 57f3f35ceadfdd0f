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


def attempt_path(folder: Path, attempt: int) -> Path:
    return folder / f"attempt-{attempt}.json"


def due_attempt(folder: Path, retry: bool) -> int:
    """The latest finished attempt at a cell; with `retry`, the next one if that has faults."""
    finished = (path.stem.removeprefix("attempt-") for path in folder.glob("attempt-*.json"))
    latest = max((int(number) for number in finished if number.isdecimal()), default=0)
    if not latest:  # a killed run may have left failed splits of the first attempt
        return 2 if retry and any(folder.glob("split-*.traceback.txt")) else 1
    if retry and any(record["status"] in FAULTS for record in read_record(attempt_path(folder, latest))["splits"]):
        return latest + 1
    return latest
