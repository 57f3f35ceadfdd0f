"""`model.linear_map()`: one matrix and one offset for raw rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import smilebench

CODES = np.arange(90) % 3
RANDOM = np.random.default_rng(0)
SCALES, CENTRES = np.array([1, 2, 0.5, 3, 1]), np.array([0, 50, -3, 1000, 1])
X = (RANDOM.normal(size=(90, 5)) + 2 * np.eye(5)[CODES]) * SCALES + CENTRES
NEW = RANDOM.normal(size=(20, 5)) * 5 * SCALES + CENTRES  # also far from the training rows
LINEAR = ["adapter", "covariance", "dmlmj", "gmml", "kissme", "lda", "lfda", "lmnn", "nca", "rca", "smile", "unlearned"]

pytestmark = pytest.mark.filterwarnings("error:This model")


def evaluated(methods, rows=X, **settings):
    return smilebench.evaluate(methods, {"d": (rows, CODES)}, **{"n_splits": 1, "cv_folds": 2} | settings)


def model_of(estimator, steps, rows=X, **settings):
    method = estimator if isinstance(estimator, str) else {"estimator": estimator, "neighbors": 1}
    return evaluated({"m": method}, rows, preprocessing=steps, **settings).model("d", "m")


def assert_equals_transform(model, rows=NEW, tolerance=1e-9):
    matrix, offset = model.linear_map()
    mapped = model.transform(rows)
    np.testing.assert_allclose(rows @ matrix + offset, mapped, rtol=0, atol=tolerance * np.abs(mapped).max())


@pytest.mark.parametrize(("distance", "first"), [("euclidean", "standardize"), ("cosine", "center")])
def test_the_built_in_learners_after_evaluate_and_after_load(tmp_path, distance, first):
    untuned = {name: {"extends": name, "grid": None} for name in LINEAR}
    run = evaluated(untuned, distance=distance, preprocessing=[first, "unit_scale"], output_dir=tmp_path)
    for name in LINEAR:
        assert_equals_transform(run.model("d", name))
        assert_equals_transform(smilebench.load(tmp_path).model("d", name, split="all"))


@pytest.mark.parametrize("steps", [[], ["minmax"], ["standardize", "pca_3", "unit_scale"], ["center", "minmax"]])
def test_any_affine_preprocessing_is_folded_in_also_with_a_constant_and_a_gap(steps):
    rows = X.copy()
    rows[:, 0], rows[::7, 1] = 0.1, np.nan
    assert_equals_transform(model_of(make_pipeline(StandardScaler(), PCA(2, whiten=True)), steps, rows))


def test_it_is_the_closed_form_of_standardising():
    run = evaluated(["unlearned"], preprocessing=["standardize"])
    train = X[run.split("d").train]
    matrix, offset = run.model("d", "unlearned").linear_map()
    np.testing.assert_allclose(matrix, np.diag(1 / train.std(axis=0, ddof=1)), atol=1e-12)
    np.testing.assert_allclose(offset, -train.mean(axis=0) / train.std(axis=0, ddof=1))


def test_a_wide_method_in_single_precision():
    random = np.random.default_rng(1)
    matrix = random.normal(size=(1200, 8)).astype(np.float32)
    method = FunctionTransformer(lambda rows: rows.astype(np.float32) @ matrix)
    model = model_of(method, ["center", "unit_scale"], random.normal(3, size=(90, 1200)))
    assert_equals_transform(model, random.normal(3, size=(20, 1200)), tolerance=1e-5)


@pytest.mark.parametrize(
    ("method", "steps", "more", "why"),
    [
        ("gmml", ["standardize", "unit_norm"], {}, "`unit_norm` divides each row"),
        ("gmml", [], {"noise_features": 1}, "`noise_features` adds random columns"),
        ("gmml", [], {"rows": pd.DataFrame(X).assign(soil=["clay", "sand"] * 45)}, "has text columns"),
        ("logistic", ["standardize"], {}, "has no `transform`"),
        ("rvml", ["standardize"], {}, "RVML is not linear"),
        (FunctionTransformer(np.abs), ["standardize"], {}, "is not linear"),
    ],
)
def test_where_the_whole_is_not_affine_it_says_why(method, steps, more, why):
    with pytest.raises(smilebench.SetupError, match=why):
        model_of(method, steps, **more).linear_map()
