"""`reuse`, and the command that tells whether a stored run is of today's code."""

import json
import shutil
from pathlib import Path

import pytest

import smilebench
from smilebench.cli import main
from stages import due, plan_of, run_stages

BOTH = [0, 1]


@pytest.fixture
def earlier(inside):
    """A finished run in earlier/, which the workspace's config then reuses."""
    inside.config |= {"methods": ["knn1", "majority"]}
    run_stages(inside, output_dir="earlier")
    inside.config["reuse"] = "earlier"
    return inside


def as_snapshot(folder):
    for name in ("cells", "datasets", "splits"):
        shutil.rmtree(Path(folder, name))


def edit_provenance(folder, edit):
    path = Path(folder, "provenance.json")
    provenance = json.loads(path.read_text())
    edit(provenance)
    path.write_text(json.dumps(provenance))


def test_only_what_is_new_is_fitted_and_the_run_stands_alone(earlier):
    assert due(earlier, methods=["knn1", "logistic"], n_splits=3) == {"knn1@three": [2], "logistic@three": [0, 1, 2]}
    run_stages(earlier, n_splits=3)
    predictions = smilebench.load("earlier").predictions("three", "knn1", 1)
    shutil.rmtree("earlier")
    assert smilebench.load("results").predictions("three", "knn1", 1).equals(predictions)


def test_a_snapshot_supplies_scores_and_says_that_it_has_no_predictions(earlier):
    as_snapshot("earlier")
    assert run_stages(earlier).needed_datasets() == []
    assert smilebench.load("results").scores.equals(smilebench.load("earlier").scores)
    for folder in ("earlier", "results"):
        with pytest.raises(smilebench.SetupError, match="holds no predictions"):
            smilebench.load(folder).predictions("three", "knn1", 0)


@pytest.mark.parametrize(
    ("overrides", "fitted", "note"),
    [
        ({"seed": 1}, {"knn1", "majority"}, "seed is 1 here and 0 there"),
        ({"neighbors": 3}, {"knn1"}, "neighbors is [3] here and [1] there"),
        ({"dataset_definitions": {"three": {"path": "four.csv", "label": "y"}}}, {"knn1", "majority"}, "data differs"),
    ],
)
def test_a_mismatch_is_named_and_fitted(earlier, overrides, fitted, note):
    plan = plan_of(earlier, **overrides)
    assert {cell.method for cell in plan.cells if cell.due} == fitted
    (line,) = plan.notes()
    assert note in line
    assert plan.footnotes == []


@pytest.mark.parametrize(
    ("there", "here", "is_reused"),
    [(49, None, True), (None, 48, True), (60, 50, True), (48, None, False), (None, 47, False), (40, 45, False)],
)
def test_train_rows_that_draw_no_sample_count_as_none(inside, there, here, is_reused):
    """The training side has 48 rows."""
    inside.config |= {"methods": ["knn1"]}
    run_stages(inside, output_dir="earlier", train_rows=there)
    assert due(inside, reuse="earlier", train_rows=here) == ({} if is_reused else {"knn1@three": BOTH})
    if is_reused:
        run_stages(inside, train_rows=here)
        assert smilebench.load("results").table().equals(smilebench.load("earlier").table())


def test_a_failed_split_is_not_reused(earlier):
    run = smilebench.load("earlier")
    run.scores.loc[1, "status"] = "failed"
    run.save("earlier")
    assert due(earlier) == {"knn1@three": [1]}


def test_of_several_runs_each_gives_what_it_has(earlier):
    run_stages(earlier, reuse=None, methods=["logistic"], output_dir="other")
    plan = plan_of(earlier, reuse=["earlier", "other"], methods=["knn1", "logistic"])
    assert [set(cell.reused.values()) for cell in plan.cells] == [{"earlier"}, {"other"}]


def test_a_result_keeps_its_origin_however_often_it_is_passed_on(earlier):
    as_snapshot("earlier")
    edit_provenance("earlier", lambda old: [origin["versions"].update(numpy="1.0") for origin in old["origins"]])
    run_stages(earlier, output_dir="second")
    plan = run_stages(earlier, reuse="second", output_dir="third")
    assert {origin.versions["numpy"] for origin in smilebench.load("third").provenance.origins} == {"1.0"}
    assert "1.0 there" in plan.footnotes[0]


@pytest.mark.parametrize(
    "edit",
    [lambda old: old["origins"][0].update(code="2"), lambda old: old["origins"][0].update(pipeline="2")],
)
def test_the_check_sees_a_stale_snapshot(earlier, edit):
    as_snapshot("earlier")
    check = ["plan", "--check", "--configfile", "earlier/run.yaml", "--config", "reuse=earlier", "output_dir=new"]
    assert main(check) == 0
    edit_provenance("earlier", edit)
    assert main(check) == 1


def test_a_run_that_supplies_nothing_needed_gets_no_footnote_and_none_has_an_absolute_path(earlier):
    run_stages(earlier, reuse=None, neighbors=3, output_dir="other")
    folders = [str(earlier.folder / name) for name in ("other", "earlier")]
    run_stages(earlier, reuse=folders)
    table = earlier.read("results/table1.md")
    assert ("earlier" in table, "anew" in table, str(earlier.folder) in table) == (True, False, False)
    assert plan_of(earlier, reuse=folders[0]).notes() == [
        "Not reused, and so fitted: knn1, because its settings differ (neighbors is [1] here and [3] there)."
    ]


def test_the_published_table_and_a_dataset_of_ones_own_give_one_line_and_no_footnote_on_the_rest(inside):
    inside.config |= {"methods": ["knn1", "majority"], "n_splits": 10, "cv_folds": 10, "reuse": "published"}
    plan = run_stages(inside, datasets=["heart", "three", "four"])
    assert {cell.dataset for cell in plan.cells if cell.due} == {"three", "four"}
    assert plan.not_reused == ["Not reused, and so fitted: three, four, because the reused runs have no such dataset."]
    assert all("other libraries" in note for note in smilebench.load("results").provenance.notes)
