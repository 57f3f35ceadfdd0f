"""What pyproject.toml and envs/ declare, and the filters that make a deprecation fail a test."""

import ast
import subprocess
import sys
import tomllib
import warnings
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from smilebench._files import PROJECT

PYPROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = PYPROJECT["project"]["optional-dependencies"]
NEEDED = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
OPTIONAL = [Requirement(line) for line in (*EXTRAS["parquet"], *EXTRAS["slurm"])]


def pins(name):
    lines = (PROJECT / "envs" / name).read_text(encoding="utf-8").splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def version_after(operator, requirement):
    return next((clause.version for clause in requirement.specifier if clause.operator == operator), None)


def test_the_oldest_versions_are_the_declared_lower_bounds():
    declared = [*NEEDED, *OPTIONAL, *map(Requirement, PYPROJECT["build-system"]["requires"])]
    bounds = {each.name: version_after(">=", each) for each in declared if not each.marker}
    assert {pin.name: version_after("==", pin) for pin in pins("oldest.txt")} == bounds


def test_every_dependency_is_pinned_within_its_bounds():
    pinned = {pin.name: version_after("==", pin) for pin in pins("requirements.txt") if applies(pin)}
    assert [each.name for each in filter(applies, NEEDED) if pinned.get(each.name, "0") not in each.specifier] == []


def test_no_package_is_pinned_in_both_files():
    assert not {pin.name for pin in pins("requirements.txt")} & {pin.name for pin in pins("requirements-dev.txt")}


def applies(requirement):
    return not requirement.marker or requirement.marker.evaluate()


def test_every_library_that_the_source_imports_is_declared():
    imported = set()
    for file in (PROJECT / "workflow").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"smilebench", "pydantic_core"}  # which pydantic pins
    distributions = {canonicalize_name(providers.get(name, [name])[0]) for name in libraries}
    declared = (*NEEDED, *OPTIONAL, *map(Requirement, EXTRAS["embeddings"]))
    assert distributions <= {each.name for each in declared}


@pytest.mark.parametrize("category", [DeprecationWarning, FutureWarning])
def test_a_deprecation_in_our_code_is_an_error_here_and_in_a_job(category):
    with pytest.raises(category):
        warnings.warn_explicit("old", category, "_job.py", 1, module="smilebench.pipeline.job")
    program = f"import warnings; __name__ = 'smilebench.pipeline.job'; warnings.warn('old', {category.__name__})"
    job = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (job.returncode, job.stderr.splitlines()[-1]) == (1, f"{category.__name__}: old")
