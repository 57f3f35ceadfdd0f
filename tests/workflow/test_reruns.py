import json
import shutil

from workflows import COUNTING, counting


def test_only_what_changed_is_fitted(workspace):
    workspace.define(a=counting("a"))
    assert "| three" in workspace.run()
    assert workspace.fits() == ["a:3"] * 2
    assert "Nothing to be done" in workspace.run()

    workspace.write("other.py", "import helper\n" + COUNTING)
    workspace.write("helper.py", "")
    workspace.define(a=counting("a"), b=counting("b", "other"))
    workspace.config["datasets"] = ["three", "four"]
    assert workspace.run().count("localrule fit:") == 3
    assert workspace.fits() == sorted(["a:4", "b:3", "b:4"] * 2)

    workspace.config |= {"methods": ["b", "a"], "datasets": ["four", "three"]}
    assert "localrule fit:" not in workspace.run()
    assert (workspace.column("dataset")[0], workspace.column("method")[0]) == ("four", "b")

    workspace.config["datasets"] = ["three"]
    workspace.write("helper.py", "EDITED = True\n")
    workspace.run()
    assert workspace.fits() == ["b:3"] * 2

    workspace.config |= {"methods": ["a"], "datasets": ["three", "four"]}
    workspace.write_data("four", 4, seed=1)
    workspace.run()
    assert workspace.fits() == ["a:4"] * 2


def test_a_table_is_never_stale(workspace):
    workspace.define(a=counting("a", n_neighbors=1), b=counting("b"))
    workspace.run()
    first = workspace.column("accuracy")
    workspace.fits()

    workspace.define(a=counting("a", n_neighbors=40), b=counting("b"))
    shutil.rmtree(workspace.folder / ".snakemake")
    workspace.run()
    assert workspace.fits() == ["a:3"] * 2
    assert workspace.column("accuracy") != first

    # Back again: the cells wanted are now older than the table, and Snakemake remembers nothing.
    workspace.define(a=counting("a", n_neighbors=1), b=counting("b"))
    shutil.rmtree(workspace.folder / ".snakemake")
    workspace.run(target="results/table1.md")
    assert workspace.fits() == []
    assert workspace.column("accuracy") == first


def test_another_protocol_or_shared_code_refits_and_leaves_other_runs_alone(workspace):
    workspace.use_own_copy_of_the_project()
    workspace.define(a=counting("a"))
    workspace.run()
    first = workspace.scores()
    workspace.fits()

    workspace.run("--config", "seed=1", "output_dir=results/other")
    assert workspace.fits() == ["a:3"] * 2
    assert workspace.column("accuracy", output="results/other") != workspace.column("accuracy")
    assert "Nothing to be done" in workspace.run()
    assert workspace.scores() == first

    with (workspace.project / "workflow/smilebench/datasets/_preprocess.py").open("a") as file:
        file.write("EDITED = True\n")
    workspace.run()
    assert workspace.fits() == ["a:3"] * 2


def test_one_core_and_two_give_the_same_accuracies_however_splits_are_dealt(workspace):
    workspace.config["methods"] = ["smile", "lmnn"]
    workspace.run(cores=1)
    workspace.config["method_definitions"] = {"smile": {"extends": "smile", "splits_per_job": 1}}
    assert workspace.run("--config", "output_dir=two", "methods=[lmnn,smile]", cores=2).count("localrule fit:") == 3
    for method in ("smile", "lmnn"):
        for column in ("accuracy", "params"):
            assert workspace.column(column, method) == workspace.column(column, method, "two")
    assert set(workspace.column("status")) == {"ok"}


def test_reuse_fits_only_what_is_new_or_different(workspace):
    workspace.define(a=counting("a"), b=counting("b"))
    workspace.run()
    workspace.fits()

    workspace.define(a=counting("a"), b=counting("b", n_neighbors=5), c=counting("c"))
    output = workspace.run("--config", "reuse=results", "output_dir=later", target="all")
    assert workspace.fits() == sorted(["b:3", "c:3"] * 2)
    assert "b is fitted anew, because its settings differ" in output
    assert workspace.scores("later")[:2] == workspace.scores()[:2]
    assert "Taken from results" in workspace.read("later/table1.md")
    assert [cell["reused_from"] for cell in json.loads(workspace.read("later/provenance.json"))["cells"]] == [
        "results",
        None,
        None,
    ]

    shutil.rmtree(next(workspace.folder.glob("later/cells/three/c-*")))
    workspace.run("--config", "reuse=results", "output_dir=later", target="all")
    assert workspace.fits() == ["c:3"] * 2

    (workspace.folder / "later/report.html").unlink()
    assert "localrule fit:" not in workspace.run("--config", "reuse=results", "output_dir=later", target="all")
    assert (workspace.folder / "later/report.html").exists()
