"""Solve a split with an outside program, through CSV files."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._splits import Purpose, Task
from smilebench.evaluation._scoring import checked_labels
from smilebench.evaluation._solve import Answer, processor_seconds

_NOT_FOUND = 127  # a shell's status for a missing command


def solve_with_program(command: list[str], cell_folder: Path, task: Task) -> Answer:
    """Run `command train.csv test.csv predictions.csv`. The files stay behind if it fails."""
    folder = cell_folder.resolve() / f"split-{task.split}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    train, test, predictions = (folder / f"{name}.csv" for name in ("train", "test", "predictions"))
    names = [f"x{column}" for column in range(task.X_train.shape[1])]
    labelled = zip(task.X_train.tolist(), task.y_train.tolist(), task.folds.tolist(), strict=True)
    _write(train, [[*names, "label", "fold"], *([*row, label, fold] for row, label, fold in labelled)])
    _write(test, [names, *task.X_test.tolist()])

    started = processor_seconds()
    _run([*command, str(train), str(test), str(predictions)], task.seed_for(Purpose.FIT))
    seconds = round(processor_seconds() - started, 6)
    labels = checked_labels(read_predictions(predictions), len(task.X_test), np.unique(task.y_train))
    shutil.rmtree(folder)
    return Answer(labels, {"fit_seconds": seconds})


def _write(path: Path, rows: list[list]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _run(command: list[str], seed: int) -> None:
    try:
        environment = os.environ | {"SMILEBENCH_SEED": str(seed)}
        finished = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
        )
    except OSError as error:
        raise SetupError(f"Cannot start {command[0]}: {error.strerror}.") from error
    errors = finished.stderr.decode(errors="replace").strip()
    print(errors)
    if finished.returncode:
        last_line = errors.splitlines()[-1] if errors else ""
        # A missing command or Python module is a fault of the set-up, as it is for an estimator.
        if finished.returncode == _NOT_FOUND or last_line.startswith(("ModuleNotFoundError", "ImportError")):
            raise SetupError(f"{command[0]} lacks something that it needs: {last_line}")
        failure = RuntimeError(f"{Path(command[0]).name} ended with status {finished.returncode}. {last_line}")
        raise failure from RuntimeError(f"Its error output:\n{errors[-20_000:]}")


def read_predictions(path: Path) -> list[str]:
    if not path.is_file():
        raise ValueError(f"The program wrote no {path.name}.")
    content = path.read_bytes()
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    lines = content.decode(encoding, errors="replace").strip().splitlines()
    header, *rows = [[cell.strip() for cell in row] or [""] for row in csv.reader(lines)] or [[]]
    if [cell.casefold() for cell in header] != ["label"]:
        raise ValueError(f"{path.name} must have one column, headed label, but starts with {','.join(header)[:60]!r}.")
    for line, row in enumerate(rows, start=2):
        if len(row) != 1:
            raise ValueError(f"Line {line} of {path.name} has {len(row)} cells, not one.")
    return [row[0] for row in rows]
