import re

import pytest
import yaml

from smilebench._errors import SetupError
from smilebench._files import DEFAULTS
from smilebench.config.defaults import PROTOCOLS
from smilebench.config.layers import parse_override
from smilebench.config.methods import catalogue, resolve_method
from smilebench.config.model import make_config, shown
from smilebench.config.protocol import Protocol
from smilebench.config.sources import resolve_source
from smilebench.config.standard import standard
from smilebench.pipeline.plan import Targets, make_plan

STANDARD = Protocol(5, 0.6, 3, stratify=True, preprocessing=("standardize", "unit_scale"), group_copies=True)
PCA = {"estimator": "sklearn.decomposition.PCA"}


def config(**keys):
    return make_config([keys])


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({}, "paper"),
        ({"datasets": "heart", "methods": ["mine"], "method_definitions": {"mine": PCA}}, "paper"),
        ({"datasets": ["mine"], "dataset_definitions": {"mine": {"extends": "heart"}}}, "paper"),
        ({"dataset_definitions": {"unused": {"path": "a.csv"}}, "protocol": "null"}, "paper"),
        ({"datasets": ["heart", "iris"]}, "standard"),
        ({"datasets": ["heart"], "dataset_definitions": {"heart": {"path": "heart.csv"}}}, "standard"),
        ({"datasets": ["iris"], "protocol": "paper"}, "paper"),
        ({"protocol": "standard"}, "standard"),
    ],
)
def test_the_papers_protocol_is_the_default_for_its_datasets_alone(keys, name):
    chosen = config(**keys)
    assert (chosen.protocol_name, chosen.protocol) == (name, Protocol() if name == "paper" else STANDARD)
    assert chosen.announcement().startswith(f"Protocol: {name}.")
    assert chosen.departures() == []


def test_a_misspelt_protocol_or_k_is_named():
    with pytest.raises(SetupError, match="Did you mean 'standard'"):
        config(protocol="standart")
    with pytest.raises(SetupError, match="Did you mean 'protocol'"):
        config(protocoll="paper")
    with pytest.raises(SetupError, match="Did you mean 'tuned'"):
        config(method_definitions={"mine": PCA | {"neighbors": "tune"}})


def test_a_key_that_is_set_wins_and_is_a_footnote():
    chosen = config(protocol="standard", n_splits=10, stratify=False, preprocessing=[], controls=[], budget=3)
    assert (chosen.n_splits, chosen.cv_folds, chosen.stratify, chosen.preprocessing) == (10, 3, False, ())
    assert chosen.controls == []
    assert chosen.departures() == [
        "n_splits is 10; the standard protocol has 5.",
        "stratify is false; the standard protocol has true.",
        "preprocessing is []; the standard protocol has [standardize, unit_scale].",
        "budget is 3; the standard protocol has 10, or 4 on wide data.",
    ]
    assert config(group_copies=True, train_rows=50).departures() == [
        "group_copies is true; the paper lets copies of a row fall on both sides.",
        "train_rows is 50; the paper trains on all rows of the training side.",
    ]


def test_a_later_null_gives_a_key_back_to_the_protocol():
    assert make_config([{"n_splits": 2}, parse_override("n_splits=null")]).n_splits == 10


def test_under_the_cosine_the_standard_protocol_only_centres():
    assert config(protocol="standard", distance="cosine").preprocessing == ("center", "unit_scale")
    assert config(protocol="paper", distance="cosine").preprocessing == ("standardize", "unit_norm")


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_written_config_resolves_to_the_same(name):
    first = config(protocol=name, datasets=["iris"], n_splits=2)
    again = make_config([yaml.safe_load(yaml.safe_dump(first.written))])
    assert again.written == first.written
    assert [resolve_method(each, again) for each in first.columns] == [resolve_method(n, first) for n in first.columns]


def test_config_yaml_shows_the_values_of_both_protocols():
    text, both = DEFAULTS.read_text(encoding="utf-8"), [config(protocol=name) for name in PROTOCOLS]
    for key in standard().settings:
        papers, standards = (re.escape(shown(getattr(each, key))) for each in both)
        beside = rf"\n{key}: null +# {papers}  +{standards}[\n:]"
        above = rf"paper +{papers}\n# +standard +{standards}\n{key}: null"
        assert re.search(f"{beside}|{above}", text), key
    assert f"  {shown(standard().neighbors)}\n" in text
    assert f"  {standard().budget}, or {standard().wide.budget} on wide data\n" in text


def test_under_standard_every_knn_method_tunes_k_from_one_list():
    own = {"fixed": {"extends": "nca", "neighbors": 3}, "variant": {"extends": "nca"}}
    chosen = config(protocol="standard", method_definitions=own)
    voting = [name for name, entry in catalogue()["methods"].items() if "neighbors" in entry]
    ks = {name: resolve_method(name, chosen).neighbors for name in (*voting, *own)}
    assert {name: k for name, k in ks.items() if k != standard().neighbors} == {"knn1": [1], "knn5": [5], "fixed": [3]}


def test_under_standard_no_method_fills_a_published_column_and_a_changed_one_says_so():
    changed = {"lmnn": {"extends": "lmnn", "sample": 50, "grid": {"regularization": {"uniform": [0, 0.5]}}}}
    chosen = config(protocol="standard", method_definitions=changed)
    methods = [resolve_method(name, chosen) for name in chosen.methods]
    assert not any(method.published for method in methods)
    assert [note for method in methods for note in method.notes if note.startswith("Not ")] == [
        "Not the standard protocol's settings: regularization tuned over 0 to 0.5."
    ]


def test_a_bare_transformer_gets_the_common_list_of_k_under_standard_alone(inside):
    keys = {"datasets": ["heart"], "methods": ["mine"], "controls": [], "method_definitions": {"mine": PCA}}
    plan = make_plan(config(protocol="standard", **keys))
    assert plan.methods["mine"].settings.neighbors == standard().neighbors
    assert plan.config.written["method_definitions"]["mine"]["neighbors"] == "tuned"
    with pytest.raises(SetupError, match="add `neighbors: 1`"):
        make_plan(config(**keys))


def test_results_are_known_by_the_protocols_values_and_not_by_its_name(inside):
    def folders(**keys):
        return [
            cell.folder for cell in make_plan(config(datasets=["heart"], methods=["knn", "majority"], **keys)).cells
        ]

    by_name = folders(protocol="standard", controls=[])
    assert by_name == folders(protocol="paper", controls=[], budget=3, **vars(STANDARD))
    assert not set(by_name) & set(folders(protocol="paper", controls=[]))


def test_the_theory_keeps_the_papers_protocol_beside_a_standard_table(inside):
    keys = {"datasets": ["german", "sklearn_wdbc"], "methods": ["smile"], "cv_folds": 4}
    beside, alone = (make_plan(config(**keys, protocol=name), Targets(theory=True)) for name in (None, "paper"))
    for plan in (beside, alone):
        assert {plan.sources[part.dataset].protocol for part in plan.theory.due()} == {Protocol(cv_folds=4)}
    assert [part.file for part in beside.theory.due()] == [part.file for part in alone.theory.due()]
    assert (
        beside.sources["german"].protocol == resolve_source("german", config(**keys)).protocol != Protocol(cv_folds=4)
    )
    assert beside.theory.named_keys() == alone.theory.named_keys()
    assert beside.methods["smile"].settings.is_tuned
