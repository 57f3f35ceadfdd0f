import pytest

from configs import config
from smilebench._files import PRESETS, read_yaml
from smilebench.config.methods import resolve_method
from smilebench.config.sources import resolve_source
from smilebench.config.standard import standard

MOST_CLASSES = {"multiclass": 26, "metric_learn": 11}  # Letter's and Vowel's


@pytest.mark.parametrize("preset", MOST_CLASSES)
def test_every_k_is_tuned_and_no_limit_skips_a_cell(preset):
    chosen = config(**read_yaml(PRESETS / f"{preset}.yaml"))
    rows = 0.6 * max(resolve_source(name, chosen).built_in.rows for name in chosen.datasets)
    for name in (*chosen.methods, *chosen.controls):
        settings = resolve_method(name, chosen).settings
        assert settings.neighbors in ([], standard().neighbors)
        assert settings.limits.get("rows", rows) >= rows
        assert settings.limits.get("classes", 1000) >= MOST_CLASSES[preset]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("smile_softmax", ["smilebench's extension", "in view"]),
        ("itml_legacy", ["0.3.0", "in view"]),
        ("lfda", ["order of the rows", "dropped"]),
        ("lfda_corrected", ["Unlike metric-learn's", "dropped"]),
        ("rca", ["dropped"]),
    ],
)
def test_a_departure_is_footnoted_under_any_name(name, words):
    method = resolve_method("mine", config(method_definitions={"mine": {"extends": name}}))
    assert [word for word in words if word not in " ".join(method.notes)] == []
