"""Each dataset's gain over the plain distance, and the sentence on a pattern."""

from dataclasses import replace

import pandas as pd
import pytest

from reporting.synthetic import dataset, make_run, method, page_of
from smilebench.config.settings import Settings
from smilebench.reporting.statistics.analysis import Analysis

KNN = method("knn", role="control", neighbors=[1, 3], settings=Settings("sklearn.preprocessing.FunctionTransformer"))
VOTERS = [method(name, neighbors=[1, 3]) for name in "abc"]


def run_with(gains):
    """Dataset i has i + 1 features. Method b gains gains[i], a one point less, and c ten more."""
    cells, sources = {}, []
    for place, gain in enumerate(gains):
        levels = {"a": gain - 1, "b": gain, "c": gain + 10, "smile": 20, "knn": 0}
        cells[f"d{place}"] = {name: [50 + level] * 2 for name, level in levels.items()}
        source = dataset(f"d{place}")
        sources.append(replace(source, summary=replace(source.summary, columns=place + 1, rows=100 + place % 2)))
    return make_run(cells, [KNN, *VOTERS], sources)


def test_the_page_has_each_gain_beside_the_datasets_size(tmp_path):
    page = page_of(run_with([1, -2, 3]), tmp_path)
    assert "The median of 3 learners is above knn on 2 of 3 datasets, and below on 1. The datasets are too few" in page
    assert "d2 100 3 2 +3.0 +2.0 +3.0 +13.0 d0 100 1 2 +1.0" in page
    saved = pd.read_csv(tmp_path / "statistics/gains.csv").set_index(["dataset", "method"])
    assert saved.loc["d1", "c"].to_dict() == {"gain": pytest.approx(8), "rows": 101, "features": 2, "classes": 2}


@pytest.mark.parametrize(
    ("gains", "pattern"),
    [
        # Two neighbours are swapped, so ρ = 1 - 6 · 2 / (12 · 143).
        (
            [1, 0, *range(2, 12)],
            "rises with the number of features (Spearman's ρ = 0.99, Holm's p < 0.001); no link is",
        ),
        (range(12, 0, -1), "falls with the number of features (Spearman's ρ = −1.00"),
        (
            [1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1],
            "No link is found between the median gain and the number of rows or feat",
        ),
        ([2] * 12, "too few, or too alike"),
    ],
)
def test_the_pattern_is_what_the_ranks_show(gains, pattern):
    assert pattern in Analysis(run_with(gains)).gains.pattern()


def test_two_datasets_get_no_such_section(tmp_path):
    assert "Where a metric helps" not in page_of(run_with([1, 2]), tmp_path)
