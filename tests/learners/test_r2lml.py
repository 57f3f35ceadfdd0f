import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.io import arff
from sklearn.preprocessing import scale

from numerics import blobs, one_useful_feature
from smilebench.learners import R2LML
from smilebench.learners._r2lml import project_on_simplex, update_weights


def assembled(X, y, maps, weights):
    model = R2LML(n_steps=1, n_rounds=1).fit(X, y)
    model.maps_, model.weights_ = maps, weights
    return model


def plain_step_one(X, y, L, g, steps, rate, regularization):
    differences, same = X[:, None] - X, y[:, None] == y
    ahead = previous = L
    for step in range(steps):
        inside = ((differences @ ahead.T) ** 2).sum(axis=2) < 1
        scatter = np.einsum("ij,ija,ijb->ab", np.where(same, np.outer(g, g), -1.0 * inside), differences, differences)
        left, values, right = np.linalg.svd(ahead - rate * 2 * ahead @ scatter)
        shrunk = left * np.maximum(values - rate * regularization, 0) @ right
        ahead, previous = shrunk + step / (step + 3) * (shrunk - previous), shrunk
    return ahead


@pytest.mark.parametrize(
    ("classes", "d", "regularization"), [(2, 4, 1.0), (3, 9, 1.0), (3, 9, 300.0), (2, 1, 1.0), (2, 19, 900.0)]
)
def test_step_one_equals_plain_numpy(classes, d, regularization):
    X, y = blobs(83, d, classes)
    random = np.random.default_rng(0)
    L, g = random.uniform(size=(d, d)), random.uniform(size=len(X))
    model = R2LML(n_steps=30, learning_rate=1e-4, regularization=regularization)
    ours = model._update_maps(X, y, L[None], g[None])[0]
    np.testing.assert_allclose(ours, plain_step_one(X, y, L, g, 30, 1e-4, regularization), atol=1e-9 * regularization)


def test_neighbours_equal_plain_numpy_and_the_earlier_row_wins_a_tie():
    random = np.random.default_rng(0)
    # Small integers, so that ties are many and exact.
    X, queries, maps, weights = (
        random.integers(1, 4, shape).astype(float) for shape in ((75, 3), (11, 3), (2, 3, 3), (2, 75))
    )
    y = np.arange(len(X)) % 2
    differences = queries[:, None] - X
    own_weights = weights[:, (differences**2).sum(axis=2).argmin(axis=1)]
    squared = (np.einsum("kab,qib->kqia", maps, differences) ** 2).sum(axis=3)
    expected = (own_weights[:, :, None] * weights[:, None] * squared).sum(axis=0)
    smallest, nearest = assembled(X, y, maps, weights).kneighbors(queries, 5)
    np.testing.assert_array_equal(nearest, expected.argsort(axis=1, kind="stable")[:, :5])
    np.testing.assert_allclose(smallest, np.sort(expected, axis=1)[:, :5], rtol=1e-12)


def test_steps_match_the_authors(reference):
    theirs = reference("r2lml_australian_1")
    X, y = theirs["X_train"], theirs["y_train"].astype(int)
    for steps in (1, 20):
        maps = R2LML(n_steps=steps)._update_maps(X, y, theirs["L0"], theirs["g0"])
        assert abs(maps - theirs[f"L_after_{steps}"]).max() < 1e-10
    assert abs(update_weights(X, y, theirs["L_after_20"], theirs["g0"]) - theirs["g_after"]).max() < 2e-3
    model = assembled(X, y, theirs["L_after_20"], theirs["g_after"])
    np.testing.assert_array_equal(model.predict(theirs["X_test"]), theirs["pred"])


def test_a_whole_small_fit_matches_the_authors(reference):
    theirs = reference("r2lml_australian_1")
    X, y, maps, weights = (
        theirs["X_train"][:40],
        theirs["y_train"][:40].astype(int),
        theirs["L0"],
        theirs["g0"][:, :40],
    )
    assert abs(R2LML()._update_maps(X, y, maps, weights) - theirs["small_L_round1"]).max() < 1e-8
    maps, weights = R2LML()._alternate(X, y, maps, weights)
    assert abs(maps - theirs["small_L"]).max() < 0.05
    assert abs(weights - theirs["small_g"]).max() < 0.02
    assert (assembled(X, y, maps, weights).predict(theirs["X_test"]) != theirs["small_pred"]).sum() <= 2


def test_above_max_rows_it_learns_from_a_sample_and_predicts_from_all():
    X, y = one_useful_feature(300)
    model = R2LML(max_rows=100, sample_size=60, n_rounds=1, random_state=0).fit(X, y)
    assert model.weights_.shape == (5, 300)
    assert np.unique(model.weights_, axis=1).shape[1] == 60
    assert model.score(*one_useful_feature(seed=1)) == 1


def drawn_out_classes(n):
    """Two classes that lie along one line and differ across it, as rows of mean square length 1."""
    random = np.random.default_rng(0)
    y = np.arange(n) % 2
    X = np.column_stack([random.normal(size=n), 0.3 * y + 0.05 * random.normal(size=n)])
    return X / np.sqrt(np.square(X).sum(axis=1).mean()), y


@pytest.mark.parametrize(
    ("n", "unit", "rate"),
    [(550, 1, 1e-5), (1000, 1, 1e-5), (100, 30, 1e-5), (100, 1, 10.0)],
    ids=["slowly", "many rows", "large units", "a long step"],
)
def test_a_step_that_would_diverge_is_shortened(n, unit, rate):
    X, y = drawn_out_classes(n)
    model = R2LML(learning_rate=rate, n_rounds=1, random_state=0).fit(unit * X, y)
    assert abs(model.maps_).max() < 100
    assert model.score(unit * X, y) > 0.95


@pytest.mark.parametrize(("share", "is_kept"), [(0.98, True), (1.02, False)])
def test_the_step_is_kept_exactly_as_far_as_plain_numpy_converges(share, is_kept):
    X, y = drawn_out_classes(20)
    L, g, differences = np.eye(2), np.ones(20), X[:, None] - X
    scatter = np.einsum("ij,ija,ijb->ab", y[:, None] == y, differences, differences)
    rate = share * 4 / 3 / (2 * np.linalg.eigvalsh(scatter)[-1])
    assert (abs(plain_step_one(X, y, L, g, 800, rate, 1.0)).max() < 100) == is_kept
    assert (R2LML(learning_rate=rate)._stable_rate(scatter) == rate) == is_kept


@pytest.mark.parametrize(("file", "least"), [("banknote/banknote-authentication", 0.98), ("wilt/wilt", 0.95)])
def test_real_tables_on_which_the_fixed_step_diverges_get_a_score(mirror, file, least):
    table = pd.DataFrame(arff.loadarff(mirror / f"{file}.arff")[0]).sample(frac=1, random_state=0)
    y = table.pop("Class").factorize()[0]
    X = scale(table) / np.sqrt(table.shape[1])
    assert R2LML(random_state=0).fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > least


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_overflow_is_an_error():
    X, y = blobs()
    with pytest.raises(ValueError, match="overflowed"):
        R2LML().fit(1e200 * X, y)


@given(arrays(float, (4, 3), elements=st.floats(-5, 5)))
def test_simplex_projection_meets_the_optimality_condition(columns):
    projected = project_on_simplex(columns)
    assert (projected >= 0).all()
    np.testing.assert_allclose(projected.sum(axis=0), 1)
    residual = columns - projected  # makes an obtuse angle with the way to every vertex
    assert (residual <= (residual * projected).sum(axis=0) + 1e-9).all()
