"""What a model learned: the columns' weights and the figure of its map."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.datasets import load_breast_cancer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem

import smilebench

CODES = np.arange(90) % 3
RANDOM = np.random.default_rng(0)
X = pd.DataFrame((RANDOM.normal(size=(90, 3)) + 2 * np.eye(3)[CODES]) * [1, 10, 100] + [0, 5, 1e4], columns=list("abc"))
Y = np.array(["$x$", "_y", "z"])[CODES]
MATRIX = np.array([[1.0, 2, 0], [0, 2, 3]])  # its columns' squared lengths are 1, 8 and 9

pytestmark = pytest.mark.filterwarnings("error:This model")


class Fixed(TransformerMixin, BaseEstimator):
    def __init__(self, matrix=MATRIX):
        self.matrix = matrix

    def fit(self, X, y):
        return self

    def transform(self, X):
        return X @ self.matrix.T + 7


def run_of(method, steps=("standardize",), data=(X, Y), **settings):
    definition = method if isinstance(method, str) else {"estimator": method, "neighbors": 1}
    settings = {"n_splits": 1, "cv_folds": 2, "preprocessing": list(steps)} | settings
    return smilebench.evaluate({"m": definition}, {"d": data}, **settings)


def model_of(*arguments, **settings):
    return run_of(*arguments, **settings).model("d", "m")


@pytest.fixture(autouse=True)
def without_a_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("last", [[], ["unit_scale"], ["unit_norm"]])
def test_after_standardising_the_weights_are_the_diagonal_of_the_metric(last):
    weights = model_of(Fixed(), ["standardize", *last]).feature_weights()
    assert weights.to_dict() == pytest.approx({"a": 1 / 18, "b": 8 / 18, "c": 9 / 18})


def test_without_scaling_a_column_weighs_by_its_variance():
    run = run_of(Fixed(), [])
    expected = X.iloc[run.split("d").train].var() * [1, 8, 9]
    np.testing.assert_allclose(run.model("d", "m").feature_weights(), expected / expected.sum())


def test_the_one_hot_columns_of_a_text_are_summed():
    frame = X.assign(b=RANDOM.choice(["clay", "loam", "sand"], len(X)))
    weights = model_of(Fixed(np.diag([1.0, 1, 2, 3, 5])), data=(frame, Y)).feature_weights()
    assert weights.to_dict() == pytest.approx({"a": 1 / 40, "b": (1 + 4 + 9) / 40, "c": 25 / 40})


def test_the_weights_pass_through_pca():
    run = run_of(Fixed(np.diag([1.0, 3])), ["standardize", "pca_2"])
    _, axes = np.linalg.eigh(X.iloc[run.split("d").train].corr())
    expected = (axes[:, -1] ** 2 + 9 * axes[:, -2] ** 2) / 10
    np.testing.assert_allclose(run.model("d", "m").feature_weights(), expected)


def test_noise_columns_have_weights_and_a_constant_has_none():
    weights = model_of("knn1", data=(X.assign(b=0.1), Y), noise_features=1).feature_weights()
    assert weights.to_dict() == pytest.approx({"a": 1 / 3, "b": 0, "c": 1 / 3, "noise 1": 1 / 3})


@pytest.mark.parametrize(
    ("method", "why"), [("logistic", "has no `transform`"), (Nystroem(n_components=9), "not linear")]
)
def test_without_a_linear_map_there_are_no_weights(method, why):
    with pytest.raises(smilebench.SetupError, match=why):
        model_of(method).feature_weights()


def test_a_built_in_datasets_model_names_its_columns_and_takes_frames_and_arrays():
    model = smilebench.evaluate(["knn1"], ["sklearn_wdbc"], n_splits=1).model("sklearn_wdbc", "knn1")
    frame = load_breast_cancer(as_frame=True).data
    assert list(model.feature_weights().index) == list(frame.columns)
    numbered = frame.set_axis([str(number) for number in range(1, 31)], axis=1)
    for rows in (frame[frame.columns[::-1]], numbered, pd.DataFrame(frame.to_numpy())):
        np.testing.assert_array_equal(model.transform(rows), model.transform(frame.to_numpy()))
    with pytest.raises(smilebench.SetupError, match="lacks the column 'mean radius'"):
        model.transform(frame.add_prefix("my "))


def points_in(axes):
    return np.vstack([collection.get_offsets() for collection in axes.collections])


def test_the_figure_shows_the_test_rows_by_class_at_their_true_distances():
    flat, matrix = X[["a", "b"]], np.array([[3.0, 1], [0, 0.5]])
    run = run_of(Fixed(matrix), [], (flat, Y))
    figure, test = run.model("d", "m").plot_map(), run.split("d").test
    rows = flat.to_numpy()[test[np.argsort(CODES[test], kind="stable")]]
    before, after = map(points_in, figure.axes)
    np.testing.assert_allclose(pdist(before), pdist(rows))
    np.testing.assert_allclose(pdist(after), pdist(rows @ matrix.T))
    assert [text.get_text().strip() for text in figure.legends[0].get_texts()] == [r"\$x\$", "_y", "z"]


def test_under_the_cosine_both_panels_show_directions():
    figure = model_of(Fixed(np.eye(2)), ["center"], (X[["a", "b"]], Y), distance="cosine").plot_map()
    assert all(1 < pdist(points_in(axes)).max() <= 2 + 1e-9 for axes in figure.axes)


def test_a_map_to_one_column_is_drawn_against_the_rows_order():
    figure = model_of(LinearDiscriminantAnalysis(n_components=1)).plot_map()
    assert sorted(points_in(figure.axes[1])[:, 1]) == list(range(36))


def test_a_model_of_all_rows_draws_the_rows_that_it_is_given():
    model = run_of(Nystroem(n_components=9)).model("d", "m", split="all")
    with pytest.raises(smilebench.SetupError, match=r"no test rows.*plot_map\(X, y\)"):
        model.plot_map()
    figure = model.plot_map(X[:4], ["new", "old", "new", "new"])
    assert [len(collection.get_offsets()) for collection in figure.axes[1].collections] == [3, 1]
    with pytest.raises(smilebench.SetupError, match="X has 4 rows, but y"):
        model.plot_map(X[:4])


def test_a_method_without_a_map_has_no_figure():
    with pytest.raises(smilebench.SetupError, match="LogisticRegression has no `transform`"):
        model_of("logistic").plot_map()
