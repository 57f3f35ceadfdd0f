import json
import shutil
import sys

import yaml

from smilebench._files import PROJECT
from smilebench.evaluation.worker import LOG_LIMIT


def test_both_examples_run_and_an_edit_to_the_program_refits_it(workspace):
    shutil.copytree(PROJECT / "examples", workspace.folder / "examples")
    workspace.config = yaml.safe_load(workspace.read("examples/baselines.yaml")) | {"n_splits": 2}
    workspace.config["methods"].remove("knn")
    workspace.config["method_definitions"]["nearest_centroid"] = {
        "estimator": "sklearn.neighbors.NearestCentroid"
    }  # untuned
    workspace.run(cores=1)

    def accuracies(method):
        return list(map(float, workspace.column("accuracy", method, "results/example")))

    assert accuracies("centroid") == accuracies("nearest_centroid")  # awk against scikit-learn
    assert min(accuracies("fisher")) > 0.9
    assert sorted(json.loads(workspace.column("params", "fisher", "results/example")[0])) == ["neighbors", "power"]

    program = "examples/baselines/centroid.awk"
    workspace.write(program, workspace.read(program).replace("distance < smallest", "distance > smallest"))
    output = workspace.run("--dry-run")
    assert (output.count("rule fit_centroid:"), output.count("rule fit:")) == (1, 0)


RULE = """
ours = baseline({name!r})


rule fit_{mode}:
    input:
        ours.input,
    output:
        ours.output,
    log:
        ours.log,
    params:
        wrapper=ours.wrapper,
        python={python!r},
    shell:
        "{{params.wrapper}} {{params.python:q}} program.py {mode}"
"""

PROGRAM = """
import sys

mode, train, test, predictions = sys.argv[1:]
assert open(train).readline() == "x0,x1,x2,label,fold\\n"
header, *rows = open(test)
assert header == "x0,x1,x2\\n"
if mode == "fails":
    sys.exit("out of ideas")
if mode == "constant":
    for _ in range(300):
        print("chatter " * 12_500, file=sys.stderr)
counts = {"short": len(rows) - 1, "long": 10**6}
labels = ["cat" if mode == "unknown" else "1"] * counts.get(mode, len(rows))
open(predictions, "w").write("\\n".join(["label", *labels]))
"""


def test_bad_predictions_are_rejected_by_name_and_what_a_program_leaves_is_capped(workspace):
    names = {mode: mode for mode in ("short", "long", "unknown", "fails")} | {"constant": "../$(touch oops); {x} 'q'"}
    workspace.write("program.py", PROGRAM)
    for mode, name in names.items():
        workspace.write(f"{mode}.smk", RULE.format(name=name, mode=mode, python=sys.executable))
    workspace.define(**{name: {"rule": f"{mode}.smk"} for mode, name in names.items()})
    workspace.config |= {"n_splits": 1, "output_dir": "out; $put"}
    before = set(workspace.folder.iterdir())
    workspace.run()
    short, long, unknown, fails, constant = workspace.column("reason", output="out; $put")
    assert "31 predictions for 32 rows" in short
    assert "far too many for 32 rows" in long
    assert "unknown label 'cat'" in unknown
    assert "out of ideas" in fails
    assert constant == ""
    sizes = sorted(path.stat().st_size for path in (workspace.folder / "out; $put").rglob("*"))
    assert LOG_LIMIT <= sizes[-1] < 1.2 * LOG_LIMIT  # of 30 MB printed
    assert sizes[-2] < 100_000
    assert {path.name for path in set(workspace.folder.iterdir()) - before} == {
        "out; $put",
        ".snakemake",
        "settings.yaml",
    }
