"""tuning.md, .tex and .csv."""

import json
from collections import Counter
from dataclasses import replace

from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

import smilebench
from reporting.synthetic import dataset, make_run, markdown_rows, method, page_of, said, table_files
from smilebench.config.settings import Settings

RANGE = {"C": {"log": [0.01, 100]}}


def test_each_methods_row_agrees_with_the_candidates_that_it_was_tuned_on(tmp_path):
    methods = {
        "mine": {"estimator": LogisticRegression(), "grid": RANGE},
        "map": {"estimator": PCA(), "grid": {"n_components": [1, 2]}, "neighbors": [1, 3]},
        "majority": "majority",
    }
    run = smilebench.evaluate(methods, ["sklearn_wdbc"], protocol="standard", n_splits=3, budget=3)
    files = table_files(run, tmp_path)
    rows = markdown_rows(files["tuning.md"])
    assert run.tuning("sklearn_wdbc", "mine")["C"].nunique() == 3
    chosen = Counter(json.loads(text)["C"] for text in run.scores.query("method == 'mine'")["params"])
    value = max(sorted(chosen), key=chosen.get)
    assert rows["mine"] == ["C: 0.01 to 100 on a log scale", "3", f"C = {value} ({chosen[value]} of 3)"]
    assert rows["map"][:2] == ["n_components: 1, 2; k: 1, 3", "2"]
    assert rows["Majority"] == ["Not tuned", "1", "–"]
    assert all("0.01 to 100 on a log scale" in files[f"tuning.{suffix}"] for suffix in ("tex", "csv"))


def test_wide_data_fixed_candidates_and_programs_are_told_apart(tmp_path):
    settings = Settings(grid=RANGE, first_candidates=[{"C": 1}], budget=10, wide_budget=4)
    wide = dataset("wide")
    wide = replace(wide, summary=replace(wide.summary, is_wide=True))
    methods = [method("a", settings=settings), method("b", settings=Settings(rule="b.smk"))]
    run = make_run({name: {"a": [70], "b": [70]} for name in ("d", "wide")}, methods, [wide])
    rows = markdown_rows(table_files(run, tmp_path)["tuning.md"])
    assert rows["a"][:2] == ["C: 0.01 to 100 on a log scale; always tried: C = 1", "10 (on wide data 4)"]
    assert rows["b"][:2] == ["Its own program does any tuning", "NA"]


def test_a_range_has_no_edge(tmp_path):
    settings = Settings(grid=RANGE, budget=4)
    run = make_run({"d": {"a": [70] * 4}}, [method("a", settings=settings)])
    largest = settings.candidates(is_wide=False)[-1]
    run.scores["params"] = json.dumps(largest)
    assert "edge" not in said(run)
    page = page_of(run, tmp_path)
    assert f"{largest['C']} (4)" in page
    assert "mostly the" not in page
