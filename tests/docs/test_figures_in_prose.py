"""The figures of the README and of docs/results.md are those of the published files."""

import re
import runpy
from types import SimpleNamespace

import pandas as pd
import pytest

from smilebench._files import PROJECT
from smilebench.reporting.text import points

PUBLISHED = PROJECT / "results/published"


def text_of(name):
    return " ".join((PROJECT / name).read_text("utf-8").split())


def rows_of(markdown):
    lines = (re.sub(r" \[\w+\]", "", line) for line in markdown.splitlines() if line.startswith("|"))
    return [[entry.strip() for entry in line.strip("|").split("|")] for line in lines][2:]


def lacking(name, phrases):
    return [phrase for phrase in phrases if " ".join(phrase.split()) not in text_of(name)]


@pytest.fixture(scope="module")
def findings():
    return SimpleNamespace(**runpy.run_path(str(PROJECT / "tools/findings.py")))


def test_the_readme_has_the_published_table():
    *rows, distances = rows_of((PROJECT / "README.md").read_text("utf-8"))
    assert rows == rows_of((PUBLISHED / "table1.md").read_text("utf-8"))
    cells = pd.read_csv(PUBLISHED / "reproduction.csv")
    assert distances[1:] == list(map(points, cells["difference"].abs().groupby(cells["method"], sort=False).mean()))


def test_the_figures_on_the_papers_table():
    cells, leads = (pd.read_csv(PUBLISHED / name) for name in ("reproduction.csv", "statistics/focus.csv"))
    leads = leads.set_index("rival")
    ends = {name: f"{points(row.low)} to {points(row.high)}".replace("-", "−") for name, row in leads.iterrows()}
    phrases = [
        f"a difference in {(cells['p'] < 0.05).sum()} of the {cells['p'].count()} published cells",
        f"{ends['r2lml']} points over R2LML, {ends['gmml']} over GMML and {ends['snc']} over SNC",
        f"regression averages {points(leads.at['logistic', 'rival_mean'])} and the SVM",
    ]
    assert lacking("docs/results.md", phrases) == []


def test_the_figures_on_the_suite(findings):
    def spelt(baseline, name, **options):
        row = findings.against(baseline, **options).loc[name]
        return points(row["difference"]), f"{points(row['low'])} to {points(row['high'])}"

    gains = findings.against("knn").query("family == 'methods'")
    assert list(gains["verdict"]) == ["better"] * 15
    span = f"by {points(gains['difference'].min())} to {points(gains['difference'].max())} points of accuracy"
    phrases = [
        span,
        findings.leaderboard(),
        findings.against_the_classifiers(),
        "adds {} points of accuracy (95% interval {})".format(*spelt("kernel_ridge", "rfm")),
        "adds {} points of balanced accuracy ({})".format(*spelt("kernel_ridge", "rfm", metric="balanced_accuracy")),
        "is {} points above k-NN ({})".format(*spelt("knn", "smile_softmax", only_new=True)),
        "{} above SMILE ({})".format(*spelt("smile", "smile_softmax", only_new=True)),
    ]
    assert lacking("docs/results.md", phrases) == []
    assert lacking("README.md", [span, f"SVM gains {spelt('knn', 'svm')[0]} points"]) == []
