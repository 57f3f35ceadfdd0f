import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import (
    check_estimator,
    check_get_feature_names_out_error,
    check_set_output_transform_pandas,
    check_transformer_get_feature_names_out,
    check_transformer_get_feature_names_out_pandas,
)

from numerics import blobs
from smilebench import learners
from smilebench.learners import DMPL, GMML, LMNN, RVML, SNC
from smilebench.learners._metric_learn import ITML
from smilebench.learners.kernels import rvml as rvml_kernels

QUICK = {"random_state": 0, "max_iter": 10, "n_steps": 20}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", learners.__all__)
def test_passes_scikit_learns_checks_with_its_defaults(name):
    results = check_estimator(getattr(learners, name)(), on_fail=None)
    assert len(results) > 40
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}


@pytest.mark.parametrize(
    ("estimator", "candidates", "preparations"),
    [
        (GMML(random_state=0), [{"t": 0.1}, {"t": 0.9}, {"t": 0.9, "shrinkage": 0.5}], 1),
        (DMPL(random_state=0), [{"mu": 0.3}, {"mu": 0.7}], 1),
        (RVML(), [{"regularization": value} for value in (1e-3, 1e-5, 1.0)], 1),
        (LMNN(), [{"n_neighbors": k, "regularization": value} for k in (1, 2) for value in (0.1, 0.5)], 2),
    ],
)
def test_a_grid_shares_work_and_gives_what_separate_fits_give(monkeypatch, estimator, candidates, preparations):
    monkeypatch.setattr(rvml_kernels, "_DENSE_ROWS", 0)  # the Krylov solver is the one that remembers
    X, y = blobs(320)
    separate = [clone(estimator).set_params(**candidate).fit(X, y).transform(X) for candidate in candidates]
    calls, prepare = [], type(estimator)._prepare
    monkeypatch.setattr(type(estimator), "_prepare", lambda *given: calls.append(1) or prepare(*given))
    shared = [model.transform(X) for model in estimator.fit_grid(X, y, candidates)]
    np.testing.assert_array_equal(shared, separate)
    assert len(calls) == preparations


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "check",
    [
        check_get_feature_names_out_error,
        check_set_output_transform_pandas,
        check_transformer_get_feature_names_out,
        check_transformer_get_feature_names_out_pandas,
    ],
)
def test_a_linear_map_names_its_features(check):
    check("GMML", GMML())


def test_every_model_of_a_grid_is_checked_and_knows_its_data():
    X, y = blobs(d=2)
    frame = pd.DataFrame(X, columns=["a", "b"])
    models = GMML().fit_grid(frame, np.array(["no", "yes"])[y], [{"t": 0.1}, {"t": 0.9}, {"t": 2}])
    _, second = next(models), next(models)
    assert second.classes_.tolist() == ["no", "yes"]
    assert second.get_feature_names_out(["a", "b"]).tolist() == ["gmml0", "gmml1"]
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        second.transform(X)
    with pytest.raises(ValueError, match="t must be"):
        next(models)


def test_a_subclass_has_the_parameters_of_its_own_constructor():
    class Labelled(GMML):
        def __init__(self, t=0.5, label="mine"):
            super().__init__(t)
            self.label = label

    assert GMML().get_params().keys() == {"t", "shrinkage", "n_components", "n_pairs", "random_state"}
    assert next(Labelled().fit_grid(*blobs(), [{"t": 0.2}])).get_params() == {"t": 0.2, "label": "mine"}


def test_a_grid_calls_the_fit_of_a_subclass():
    class Marked(GMML):
        def fit(self, X, y):
            self.marked_ = True
            return super().fit(X, y)

    assert next(Marked().fit_grid(*blobs(), [{"t": 0.2}])).marked_


@pytest.mark.filterwarnings("ignore:.*had not converged")
@pytest.mark.parametrize("kind", [*(getattr(learners, name) for name in learners.__all__), ITML])
def test_labels_may_be_signs_or_text_but_not_all_alike(kind):
    X, y = blobs(40, 3)

    def outputs(names):
        model = kind()
        model.set_params(**{key: value for key, value in QUICK.items() if key in model.get_params()}).fit(X, names[y])
        return np.searchsorted(names, model.predict(X)) if hasattr(model, "predict") else model.transform(X)

    expected = outputs(np.array([0, 1]))
    for names in ([-1, 1], ["no", "yes"]):
        np.testing.assert_array_equal(outputs(np.array(names)), expected)
    with pytest.raises(ValueError, match="only one class"):
        outputs(np.array([5, 5]))


CLASSIFIERS = [name for name in learners.__all__ if hasattr(getattr(learners, name), "predict")]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_highest_class_score_is_the_prediction_however_far_the_row(name, classes):
    X, y = blobs(80, 3, classes)
    model = getattr(learners, name)()
    model.set_params(**{key: value for key, value in QUICK.items() if key in model.get_params()}).fit(X, y)
    rows = np.vstack([X, 1e2 * X, 1e6 * X])
    scores = model.predict_proba(rows) if hasattr(model, "predict_proba") else model.decision_function(rows)
    np.testing.assert_array_equal(scores > 0 if scores.ndim == 1 else scores.argmax(axis=1), model.predict(rows))


@pytest.mark.parametrize("kind", [SNC, DMPL])
def test_a_nearest_prototype_learner_scores_a_class_by_its_lead_over_the_nearest_rival(kind):
    model = kind().fit(*blobs(30, 1, 3))
    model.components_, model.prototypes_ = np.eye(1), np.array([[0.0], [10], [3], [5]])
    model.prototype_codes_ = np.array([0, 0, 1, 2])
    assert model.decision_function([[1.0], [9]]).tolist() == [[4 - 1, 1 - 4, 1 - 16], [16 - 1, 1 - 36, 1 - 16]]
