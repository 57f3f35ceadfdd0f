"""Run the real workflow in a scratch folder, with small methods that note each of their fits."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml

import warm
from numerics import blobs
from smilebench._files import PROJECT

# Each fit appends the method's tag and the number of features, so that a test can count what was fitted.
COUNTING = """
from sklearn.neighbors import KNeighborsClassifier


class Counting(KNeighborsClassifier):
    def __init__(self, tag="", n_neighbors=3):
        super().__init__(n_neighbors)
        self.tag = tag

    def fit(self, X, y):
        with open("fits.txt", "a") as file:
            print(f"{self.tag}:{X.shape[1]}", file=file)
        return super().fit(X, y)
"""


def counting(tag, module="counting", **params):
    return {"estimator": f"{module}.Counting", "params": {"tag": tag, **params}}


class Workspace:
    """Its datasets are `three` and `four`, named for their features."""

    def __init__(self, folder):
        self.folder, self.project = Path(folder), PROJECT
        self.environment = dict(os.environ)
        self.config = {
            "protocol": "paper",
            "datasets": ["three"],
            "controls": [],
            "n_splits": 2,
            "cv_folds": 2,
            "dataset_definitions": {name: {"path": f"{name}.csv", "label": "y"} for name in ("three", "four")},
        }
        self.write("counting.py", COUNTING)
        self.write_data("three", 3)
        self.write_data("four", 4)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def write_data(self, name, features, seed=0):
        X, y = blobs(80, features, seed=seed)
        header = ",".join([*(f"x{index}" for index in range(features)), "y"])
        np.savetxt(self.folder / f"{name}.csv", np.column_stack([X, y]), "%.5f", ",", header=header, comments="")

    def define(self, **definitions):
        """Select exactly these methods."""
        self.config |= {"methods": list(definitions), "method_definitions": definitions}

    def use_own_copy_of_the_project(self):
        """For a test that edits the project. The copy keeps the compiled kernels."""
        self.project = copy_project(self.folder / "project")

    def command(self, *arguments, target="tabulate", cores=2):
        self.write("settings.yaml", yaml.safe_dump(self.config))
        snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(self.project / "Snakefile")]
        return [*snakemake, target, "--cores", str(cores), "--configfile", "settings.yaml", *arguments]

    def run(self, *arguments, succeeds=True, **options):
        return self.call([warm.python(), *self.command(*arguments, **options)[1:]], succeeds)

    def call(self, command, succeeds=True):
        """The command's output and error output, in the order of printing."""
        finished = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
            check=False,
        )
        assert (finished.returncode == 0) == succeeds, finished.stdout
        return finished.stdout

    def save_config(self):
        """Where the `smilebench` command finds it."""
        self.write("config.yaml", yaml.safe_dump(self.config))

    def smilebench_command(self, *arguments):
        self.environment["PYTHONPATH"] = str(self.project / "workflow")
        return [sys.executable, "-c", "import sys; from smilebench.cli import main; sys.exit(main())", *arguments]

    def smilebench(self, *arguments, succeeds=True):
        return self.call([warm.python(), *self.smilebench_command(*arguments)[1:]], succeeds)

    def fits(self):
        """The fits since the last call, as sorted "tag:features"."""
        file = self.folder / "fits.txt"
        lines = sorted(file.read_text().split()) if file.exists() else []
        file.unlink(missing_ok=True)
        return lines

    def scores(self, output="results"):
        with (self.folder / output / "scores.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, method=None, output="results"):
        return [row[name] for row in self.scores(output) if method in (None, row["method"])]


def copy_project(target):
    target.mkdir()
    for name in ("Snakefile", "config.yaml", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy2(PROJECT / name, target)
    for name in ("workflow", "data", "envs", "profiles"):
        shutil.copytree(PROJECT / name, target / name, ignore=shutil.ignore_patterns("raw", "*.tmp.*"))
    shutil.copytree(
        PROJECT / "results/published", target / "results/published", ignore=shutil.ignore_patterns("*.p[nd][gf]")
    )
    return target
