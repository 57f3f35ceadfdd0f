"""What a definition can say, against the same estimator built in Python."""

import numpy as np
import pytest
import yaml
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from configs import task_of
from numerics import blobs
from smilebench.config.layers import parse_override
from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose
from smilebench.evaluation.answer import answer_task
from smilebench.evaluation.checks import check_estimator
from smilebench.evaluation.estimators import build
from smilebench.evaluation.model import train_model

TASK, _ = task_of(Dataset(*blobs(200, 6, spread=2.5), ("0", "1")), cv_folds=4)
SEED = TASK.seed_for(Purpose.FIT)
STEPS = "[[pca, {estimator: sklearn.decomposition.PCA}], [svm, {estimator: sklearn.svm.SVC}]]"


def checked(text):
    layer = parse_override(f"method_definitions={{mine: {{{text}}}}}")
    settings = resolve_method("mine", make_config([layer])).settings
    check_estimator(settings)
    return settings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "estimator: sklearn.linear_model.LogisticRegression, params: {class_weight: {0: 1, 1: 3}}",
            LogisticRegression(class_weight={0: 1, 1: 3}),
        ),
        (
            "estimator: sklearn.linear_model.LogisticRegression, grid: {class_weight: [{0: 1, 1: 3}]}",
            LogisticRegression(class_weight={0: 1, 1: 3}),
        ),
        (
            "estimator: sklearn.preprocessing.MinMaxScaler, params: {feature_range: [-2, 2]}, neighbors: 3",
            make_pipeline(MinMaxScaler((-2, 2)), KNeighborsClassifier(3)),
        ),
        (
            "estimator: sklearn.preprocessing.MinMaxScaler, grid: {feature_range: [[-2, 2]]}, neighbors: 3",
            make_pipeline(MinMaxScaler((-2, 2)), KNeighborsClassifier(3)),
        ),
        (
            f"estimator: sklearn.pipeline.Pipeline, params: {{steps: {STEPS}, svm__C: 100, pca__n_components: 3}}",
            Pipeline([("pca", PCA(3)), ("svm", SVC(C=100))]),
        ),
        (
            "estimator: sklearn.ensemble.BaggingClassifier, params: {n_estimators: 3,"
            " estimator: {estimator: sklearn.tree.DecisionTreeClassifier, params: {max_depth: 2}}}",
            BaggingClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=3, random_state=SEED),
        ),
        (
            f"estimator: sklearn.pipeline.Pipeline, params: {{steps: {STEPS}}},"
            " grid: {pca: [{estimator: sklearn.preprocessing.MinMaxScaler}], pca__feature_range: [[0, 9]],"
            " svm__gamma: [1]}",
            make_pipeline(MinMaxScaler((0, 9)), SVC(gamma=1)),
        ),
    ],
    ids=["integer keys", "in a grid", "tuple", "tuple in a grid", "step__param", "nested", "a step and its tuple"],
)
def test_a_definition_predicts_as_the_estimator_does(text, expected):
    predictions = answer_task(checked(text), TASK).predictions
    np.testing.assert_array_equal(predictions, expected.fit(TASK.X_train, TASK.y_train).predict(TASK.X_test))


def test_a_tuple_can_be_asked_for_where_the_default_is_none():
    text = "estimator: sklearn.dummy.DummyClassifier, params: {constant: %s}"
    assert build(checked(text % "{tuple: [1, 2]}"), 0).constant == (1, 2)
    assert build(checked(text % "[1, 2]"), 0).constant == [1, 2]


@pytest.mark.parametrize(
    "parts",
    [f"params: {{steps: {STEPS}}}", f"params: {{steps: {STEPS}}}, grid: {{svm: [{{estimator: sklearn.svm.NuSVC}}]}}"],
)
def test_inner_estimators_get_the_seed(parts):
    settings = checked(f"estimator: sklearn.pipeline.Pipeline, {parts}")
    pipeline = train_model(settings, TASK, settings.candidates(is_wide=False)[0]).estimator
    assert [step.random_state for _, step in pipeline.steps] == [SEED, SEED]


def test_estimators_in_a_list_in_a_grid_get_the_seed():
    settings = checked(f"estimator: sklearn.pipeline.Pipeline, params: {{steps: {STEPS}}}")
    pipeline = train_model(settings, TASK, {"steps": yaml.safe_load(STEPS)}).estimator
    assert [step.random_state for _, step in pipeline.steps] == [SEED, SEED]
