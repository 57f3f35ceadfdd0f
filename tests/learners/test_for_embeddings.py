import tracemalloc

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.covariance import shrunk_covariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import normalize

from smilebench.learners import GMML, KISSME, LDA, LinearAdapter, _gmml, _nca
from smilebench.learners._linearadapter import objective
from smilebench.metrics import Space


def vectors(n_classes=12, per_class=15, width=10, seed=0):
    """Away from the origin, and with noise in half of the columns that drowns the classes."""
    random = np.random.RandomState(seed)
    y = random.permutation(np.arange(n_classes * per_class) % n_classes)
    noise = random.normal(size=(len(y), width)) * np.where(np.arange(width) % 2, 3, 0.3)
    return 5 + random.normal(size=(n_classes, width))[y] + noise, y


def metric_of(model):
    return model.components_.T @ model.components_


def scatters_pair_by_pair(X, y):
    first, second = np.triu_indices(len(X), 1)
    differences, same = X[first] - X[second], y[first] == y[second]
    return [part.T @ part for part in (differences[same], differences[~same])]


@pytest.mark.parametrize("shrinkage", [0, 0.3, 1])
def test_kissme_is_the_difference_of_the_inverse_covariances_of_all_pairs(shrinkage):
    X, y = vectors()
    same, other = scatters_pair_by_pair(X, y)
    within, total = same / (15 * len(X)), (same + other) / len(X) ** 2
    inverses = [np.linalg.inv(shrunk_covariance(covariance, shrinkage)) for covariance in (within, total)]
    values, directions = np.linalg.eigh(inverses[0] - inverses[1])
    np.testing.assert_allclose(
        metric_of(KISSME(shrinkage).fit(X, y)), directions * values.clip(0) @ directions.T, atol=1e-10
    )


@pytest.mark.parametrize("shrinkage", [0, 0.1, 0.9])
@pytest.mark.parametrize(("n_classes", "size"), [(2, None), (5, None), (5, 2), (12, None)])
def test_lda_is_scikit_learns_map(n_classes, size, shrinkage):
    X, y = vectors(n_classes)
    X, y = X[7:], y[7:]  # classes of unequal sizes
    ours = LDA(shrinkage, n_components=size).fit(X, y).transform(X)
    theirs = LinearDiscriminantAnalysis("eigen", shrinkage, n_components=size).fit(X, y).transform(X)
    np.testing.assert_allclose(ours * np.sign(ours[0] * theirs[0]), theirs, atol=1e-8)


def test_lda_gives_as_many_directions_as_the_classes_allow():
    X, y = vectors(n_classes=4)
    np.testing.assert_array_equal(LDA(n_components=8).fit(X, y).components_, LDA().fit(X, y).components_)
    assert LDA().fit(X, y).components_.shape == (3, 10)


@pytest.mark.parametrize("learner", [KISSME, LDA])
def test_a_learner_names_what_it_cannot_invert(learner):
    X, y = vectors(per_class=2, width=40)
    with pytest.raises(ValueError, match="shrinkage must be larger"):
        learner(0).fit(X, y)
    with pytest.raises(ValueError, match="two different rows of one class"):
        learner().fit(X[y], y)  # the rows of a class are copies


def test_the_adapters_loss_is_its_formula_and_its_gradient_is_the_slope():
    random = np.random.RandomState(1)
    X, codes, L = random.normal(size=(9, 4)), np.array([0, 0, 0, 1, 1, 2, 3, 3, 0]), random.normal(size=(4, 4))
    U, terms = normalize(X @ L.T), []
    for row in np.flatnonzero(codes != 2):  # the one row of that class has no partner
        others = np.arange(9) != row
        terms.append(-log_softmax(U[others] @ U[row] / 0.2)[codes[others] == codes[row]].mean())
    loss, gradient = objective(L, X, codes, 0.2, 0.5)
    assert loss == pytest.approx(np.mean(terms) + 0.25 * np.sum((L - np.eye(4)) ** 2))
    slope = approx_fprime(L.ravel(), lambda flat: objective(flat.reshape(4, 4), X, codes, 0.2, 0.5)[0], 1e-7)
    np.testing.assert_allclose(gradient.ravel(), slope, atol=1e-5)


