"""The figures of the README, docs/results.md and docs/theory.md are those of the published files.

Each test spells a passage's phrases from the data. A figure that no phrase accounts for fails it too.
"""

import json
import re
import runpy
from types import SimpleNamespace

import pandas as pd
import pytest

from smilebench._files import PROJECT
from smilebench.reporting.text import points

PUBLISHED = PROJECT / "results/published"
FIGURE = re.compile(r"\d[\d,]*\.\d+")


def passage(name, start, end=None):
    """On one line, without its examples and the addresses of its links."""
    text = re.sub(r"(?s)```.*?```|(?<=\])\([^)]*\)", "", (PROJECT / name).read_text("utf-8"))
    text = " ".join(text.split())
    return text[text.index(start) : text.index(end) if end else None]


def assert_says(text, *phrases, also_known=()):
    for phrase in (" ".join(phrase.split()) for phrase in phrases):
        assert phrase in text
        text = text.replace(phrase, "")
    assert [figure for figure in FIGURE.findall(text) if figure not in also_known] == []


def rows_of(markdown):
    lines = (re.sub(r" \[\w+\]", "", line) for line in markdown.splitlines() if line.startswith("|"))
    return [[entry.strip() for entry in line.strip("|").split("|")] for line in lines][2:]


def read(name, index=None):
    return pd.read_csv(PUBLISHED / f"{name}.csv", index_col=index)


def by_dataset(run, column="accuracy"):
    return read(f"{run}/statistics/cells").pivot_table(column, "dataset", "method")


def averages(run, column="accuracy"):
    return by_dataset(run, column).mean().map(points)


def span(low, high):
    return f"{points(low)} to {points(high)}".replace("-", "−")


@pytest.fixture(scope="module")
def findings():
    return SimpleNamespace(**runpy.run_path(str(PROJECT / "tools/findings.py")))


@pytest.fixture(scope="module")
def gain(findings):
    def spelt(name, baseline="knn", **options):
        row = findings.against(baseline, **options).loc[name]
        return SimpleNamespace(mean=points(row["difference"]), ends=span(row["low"], row["high"]))

    return spelt


@pytest.fixture(scope="module")
def every_learner_gains(findings):
    gains = findings.against("knn").query("family == 'methods'")
    assert list(gains["verdict"]) == ["better"] * 15
    return f"tuned k-NN, by {span(gains['difference'].min(), gains['difference'].max())} points of accuracy"


def test_the_readme_has_the_published_table():
    *rows, distances = rows_of((PROJECT / "README.md").read_text("utf-8"))
    assert rows == rows_of((PUBLISHED / "table1.md").read_text("utf-8"))
    cells = read("reproduction")
    assert distances[1:] == list(map(points, cells["difference"].abs().groupby(cells["method"], sort=False).mean()))


def test_the_headlines(gain, every_learner_gains):
    seen, unseen = (gain("adapter", "unlearned", run=run, only_new=True) for run in ("embeddings", "unseen_classes"))
    in_the_paper = read("reproduction").query("method == 'smile'")["published_mean"].mean()
    svm = f"tuned SVM gains {gain('svm').mean}"
    assert_says(passage("docs/results.md", "# Results", "## The suite"), every_learner_gains, svm)
    assert_says(
        passage("README.md", "## Findings", "## The paper's table"),
        every_learner_gains,
        svm,
        f"{averages('.')['smile']} against the paper's {points(in_the_paper)}",
        f"In the suite it gains {gain('smile').mean} points",
        f"adds {seen.mean} and {unseen.mean} points of MAP@R",
    )


def test_the_suite(findings, gain):
    accuracy, auc, balanced = (
        gain("rfm", "kernel_ridge", metric=metric) for metric in ("accuracy", "roc_auc", "balanced_accuracy")
    )
    over_knn, over_smile = (gain("smile_softmax", baseline, only_new=True) for baseline in ("knn", "smile"))
    medians = read("suite/statistics/gains").groupby("dataset")["gain"].median().round(1)
    assert_says(
        passage("docs/results.md", "## The suite", "## Against the paper"),
        findings.leaderboard(),
        findings.against_the_classifiers(),
        f"NCA gains most, {gain('nca').mean} points",
        f"adds {accuracy.mean} points of accuracy (95% interval {accuracy.ends}) and {auc.mean} of ROC AUC",
        f"adds {balanced.mean} points of balanced accuracy ({balanced.ends})",
        f"It gains {gain('smile').mean} points over k-NN",
        f"is {over_knn.mean} points above k-NN ({over_knn.ends}) and {over_smile.mean} above SMILE ({over_smile.ends})",
        f"above k-NN on {(medians > 0).sum()} of 75 datasets, and below on {(medians < 0).sum()}",
    )


def test_against_the_paper():
    """The side experiments are not published; their commands stand with them."""
    cells = read("reproduction")
    distance = cells["difference"].abs().groupby(cells["method"]).mean().map(points)
    text = passage("docs/results.md", "## Against the paper", "## SMILE against")
    assert_says(
        re.sub("With 100 iterations.*We keep the cap|The likely cause.*That is no proof", "", text),
        f"a difference in {(cells['p'] < 0.05).sum()} of the {cells['p'].count()} published cells",
        *(f"**{name.upper()}**, by {distance[name]}" for name in ("snc", "dmpl", "itml")),
    )


