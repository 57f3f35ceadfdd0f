import numpy as np
import pytest

from numerics import relative_error
from smilebench.learners import DMPL, LMNN, NCA, SMILE, SoftmaxSMILE
from smilebench.learners._shared import span
from smilebench.learners._shared.span import Span


def flat_rows(n, rank=12, d=45):
    random, y = np.random.default_rng(0), np.arange(n) % 3
    X = (random.normal(size=(n, rank)) + np.eye(3, rank)[y]) @ random.normal(size=(rank, d))
    return X / np.sqrt(np.square(X).sum(axis=1).mean()), y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("n", [30, 90])
@pytest.mark.parametrize(
    "model",
    [
        LMNN(max_iter=8),
        NCA(max_iter=8, init_scale=2),
        DMPL(max_iter=8),
        SoftmaxSMILE(2, max_iter=8, regularization=0.01),
        SMILE(max_iter=30, learning_rate=0.3, regularization=0.05, init_scale=1.5),
    ],
    ids=lambda model: type(model).__name__,
)
def test_learning_in_the_span_gives_the_same_model(monkeypatch, model, n):
    def fitted():
        model.set_params(random_state=0).fit(*flat_rows(n))
        objectives = getattr(model, "history_", {"objective": 1.0})["objective"]
        return model.components_.T @ model.components_, getattr(model, "prototypes_", 1.0), objectives

    assert Span(flat_rows(n)[0], np.eye(45)).n_outside == 33
    in_span = fitted()
    monkeypatch.setattr(span, "_FEWEST_COLUMNS", 1000)
    for ours, plain in zip(in_span, fitted(), strict=True):
        assert relative_error(np.asarray(ours), np.asarray(plain)) < 1e-8


def test_smile_records_its_whole_map_at_each_stage(monkeypatch):
    model = SMILE(max_iter=30, learning_rate=0.3, regularization=0.05, random_state=0)
    in_span = model.fit(*flat_rows(60), record_every=7).trajectory_["components"]
    monkeypatch.setattr(span, "_FEWEST_COLUMNS", 1000)
    np.testing.assert_allclose(in_span, model.fit(*flat_rows(60), record_every=7).trajectory_["components"], atol=1e-12)


@pytest.mark.parametrize("start", [np.eye(3, 45), np.diag(np.arange(1.0, 46))], ids=["reducing", "uneven"])
def test_another_start_keeps_the_columns(start):
    X, _ = flat_rows(30)
    assert Span(X, start).reduce(X) is X
