import pytest

from configs import config
from smilebench._files import PRESETS, PUBLISHED, read_yaml
from smilebench.config.layers import read_layer
from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.config.standard import standard
from smilebench.store.provenance import Provenance
from smilebench.store.reuse import settings_difference, source_difference

MOST_CLASSES = {"multiclass": 26, "metric_learn": 11}  # Letter's and Vowel's


@pytest.mark.parametrize("preset", MOST_CLASSES)
def test_every_k_is_tuned_and_no_limit_skips_a_cell(preset):
    chosen = config(**read_yaml(PRESETS / f"{preset}.yaml"))
    rows = 0.6 * max(resolve_source(name, chosen).built_in.rows for name in chosen.datasets)
    for name in (*chosen.methods, *chosen.controls):
        settings = resolve_method(name, chosen).settings
        assert settings.neighbors in ([], standard().neighbors)
        assert settings.limits.get("rows", rows) >= rows
        assert settings.limits.get("classes", 1000) >= MOST_CLASSES[preset] or name == "mlkr"  # a regression


@pytest.mark.parametrize(("run", "layer"), [("fair", PRESETS / "fair.yaml"), ("multiclass", None), ("", None)])
def test_a_published_run_is_what_its_preset_or_else_its_run_yaml_resolves_to(run, layer):
    published = Provenance.load(PUBLISHED[0] / run)
    chosen = make_config([read_layer(layer or PUBLISHED[0] / run / "run.yaml")])
    assert {source_difference(resolve_source(name, chosen), published) for name in chosen.datasets} == {""}
    assert {settings_difference(resolve_method(name, chosen), published) for name in chosen.columns} == {""}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("smile_softmax", ["smilebench's extension", "in view"]),
        ("itml_legacy", ["0.3.0", "in view"]),
        ("lfda_stock", ["order of the rows", "dropped"]),
        ("lfda", ["Unlike metric-learn's", "dropped"]),
        ("rca", ["dropped"]),
    ],
)
def test_a_departure_is_footnoted_under_any_name(name, words):
    method = resolve_method("mine", config(method_definitions={"mine": {"extends": name}}))
    assert [word for word in words if word not in " ".join(method.notes)] == []
