import re
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import schema
from configs import config, settings_of
from smilebench._errors import SetupError
from smilebench._files import DEFAULTS, PRESETS, read_yaml, slug
from smilebench.config.layers import merge, parse_override, read_layer, replaced_by_presets
from smilebench.config.methods import catalogue, resolve_method
from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.evaluation.checks import check_estimator
from smilebench.pipeline.plan import make_plan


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
        (mine(estimator="sklearn.svm.SVC", params={"C": 1}, grid={"C": [1]}), "both params and grid"),
        (mine(estimator="metric_learn.SDML_Supervised"), "unsupported"),
        (mine(estimator="metric_learn.MMC"), "use metric_learn.MMC_Supervised"),
        (mine(extends="smlie"), "Did you mean 'smile'?"),
        (mine(extends="mine"), "circle"),
        (mine(rule="absent.smk"), "absent.smk does not exist"),
        (mine(params={}), "either an estimator or a rule"),
    ],
)
def test_a_bad_config_is_named(inside, overrides, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        make_plan(config(**{"methods": ["majority"], "controls": [], "datasets": ["heart"]} | overrides))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (mine(estimator="sklearn.svm.SVCC"), "Did you mean 'SVC'?"),
        (mine(estimator="sklearn.smv.SVC"), "Did you mean 'svm'?"),
        (mine(estimator="countng.Counting"), "Did you mean 'counting'?"),
        (mine(estimator="broken.Method"), "Cannot import broken: SyntaxError"),
        (mine(estimator="SVC"), "not an import path"),
        (mine(estimator="sklearn.svm.SVC", params={"kernal": "rbf"}), "Did you mean 'kernel'?"),
        (mine(estimator="sklearn.svm.SVC", grid={"gama": [1]}), "Did you mean 'gamma'?"),
        (mine(estimator="sklearn.svm.SVC", neighbors=1), "no transform"),
        (mine(estimator="sklearn.covariance.OAS"), "neither predict nor transform"),
        (mine(estimator="sklearn.ensemble.BaggingClassifier", params={"estimator__C": 1}), "no parameter"),
    ],
)
def test_a_bad_estimator_is_named(inside, overrides, message):
    inside.write("broken.py", "def (")
    with pytest.raises(SetupError, match=re.escape(message)):
        check_estimator(resolve_method("mine", config(**overrides)).settings)


def test_planning_checks_estimators(inside):
    with pytest.raises(SetupError, match=r"Method 'mine': .* Did you mean 'SVC'"):
        make_plan(config(**mine(estimator="sklearn.svm.SVCC")))


def test_the_schema_file_is_the_models_and_takes_the_presets():
    assert schema.FILE.read_text(encoding="utf-8") == schema.schema_text(), "Run `make schema`."
    validator = jsonschema.Draft202012Validator(read_yaml(schema.FILE))
    for preset in PRESETS.iterdir():
        validator.validate(read_yaml(preset))
    validator.validate(read_yaml(DEFAULTS) | {"method_definitions": {}, "dataset_definitions": {}, "sweep": {}})
    assert not validator.is_valid({"n_splits": 0})
    assert not validator.is_valid({"method_definitions": {"mine": {"neighbours": 1}}})


def test_text_from_the_command_line_gets_its_type():
    given = config(stratify="false", n_splits="3", neighbors=["1", "3"], reuse="null", datasets="heart", controls="svm")
    assert (given.protocol.stratify, given.protocol.n_splits) == (False, 3)
    assert (given.neighbors, given.reuse, given.datasets, given.controls) == ([1, 3], [], ["heart"], ["svm"])
    params = {"learning_rate": "1e-3", "early_stopping": "false", "update": "alternating", "max_iter": "7"}
    assert list(settings_of({"extends": "smile", "params": params}).params.values()) == [
        0.001,
        False,
        "alternating",
        7,
    ]


def test_a_datasets_options_stay_text():
    definition = {"path": "a.csv", "label": 2024, "missing": [-999, "1e3"]}
    assert config(dataset_definitions={1: definition}).dataset_definitions == {
        "1": {"path": "a.csv", "label": "2024", "missing": ["-999", "1e3"]}
    }


def test_a_dataset_may_have_its_own_preprocessing_and_says_so():
    settings = config(dataset_definitions={"small": {"extends": "heart", "preprocessing": ["minmax", "pca_2"]}})
    own, plain = resolve_source("small", settings), resolve_source("heart", settings)
    assert (own.protocol.preprocessing, own.notes[-1]) == (("minmax", "pca_2"), "Its preprocessing is [minmax, pca_2].")
    assert plain.protocol.preprocessing == ("standardize", "unit_norm")


def test_an_entry_replaces_a_definition_unless_it_extends_it():
    def lmnn(**definition):
        return resolve_method("lmnn", config(method_definitions={"lmnn": definition}))

    replaced = lmnn(estimator="sklearn.svm.SVC")
    assert (replaced.settings.grid, replaced.neighbors, replaced.published) == ({}, [], None)
    fixed = lmnn(extends="lmnn", params={"regularization": 0.5})
    assert (fixed.settings.grid, fixed.neighbors, fixed.published) == ({}, [1], None)
    assert "Not the paper's settings: regularization = 0.5." in fixed.notes
    assert lmnn(extends="lmnn", time_limit=60).published == "lmnn"


