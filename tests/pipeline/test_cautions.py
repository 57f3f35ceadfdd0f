"""Tuning that cannot choose, and estimators that speak of columns, classes or groups which they never see."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

import smilebench
from numerics import blobs
from stages import run_stages

X, Y = blobs(80, 3, seed=0)
NUMBERS = pd.DataFrame(X, columns=["a", "b", "c"])
WITH_TEXT = NUMBERS.assign(site=list("wxyz") * 20)[["site", "a", "b", "c"]]


def heard(method, dataset, **settings):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        smilebench.evaluate({"m": method}, {"d": dataset}, protocol="paper", n_splits=2, cv_folds=2, **settings)
    return " ".join(str(warning.message) for warning in caught)


def picking(columns):
    return make_pipeline(ColumnTransformer([("some", "passthrough", columns)]), LogisticRegression())


@pytest.mark.parametrize(
    ("columns", "table", "warns"), [(["a", "b"], NUMBERS, True), ([1, 2], WITH_TEXT, True), ([1, 2], NUMBERS, False)]
)
def test_columns_by_name_or_by_a_place_that_has_moved_get_a_message(columns, table, warns):
    assert ("gets a coded array" in heard(picking(columns), (table, Y))) == warns


@pytest.mark.parametrize(
    ("weights", "labels", "message"),
    [
        ({1: 50}, Y + 1, "0 is '1', 1 is '2'"),
        ({"ill": 50}, np.array(["ill", "well"])[Y], "0 is 'ill', 1 is 'well'"),
        ({1: 50}, Y, ""),
        ("balanced", Y + 1, ""),
    ],
)
def test_class_weights_whose_keys_may_mean_labels_get_a_message(weights, labels, message):
    said = heard(LogisticRegression(class_weight=weights), (X, labels))
    assert message in said
    assert ("class codes" in said) == bool(message)


def test_an_inner_search_by_groups_is_pointed_to_grid():
    search = GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=GroupKFold(2))
    assert "candidates in `grid`" in heard(search, {"data": (X, Y), "group": np.arange(80) // 4})


def test_tuning_on_unseen_classes_by_accuracy_says_that_it_cannot_choose():
    classes = np.arange(80) // 8
    unseen = {"data": (X, classes), "group": classes * 10}
    assert "Tuning by accuracy cannot choose, since every candidate scores 0" in heard("gmml", unseen)
    assert "cannot choose" not in heard("gmml", unseen, tuning_metric="map_at_r")


def test_candidates_that_no_split_tells_apart_are_named_in_the_terminal_and_the_scores(inside, capsys):
    inside.define(same={"extends": "logistic", "grid": {"warm_start": [False, True]}})
    run_stages(inside)
    assert "same on three: Tuning by accuracy cannot choose, since no split tells" in capsys.readouterr().err
    assert all("tuning_metric" in text for text in inside.column("warnings"))
