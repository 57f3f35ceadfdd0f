import pytest

from configs import config
from smilebench._errors import SetupError
from smilebench._files import PRESETS, PUBLISHED, read_yaml
from smilebench.config.layers import read_layer
from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.config.standard import standard
from smilebench.pipeline.plan import make_plan
from smilebench.store.provenance import Provenance
from smilebench.store.reuse import settings_difference, source_difference

MOST_CLASSES = {"suite": 100, "multiclass": 26, "metric_learn": 11, "embeddings": 152}  # of their datasets


@pytest.mark.parametrize("preset", MOST_CLASSES)
def test_every_k_is_tuned_and_no_limit_skips_a_cell(preset):
    chosen = config(**read_yaml(PRESETS / f"{preset}.yaml"))
    rows = chosen.train_rows or 0.6 * max(resolve_source(name, chosen).built_in.rows for name in chosen.datasets)
    for name in (*chosen.methods, *chosen.controls):
        settings = resolve_method(name, chosen).settings
        assert settings.neighbors in ([], standard().neighbors)
        assert settings.limits.get("rows", rows) >= rows
        assert settings.limits.get("classes", 1000) >= MOST_CLASSES[preset] or name == "mlkr"  # a regression


def test_multiclass_is_the_suite_on_some_of_its_datasets():
    suite, multiclass = (read_layer(PRESETS / f"{name}.yaml") for name in ("suite", "multiclass"))
    assert set(multiclass["datasets"]) < set(suite["datasets"])
    assert {key for key in suite | multiclass if suite.get(key) != multiclass.get(key)} == {
        "datasets",
        "averages",
        "output_dir",
    }


@pytest.mark.parametrize("preset", ["embeddings", "unseen_classes"])
def test_the_wide_presets_take_the_standard_spaces_and_average_the_six_new_datasets_apart(inside, preset):
    layer = read_layer(PRESETS / f"{preset}.yaml")
    plan = make_plan(make_config([layer]))
    assert (plan.config.protocol_name, plan.config.method_definitions) == ("standard", {})
    (apart,) = plan.config.averages.values()
    assert set(plan.config.datasets) - set(apart) == {"banking77", "clinc150", "isolet", "orl", "coil20"}
    for name in plan.config.methods:
        settings = plan.methods[name].settings
        assert (len(settings.candidates(is_wide=True)), settings.tuning_metric) == (4, "map_at_r")
        assert settings.limits["features"] >= 1024  # ORL's
    with pytest.raises(SetupError, match="Unknown dataset 'usp'"):
        make_plan(make_config([layer, {"averages": {"Mine": ["usp"]}}]))


@pytest.mark.parametrize(
    ("run", "layer"), [("fair", PRESETS / "fair.yaml"), ("suite", PRESETS / "suite.yaml"), ("", None)]
)
def test_a_published_run_is_what_its_preset_resolves_to(run, layer):
    published = Provenance.load(PUBLISHED[0] / run)
    chosen = make_config([read_layer(layer)] if layer else [])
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
