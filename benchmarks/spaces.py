"""What each search space gains over its first candidate, on validation rows: python benchmarks/spaces.py [METHOD ...]

Only the training rows of one split are used: at most 400 to tune and fit a method, and at most 400 others to score it.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from common import print_table

from smilebench import evaluate
from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.datasets.read import read
from smilebench.datasets.splits import make_split

TINY = ["heart", "liver", "iris", "wine", "glass"]
SMALL = [*TINY, "australian", "cancer", "climate", "credit", "german", "haberman", "ilpd", "pima"]
SMALL += ["balance", "vehicle", "vowel"]
ALL = [*SMALL, "ringnorm", "twonorm", "libras", "segment", "optdigits", "satimage", "pendigits", "letter"]

QUICK = ["knn", "smile", "nca", "lmnn", "itml", "rvml", "gmml", "dmlmj", "dmpl", "snc", "smile_softmax", "rfm"]
QUICK += ["rvml_linear", "lfda", "kissme", "lda", "nearest_centroid", "logistic", "svm", "kernel_ridge"]
SLOW = [
    "r2lml",
    "smile_multiclass",
    "protonn",
    "adapter",
    "lfda_stock",
    "lsml",
    "rca",
    "nca_stock",
    "forest",
    "boosting",
]
DATASETS = dict.fromkeys(QUICK, ALL) | dict.fromkeys(SLOW, SMALL) | dict.fromkeys(["mmc", "scml"], TINY)
DATASETS["mlkr"] = ["heart", "liver", "haberman", "ilpd", "pima"]  # of two classes

SPLIT = 1  # the spaces were explored on split 0


def training_rows(name: str) -> tuple[np.ndarray, np.ndarray]:
    config = make_config([{"protocol": "standard"}])
    with tempfile.TemporaryDirectory() as folder:
        dataset = read(resolve_source(name, config), config.mirror, Path(folder))
    rows = np.random.default_rng(0).permutation(make_split(dataset, config.protocol, SPLIT).train)[:1000]
    return dataset.features[rows], dataset.labels[rows]


def measurement(method: str, data: dict[str, tuple[np.ndarray, np.ndarray]]) -> list[str]:
    own = {name: data[name] for name in DATASETS.get(method, TINY)}
    first, tuned = (
        100 * evaluate([method], own, n_splits=1, train_rows=400, budget=budget).scores["accuracy"].to_numpy()
        for budget in (1, 10)
    )
    gains = tuned - first
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return [method, str(len(own)), f"{first.mean():.1f}", f"{tuned.mean():.1f}", f"{gains.mean():+.1f} ± {error:.1f}"]


if __name__ == "__main__":
    warnings.filterwarnings("once")
    data = {name: training_rows(name) for name in ALL}
    header = ["Method", "Datasets", "First candidate", "Tuned", "Gain ± standard error"]
    print_table(header, (measurement(method, data) for method in sys.argv[1:] or DATASETS))
