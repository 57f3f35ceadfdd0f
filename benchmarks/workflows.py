"""Whole commands against version 0.2, in processor time with all their jobs. It needs a git checkout.

Name `table`, `study`, `demo` or `tests` to measure only those.
"""

import ctypes
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
from common import print_table

from smilebench._files import PROJECT

EARLIER = "d792685"
TABLE = ["datasets=[german,heart,liver,twonorm]", "n_splits=2"]
STUDY = [
    *("datasets=[iris,wine,glass,heart,liver,pima]", "methods=[gmml,knn5,bayes]", "controls=[]"),
    *("n_splits=3", "cv_folds=3", "method_definitions={bayes: {estimator: sklearn.naive_bayes.GaussianNB}}"),
]
WARM_UP = ["datasets=[heart]", "n_splits=1", "cv_folds=2"]  # compiles the kernels
_SET_CHILD_SUBREAPER = 36


class Version:
    """A fresh clone, in which nothing is compiled yet."""

    def __init__(self, commit: str, project: Path) -> None:
        self.project = project
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", PROJECT, project], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=project, check=True)
        if Path("data/raw").is_dir():
            (project / "data" / "raw").symlink_to(Path("data/raw").resolve())

    def snakemake(self, name: str, settings: list[str]) -> float:
        return self._python("-m", "snakemake", "--cores", "2", "--config", f"output_dir=results/{name}", *settings)

    def demo(self) -> float:
        package = "cli" if (self.project / "workflow/smilebench/cli").is_dir() else "_cli"
        program = f"import sys; from smilebench.{package} import main; sys.exit(main())"
        return self._python("-c", program, "run", "--cores", "2", "--preset", "demo")

    def tests(self) -> float:
        return self._python("-m", "pytest", "--numprocesses", "2", "--dist", "worksteal")

    def scores(self, name: str) -> pd.Series:
        table = pd.read_csv(self.project / "results" / name / "scores.csv")
        return table[["accuracy", "balanced_accuracy", "params"]].astype(str).agg(" ".join, axis=1)

    def _python(self, *arguments: str) -> float:
        environment = os.environ | {"PYTHONPATH": str(self.project / "workflow"), "PYTHONDONTWRITEBYTECODE": ""}
        before = _children_seconds()
        subprocess.run([sys.executable, *arguments], cwd=self.project, env=environment, check=True, capture_output=True)
        _wait_for_orphans()
        return _children_seconds() - before


def _wait_for_orphans() -> None:
    """A process that outlives its parent, as the tests' fork server does, is ours to count."""
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(work: str, ours: float, theirs: float, remark: str = "") -> list[str]:
    return [work, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.2f}x", remark]


def rows(today: Version, old: Version, wanted: list[str]) -> Iterator[list[str]]:
    if "demo" in wanted:
        yield row("The demo, the first time", today.demo(), old.demo())
    if "tests" in wanted:
        yield row("The tests", today.tests(), old.tests())
    titles = {"table": "The table on four datasets, 2 splits", "study": "Three quick methods on six small datasets"}
    for version in (today, old) if titles.keys() & wanted else ():
        version.snakemake("warm", WARM_UP)
    for name, settings in (("table", TABLE), ("study", STUDY)):
        if name in wanted:
            seconds = today.snakemake(name, settings), old.snakemake(name, settings)
            equal = today.scores(name) == old.scores(name)
            yield row(titles[name], *seconds, f"{equal.sum()} of {len(equal)} splits have equal scores and choices")


if __name__ == "__main__":
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=PROJECT, capture_output=True, text=True, check=True).stdout
    with tempfile.TemporaryDirectory() as scratch:
        versions = Version(head.strip(), Path(scratch, "today")), Version(EARLIER, Path(scratch, "old"))
        measured = rows(*versions, sys.argv[1:] or ["demo", "tests", "table", "study"])
        print_table(["Work", "Today", "Version 0.2", "Ratio", "Agreement"], measured)
