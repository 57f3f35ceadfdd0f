"""Where files are, their hashes and names, and writes that leave either the old file or the whole new one."""

import hashlib
import json
import os
import re
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from smilebench._errors import Damaged

# The workflow's own files, in a checkout and in an installed wheel
PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]
DEFAULTS = PROJECT / "config.yaml"
PRESETS = PROJECT / "workflow" / "presets"
PUBLISHED = [PROJECT / "results" / "published" / name for name in ("", "fair", "suite", "embeddings", "unseen_classes")]
JOB_SCRIPT = PROJECT / "workflow" / "job.py"

RAW_DATA = Path("data/raw")  # in the working folder

# The apostrophe is guarded too, which makes the guard reversible.
_GUARDED_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def use_working_folder() -> None:
    """Make the user's modules importable. Last, so that a stray file cannot shadow a library."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, and move it into place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a whole file in UTF-8, with its line ends as they are."""
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    """Write a JSON file. Dataclasses are written as mappings of their fields."""
    write_text(path, json.dumps(value, indent=indent, default=vars) + "\n")


def read_json(path: Path) -> Any:
    """The value in a JSON file."""
    return json.loads(path.read_text(encoding="utf-8"))


@contextmanager
def stored_arrays(path: Path) -> Iterator[Any]:
    """One of a run's .npz files."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            yield stored
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError) as error:
        raise Damaged(f"{path} is damaged. Run the benchmark again to mend it.") from error


def file_sha256(path: Path) -> str:
    """The SHA-256 of a file's bytes, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: Any) -> str:
    """A short hash of a JSON value that ignores the order of mapping keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=vars).encode()).hexdigest()[:12]


def read_yaml(path: Path) -> Any:
    """The value in one of the project's own YAML files."""
    return yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def slug(name: str) -> str:
    """A name as one harmless part of a path. Names that must be altered stay distinct."""
    safe = re.sub(r"[^A-Za-z0-9_]", "_", name)[:40]
    return name if safe == name else f"{safe}_{digest(name)[:6]}"


def guard(text: str) -> str:
    """Keep users' text from running as a formula when a spreadsheet opens our CSV files."""
    return f"'{text}" if text.startswith(_GUARDED_STARTS) else text


def unguard(text: str) -> str:
    """The text that `guard` was given."""
    return text.removeprefix("'")
