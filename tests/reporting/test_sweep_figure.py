import math

import numpy as np
import pandas as pd
import pytest

from configs import config
from smilebench.config.methods import resolve_method
from smilebench.config.model import as_text
from smilebench.config.sources import resolve_source
from smilebench.reporting.figures.sweep import draw_sweep, write_sweep
from smilebench.store.scores import score_table


def sweep_of(values, scores):
    """The arguments of `draw_sweep`. `scores` has SVM's two balanced accuracies at each value."""
    settings = config(sweep={"svm.C": values}, n_splits=2, metrics=["balanced_accuracy"])
    rows = [
        {"dataset": "heart", "method": "svm", "split": split, "status": "ok", "balanced_accuracy": score}
        for pair in scores
        for split, score in enumerate(pair)
    ]
    table = score_table(rows).assign(**{"svm.C": np.repeat(list(map(as_text, values)), 2)})
    return table, settings, [resolve_source("heart", settings)], [resolve_method("svm", settings)]


def test_the_line_is_the_mean_and_the_band_one_standard_deviation():
    scores = [(0.8, 0.9), (0.5, 0.7), (None, None), (0.4, None)]
    figure = draw_sweep(*sweep_of([2, 1, 3, 4], scores))
    (axes,) = figure.axes
    line, hollow = axes.lines
    np.testing.assert_allclose(line.get_xydata(), [(1, 60), (2, 85), (3, np.nan), (4, np.nan)])
    assert [(text.xy, text.get_text()) for text in axes.texts] == [((4, 40), "1 of 2")]
    np.testing.assert_allclose(hollow.get_xydata(), [(4, 40)])
    band = axes.collections[0].get_paths()[0].vertices
    assert sorted(set(band[band[:, 0] == 1, 1])) == pytest.approx([60 - math.sqrt(200), 60 + math.sqrt(200)])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("C of SVM", "Balanced accuracy (%), mean ± s.d.")


@pytest.mark.parametrize(
    ("values", "scale", "places"),
    [
        ([0.01, 0.1, 1], "log", [0.01, 0.1, 1]),
        ([1, 3, 7], "linear", [1, 3, 7]),
        ([0, 0.01, 1], "linear", [1, 2, 3]),
        (["scale", 0.1, None], "linear", [0, 1, 2]),
    ],
)
def test_the_axis_suits_the_values(values, scale, places):
    (axes,) = draw_sweep(*sweep_of(values, [(0.5, 0.6)] * 3)).axes
    assert (axes.get_xscale(), list(axes.get_xticks())) == (scale, places)
    assert [label.get_text() for label in axes.get_xticklabels()] == [str(v).replace("None", "null") for v in values]


@pytest.mark.parametrize(("key", "focus"), [("svm.C", "logistic"), ("noise_features", "svm")])
def test_a_heat_map_has_the_means_of_the_swept_method_or_else_the_focus(key, focus):
    settings = config(sweep={key: [10, 1], "label_noise": [0, 0.2]}, n_splits=2, focus=focus)
    scores = {("10", "0"): (0.8, 0.9), ("10", "0.2"): (0.4, None), ("1", "0"): (0.5, 0.7), ("1", "0.2"): (None, None)}
    rows = [
        {"dataset": "heart", "method": name, "accuracy": score if name == "svm" else 0, key: x, "label_noise": y}
        for name in ("logistic", "svm")
        for (x, y), pair in scores.items()
        for score in pair
    ]
    methods = [resolve_method(name, settings) for name in ("logistic", "svm")]
    figure = draw_sweep(pd.DataFrame(rows), settings, [resolve_source("heart", settings)], methods)
    (axes,) = figure.axes
    written = {text.get_position(): text.get_text() for text in axes.texts}
    assert written == {(0, 0): "60.0", (1, 0): "85.0", (0, 1): "NA", (1, 1): "40.0\n1 of 2"}
    np.testing.assert_allclose(axes.images[0].get_array().filled(np.nan), [[60, 85], [np.nan, np.nan]])
    assert [label.get_text() for label in (*axes.get_xticklabels(), *axes.get_yticklabels())] == ["1", "10", "0", "0.2"]
    assert axes.get_ylabel() == "Label noise"
    assert figure.get_suptitle() == "Accuracy (%) of SVM\nUnshaded: some splits missing"


def test_values_stay_text_also_where_every_point_failed(tmp_path):
    write_sweep(*sweep_of(["=1+1", "$\\x{$", -1], [(None, None)] * 3), tmp_path)
    lines = (tmp_path / "sweep.csv").read_text().splitlines()
    assert [line.rpartition(",")[2] for line in lines[::2]] == ["svm.C", "'=1+1", "$\\x{$", "-1"]
    assert (tmp_path / "sweep.pdf").exists()
