"""Configs as users write them, in layers. The files in cases/ are invented."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from configs import task_of
from smilebench._cli import main
from smilebench.config._config import make_config
from smilebench.config._layers import read_layer
from smilebench.config._methods import resolve_method
from smilebench.config._sources import resolve_source
from smilebench.datasets._read import read_file
from smilebench.evaluation._solve import solve
from smilebench.pipeline._snakemake import with_setting


@pytest.fixture
def cases(inside):
    shutil.copytree(Path(__file__).parent / "cases", inside.folder, dirs_exist_ok=True)
    return inside


def accuracies(case, method):
    config = make_config([read_layer(Path(f"{case}.yaml"))])
    dataset, settings = read_file(resolve_source("stones", config)), resolve_method(method, config).settings
    tasks = (task_of(dataset, number, cv_folds=3) for number in (0, 1))
    return [np.mean(solve(settings, task).predictions == truth) for task, truth in tasks]


def test_every_repeated_configfile_and_config_counts(cases):
    names = ("class_weight", "tuple_param", "step_param", "one_bad_candidate")
    files = [word for name in names for word in ("--configfile", f"{name}.yaml")]
    settings = ["--config", "methods=[weighted,scaled,chain,nu]", "--config", "output_dir=all"]
    cases.smilebench("run", "tabulate", "--cores", "1", *files, *settings)
    right = {"weighted": [0.925, 0.825], "scaled": [0.85, 0.8], "chain": [0.825, 0.85], "nu": [0.825, 0.875]}
    assert {name: list(map(float, cases.column("accuracy", name, "all"))) for name in right} == right
    assert all("0.9" in warning for warning in cases.column("warnings", "nu", "all"))


@pytest.mark.parametrize(
    "later", [["--configfile", "one_split.yaml"], ["--config", "n_splits=1", "--config", "retry_failed=true"]]
)
def test_a_later_layer_keeps_the_earlier(cases, capsys, later):
    assert main(["plan", "--configfile", "class_weight.yaml", *later]) == 0
    assert "1 cells in out/class_weight: 0 splits are stored, 0 reused, 1 to fit." in capsys.readouterr().out


def test_every_fold_sees_consecutive_labels(cases):
    assert min(accuracies("label_hole", "strict")) > 0.5


def test_rca_takes_enough_chunks_for_a_wide_table(cases):
    assert accuracies("rca_wide", "rca40") == pytest.approx([0.703, 0.75], abs=0.001)
    assert accuracies("rca_wide", "rca") == pytest.approx([0.703, 0.75], abs=0.1)


def test_a_column_named_no_is_dropped(cases):
    config = make_config([read_layer(Path("no_column.yaml"))])
    assert read_file(resolve_source("stones", config)).features.shape == (40, 3)


def test_a_key_given_twice_is_refused_by_both_commands(cases, capsys):
    message = "duplicate_key.yaml: the key 'params' is given a second time in line 13."
    assert main(["run", "--configfile", "duplicate_key.yaml"]) == 1
    assert message in capsys.readouterr().err
    output = cases.run("duplicate_key.yaml", succeeds=False)
    assert message in output
    assert "Traceback" not in output


def test_a_preset_that_replaces_the_users_values_says_so(finished):
    settings = ["datasets=[three]", "output_dir=results"]
    output = finished.smilebench("run", "tabulate", "--preset", "smoke", "--dry-run", "--config", *settings)
    assert "smilebench: The preset smoke replaces cv_folds, datasets of config.yaml.\n" in output


@pytest.mark.parametrize(
    ("typed", "hinted"),
    [
        ("-c2", "-c2 --config retry_failed=true"),
        ("--config a=1 -c2", "--config retry_failed=true a=1 -c2"),
        ("--config=a=1", "--config retry_failed=true a=1"),
        ("-C a=1 retry_failed=false", "-C retry_failed=true a=1"),
        ("--config a=1 --config b=2", "--config a=1 --config retry_failed=true b=2"),
        ("--configfile a.yaml -- tabulate", "--configfile a.yaml --config retry_failed=true -- tabulate"),
    ],
)
def test_the_retry_hint_joins_the_config_that_snakemake_heeds(typed, hinted):
    assert with_setting(shlex.split(typed), "retry_failed=true") == hinted


def test_the_retry_hint_keeps_a_profiles_config():
    assert with_setting(["-c2"], "retry_failed=true", ["seed=1"]) == "-c2 --config seed=1 retry_failed=true"
