"""How a method's failures, output and processes are accounted for."""

import importlib.metadata
import multiprocessing
import os
import sys
import time
from functools import partial
from unittest import mock

import numpy as np
import pytest

from configs import settings_of
from numerics import blobs
from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import make_split
from smilebench.evaluation import worker as _worker
from smilebench.evaluation.answer import answer_task
from smilebench.evaluation.costs import Stopwatch
from smilebench.evaluation.fit import fit_split
from smilebench.evaluation.worker import InProcess, Worker

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

DATASET = Dataset(*blobs(60), ("chalk", "flint", "opal"))
SPLIT = make_split(DATASET, Protocol(cv_folds=2), 0)


def fitted(definition, dataset=DATASET):
    settings = settings_of(definition)
    return fit_split(dataset, Protocol(), SPLIT, settings, InProcess(lambda: partial(answer_task, settings)))[0]


def test_a_failure_names_a_rare_class_as_the_user_does():
    labels = DATASET.labels.copy()
    labels[SPLIT.train[0]] = 2
    quadratic = "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis"
    result = fitted({"estimator": quadratic}, Dataset(DATASET.features, labels, DATASET.classes))
    assert result.status == "failed"
    assert result.reason.endswith("The rarest class, 'opal', has 1 of the training rows.")


def test_a_failure_blames_no_class_of_ordinary_size():
    result = fitted({"estimator": "sklearn.svm.SVC", "params": {"C": -1}})
    assert result.status == "failed"
    assert "rarest" not in result.reason


def break_the_import(monkeypatch):
    importers = ("metric_learn", "smilebench.learners._metric_learn", "smilebench.learners._stock_lfda")
    for name in [name for name in sys.modules if name.startswith(importers)]:
        if not name.endswith("shims"):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.delattr("sklearn.metrics.roc_curve")


def break_a_keyword(monkeypatch):
    monkeypatch.setattr("smilebench.learners._shared.metric_learn_shims.after_import", lambda: None)
    monkeypatch.setattr("metric_learn._util.check_X_y", lambda X, y: (X, y))


@pytest.mark.parametrize("method", ["itml", "lfda_stock"])
@pytest.mark.parametrize(("damage", "cause"), [(break_the_import, "ImportError"), (break_a_keyword, "TypeError")])
def test_a_break_in_metric_learn_names_both_versions_and_spares_the_rest(monkeypatch, method, damage, cause):
    importlib.import_module("smilebench.learners._metric_learn")
    damage(monkeypatch)
    result = fitted(method)
    theirs, scikit_learn = map(importlib.metadata.version, ("metric-learn", "scikit-learn"))
    assert (result.status, result.is_transient) == ("failed", True)
    assert result.reason.startswith(f"metric-learn {theirs} does not work with scikit-learn {scikit_learn}. {cause}")
    assert fitted("logistic").status == "ok"


def test_another_missing_module_is_a_fault_of_the_set_up():
    with pytest.raises(SetupError, match="No module named 'not_installed'"):
        fitted({"estimator": "not_installed.Method"})


def print_and_exit(n_lines):
    for _ in range(n_lines):
        print("x" * 9999)
    print("last words")
    os._exit(3)


def test_a_flood_of_output_is_capped_and_its_end_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(_worker, "LOG_LIMIT", 100_000)
    with Worker(lambda: print_and_exit, tmp_path / "log") as worker:
        failure = worker.call(1000, None)
    log = (tmp_path / "log").read_text()
    assert len(log) < 2_000_000
    assert log.endswith("[The rest is left out.]\n")
    assert "status 3" in failure.reason
    assert failure.traceback.endswith("last words\n")


def test_endless_printing_does_not_hold_off_the_time_limit(tmp_path):
    with Worker(lambda: print_and_exit, tmp_path / "log") as worker:
        assert worker.call(10**12, 0.1).status == "timeout"


def burn(seconds):
    started = time.process_time()
    while time.process_time() - started < seconds:
        np.sort(np.arange(10_000))
    return time.process_time() - started


@pytest.mark.parametrize("workers_live_on", [True, False])
def test_time_in_worker_processes_counts_once(workers_live_on):
    stopwatch, started = Stopwatch(), time.process_time()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        reported = sum(pool.map(burn, [0.2, 0.2]))
        if not workers_live_on:
            pool.close()
            pool.join()
        seconds = stopwatch.lap()
    assert seconds >= reported - 0.05  # the system counts in hundredths
    assert seconds + stopwatch.lap() - (time.process_time() - started) < 2 * reported


def listings_by_a_stopwatch(_):
    with mock.patch("psutil.Process.children", return_value=[]) as children:
        Stopwatch().lap()
    return children.call_count


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the processes are always listed")
def test_a_method_that_starts_no_process_is_timed_without_listing_the_machines(tmp_path):
    with Worker(lambda: listings_by_a_stopwatch, tmp_path / "log") as worker:
        assert worker.call(None, None) == 0


DEVICE_BOUND = """
import os
from sklearn.dummy import DummyClassifier

IMPORTED_IN = os.getpid()


class Bound(DummyClassifier):
    def fit(self, X, y):
        if os.getpid() != IMPORTED_IN:
            raise RuntimeError("The device cannot be used after a fork.")
        return super().fit(X, y)
"""


def test_a_users_module_is_fitted_in_the_process_that_imported_it(workspace):
    workspace.write("device.py", DEVICE_BOUND)
    workspace.define(bound={"estimator": "device.Bound"})
    workspace.run(cores=1)
    assert workspace.column("status") == ["ok", "ok"]
