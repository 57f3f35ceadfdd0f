import shlex

import numpy as np
import pytest

import smilebench
from numerics import blobs
from smilebench._files import PROJECT
from smilebench.cli import compare as _compare
from smilebench.cli import main
from smilebench.config.methods import resolve_method
from smilebench.config.protocol import Protocol
from smilebench.config.standard import standard

PLANTS = PROJECT / "examples/plants.csv"


@pytest.fixture
def config_of(inside, monkeypatch):
    """The config that `compare` hands to the workflow."""
    made = []

    def note_config(request, options):
        made.append(request.plan.config)
        return 0

    def compare(*options, file="three.csv", label="y"):
        assert main(["compare", file, "--label", label, *options]) == 0
        return made.pop()

    monkeypatch.setattr(_compare, "carry_out", note_config)
    return compare


def test_the_protocol_is_the_standard_one_whatever_methods_are_named(config_of):
    usual, named = config_of(), config_of("--methods", "nca")
    assert (usual.protocol_name, usual.departures()) == ("standard", [])
    assert (named.protocol, named.controls) == (usual.protocol, usual.controls)
    assert usual.controls == ["majority", "knn", "logistic", "svm", "forest"]
    assert config_of("--drop", "id", file=str(PLANTS), label="species").methods == usual.methods


def test_it_takes_a_protocol_and_a_preset(config_of, inside):
    assert config_of("--protocol", "paper").protocol == Protocol()
    demo = config_of("--preset", "demo", "--splits", "2", "--methods", "nca")
    assert (demo.protocol, demo.controls) == (Protocol(n_splits=2, cv_folds=3), ["knn5", "logistic"])
    assert (demo.datasets, demo.output_dir, demo.notice) == (["three.csv"], "results/compare", None)
    inside.write("config.yaml", "protocol: paper")
    assert (config_of().protocol_name, config_of("--protocol", "standard").protocol_name) == ("paper", "standard")


def test_the_time_limit_reaches_every_method_however_it_is_defined(config_of):
    definition = "method_definitions={mine: {estimator: sklearn.svm.SVC}}"
    config = config_of("--methods", "smile,nca,mine", "--time-limit", "7.5", "--config", definition)
    settings = {name: resolve_method(name, config).settings for name in (*config.methods, *config.controls)}
    assert {each.time_limit for each in settings.values()} == {7.5}
    assert settings["nca"].sample == 5000


def test_a_headerless_file_with_groups_a_sample_and_a_retried_failure(workspace):
    X, y = blobs(80, 3, seed=0)
    subjects = np.arange(80) // 4
    np.savetxt(workspace.folder / "visits.data", np.column_stack([subjects, X, y]), "%.5g", ",")
    workspace.write("late.py", "import os\nfrom sklearn.svm import SVC\n\n" + LATE)
    definitions = "method_definitions={svm: {sample: 20}, late: {estimator: late.Late}}"
    options = ["--no-header", "--label", "last", "--group", "1", "--methods", "svm,late", "--controls", "knn1"]
    command = ["compare", "visits.data", *options, "--splits", "2", "--config", definitions]
    output = workspace.smilebench(*command)
    assert "80 rows" in output
    assert "Protocol: standard." in output
    assert "On visits it learns from a sample of 20 of the training rows." in output
    assert "1 of 3 cells lack results: 1 failed." in output
    scores = smilebench.load(workspace.folder / "results/compare").table().iloc[0]
    *_, heading, gain, failed = output.splitlines()
    assert (
        heading == "Gain in accuracy over 1-NN, in points. 2 splits are too few for an interval, so this may be noise:"
    )
    assert float(gain.split()[1].replace("−", "-")) == pytest.approx(100 * (scores["svm"] - scores["knn1"]), abs=0.051)
    assert failed.split(maxsplit=2) == ["late", "NA", "has a value in 0 of 2 splits"]
    split = smilebench.load(workspace.folder / "results/compare").split("visits.data", 0)
    assert len(split.train) + len(split.test) == 80
    assert list(smilebench.load(workspace.folder / "results/compare").split("visits", 0).test) == list(split.test)
    assert not set(subjects[split.train]) & set(subjects[split.test])

    workspace.write("mended", "")
    assert f"\n  {shlex.join(['smilebench', *command, '--retry-failed'])}\n" in output
    assert "1 of 1 cells (2 of 2 splits) done" in workspace.smilebench(*command, "--retry-failed")
    assert workspace.column("status", output="results/compare") == ["ok"] * 6


LATE = """
class Late(SVC):
    def fit(self, X, y):
        assert os.path.exists("mended")
        return super().fit(X, y)
"""


def test_without_smile_the_first_method_is_the_focus(config_of):
    assert config_of("--methods", "gmml,smile").focus == "smile"
    assert config_of("--methods", "gmml,nca").focus == "gmml"
    assert config_of("--methods", "gmml,nca", "--config", "focus=nca").focus == "nca"


def test_folds_and_noise_are_options(config_of):
    config = config_of("--splitting", "folds", "--splits", "4", "--label-noise", "0.1", "--noise-features", "3")
    assert config.protocol.in_words() == "4-fold cross-validation, with 10% label noise and 3 noise features"


@pytest.mark.parametrize(("width", "n_classes"), [(201, 2), (5, 41)])
def test_wide_data_gets_quick_methods_and_the_unlearned_rows(config_of, capsys, width, n_classes):
    np.savez("v.npz", X=np.random.RandomState(0).normal(size=(410, width)), y=np.arange(410) % n_classes)
    config = config_of(file="v.npz")
    assert (config.methods, config.controls) == (standard().wide.methods, standard().wide.controls)
    assert (config.focus, config.departures()) == ("adapter", [])
    message = capsys.readouterr().err
    assert "Left out: nca, lmnn, itml," in message
    assert "--methods" in message
    named = config_of("--methods", "nca", file="v.npz")
    assert (named.methods, named.controls, named.protocol) == (["nca"], config.controls, config.protocol)
    config = config_of("--distance", "cosine", "--controls", "svm", "--config", "cv_folds=5", file="v.npz")
    assert (config.controls, config.cv_folds, config.preprocessing) == (["svm"], 5, ("center", "unit_scale"))
