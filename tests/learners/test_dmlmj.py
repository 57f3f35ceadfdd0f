import numpy as np

from numerics import knn_labels, one_useful_feature, relative_error
from smilebench.learners import DMLMJ


def test_matches_the_authors(reference, monkeypatch):
    theirs = reference("dmlmj_australian_1")
    X, y, held = theirs["X_train"], theirs["y_train"].astype(int), theirs["holdout_mask"].astype(bool)
    monkeypatch.setattr(DMLMJ, "_draw_holdout", lambda self, codes: held)
    full, chosen = DMLMJ(14).fit(X, y), DMLMJ().fit(X, y)
    signs = np.sign((full.components_.T * theirs["L"]).sum(axis=0))
    assert relative_error(full.components_.T * signs, theirs["L"]) < 1e-9
    np.testing.assert_array_equal(chosen._holdout_correct(X, y, held), theirs["holdout_correct"])
    assert len(chosen.components_) == theirs["dim"]
    for model, key in ((chosen, "pred"), (full, "pred_full")):
        predicted = knn_labels(model.transform(X), y, model.transform(theirs["X_test"]), 5)
        np.testing.assert_array_equal(predicted, theirs[key])


def test_the_first_direction_is_the_useful_feature():
    direction = DMLMJ(1).fit(*one_useful_feature()).components_[0]
    assert abs(direction[0]) > 0.99 * np.linalg.norm(direction)
