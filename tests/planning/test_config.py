import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs import config, merged, settings_of
from smilebench._errors import SetupError
from smilebench._files import read_yaml
from smilebench._paths import PROJECT
from smilebench.planning._config import departures
from smilebench.planning._definitions import catalogue, resolve_method
from smilebench.planning._manifest import plan_run
from smilebench.planning._names import slug


def mine(**definition):
    return {"methods": ["mine"], "method_definitions": {"mine": definition}}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"n_split": 3}, "Unknown key 'n_split' in the config. Did you mean 'n_splits'?"),
        ({"datasets": ["hart"]}, "Did you mean 'heart'?"),
        ({"controls": ["SVM"]}, "Did you mean 'svm'?"),
        ({"focus": "smiles"}, "Did you mean 'smile'?"),
        ({"preprocessing": ["standardise"]}, "Did you mean 'standardize'?"),
        ({"n_splits": 0}, "Bad value in n_splits"),
        ({"stratify": "maybe"}, "Bad value in stratify"),
        ({"methods": []}, "Bad value in methods"),
        ({"output_dir": "results/published/fair"}, "no rule writes"),
        ({"reuse": "results"}, "output_dir itself"),
        ({"reuse": "nowhere"}, "nowhere does not hold a readable run"),
        ({"dataset_definitions": {"d": {"pth": "a.csv"}}}, "Did you mean 'path'?"),
        ({"datasets": ["d"], "dataset_definitions": {"d": {"path": "a.csv"}}}, "no file a.csv"),
        (mine(estimator="sklearn.svm.SVC", neighbours=1), "Did you mean 'neighbors'?"),
        (mine(estimator="sklearn.svm.SVCC"), "Did you mean 'SVC'?"),
        (mine(estimator="sklearn.smv.SVC"), "Did you mean 'svm'?"),
        (mine(estimator="countng.Counting"), "Did you mean 'counting'?"),
        (mine(estimator="broken.Method"), "Cannot import broken: SyntaxError"),
        (mine(estimator="SVC"), "not an import path"),
        (mine(estimator="sklearn.svm.SVC", params={"kernal": "rbf"}), "Did you mean 'kernel'?"),
        (mine(estimator="sklearn.svm.SVC", grid={"gama": [1]}), "Did you mean 'gamma'?"),
        (mine(estimator="sklearn.svm.SVC", params={"C": 1}, grid={"C": [1]}), "both params and grid"),
        (mine(estimator="sklearn.svm.SVC", neighbors=1), "no transform"),
        (mine(estimator="sklearn.decomposition.PCA"), "add `neighbors: 1`"),
        (mine(estimator="metric_learn.SDML_Supervised"), "unsupported"),
        (mine(estimator="metric_learn.MMC"), "use metric_learn.MMC_Supervised"),
        (mine(extends="smlie"), "Did you mean 'smile'?"),
        (mine(extends="mine"), "circle"),
        (mine(rule="absent.smk"), "absent.smk does not exist"),
        (mine(params={}), "either an estimator or a rule"),
    ],
)
def test_a_bad_config_is_named(inside, overrides, message):
    inside.write("broken.py", "def (")
    with pytest.raises(SetupError, match=re.escape(message)):
        plan_run(merged(**{"methods": ["majority"], "controls": [], "datasets": ["heart"]} | overrides))


def test_text_from_the_command_line_gets_its_type():
    given = config(stratify="false", n_splits="3", neighbors=["1", "3"], reuse="null", datasets="heart", controls=None)
    keys = ("stratify", "n_splits", "neighbors", "reuse", "datasets", "controls")
    assert [given[key] for key in keys] == [False, 3, [1, 3], None, ["heart"], []]
    params = {"learning_rate": "1e-3", "early_stopping": "false", "update": "alternating", "max_iter": "7"}
    assert list(settings_of({"extends": "smile", "params": params})["params"].values()) == [
        0.001,
        False,
        "alternating",
        7,
    ]


def test_a_datasets_options_stay_text():
    definition = {"path": "a.csv", "label": 2024, "missing": [-999, "1e3"]}
    assert config(dataset_definitions={1: definition})["dataset_definitions"] == {
        "1": {"path": "a.csv", "label": "2024", "missing": ["-999", "1e3"]}
    }


def test_an_entry_replaces_a_definition_unless_it_extends_it():
    def lmnn(**definition):
        return resolve_method("lmnn", config(method_definitions={"lmnn": definition}))

    replaced = lmnn(estimator="sklearn.svm.SVC")
    assert (replaced["settings"]["grid"], replaced["neighbors"], replaced["published"]) == ({}, [], None)
    fixed = lmnn(extends="lmnn", params={"regularization": 0.5})
    assert (fixed["settings"]["grid"], fixed["neighbors"], fixed["published"]) == ({}, [1], None)
    assert "Not the paper's settings: regularization = 0.5." in fixed["notes"]
    assert lmnn(extends="lmnn", time_limit=60)["published"] == "lmnn"


def test_an_estimators_caveat_follows_it_under_any_name():
    method = resolve_method("mine", config(**mine(estimator="smilebench.learners.DMPL")))
    assert "reconstruction" in method["notes"][0]


def test_the_fair_preset_tunes_every_knn_method_alike():
    preset = read_yaml(PROJECT / "workflow/presets/fair.yaml")
    preset["method_definitions"]["mine"] = {"estimator": "sklearn.decomposition.PCA", "neighbors": 1}
    fair = config(**preset)
    for name in ("nca", "lmnn", "itml", "r2lml", "rvml", "gmml", "dmlmj", "knn", "mine"):
        assert resolve_method(name, fair)["neighbors"] == preset["neighbors"]
    for name in ("smile", "logistic", "svm"):
        assert resolve_method(name, fair)["settings"]["grid"]
        assert resolve_method(name, fair)["neighbors"] == []


def test_the_shipped_config_is_the_papers_protocol_and_a_change_is_a_footnote():
    assert departures(config()) == []
    assert departures(config(stratify=True)) == ["stratify is true; the paper has unstratified splits."]


def test_every_built_in_method_can_be_planned(inside):
    assert list(plan_run(merged(methods=list(catalogue()["methods"])))["methods"]) == list(catalogue()["methods"])


@given(st.text(min_size=1), st.text(min_size=1))
def test_names_become_harmless_and_distinct_folders(first, second):
    assert re.fullmatch(r"\w{1,50}", slug(first), re.ASCII)
    assert (slug(first) == slug(second)) == (first == second)
