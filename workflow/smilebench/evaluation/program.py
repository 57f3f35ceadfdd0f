"""An outside program as a method, through CSV files."""

import csv
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from smilebench._errors import NO_ROOM, SetupError
from smilebench.datasets.readers.encoding import encoding_of, numbered_lines
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.costs import Stopwatch
from smilebench.evaluation.model import checked_labels

_NOT_FOUND = 127  # a shell's status for a missing command
_BYTES_PER_PREDICTION = 200  # far more than a label takes in any notation and encoding
_ERRORS_KEPT = 20_000


@dataclass(frozen=True)
class Program:
    """A method that runs as `command train.csv test.csv predictions.csv`."""

    command: list[str]
    cell_folder: Path

    def predict(self, task: Task) -> tuple[np.ndarray, float]:
        """Its labels for the test rows, and its processor time. The files stay behind if it fails."""
        folder = self.cell_folder.resolve() / f"split-{task.split}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        train, test, predictions = (folder / f"{name}.csv" for name in ("train", "test", "predictions"))
        classes, codes = np.unique(task.y_train, return_inverse=True)
        names = [f"x{column}" for column in range(task.X_train.shape[1])]
        labelled = zip(task.X_train.tolist(), codes.tolist(), task.folds.tolist(), strict=True)
        _write(train, [[*names, "label", "fold"], *([*row, label, fold] for row, label, fold in labelled)])
        _write(test, [names, *task.X_test.tolist()])

        stopwatch = Stopwatch()
        _run([*self.command, str(train), str(test), str(predictions)], task.seed_for(Purpose.FIT))
        seconds = stopwatch.lap()
        n_rows = len(task.X_test)
        predicted = checked_labels(read_predictions(predictions, n_rows), n_rows, np.arange(len(classes)))
        shutil.rmtree(folder)
        return classes[predicted], seconds


def _write(path: Path, rows: list[list]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _run(command: list[str], seed: int) -> None:
    try:
        environment = os.environ | {"SMILEBENCH_SEED": str(seed)}
        program = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    except OSError as error:
        raise SetupError(f"Cannot start {command[0]}: {error.strerror}.") from error
    tail = b""
    with program:
        while program.stderr and (chunk := os.read(program.stderr.fileno(), 2**16)):
            os.write(sys.stderr.fileno(), chunk)
            tail = (tail + chunk)[-_ERRORS_KEPT:]
    if program.returncode:
        errors = tail.decode(errors="replace").strip()
        last_line = errors.splitlines()[-1] if errors else ""
        # A missing command or Python module is a fault of the set-up, as it is for an estimator.
        if program.returncode == _NOT_FOUND or last_line.startswith(("ModuleNotFoundError", "ImportError")):
            raise SetupError(f"{command[0]} lacks something that it needs: {last_line}")
        if any(os.strerror(number) in last_line for number in NO_ROOM):
            raise SetupError(f"{command[0]}: {last_line}")
        failure = RuntimeError(f"{Path(command[0]).name} ended with status {program.returncode}. {last_line}")
        raise failure from RuntimeError(f"Its error output:\n{errors}")


def read_predictions(path: Path, n_rows: int) -> list[str]:
    """The values of the one column that a program wrote."""
    if not path.is_file():
        raise ValueError(f"The program wrote no {path.name}.")
    if (size := path.stat().st_size) > _BYTES_PER_PREDICTION * (n_rows + 10):
        path.unlink()
        raise ValueError(f"Wrong length: {path.name} has {size:,} bytes, far too many for {n_rows} rows.")
    try:
        lines = "".join(line for _, line in numbered_lines(path, encoding_of(path))).strip().splitlines()
    except SetupError as error:  # the program's fault, not the set-up's
        raise ValueError(f"{path.name} is not text. Write it in UTF-8.") from error
    header, *rows = [[field.strip() for field in row] or [""] for row in csv.reader(lines)] or [[]]
    if [field.casefold() for field in header] != ["label"]:
        raise ValueError(f"{path.name} must have one column, headed label, but starts with {','.join(header)[:60]!r}.")
    for line, row in enumerate(rows, start=2):
        if len(row) != 1:
            raise ValueError(f"Line {line} of {path.name} has {len(row)} fields, not one.")
    return [row[0] for row in rows]
