"""One tuned split of the four slowest learners, here and in another checkout: python benchmarks/tuning.py [CHECKOUT]

Both sides run the preset `fair` with three folds. `git worktree add ../earlier COMMIT` makes such a checkout.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from common import print_table

DATASETS, METHODS = ["vehicle", "libras"], ["r2lml", "lmnn", "smile", "itml"]
PROGRAM = """
import sys, warnings, smilebench
warnings.simplefilter("ignore")
scores = smilebench.evaluate([sys.argv[1]], [sys.argv[2]], preset="fair", n_splits=1, cv_folds=3).scores.iloc[0]
print([float(scores.tune_seconds + scores.fit_seconds + scores.predict_seconds), 100 * float(scores.accuracy)])
"""


def measure(checkout: Path, method: str, dataset: str) -> tuple[float, float]:
    """Processor seconds, and test accuracy."""
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve() / "workflow")}
    command = [sys.executable, "-c", PROGRAM, method, dataset]
    return json.loads(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL))


def rows(checkouts: list[Path]) -> Iterator[list[str]]:
    """The checkouts take turns, so that a busy spell of the machine hits both."""
    for dataset in DATASETS:
        totals = [0.0] * len(checkouts)
        for method in METHODS:
            seconds, accuracies = zip(*(measure(checkout, method, dataset) for checkout in checkouts), strict=True)
            totals = [total + each for total, each in zip(totals, seconds, strict=True)]
            yield [dataset, method, *times(list(seconds)), " and ".join(f"{each:.1f}" for each in accuracies)]
        yield [dataset, "together", *times(totals), ""]


def times(seconds: list[float]) -> list[str]:
    return [" and ".join(f"{each:.1f}" for each in seconds), f"{seconds[-1] / seconds[0]:.1f}x"]


if __name__ == "__main__":
    checkouts = [Path(__file__).parents[1], *map(Path, sys.argv[1:2])]
    print_table(["Dataset", "Method", "Seconds", "Speed-up", "Accuracy"], rows(checkouts))
