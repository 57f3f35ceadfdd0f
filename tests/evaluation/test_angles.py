"""Under the cosine, a map to one line has nothing to compare."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import FunctionTransformer

import smilebench
from numerics import blobs
from stages import due, run_stages

X, Y = blobs(120, 4)


def evaluated(method, y=Y, **settings):
    return smilebench.evaluate({"m": method}, {"d": (X, y)}, **{"distance": "cosine", "n_splits": 2} | settings)


def on_a_line(rows):
    return np.outer(rows[:, 0], [0.3, -1.7, 2])


@pytest.mark.parametrize("protocol", ["paper", "standard"])
@pytest.mark.parametrize("method", ["lda", {"estimator": FunctionTransformer(on_a_line), "neighbors": 1}])
def test_a_map_to_one_column_or_one_line_is_skipped(method, protocol):
    with pytest.warns(UserWarning, match="one column.* no angles"):
        assert list(evaluated(method, protocol=protocol).scores["status"]) == ["skipped"] * 2
    assert list(evaluated(method, protocol=protocol, distance="euclidean").scores["status"]) == ["ok"] * 2


def test_it_is_skipped_on_unseen_classes_too():
    with pytest.warns(UserWarning, match="no angles"):
        assert set(evaluated(PCA(1), np.arange(120) // 12, splitting="classes").scores["status"]) == {"skipped"}


def test_a_candidate_of_one_column_loses_to_the_others():
    run = evaluated({"estimator": PCA(), "grid": {"n_components": [1, 3]}, "neighbors": 1})
    assert list(run.scores["params"]) == ['{"n_components": 3}'] * 2
    assert "no angles" in run.scores["warnings"][0]


def test_a_classifier_keeps_its_labels_and_has_no_score_of_its_map():
    scores = evaluated(LinearDiscriminantAnalysis(), metrics=["accuracy", "map_at_r"]).scores
    assert (scores["accuracy"] > 0.7).all()
    assert scores["map_at_r"].isna().all()


def test_the_skip_is_stored(inside):
    inside.config |= {"methods": ["lda"], "distance": "cosine"}
    run_stages(inside)
    assert (inside.column("status"), due(inside)) == (["skipped"] * 2, {})
