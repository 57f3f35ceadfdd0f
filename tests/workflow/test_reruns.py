"""What Snakemake makes again. Which splits are due is the store's affair, and tested there."""

import shutil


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
    output = finished.run(target="all")
    assert "rule tabulate:" not in output
    assert "The page is results/report.html" in output


def test_one_core_and_two_give_the_same_accuracies_however_splits_are_dealt(finished):
    finished.config["methods"] = ["smile", "gmml"]
    assert finished.run(cores=1).count("localrule fit:") == 1
    first = {(row["method"], row["split"]): (row["accuracy"], row["params"]) for row in finished.scores()}
    shutil.rmtree(finished.folder / "results/cells")
    finished.config["method_definitions"] = {"smile": {"extends": "smile", "splits_per_job": 1}}
    assert finished.run("--config", "methods=[gmml,smile]", cores=2).count("localrule fit:") == 3
    assert {(row["method"], row["split"]): (row["accuracy"], row["params"]) for row in finished.scores()} == first
    assert set(finished.column("status")) == {"ok"}
