"""A point of a sweep as a model."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import smilebench
from numerics import blobs
from smilebench._errors import SetupError
from smilebench.learners import KISSME

# A model that scores otherwise than the stored split did says so.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error:This model")

X, Y = blobs(90, 6, 3)


def swept(methods, sweep, data=(X, Y), **settings):
    return smilebench.evaluate(methods, {"d": data}, n_splits=2, sweep=sweep, **settings)


def test_a_sweep_of_sizes_has_pca_and_what_lda_can_give_and_its_points_are_models(inside):
    settings = {"controls": ["raw", "unlearned"], "preprocessing": ["standardize"], "output_dir": "run"}
    run = swept(["kissme", "lda"], {"n_components": [1, 4, None]}, **settings)
    assert set(run.sweep["status"]) == {"ok"}
    for each in (run, smilebench.load("run")):
        for size, expected in [(1, [1, 1, 6, 1]), (4, [4, 2, 6, 4]), (None, [6, 2, 6, 6])]:
            models = [
                each.model("d", name, 1, {"n_components": size}) for name in ("kissme", "lda", "raw", "unlearned")
            ]
            assert [model.transform(X).shape[1] for model in models] == expected
    everything = {"split": "all", "point": {"n_components": 4}}
    np.testing.assert_array_equal(run.model("d", "raw", **everything).transform(X), X)
    matrix, offset = run.model("d", "unlearned", **everything).linear_map()
    np.testing.assert_allclose(pdist(X @ matrix + offset), pdist(PCA(4).fit_transform(X / X.std(axis=0))), rtol=0.01)


@pytest.mark.parametrize(
    ("method", "point", "fixed"),
    [
        ("gmml", {"m.t": 0.25, "seed": 3}, {"params": {"t": 0.25}}),
        ("lda", {"m.neighbors": 9, "train_fraction": 0.3}, {"neighbors": 9}),
        ("kissme", {"n_components": 2, "noise_features": 3}, {"params": {"n_components": 2}}),
    ],
)
@pytest.mark.parametrize(("split", "width"), [(1, 6), ("all", 6), ("all", 201)])
def test_a_points_model_is_that_of_a_plain_run_with_its_values(method, point, fixed, split, width):
    X, y = blobs(90, width, 3)
    sweep = {key: [value] for key, value in point.items()}
    model = swept({"m": method}, sweep, (X, y)).model("d", "m", split, point)
    protocol = {key: point[key] for key in point.keys() & {"seed", "train_fraction", "noise_features"}}
    plain = swept({"m": {"extends": method, **fixed}}, {}, (X, y), **protocol).model("d", "m", split)
    np.testing.assert_array_equal(model.transform(X), plain.transform(X))
    np.testing.assert_array_equal(model.predict_proba(X), plain.predict_proba(X))


@pytest.mark.parametrize("split", [0, "all"])
def test_a_points_values_reach_an_object(split):
    methods = {"own": KISSME(), "steps": make_pipeline(PCA(), LogisticRegression())}
    run, point = swept(methods, {"n_components": [2, 3]}), {"n_components": np.int64(3)}
    assert run.model("d", "own", split, point).components_.shape == (3, 6)
    assert run.model("d", "steps", split, point).estimator_[0].n_components_ == 3


def test_a_point_that_the_run_lacks_is_named():
    run = swept(["kissme"], {"n_components": [2, 7]})
    for point, message in [
        ({"n_components": 3}, "has n_components = 2, 7, but not 3"),
        ({"size": 2}, "a value for n_components"),
        (2, "must be a dict"),
        ({"n_components": 7}, "no result at this point.*n_features = 6"),
    ]:
        with pytest.raises(SetupError, match=message):
            run.model("d", "kissme", point=point)
    with pytest.raises(SetupError, match="no sweep"):
        swept(["kissme"], {}).model("d", "kissme", point={"n_components": 2})
