"""Configs as users write them, in layers. The files in cases/ are invented."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from configs import task_of
from smilebench.cli import main
from smilebench.config.layers import read_layer
from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.datasets.read import read_file
from smilebench.evaluation.answer import answer_task


@pytest.fixture
def cases(inside):
    shutil.copytree(Path(__file__).parent / "cases", inside.folder, dirs_exist_ok=True)
    return inside


def accuracies(case, method):
    config = make_config([read_layer(Path(f"{case}.yaml"))])
    dataset, settings = read_file(resolve_source("stones", config)), resolve_method(method, config).settings
    tasks = (task_of(dataset, number, cv_folds=3) for number in (0, 1))
    return [np.mean(answer_task(settings, task).predictions == truth) for task, truth in tasks]


@pytest.mark.parametrize(
    ("case", "method", "right"),
    [
        ("class_weight", "weighted", [0.925, 0.825]),
        ("tuple_param", "scaled", [0.85, 0.8]),
        ("step_param", "chain", [0.825, 0.85]),
    ],
)
def test_a_definition_as_users_write_it_gives_the_right_accuracies(cases, case, method, right):
    assert accuracies(case, method) == right


def test_every_repeated_configfile_and_config_counts(cases):
    files = ["--configfile", "one_bad_candidate.yaml", "--configfile", "one_split.yaml"]
    settings = ["--config", "output_dir=there", "--config", "controls=[majority]"]
    cases.smilebench("run", "tabulate", "--cores", "1", *files, *settings)
    nu, control = cases.scores("there")
    assert (nu["accuracy"], control["method"]) == ("0.825", "majority")
    assert "0.9" in nu["warnings"]
    assert accuracies("one_bad_candidate", "nu") == [0.825, 0.875]


def test_plan_takes_the_same_layers(cases, capsys):
    files = ["--configfile", "no_column.yaml", "--configfile", "one_split.yaml"]
    assert main(["plan", *files, "--config", "output_dir=there", "--config", "retry_failed=true"]) == 0
    assert "1 cells in there: 0 splits are stored, 0 reused, 1 to fit." in capsys.readouterr().out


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