def test_a_batch_without_partners_or_with_a_row_of_zeros_is_harmless():
    X = np.vstack([np.zeros(3), np.eye(3)])
    loss, gradient = objective(np.eye(3), X, np.arange(4), 0.1, 1.0)
    assert (loss, gradient.any()) == (0, False)
    assert np.isfinite(objective(np.eye(3), X, np.array([0, 0, 1, 1]), 0.1, 1.0)[1]).all()


def test_among_many_classes_a_batch_has_partners_and_repeats_no_row():
    codes = np.random.RandomState(0).permutation(np.arange(20_000) % 2000)
    batches = list(LinearAdapter(random_state=0)._batches(codes))
    assert all(len(set(batch)) == 512 and len(set(codes[batch])) <= 128 for batch in batches)
    assert len(set(np.concatenate(batches))) > 19_000


@pytest.mark.parametrize("learner", [KISSME(), LinearAdapter(random_state=0)])
def test_a_learner_helps_unseen_classes_wherever_the_origin_is_and_at_any_scale(learner):
    X, y = vectors(n_classes=24)
    seen = y < 12

    def map_at_r(rows):
        return Space(normalize(rows), y[~seen]).retrieval[2].mean()

    learned = map_at_r(learner.fit(X[seen], y[seen]).transform(X[~seen]))
    assert learned > 2 * map_at_r(X[~seen] - X[seen].mean(axis=0))
    np.testing.assert_allclose(learner.transform(X), (X - X[seen].mean(axis=0)) @ learner.components_.T)
    moved = 1e40 * (X - 100)
    mapped = learner.fit(moved[seen], y[seen]).transform(moved[~seen])
    assert map_at_r(mapped / abs(mapped).max()) == pytest.approx(learned, abs=0.01)


def test_a_penalty_that_would_make_the_adapter_diverge_is_refused():
    with pytest.raises(ValueError, match="at most 3 / learning_rate"):
        LinearAdapter(20).fit(*vectors())
    np.testing.assert_allclose(LinearAdapter(10).fit(*vectors()).components_, np.eye(10), atol=0.25)


@pytest.mark.parametrize("shrinkage", [0, 0.3])
def test_above_40_classes_gmml_solves_its_equation_for_all_pairs(shrinkage):
    X, y = vectors(n_classes=41, per_class=4)
    X, y = X[5:], y[5:]  # classes of unequal sizes
    same, other = ((1 - shrinkage) * S + shrinkage * np.trace(S) / 10 * np.eye(10) for S in scatters_pair_by_pair(X, y))
    metric = metric_of(GMML(shrinkage=shrinkage).fit(X, y))
    np.testing.assert_allclose(metric @ same @ metric, other, rtol=1e-8)


def test_gmml_sums_a_large_draw_in_parts_to_the_same_metric(monkeypatch):
    X, y = vectors(n_classes=40, per_class=4)
    whole = metric_of(GMML(random_state=0).fit(X, y))
    assert not np.allclose(whole, metric_of(GMML(random_state=1).fit(X, y)))
    monkeypatch.setattr(_gmml, "_VALUES_AT_ONCE", 7000)
    np.testing.assert_allclose(metric_of(GMML(random_state=0).fit(X, y)), whole, rtol=1e-8)


@pytest.mark.parametrize("learner", [GMML(), KISSME(), LDA(), LinearAdapter(max_iter=3)])
def test_1000_classes_take_a_few_times_the_memory_of_their_rows(learner):
    X, y = vectors(n_classes=1000, per_class=10, width=100)
    tracemalloc.start()
    try:
        learner.fit(X, y)
        assert tracemalloc.get_traced_memory()[1] < 5 * X.nbytes
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("scale", [0.1, 3])
def test_ncas_objective_for_wide_rows_is_the_plain_one(monkeypatch, scale):
    monkeypatch.setattr(_nca, "_ROWS_AT_ONCE", 37)
    X, y = vectors()
    L = scale * np.random.RandomState(0).normal(size=(6, 10))
    loss, gradient = _nca.WideObjective(X, y)(L.ravel())
    plain_loss, plain_gradient = _nca.objective_plainly(L, X, y)
    assert loss == pytest.approx(plain_loss, rel=1e-10)
    np.testing.assert_allclose(gradient, plain_gradient.ravel(), atol=1e-8)
