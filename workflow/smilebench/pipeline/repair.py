"""Clear away stored files that are damaged, so that their rules make them again."""

import zipfile
import zlib
from pathlib import Path

from smilebench._errors import say
from smilebench._files import file_sha256
from smilebench._paths import RAW_DATA
from smilebench.pipeline.plan import Plan


def clear_damage(plan: Plan) -> None:
    for line in plan.damage:
        say(line)
    for source in plan.sources.values():
        for path in (plan.output / source.file, plan.output / source.splits_file):
            if path.exists() and not _is_whole(path):
                say(f"{path} is damaged. It is made again.")
                path.unlink()
    for part in plan.theory.experiments if plan.theory else ():
        if part.is_due:
            (plan.output / part.file).unlink(missing_ok=True)


def refuse_edited_downloads(plan: Plan) -> None:
    """A run would go on with its parsed copy, while the user believed that the edit counts."""
    for source in (source for source in plan.sources.values() if source.kind == "download"):
        for entry in source.built_in.files:
            path = RAW_DATA / source.options["built_in"] / entry.file
            if path.exists() and (plan.output / source.file).exists() and file_sha256(path) != entry.sha256:
                from smilebench.datasets.catalogue import read_raw_file

                read_raw_file(path, entry)


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
        return False
