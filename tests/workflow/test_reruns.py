"""What Snakemake makes again. Which splits are due is the store's affair, and tested there."""

import shutil

import smilebench


def test_a_table_is_never_stale(finished):
    first = finished.scores()
    shutil.rmtree(finished.folder / ".snakemake")
    output = finished.run("--config", "seed=1", cores=1)
    assert finished.read("results/table1.md") in output
    assert finished.column("accuracy") != [row["accuracy"] for row in first]

    # Back again: the cells wanted are now older than the table, and Snakemake remembers nothing.
    shutil.rmtree(finished.folder / ".snakemake")
    output = finished.run(target="results/table1.tex")
    assert "rule fit:" not in output
    assert finished.read("results/table1.md") in output
    assert finished.scores() == first


def test_a_deleted_page_is_made_again_alone(finished):
    (finished.folder / "results/report.html").unlink()
    output = finished.run("--dry-run", target="all")
    assert "rule write_report:" in output
    assert "rule tabulate:" not in output


def test_the_accuracies_are_the_same_however_splits_are_dealt(finished):
    finished.config["methods"] = ["gmml", "majority"]
    finished.config["method_definitions"] = {"gmml": {"extends": "gmml", "splits_per_job": 1}}
    assert finished.run(cores=2).count("localrule fit:") == 2
    table = {"three": {"path": str(finished.folder / "three.csv"), "label": "y"}}
    in_one_process = smilebench.evaluate(["gmml"], table, protocol="paper", n_splits=2, cv_folds=2).scores
    assert list(map(float, finished.column("accuracy", "gmml"))) == in_one_process["accuracy"].tolist()
    assert finished.column("params", "gmml") == in_one_process["params"].tolist()
