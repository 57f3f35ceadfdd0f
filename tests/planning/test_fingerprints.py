from pathlib import Path

import pytest

from configs import merged
from smilebench._errors import SetupError
from smilebench.planning import _code
from smilebench.planning._code import code_of, files_named_in
from smilebench.planning._manifest import plan_run
from workflows import COUNTING


def files_behind(monkeypatch, module):
    seen = []
    monkeypatch.setattr(_code, "_hash", lambda path: seen.append(path.name))
    code_of([module])
    return set(seen)


@pytest.mark.parametrize(
    "statement",
    [
        "import pack.deep",
        "from pack import deep",
        "from pack.deep import X",
        "from pack import near",
        "def f():\n import pack.deep",
    ],
)
def test_a_local_import_counts_however_it_is_written(inside, statement):
    inside.write("method.py", statement)
    inside.write("pack/__init__.py", "")
    inside.write("pack/near.py", "from . import deep")
    inside.write("pack/deep.py", "X = 1")
    before = code_of(["method"])
    inside.write("pack/unused.py", "Y = 1")
    assert code_of(["method"]) == before
    inside.write("pack/deep.py", "X = 2")
    assert code_of(["method"]) != before


def test_a_learner_depends_on_its_kernels_and_on_no_other_learner(inside, monkeypatch):
    inside.write("method.py", "from smilebench import SMILE")
    files = files_behind(monkeypatch, "method")
    assert {"_smile.py", "_simd.py", "_base.py"} <= files
    assert "_lmnn.py" not in files


def test_the_shared_code_is_all_between_data_and_score(monkeypatch):
    files = files_behind(monkeypatch, "smilebench.evaluation._solve")
    assert {"_splits.py", "_preprocess.py", "_tuning.py", "_neighbors.py", "_scoring.py"} <= files
    assert "_smile.py" not in files


def test_libraries_count_by_version(inside):
    inside.write("method.py", "import metric_learn, json, jinja2")
    assert {name.lower() for name in code_of(["method"]).versions} >= {
        "metric-learn",
        "jinja2",
        "numpy",
        "scikit-learn",
    }


def test_a_rule_depends_on_the_files_it_names_and_on_their_imports(inside):
    inside.write("theirs/a.smk", 'conda: "env.yaml"\nshell: "python theirs/run.py --fast"')
    for name, text in {"env.yaml": "", "run.py": "import util", "util.py": ""}.items():
        inside.write(f"theirs/{name}", text)
    files = files_named_in(Path("theirs/a.smk"))
    assert [file.name for file in files] == ["a.smk", "env.yaml", "run.py"]
    before = code_of(files=files)
    inside.write("theirs/util.py", "X = 1")
    assert code_of(files=files) != before


def folders(workspace, definition, **overrides):
    workspace.define(mine=definition)
    return [cell["folder"] for cell in plan_run(merged(**workspace.config | overrides))["cells"]]


def test_wording_and_the_order_of_a_grid_change_no_fingerprint(inside):
    inside.write("counting.py", COUNTING)
    plain = {"estimator": "counting.Counting", "grid": {"n_neighbors": [1, 3], "tag": ["a", "b"]}}
    reworded = plain | {"grid": {"tag": ["b", "a"], "n_neighbors": [3, 1]}, "title": "Mine", "notes": ["Good."]}
    assert folders(inside, plain) == folders(inside, reworded, focus="mine", neighbors=7)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"train_fraction": 0.5},
        {"stratify": True},
        {"preprocessing": []},
        {"cv_folds": 3},
        {"neighbors": 3},
    ],
)
def test_each_part_of_the_protocol_changes_the_fingerprint(inside, change):
    assert folders(inside, {"extends": "knn1"}) != folders(inside, {"extends": "knn1"}, **change)


def test_an_edited_published_file_stops_the_run(inside):
    inside.write("data/raw/heart/heart.dat", "1 2 3")
    with pytest.raises(SetupError, match="not the published file"):
        plan_run(merged(methods=["majority"]))