def test_an_estimators_caveat_follows_it_under_any_name():
    method = resolve_method("mine", config(**mine(estimator="smilebench.learners.DMPL")))
    assert "reconstruction" in method.notes[0]


def test_the_fair_preset_tunes_every_knn_method_alike():
    preset = read_yaml(PRESETS / "fair.yaml")
    preset["method_definitions"]["mine"] = {"estimator": "sklearn.decomposition.PCA", "neighbors": 1}
    fair = config(**preset)
    for name in ("nca", "lmnn", "itml", "r2lml", "rvml", "gmml", "dmlmj", "knn", "mine"):
        assert resolve_method(name, fair).neighbors == [1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127]
    assert list(resolve_method("nca", fair).settings.grid) == ["max_iter"]
    for name in ("smile", "logistic", "svm"):
        assert resolve_method(name, fair).settings.grid
        assert resolve_method(name, fair).neighbors == []


def test_the_shipped_config_is_the_papers_protocol_and_a_change_is_a_footnote():
    assert config().departures() == []
    assert config(stratify=True).departures() == ["stratify is true; the paper has unstratified splits."]


def test_every_built_in_method_can_be_planned(inside):
    assert list(make_plan(config(methods=list(catalogue()["methods"]))).methods) == list(catalogue()["methods"])


@given(st.text(min_size=1), st.text(min_size=1))
def test_names_become_harmless_and_distinct_folders(first, second):
    assert re.fullmatch(r"\w{1,50}", slug(first), re.ASCII)
    assert (slug(first) == slug(second)) == (first == second)


def layer(tmp_path, text, name="layer.yaml"):
    (tmp_path / name).write_text(text)
    return read_layer(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "seed: 1\n\nseed: 2", "a.yaml: the key 'seed' is given a second time in line 3"),
        ("a.yaml", "m:\n  params: {a: 1}\n  'params': {b: 2}", "'params' is given a second time in line 3"),
        ("a.json", '{\n\t"seed": 1,\n\t"seed": 2}', "'seed' is given a second time in line 3"),
    ],
)
def test_a_key_given_twice_is_refused_with_its_line(tmp_path, name, text, message):
    with pytest.raises(SetupError, match=message):
        layer(tmp_path, text, name)


def test_a_key_given_twice_on_the_command_line_is_refused():
    with pytest.raises(SetupError, match="--config theory: the key 'smile' is given a second time in line 1"):
        parse_override("theory={smile: {}, smile: {}}")


def test_a_key_may_replace_one_that_an_anchor_brought(tmp_path):
    assert layer(tmp_path, "a: &a {x: p, y: q}\nb: {<<: *a, x: r}")["b"] == {"x": "r", "y": "q"}


@pytest.mark.parametrize("name", ["No", "on", "007", "1.10", "1e3", "1_000", "12:30", "2024-01-02", "None"])
def test_a_columns_name_stays_as_typed(tmp_path, name):
    entry = f"{{d: {{path: a.csv, label: {name}, group: {name}, drop: [{name}], header: no}}}}"
    for given_as in (layer(tmp_path, f"dataset_definitions: {entry}"), parse_override(f"dataset_definitions={entry}")):
        definition = make_config([given_as]).dataset_definitions["d"]
        assert definition == {"path": "a.csv", "label": name, "group": name, "drop": [name], "header": False}


def test_a_name_that_reads_as_null_is_to_be_quoted():
    with pytest.raises(SetupError, match="put it in quotes"):
        make_config([parse_override("dataset_definitions={d: {path: a.csv, drop: [null]}}")])


def test_a_whole_definition_replaces_the_earlier_and_a_part_adjusts_it():
    def params(**later):
        layers = [mine(estimator="sklearn.svm.SVC", params={"C": 2, "gamma": 3}), mine(**later)]
        return resolve_method("mine", make_config(layers)).settings.params

    assert params(estimator="sklearn.svm.SVC", params={"C": 5}) == {"C": 5}
    assert params(extends="svm") == {}
    assert params(params={"C": 5}) == {"C": 5, "gamma": 3}


def test_a_preset_says_which_of_the_users_values_it_replaces(inside):
    own, preset = Path("config.yaml"), PRESETS / "smoke.yaml"
    own.write_text("n_splits: 5\ncv_folds: 3\nseed: 1\ndatasets: [liver]\n")
    assert replaced_by_presets([own, preset]) == ["The preset smoke replaces n_splits, datasets of config.yaml."]
    assert replaced_by_presets([preset]) == []
    own.write_text("cv_folds: 3\nseed: 1\n")
    assert replaced_by_presets([own, preset]) == []


def leaves(value, place=()):
    if not isinstance(value, dict):
        return {place: value}
    return {path: leaf for key, item in value.items() for path, leaf in leaves(item, (*place, key)).items()}


sections = st.dictionaries(st.sampled_from("abc"), st.integers() | st.lists(st.integers()))


@given(st.lists(st.dictionaries(st.sampled_from("xy"), sections)))
def test_each_merged_value_is_that_of_the_last_layer_that_has_it(layers):
    before = repr(layers)
    assert leaves(merge(layers)) == {path: leaf for each in layers for path, leaf in leaves(each).items()}
    assert repr(layers) == before


@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none())
def test_a_parameter_comes_through_the_command_line_unchanged(value):
    override = parse_override(f"method_definitions={{m: {{params: {{p: {value!r}}}}}}}")
    assert repr(make_config([override]).method_definitions["m"]["params"]["p"]) == repr(value)
