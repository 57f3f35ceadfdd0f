"""Methods and data in PyTorch, which is no dependency."""

import importlib.util
import json
import sys

import numpy as np
import pytest
import yaml
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin

import smilebench
from numerics import blobs
from smilebench._files import PROJECT
from smilebench.evaluation.estimators import import_factory

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")

X, Y = blobs(80, 4, seed=0)
DATA = {"blobs": (X, Y)}


@pytest.fixture
def torch():
    """Here, so that collecting the tests does not import it."""
    return importlib.import_module("torch")


def predictions(run, method="mine"):
    return [run.predictions("blobs", method, split)["predicted"].tolist() for split in range(2)]


class Network(ClassifierMixin, BaseEstimator):
    """An untrained network in its own precision, which takes the rows as they come."""

    def __init__(self, width=8, precision="float32", runs_in_fit=True):
        self.width, self.precision, self.runs_in_fit = width, precision, runs_in_fit

    def fit(self, X, y):
        import torch

        assert torch.get_num_threads() == 1
        layers = torch.nn.Linear(X.shape[1], self.width), torch.nn.Linear(self.width, 2)
        self.network_ = torch.nn.Sequential(*layers).to(getattr(torch, self.precision))
        self.optimizer_ = torch.optim.Adam(self.network_.parameters())
        if self.runs_in_fit:
            self.network_(torch.from_numpy(X)).sum().backward()
            self.optimizer_.step()
        return self

    def predict(self, X):
        import torch

        return self.network_(torch.from_numpy(X)).argmax(1).numpy()


def test_the_seed_decides_and_the_callers_generator_and_threads_stay(torch):
    def evaluated(seed):
        mine = {"estimator": Network(), "grid": {"width": [4, 8]}}
        return smilebench.evaluate({"mine": mine}, DATA, n_splits=2, cv_folds=2, seed=seed)

    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        first, state = evaluated(0), torch.manual_seed(5).get_state()
        assert predictions(evaluated(0)) == predictions(first) != predictions(evaluated(1))
        rows = first.predictions("blobs", "mine", 1)
        assert list(first.model("blobs", "mine", 1).predict(X[rows["row"]])) == list(rows["predicted"])
        assert torch.equal(torch.get_rng_state(), state)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)


LATE = """
import json, sys
import numpy as np
from sklearn.dummy import DummyClassifier
import smilebench


class Late(DummyClassifier):
    def fit(self, X, y):
        import torch

        self.first_ = torch.randint(2, [len(X)])
        return self

    def predict(self, X):
        import torch

        return ((self.first_[: len(X)] + torch.randint(2, [len(X)])) % 2).numpy()


def drawn(method, **settings):
    run = smilebench.evaluate({"mine": method}, ["sklearn_wdbc"], n_splits=2, **settings)
    return [run.predictions("sklearn_wdbc", "mine", split)["predicted"].tolist() for split in range(2)]


drawn(DummyClassifier())
assert "torch" not in sys.modules and not any("smilebench" in type(each).__module__ for each in sys.meta_path)
results = [drawn(Late()), drawn(Late()), drawn(Late(), cores=2)]
import torch

assert torch.get_num_threads() == 2
left_as_imported = torch.get_rng_state()
assert torch.equal(left_as_imported, torch.manual_seed(torch.initial_seed()).get_state())
json.dump(results, open("drawn.json", "w"))
"""


def test_an_import_inside_fit_is_seeded_too_in_any_process(workspace):
    threads = {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2", "MKL_DYNAMIC": "false"}
    workspace.environment |= {"PYTHONPATH": str(PROJECT / "workflow"), **threads}
    workspace.call([sys.executable, "-c", LATE])
    while_importing, once_imported, in_new_processes = json.loads(workspace.read("drawn.json"))
    assert while_importing == once_imported == in_new_processes
    assert while_importing[0] != while_importing[1]


@pytest.mark.parametrize("params", [{}, {"runs_in_fit": False}, {"precision": "float64"}])
def test_a_network_gets_rows_of_its_precision_and_its_weights_are_its_size(params):
    scores = smilebench.evaluate({"mine": Network(**params)}, DATA, n_splits=2).scores
    assert list(scores["status"]) == ["ok", "ok"]
    assert list(scores["model_size"]) == [(4 * 8 + 8) + (8 * 2 + 2)] * 2


class Weighting(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        import torch

        self.layer_ = torch.nn.Linear(X.shape[1], 3, bias=False)
        self.weights_ = self.layer_.weight.detach()
        return self

    def transform(self, X):
        return X @ self.weights_.numpy().T


@pytest.mark.parametrize("keeps", [{}, {"keeps": ["weights_"]}, {"keeps": ["layer_"]}])
def test_a_tensor_counts_once_also_where_keeps_names_it(keeps):
    run = smilebench.evaluate({"mine": {"estimator": Weighting(), "neighbors": 1, **keeps}}, DATA, n_splits=1)
    assert run.scores["model_size"][0] == 4 * 3 + 48 * (3 + 1)  # and the mapped training rows with their labels


def test_tensors_and_lists_of_them_are_read_as_arrays(torch):
    rows, labels = torch.tensor(X).bfloat16().float(), torch.tensor(Y)
    forms = {
        "array": (rows.numpy(), Y),
        "lists": (list(rows), list(labels)),
        "with_gradient": (rows.clone().requires_grad_(), labels),
        "bfloat16": (rows.bfloat16(), labels),
    }
    runs = [smilebench.evaluate(["knn1"], {"blobs": form}, n_splits=1) for form in forms.values()]
    first, *others = (run.predictions("blobs", "knn1") for run in runs)
    assert all(other.equals(first) for other in others)
    model = runs[0].model("blobs", "knn1")
    np.testing.assert_array_equal(model.predict(list(rows)), model.predict(rows.numpy()))
    with pytest.raises(smilebench.SetupError, match="not equally long"):
        smilebench.evaluate(["knn1"], {"blobs": ([rows[0], rows[1, :2]], [0, 1])})


def test_the_example_stops_early_and_learns_to_ignore_noise(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    example = yaml.safe_load((PROJECT / "examples/pytorch.yaml").read_text(encoding="utf-8"))
    definition = example["method_definitions"]["soft_neighbors"]
    definition["estimator"] = import_factory(definition["estimator"])
    random = np.random.default_rng(0)
    labels, rows = np.arange(240) % 2, random.normal(size=(240, 30))
    rows[:, 0] += 6 * labels  # one column in thirty separates the classes
    methods, settings = {"mine": definition, "knn1": "knn1"}, {"n_splits": 1, "budget": 3, "cv_folds": 2}
    run = smilebench.evaluate(methods, {"noisy": (rows, labels)}, protocol=example["protocol"], **settings)
    learned, unlearned = run.table().loc["noisy"]
    assert learned > max(0.9, unlearned)
    rates = set(run.tuning("noisy", "mine")["learning_rate"])
    assert len(rates) == 3
    assert all(0.001 <= rate <= 0.1 for rate in rates)
    model = run.model("noisy", "mine")
    assert 0 < model.best_epoch_ < model.estimator_.max_epochs
