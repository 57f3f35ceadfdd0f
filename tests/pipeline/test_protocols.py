"""What folds and noise mean for keys, reuse, footnotes, tests and the other targets."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import smilebench
from configs import config
from smilebench._errors import SetupError
from smilebench.cli import main
from smilebench.config.protocol import EXTENSIONS
from smilebench.pipeline.plan import Targets, make_plan
from smilebench.pipeline.snakemake.launch import plan_for
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.focus import compare_focus
from smilebench.store.run import read_run
from stages import due, plan_of, run_stages


@pytest.fixture
def project(inside):
    inside.config |= {"methods": ["knn1", "nearest_centroid"], "focus": "knn1"}
    return inside


def test_a_share_has_one_key_however_it_is_written(project):
    run_stages(project, label_noise=0)
    assert due(project, label_noise=0.0) == {}


def test_a_run_that_lacks_the_extensions_opens_and_is_reused_only_without_them(project):
    run_stages(project)
    path = Path("results/provenance.json")
    old = json.loads(path.read_text(), object_hook=lambda part: {k: part[k] for k in part if k not in EXTENSIONS})
    path.write_text(json.dumps(old))
    assert smilebench.load("results").provenance.protocol.label_noise == 0
    assert due(project, reuse="results", output_dir="next", label_noise=0.0) == {}
    for key, value in {"label_noise": 0.1, "noise_features": 1, "splitting": "folds"}.items():
        assert len(due(project, **{key: value})) == 2
        plan = plan_of(project, reuse="results", output_dir="next", **{key: value})
        assert all(len(cell.due) == 2 for cell in plan.cells)
        assert f"{key} is {value} here" in plan.notes()[0]


@pytest.mark.parametrize("where", [{}, {"reuse": "results", "output_dir": "next"}])
def test_folds_depend_on_their_number_and_not_on_train_fraction(project, where):
    project.config |= {"splitting": "folds", "n_splits": 3}
    run_stages(project)
    assert due(project, train_fraction=0.2, **where) == {}
    assert due(project, n_splits=2, **where)["knn1@three"] == [0, 1]


def test_a_given_split_stays_under_folds(project):
    project.write_data("test", 3, seed=1)
    project.config["dataset_definitions"]["three"]["test"] = "test.csv"
    run_stages(project)
    assert due(project, splitting="folds") == {}


def test_the_t_test_on_folds_is_corrected_by_their_share(project):
    run_stages(project, splitting="folds", n_splits=5, label_noise=0.3)
    run = read_run(Path("results"))
    differences = np.subtract(*run.scores["accuracy"].to_numpy().reshape(2, 5))
    plain = stats.ttest_1samp(differences, 0).statistic
    (t,) = compare_focus(Results(run, "accuracy")).by_dataset["t"]
    assert t == pytest.approx(plain * np.sqrt((1 / 5) / (1 / 5 + 1 / 4)))
    assert t != 0


def test_verify_refuses_a_part_of_the_folds(project, capsys):
    run_stages(project, splitting="folds", n_splits=3)
    assert main(["verify", "results", "--splits", "2"]) != 0
    assert "cannot select among the run's 3 folds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "words", "noted"),
    [
        ({}, "10 random 60/40 splits", []),
        ({"n_splits": 1, "train_fraction": 0.75}, "1 random 75/25 split", ["n_splits", "train_fraction"]),
        ({"splitting": "folds", "train_fraction": 0.1}, "10-fold cross-validation", ["splitting"]),
        ({"noise_features": 1}, "10 random 60/40 splits, with 1 noise feature", ["noise_features"]),
        (
            {"splitting": "folds", "label_noise": 0.2, "noise_features": 5},
            "10-fold cross-validation, with 20% label noise and 5 noise features",
            ["splitting", "label_noise", "noise_features"],
        ),
    ],
)
def test_a_protocol_in_words_and_footnotes(settings, words, noted):
    assert config(**settings).protocol.in_words() == words
    assert [note.split()[0] for note in config(**settings).departures()] == noted


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"splitting": "fold"}, "Did you mean 'folds'?"),
        ({"splitting": "folds", "n_splits": 1}, "must be 2 or more"),
        ({"label_noise": 20}, "Bad value in label_noise"),
        ({"label_noise": -0.1}, "Bad value in label_noise"),
        ({"noise_features": 0.5}, "Bad value in noise_features"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        config(**settings)


@pytest.mark.parametrize(("key", "value"), [("splitting", "folds"), ("label_noise", 0.1), ("noise_features", 2)])
def test_the_theory_refuses_an_extension_but_only_if_it_is_asked_for(inside, key, value):
    with pytest.raises(SetupError, match=f"Remove {key}"):
        make_plan(config(**{key: value}), Targets(theory=True))
    assert plan_for(config(**{key: value}), None, 1, None, "", will_run=False).theory is None
