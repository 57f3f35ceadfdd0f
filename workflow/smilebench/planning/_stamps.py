"""Files that tie outputs with fixed names, such as table1.md, to the plan that they were built from.

Snakemake's own change tracking lives in .snakemake/, which may be deleted. File times alone miss a return to
an earlier config, whose cells are older than the table. So those outputs depend on a stamp, which is renewed
whenever their provenance names another plan.
"""

import uuid
from pathlib import Path
from typing import Any

from smilebench._files import digest, read_json, write_json, write_text

_PROVENANCE = {"tables": "provenance.json", "theory": "theory/provenance.json"}


def store(manifest: dict[str, Any]) -> Path:
    """Write the manifest under its own hash, so that a dry run cannot disturb a run in progress."""
    path = Path(manifest["output_dir"]) / "manifests" / f"{digest(manifest)}.json"
    write_json(path, manifest)
    return path


def stamp_path(manifest: dict[str, Any], name: str) -> Path:
    return Path(manifest["output_dir"]) / "manifests" / f"{name}-{manifest['stamps'][name]}.stamp"


def is_current(manifest: dict[str, Any], name: str) -> bool:
    try:
        return read_json(Path(manifest["output_dir"]) / _PROVENANCE[name])["manifest"] == manifest["stamps"][name]
    except (OSError, ValueError, KeyError, TypeError):
        return False


def refresh_stamps(manifest: dict[str, Any]) -> None:
    for name in manifest["stamps"]:
        if not stamp_path(manifest, name).exists() or not is_current(manifest, name):
            # New content, since Snakemake ignores a newer input whose checksum is the same.
            write_text(stamp_path(manifest, name), f"{uuid.uuid4()}\n")
