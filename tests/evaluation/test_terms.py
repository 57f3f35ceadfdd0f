"""Parameters that name labels or columns mean the user's, as in scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, GroupKFold, PredefinedSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import smilebench
from numerics import blobs
from smilebench.learners import SoftmaxSMILE

X, CODES = blobs(120, 3, classes=3, spread=2)
NUMBERS, WORDS = CODES + 1, np.array(["ill", "unsure", "well"])[CODES]
TABLE = pd.DataFrame(X, columns=["a", "b", "c"])
TEXT_FIRST, TEXT_LAST = (TABLE.assign(site=list("wxyz") * 30)[order] for order in (["site", *TABLE], [*TABLE, "site"]))


def weighted(weights):
    return LogisticRegression(class_weight=weights)


def evaluated(method, dataset, **settings):
    settings = {"n_splits": 1, "cv_folds": 3, "preprocessing": []} | settings
    return smilebench.evaluate({"m": method}, {"d": dataset}, **settings)


def assert_predicts_as(twin, run, y):
    rows, predicted = run.split("d"), list(run.predictions("d", "m")["predicted"])
    assert predicted == list(clone(twin).fit(X[rows.train], y[rows.train]).predict(X[rows.test]))
    assert predicted == list(run.model("d", "m").predict(X[rows.test]))


@pytest.mark.parametrize("protocol", ["paper", "standard"])
@pytest.mark.parametrize(("y", "label"), [(NUMBERS, 1), (WORDS, "ill"), (NUMBERS.astype(str), "1"), (CODES * 2.0, 2.0)])
def test_a_class_weight_goes_to_the_users_label(protocol, y, label):
    by_path = {"estimator": "sklearn.linear_model.LogisticRegression", "params": {"class_weight": {label: 20}}}
    for method in (weighted({label: 20}), by_path):
        run = evaluated(method, (X, y), protocol=protocol)
        assert (run.predictions("d", "m")["predicted"] == label).mean() > 0.7
    if y.dtype.kind != "U" or label == "ill":  # scikit-learn itself takes "1" for 1
        assert_predicts_as(weighted({label: 20}), run, y)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), weighted({1: 20})),
        GridSearchCV(LogisticRegression(), {"class_weight": [{1: 20}, {1: 30}]}, cv=2),
        GridSearchCV(make_pipeline(weighted(None)), [{"logisticregression": [weighted({1: 20})]}], cv=2),
        OneVsRestClassifier(weighted({1: 20})),  # where 1 is each class against the rest
        DummyClassifier(strategy="constant", constant=1),
        weighted({0: 5, 1: 20, 2: 1, 3: 1}),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_labels_at_any_depth_mean_what_they_do_in_scikit_learn(estimator):
    assert_predicts_as(estimator, evaluated(estimator, (X, NUMBERS)), NUMBERS)


def test_a_label_holds_inside_an_ensemble_that_codes_the_labels_itself():
    run = evaluated(VotingClassifier([("only", weighted({1: 20}))]), (X, NUMBERS))
    assert_predicts_as(weighted({1: 20}), run, NUMBERS)


def test_a_threshold_is_that_of_the_users_positive_label():
    estimator, y = FixedThresholdClassifier(LogisticRegression(), threshold=0.2, pos_label=1), (CODES > 0) + 1
    assert_predicts_as(estimator, evaluated(estimator, (X, y)), y)


@pytest.mark.parametrize(
    "estimator", [LogisticRegression(), SoftmaxSMILE(1, random_state=0)]
)  # the second has fit_grid
def test_weights_in_a_grid_are_tuned_as_by_scikit_learn(estimator):
    grid = {"class_weight": [{1: 3}, {2: 3}, {3: 20}]}
    run = evaluated({"estimator": estimator, "grid": grid}, (X, NUMBERS))
    rows = run.split("d")
    search = GridSearchCV(estimator, grid, cv=PredefinedSplit(rows.folds)).fit(X[rows.train], NUMBERS[rows.train])
    assert list(run.tuning("d", "m")["score"]) == pytest.approx(search.cv_results_["mean_test_score"])
    assert_predicts_as(search.best_estimator_, run, NUMBERS)


@pytest.mark.filterwarnings("ignore:.*class")
def test_the_weights_stay_with_their_classes_where_a_fit_lacks_one():
    y, sides = np.where(np.arange(120) == 0, 0, NUMBERS), ["test"] * 40 + ["train"] * 80
    run = evaluated(weighted({0: 5, 2: 20}), {"data": (X, y), "split_column": sides})
    assert_predicts_as(weighted({2: 20}), run, y)


def test_a_key_that_is_no_label_stops_the_run():
    with pytest.raises(smilebench.SetupError, match=r"class_weight names 0, .* labels are 'ill', 'unsure', 'well'"):
        evaluated(weighted({0: 20}), (X, WORDS))


def picking(columns):
    return make_pipeline(ColumnTransformer([("some", "passthrough", columns)]), LogisticRegression())


@pytest.mark.parametrize(
    ("columns", "table", "settings"),
    [
        ([1, 2], TEXT_FIRST, {"protocol": "paper"}),
        (slice(1, 3), TEXT_FIRST, {}),
        ([3], TEXT_LAST, {}),
        ([0, 1], TABLE, {"preprocessing": ["pca_3"]}),
        ([-1], TABLE, {"noise_features": 1}),
    ],
)
def test_places_of_columns_that_have_moved_stop_the_run(columns, table, settings):
    with pytest.raises(smilebench.SetupError, match=r"has put others there\. Choose columns with the dataset's `drop`"):
        evaluated(picking(columns), (table, NUMBERS), **settings)


@pytest.mark.parametrize(("columns", "table"), [([1, 2], TABLE), ([1, 2], TEXT_LAST), ([-2, -1], TEXT_FIRST)])
def test_places_that_still_hold_their_columns_are_taken(columns, table):
    picked = evaluated(picking(columns), (table, NUMBERS)).predictions("d", "m")
    assert picked.equals(evaluated(LogisticRegression(), (X[:, 1:], NUMBERS)).predictions("d", "m"))


@pytest.mark.parametrize(
    ("estimator", "advice"),
    [
        (picking(["a", "b"]), "whose columns have no names"),
        (GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=GroupKFold(2)), "Put its candidates in `grid`"),
    ],
)
def test_an_estimator_that_wants_names_or_groups_has_no_score_and_is_told_why(estimator, advice):
    with pytest.warns(UserWarning, match=advice):
        run = evaluated(estimator, {"data": (TABLE, NUMBERS), "group": np.arange(120) // 4})
    assert run.table().isna().all(axis=None)
