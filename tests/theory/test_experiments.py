import os
import pkgutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import smilebench
from configs import config
from numerics import blobs
from smilebench import SMILE
from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.pipeline.plan import Targets, make_plan
from smilebench.pipeline.theory import theory_datasets
from smilebench.theory import experiments
from smilebench.theory._fits import Inputs
from smilebench.theory.experiments import capacity, optimizers, optimizers_concentration, overfitting
from smilebench.theory.experiments.smoothness import with_c2

DATA = Dataset(*blobs(200, spread=2), ("a", "b"))
UNSCALED = Protocol(preprocessing=())


def draw(dataset):
    return Inputs(dataset, UNSCALED, config().theory).draw(3, SMILE())


def frames(experiment, dataset=DATA, **theory):
    tables = experiment.run(Inputs(dataset, Protocol(), config(theory=theory).theory))
    return [pd.DataFrame(rows) for rows in tables.values()]


def test_the_start_sees_no_row_on_which_the_gap_is_measured():
    drawn = draw(DATA)
    pool, test = (np.isin(DATA.features[:, 0], problem.X[:, 0]) for problem in (drawn.pool, drawn.test))
    assert (pool.sum(), test.sum(), (pool & test).sum()) == (90, 80, 0)
    for moved, is_same in ((pool | test, True), (~(pool | test), False)):
        other = draw(replace(DATA, features=DATA.features + moved[:, None]))
        assert np.array_equal(other.start, drawn.start) == is_same


def test_on_pure_noise_the_gap_begins_at_0_and_ends_at_what_was_memorised():
    X, _ = blobs(400, d=12)
    noise = Dataset(X, np.random.default_rng(1).permutation(400) % 2, ("a", "b"))
    rows, _ = frames(overfitting, noise, overfitting={"sizes": [12], "repeats": 20, "max_iter": 500})
    means = rows.groupby("iteration").mean()
    assert abs(means.loc[0, "error_gap"]) < 0.1  # three standard errors
    assert means.loc[500, "train_error"] < 0.1
    assert means.loc[500, "test_error"] == pytest.approx(0.5, abs=0.04)


def test_a_small_dataset_with_a_rare_class_lowers_the_sizes():
    X, y = blobs(20)
    y[0] = 2
    small, settings = Dataset(X, y, ("a", "b", "c")), {"repeats": 6, "max_iter": 10}
    rows, _ = frames(overfitting, small, overfitting=settings)
    cells, constants = frames(capacity, small, capacity={"repeats": 2, "grid": [0], "max_iter": 10})
    assert (set(rows["n"]), set(constants["n"])) == ({9}, {8})
    assert rows.notna().all(axis=None)
    assert cells.notna().all(axis=None)


def test_too_few_rows_are_refused():
    with pytest.raises(SetupError, match="2 training rows are too few"):
        frames(overfitting, Dataset(*blobs(4), ("a", "b")))


def test_weight_decay_takes_away_capacity():
    settings = {"size": 12, "repeats": 8, "prototypes": [2], "grid": [0, 5]}
    rows, _ = frames(capacity, capacity=settings | {"max_iter": 300})
    free, held = rows.groupby("regularization").mean().to_dict("records")
    assert free["rademacher"] > held["rademacher"] + 0.2
    assert free["loss_stability"] > 10 * held["loss_stability"]


def test_sgd_with_huge_batches_is_gradient_descent():
    def difference(batch_size):
        subsets, settings = {"sizes": [20]}, {"batch_size": batch_size, "steps": 5, "repeats": 2}
        (rows,) = frames(optimizers_concentration, concentration=subsets, optimizers=settings)
        distances = rows.pivot(index=["repeat", "iteration"], columns="optimizer", values="distance")
        return (distances["sgd"] - distances["gradient_descent"]).abs().max()

    assert difference(20_000) < 0.02 < difference(1)


def test_a_step_at_which_the_optimisers_would_diverge_is_refused():
    with pytest.raises(SetupError, match="learning_rate times regularization must be below 2"):
        frames(optimizers, optimizers={"learning_rate": 100_000})


def test_c2_of_local_constants_by_hand():
    path = {"path": "a", "learning_rate": 0.1, "iteration": [0, 2, 3]}
    table = with_c2(pd.DataFrame(path | {"smallest_eigenvalue": [1, 2, -3], "largest_eigenvalue": [4, 5, 4]}))
    assert table["local_constant"].tolist() == pytest.approx([0.9, 0.8, 1.3])
    assert 10 ** table["log10_c2_local"].iloc[-1] == pytest.approx(0.1 * (0.9 * 1.3 + 1.3 + 1))
    assert 10 ** table["log10_c2_paper"].iloc[-1] == pytest.approx(0.1 * (1.5**2 + 1.5 + 1))


def test_open_settings_follow_the_other_experiments_and_need_no_further_data():
    assert config().theory.overfitting.datasets == ["german", "heart", "australian"]
    sections = {name: {"dataset": "iris"} for name in ("concentration", "regularization", "diagnostics")}
    assert set(theory_datasets(config(datasets=["wine"], theory=sections))) == {"iris", "wine"}


def test_a_setting_changes_the_keys_of_the_experiments_that_read_it(tmp_path):
    def keys(**theory):
        small = {"datasets": ["heart"], "methods": ["smile"], "controls": [], "output_dir": str(tmp_path)}
        plan = make_plan(config(**small, theory={"diagnostics": {"methods": ["knn1"]}} | theory), Targets(theory=True))
        return {(part.name, part.key) for part in plan.theory.experiments}

    def changed(**theory):
        return {name for name, _ in keys(**theory) - before}

    before = keys()
    assert changed(overfitting={"learning_rate": 0.2}) == {"overfitting", "smoothness", "capacity"}
    assert changed(optimizers={"steps": 7}) == {"optimizers_concentration"}
    assert changed(optimizers={"passes": 7}) == {"optimizers"}


def test_an_experiment_measures_without_matplotlib_and_the_pipeline():
    modules = ", ".join(module.name for module in pkgutil.iter_modules(experiments.__path__))
    program = f"import sys; from {experiments.__name__} import {modules}; print(*sys.modules)"
    environment = {**os.environ, "PYTHONPATH": str(Path(smilebench.__file__).parents[1])}
    imported = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).split()
    assert capacity.__name__ in imported
    assert not {"matplotlib", "smilebench.pipeline"} & set(imported)
