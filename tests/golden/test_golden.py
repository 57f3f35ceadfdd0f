"""Scores and choices are as recorded, and the cases reach all that can decide them. See docs/development.md."""

import ast
import functools
from dataclasses import fields

import coverage
import pytest

from golden import records
from golden.case import HERE, all_cases
from smilebench._files import PACKAGE
from smilebench.config.methods import catalogue
from smilebench.config.protocol import Protocol
from smilebench.metrics import METRICS

CASES = all_cases()
PAIRS = [pytest.param(case, method, id=f"{case.name}-{method}") for case in CASES for method in case.methods]


@pytest.fixture(scope="module")
def lines_run():
    return coverage.Coverage(config_file=HERE / "coverage.toml", data_file=None)


@pytest.fixture(scope="module")
def run(lines_run):
    @functools.cache
    def keys_and_results(case, *methods):
        with lines_run.collect():
            results = case.run(methods)
        return case.keys(), results

    return keys_and_results


@pytest.fixture(scope="module")
def selected(request):
    """The pairs that pytest was asked for, so that `-k gmml` fits nothing else."""
    items = [item for item in request.session.items if item.name.startswith("test_results_are_as_recorded[")]
    return {(item.callspec.params["case"], item.callspec.params["method"]) for item in items}


@pytest.fixture(scope="module")
def plans():
    return [case.dry_plan() for case in CASES]


@pytest.mark.parametrize(("case", "method"), PAIRS)
def test_results_are_as_recorded(run, selected, case, method):
    keys, results = run(case, *(name for name in case.methods if (case, name) in selected))
    if complaint := records.complaint(case, method, keys[method], results[method]):
        pytest.fail(complaint, pytrace=False)


def test_the_cases_run_every_line_that_can_decide_a_score(run, lines_run):
    for case in CASES:
        run(case, *case.methods)
    included, omitted = (_files_of(lines_run.get_option(option)) for option in ("run:include", "run:omit"))
    missed = []
    for file in sorted(included - omitted):
        text = file.read_text(encoding="utf-8")
        numbers = sorted(_deciding_lines(text).intersection(lines_run.analysis(str(file))[2]))
        missed += [
            f"{file.relative_to(PACKAGE)}:{number}: {text.splitlines()[number - 1].strip()}" for number in numbers
        ]
    if missed:
        advice = "Add a case that does or, if they cannot decide a score, excuse them in tests/golden/coverage.toml."
        pytest.fail("\n".join(["No golden case runs these lines:", *missed, advice]), pytrace=False)


def _files_of(patterns):
    """Each pattern must match, or a file that has moved would drop out unseen."""
    found = {pattern: list(PACKAGE.glob(pattern.removeprefix("*/smilebench/"))) for pattern in patterns}
    assert all(found.values()), found
    return {file for files in found.values() for file in files}


def _deciding_lines(text):
    """Those inside a function, since the rest run on import; but for refusals, the blocks that end by raising."""
    inside, refusing = set(), set()
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef):
            inside.update(range(node.body[0].lineno, node.end_lineno + 1))
        elif isinstance(node, ast.If | ast.ExceptHandler) and isinstance(node.body[-1], ast.Raise):
            refusing.update(range(node.lineno, node.body[-1].end_lineno + 1))
    return inside - refusing


@pytest.mark.parametrize("method", catalogue()["methods"])
def test_every_built_in_method_has_a_record_with_scores(method):
    files = records.RECORDS.glob(f"*/{method}.json")
    assert any('"status": "ok"' in file.read_text() for file in files), "Run `make golden`, or add a case."


@pytest.mark.parametrize("setting", [field.name for field in fields(Protocol)])
def test_the_cases_vary_every_setting_of_the_protocol(plans, setting):
    values = {getattr(plan.sources["data"].protocol, setting) for plan in plans}
    assert len(values) > 1, f"Add a case with another {setting} to tests/golden/cases."


@pytest.mark.parametrize("metric", list(METRICS))
def test_every_metric_has_a_record(metric):
    files = records.RECORDS.glob("*/*.json")
    assert any(f'"{metric}": ' in file.read_text() for file in files), f"Add {metric} to the metrics of a case."


def test_every_record_has_its_case():
    assert not records.without_a_case(), "Run `make golden`."
