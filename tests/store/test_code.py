"""Which code a result depends on, and how it is hashed."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs import settings_of
from smilebench.config.methods import catalogue
from smilebench.config.settings import Settings
from smilebench.store.code import method_code
from smilebench.store.fingerprint.code_text import bare_python

PROGRAM = ["import os", "def f(x):", "    y = x + 1", "    return y, '# kept'", "class A:", "    z = f(2)"]
remarks = st.text("abc #'\"é\\", max_size=8)


def code(module="method"):
    return method_code(Settings(estimator=f"{module}.Estimator"))


@given(st.lists(st.tuples(st.none() | remarks, st.booleans(), st.booleans()), min_size=6, max_size=6))
def test_comments_docstrings_and_blank_lines_are_no_code(decorations):
    lines = []
    for line, (comment, blank, docstring) in zip(PROGRAM, decorations, strict=True):
        lines.append(line if comment is None else f"{line}  # {comment}")
        lines += ['    """Sömé', '    words."""  # more'] * (docstring and line.endswith(":")) + ["  "] * blank
    assert bare_python("\n".join(lines).encode()) == "\n".join(PROGRAM).encode()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = '# a'", "x = '# b'"),
        ('x = """a\n\nb"""', 'x = """a\nb"""'),
        ('x = """a \nb"""', 'x = """a\nb"""'),
        ('x = f"""{1}\n# a\n"""', 'x = f"""{1}\n# b\n"""'),
        ("if a:\n  b\n  c", "if a:\n  b\nc"),
        ('def f(): "é"; return 1', 'def f(): "é"; return 2'),
    ],
)
def test_text_that_only_looks_like_a_remark_is_code(one, other):
    assert bare_python(one.encode()) != bare_python(other.encode())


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
    before = code().version
    inside.write("pack/unused.py", "Y = 1")
    assert code().version == before
    inside.write("pack/deep.py", "X = 2")
    assert code().version != before


def test_a_learner_depends_on_its_kernels_and_on_no_other_learner(inside):
    inside.write("method.py", "from smilebench import SMILE")
    files = {Path(file).name for file in code().files}
    assert {"_smile.py", "simd.py", "base.py"} <= files
    assert "_lmnn.py" not in files


@pytest.mark.parametrize("name", sorted(catalogue()["methods"].keys() - {"gmml"}))
def test_an_edit_to_one_learner_leaves_the_others_alone(name):
    assert "_gmml.py" not in {Path(file).name for file in method_code(settings_of(name)).files}


def test_libraries_count_by_version(inside):
    inside.write("method.py", "import metric_learn, json, jinja2")
    assert {name.lower() for name in code().libraries} >= {"metric-learn", "jinja2", "numpy", "scikit-learn"}


def test_a_rule_depends_on_the_files_it_names_and_on_their_imports(inside):
    inside.write("theirs/a.smk", 'conda: "env.yaml"\nshell: "python theirs/run.py --fast"')
    for name, text in {"env.yaml": "", "run.py": "import util", "util.py": ""}.items():
        inside.write(f"theirs/{name}", text)
    before = method_code(Settings(rule="theirs/a.smk"))
    assert {Path(file).name for file in before.files} >= {"a.smk", "env.yaml", "run.py", "util.py"}
    inside.write("theirs/a.smk", "# Their method\n" + inside.read("theirs/a.smk"))
    assert before.is_unchanged()
    inside.write("theirs/util.py", "X = 1")
    assert not before.is_unchanged()


def test_a_users_method_follows_the_version_of_the_learner_that_it_builds_on(inside, monkeypatch):
    inside.write("method.py", "from smilebench.learners import GMML")
    nested = Settings("sklearn.pipeline.make_pipeline", params={"step": {"estimator": "smilebench.learners.GMML"}})
    before = code().version, method_code(nested).version
    monkeypatch.setitem(catalogue()["methods"]["nca"], "version", 99)
    assert (code().version, method_code(nested).version) == before
    monkeypatch.setitem(catalogue()["methods"]["gmml"], "version", 99)
    assert {code().version, method_code(nested).version}.isdisjoint(before)
