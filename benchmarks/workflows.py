"""Whole commands against release 1, in processor time with all their jobs. It needs a git checkout."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from common import print_table

from smilebench._paths import PROJECT

RELEASE_1 = "c3d0f3c"
NINE = ["methods=[nca,lmnn,r2lml,rvml,gmml,dmlmj,dmpl,snc,smile]", "controls=[]"]
PART = [*NINE, "datasets=[german,heart,twonorm]", "n_splits=2", "output_dir=part"]
WARM_UP = ["datasets=[heart]", "n_splits=1", "cv_folds=2", "output_dir=warm"]  # compiles the kernels


class Release:
    def __init__(self, project: Path, folder: Path) -> None:
        self.project, self.folder = project, folder
        (folder / "data").mkdir(parents=True)
        if Path("data/raw").is_dir():
            (folder / "data" / "raw").symlink_to(Path("data/raw").resolve())

    def snakemake(self, settings: list[str]) -> float:
        return self._python("-m", "snakemake", "-s", str(self.project / "Snakefile"), "-c2", "--config", *settings)

    def compare(self) -> float:
        program = "import sys; from smilebench.cli import main; sys.exit(main())"
        table = str(PROJECT / "examples" / "plants.csv")
        return self._python("-c", program, "compare", table, "--label", "species", "--drop", "id")

    def accuracies(self) -> pd.Series:
        return pd.read_csv(self.folder / "part" / "scores.csv")["accuracy"]

    def _python(self, *arguments: str) -> float:
        environment = os.environ | {"PYTHONPATH": str(self.project / "workflow")}
        before = _children_seconds()
        subprocess.run([sys.executable, *arguments], cwd=self.folder, env=environment, check=True, capture_output=True)
        return _children_seconds() - before


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(work: str, ours: float, theirs: float, mark: float, remark: str = "") -> list[str]:
    ratio = f"{theirs / ours:.1f}x" + ("" if theirs >= mark * ours else " (missed)")
    return [work, f"{ours:.3g} s", f"{theirs:.3g} s", ratio, f"{mark:g}x", remark]


def rows(today: Release, old: Release) -> Iterator[list[str]]:
    seconds = today.snakemake(PART), old.snakemake(PART)
    equal = today.accuracies() == old.accuracies()
    agreement = f"{equal.sum()} of {len(equal)} accuracies equal"
    yield row("Nine methods on German, Heart and Twonorm, 2 splits", *seconds, 2, agreement)
    rounds = [(today.snakemake(PART), old.snakemake(PART)) for _ in range(5)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    yield row("The same command with nothing to do", ours, theirs, 2)
    yield row("`smilebench compare` on examples/plants.csv", today.compare(), old.compare(), 4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Path(scratch, "release1")
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", PROJECT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE_1], cwd=checkout, check=True)
        today, old = Release(PROJECT, Path(scratch, "today")), Release(checkout, Path(scratch, "old"))
        today.snakemake([*WARM_UP, NINE[0].replace("nca", "nca,itml_fast")])
        old.snakemake([*WARM_UP, NINE[0]])
        print_table(["Work", "Today", "Release 1", "Ratio", "Mark", "Agreement"], rows(today, old))
