import warm
from smilebench._files import PROJECT


def test_the_workflow_is_a_module_of_another_with_that_ones_config(workspace):
    example = (PROJECT / "examples/module/Snakefile").read_text(encoding="utf-8")
    workspace.write("Snakefile", example.replace("../..", str(PROJECT)))
    snakemake = [warm.python(), "-m", "snakemake", "--cores", "2"]
    assert "rule benchmark_fit:" in workspace.call(snakemake)
    assert workspace.column("dataset", output="benchmark") == ["sklearn_wdbc"] * 2
    assert "Logistic" in workspace.read("summary.md")
    assert not (workspace.folder / "results").exists()
    assert "rule benchmark_fit:" not in workspace.call(snakemake)
