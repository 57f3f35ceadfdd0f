"""A run while it lasts: its hold on the output folder, the repair of damage there, and its last lines."""

import csv
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smilebench._errors import Damaged, print_any_text, say
from smilebench._files import RAW_DATA, file_sha256, guard, stored_arrays
from smilebench.pipeline.plan import Plan
from smilebench.store.folder import Folder
from smilebench.store.provenance import RETRY_ADVICE, retry_command


@contextmanager
def holding(plan: Plan) -> Iterator[None]:
    """Hold the output folder while the stages run. Data that is damaged is cleared to be made again."""
    own = plan.folder.absolute()
    with Folder(plan.output).held():
        for left_behind in own.parent.glob("*"):
            if re.fullmatch("[0-9a-f]{12}", left_behind.name) and (left_behind / "progress").exists():
                shutil.rmtree(left_behind, ignore_errors=True)
        for path in damaged_files(plan):
            path.unlink()
        own.mkdir(parents=True, exist_ok=True)
        try:
            (own / "progress").touch()
            yield
        finally:
            shutil.rmtree(own, ignore_errors=True)


def damaged_files(plan: Plan) -> list[Path]:
    """The plan's damaged files of data and splits. Each gets a line, and so does each damaged record."""
    paths = dict.fromkeys(path for name in plan.sources for path in (plan.data_file(name), plan.splits_file(name)))
    damaged = [path for path in paths if path.exists() and not _is_whole(path)]
    for line in (*plan.damage, *(f"{path} is damaged." for path in damaged)):
        say(f"{line} It is made again.")
    return damaged


def _is_whole(path: Path) -> bool:
    try:
        with stored_arrays(path) as stored:
            return stored.zip.testzip() is None
    except Damaged:
        return False


def refuse_edited_downloads(plan: Plan) -> None:
    """Stop at an edited file in data/raw. The run would go on with its parsed copy, and ignore the edit."""
    for source in (source for source in plan.sources.values() if source.kind == "download"):
        for entry in source.built_in.files:
            path = RAW_DATA / source.options["built_in"] / entry.file
            if path.exists() and (plan.output / source.file).exists() and file_sha256(path) != entry.sha256:
                from smilebench.datasets.catalogue import require_published_values

                require_published_values(path, entry)


def summarise(plan: Plan, output: Path) -> None:
    """Print the tables, if they were asked for and are this plan's, and count the cells that lack results.

    `output` is the run's folder as the caller finds it.
    """
    folder, lines = Folder(output), []
    advice = f"Tracebacks are in {output / 'cells'}. {RETRY_ADVICE}\n  {retry_command(plan.started_by['command'])}"
    if plan.targets.table and folder.has_stamp("tables", plan.stamp):
        has_controls = any(plan.methods[cell.method].role == "control" for cell in plan.cells)
        files = ["table1.md", "controls.md"] if has_controls else ["table1.md"]
        lines += ["", *((output / name).read_text(encoding="utf-8") for name in files)]
        lines += [*_lacking(output / "scores.csv", "cells", advice), f"The results are in {output}"]
        lines += [f"The page is {output / 'report.html'}"] if folder.has_stamp("report", plan.stamp) else []
    if plan.sweep and folder.has_stamp("sweep", plan.sweep.stamp):
        lines += _lacking(output / "sweep" / "sweep.csv", "points", advice, *map(guard, plan.config.sweep))
        lines.append(f"The sweep is in {output / 'sweep'}: sweep.csv, sweep.pdf and sweep.png")
    if plan.theory and folder.has_stamp("theory", plan.theory.stamp):
        lines.append(f"The experiments are in {output / 'theory' / 'theory.html'}")
    print_any_text()
    print(*lines, sep="\n", end="\n" * bool(lines), flush=True)


def _lacking(scores: Path, noun: str, advice: str, *swept: str) -> list[str]:
    with scores.open(encoding="utf-8", newline="") as file:
        rows = [(tuple(map(row.get, ("dataset", "method", *swept))), row["status"]) for row in csv.DictReader(file)]
    cells = {cell: status for cell, status in rows if status != "ok"}
    counts = ", ".join(f"{count} {status}" for status, count in Counter(cells.values()).items())
    lines = [f"{len(cells)} of {len(dict(rows))} {noun} lack results: {counts}."] if cells else []
    return [*lines, advice] if set(cells.values()) - {"skipped"} else lines