def test_smile_against_its_rivals_and_the_controls(findings):
    leads, ranks = read("statistics/focus", "rival"), read("statistics/ranks", "method")["mean_rank"]
    ends = {name: span(row.low, row.high) for name, row in leads.iterrows()}
    mean, balanced = averages("."), averages(".", "balanced_accuracy")
    climate = by_dataset(".", "balanced_accuracy").loc["climate"].map(points)
    p = findings.against("smile", ".", "balanced_accuracy").at["logistic", "p"]
    assert leads.at["dmpl", "p_equivalent"] > 0.99
    assert_says(
        passage("docs/results.md", "## SMILE against", "## Rows of unit length"),
        f"mean rank, {ranks['dmpl']:.2f} against {ranks['smile']:.2f}",
        "with a probability above 0.99",
        f"{ends['r2lml']} points over R2LML, {ends['gmml']} over GMML and {ends['snc']} over SNC",
        f"regression averages {mean.logistic} and the SVM {mean.svm}, against SMILE's {mean.smile}",
        f"5-NN averages {mean.knn5}",
        f"1-NN averages {mean.knn1}",
        f"nearest centroid ({balanced.nearest_centroid})",
        f"SMILE ({balanced.smile}) leads logistic regression ({balanced.logistic})",
        f"{climate.smile} against {climate.logistic}",
        f"(p = {p:.2f})",
    )


def test_on_equal_terms():
    mean, scores = averages("fair"), read("fair/scores")
    rivals = read("fair/statistics/focus", "rival").query("family == 'methods'")
    ten, gains = by_dataset("fair").mean()[["smile", *rivals.index]], read("fair/statistics/euclidean", "method")
    open_ends = rivals.query("p_equivalent < 0.95")["high"]
    iterations = scores.query("method == 'nca'")["params"].map(lambda chosen: json.loads(chosen)["max_iter"])
    assert set(rivals["verdict"]) == {"undecided"}
    assert set(rivals.index) - set(open_ends.index) == {"nca", "itml", "rvml", "snc"}
    assert list(gains.query("verdict != 'undecided'").index) == ["nca"]
    assert_says(
        passage("docs/results.md", "## On equal terms", "## Embeddings"),
        f"lie within {points(ten.max() - ten.min())}",
        f"SNC leads with {mean.snc}, before RVML with {mean.rvml}, SMILE with {mean.smile} and NCA with {mean.nca}",
        f"regression averages {mean.logistic}, the SVM {mean.svm} and plain k-NN {mean.knn}",
        f"a lead of {span(open_ends.min(), open_ends.max())} points",
        f"gain {span(gains['difference'].min(), gains['difference'].max())} points",
        f"NCA's gain, {points(gains.at['nca', 'difference'])} ({span(*gains.loc['nca', ['low', 'high']])})",
        f"in {(iterations <= 4).sum()} of 120 splits",
        f"in {(scores['neighbors'] == 127).sum()} of {scores['neighbors'].count()} splits",
    )


def test_embeddings(findings):
    seen, unseen = (by_dataset(run, "map_at_r") for run in ("embeddings", "unseen_classes"))
    texts = unseen.loc[["banking77", "clinc150", "hwu64", "trec50", "tweet89", "googlenews_t"]].mean()
    assert seen.drop(columns=["raw", "unlearned"]).gt(seen["unlearned"], axis=0).all(axis=None)
    assert_says(
        passage("docs/results.md", "## Embeddings"),
        findings.retrieval(),
        f"on every dataset, from an average of {points(seen['unlearned'].mean())}",
        f"significantly, from an average of {points(unseen['unlearned'].mean())}",
        f"the adapter gains {points(texts.adapter - texts.unlearned)} points",
    )


def test_each_of_the_papers_statements_has_the_figures_of_a_finding_with_its_verdict():
    found = read("theory/findings").query("source == 'paper'")
    text = (PROJECT / "docs/theory.md").read_text("utf-8")
    rows = rows_of(text[text.index("## The paper's statements") : text.index("## Our own experiments")])
    assert len(rows) == 13
    for statement, verdict, evidence in rows:
        alike = found[found["verdict"] == verdict.strip("*")]
        assert len(alike), statement
        assert_says(evidence, also_known=FIGURE.findall(" ".join(alike["evidence"])))


def test_our_own_experiments():
    gaps = read("theory/overfitting").query("n == 120").set_index(["dataset", "iteration"])
    early, late = (gaps.xs(step, level="iteration") for step in (50, 5000))
    stability = 100 * read("theory/stability", "method").query("n == 400")["stability"]
    complexity = read("theory/rademacher", ["method", "n"])["rademacher"]
    ratio, capacity = read("theory/convergence", "iteration")["ratio"], read("theory/capacity")["gap"]
    assert_says(
        passage("docs/theory.md", "## Our own experiments", "## How a verdict"),
        *(
            f"| {early.gap[name]:.3f} → {late.gap[name]:.3f} "
            f"| {100 * early.error_gap[name]:.1f} → {100 * late.error_gap[name]:.1f} |"
            for name in early.index
        ),
        f"direction of travel, {read('theory/constants').at[0, 'smoothness']:.2f}",
        f"runs from {capacity.min():.2f} to {capacity.max():.2f}",
        f"For SMILE that is {stability.smile:.1f} points, for NCA {stability.nca:.1f}",
        f"regression {stability.logistic:.1f} and for 5-NN {stability.knn5:.1f}",
        f"from {complexity['smile', 50]:.2f} at n = 50 to {complexity['smile', 400]:.2f} at n = 400",
        f"flips {read('theory/adversarial', 'radius').at[0.1, 'risk']:.0%}",
        f"each leaves {ratio[2000]:.3f}",
        f"slowed to {ratio[5000]:.3f}",
        also_known=FIGURE.findall(" ".join(read("theory/findings")["evidence"])),
    )
