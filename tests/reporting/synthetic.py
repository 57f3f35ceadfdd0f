"""Runs made up for the reporting tests."""

import html
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from smilebench import Run
from smilebench._files import PROJECT, digest, slug
from smilebench.config.methods import Method
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.config.sources import Source, Summary
from smilebench.reporting.figures.style import Image
from smilebench.reporting.page import report
from smilebench.reporting.page.answer import answer
from smilebench.reporting.page.findings import findings
from smilebench.reporting.prose import plain
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.tables.write import write_tables
from smilebench.store.folder import TABLES
from smilebench.store.provenance import CellInfo, Provenance
from smilebench.store.records import Origin
from smilebench.store.scores import score_table

AWKWARD = ["_a_b 5% & c|d", "<b>$x^{$ `y`", "=1+1", "two\nlines", "[x]*\\", "λ±×é中", "NA", "Average"]


def method(name, **changes):
    blank = Method(name, name, "method", None, [], [], [], Settings(), "0" * 12)
    return replace(blank, **changes)


def dataset(name, **changes):
    summary = Summary(270, 13, {"no": 150, "yes": 120}, [], [])
    return replace(Source(name, name, False, {"sha256": digest(name)}, [], Protocol(), summary=summary), **changes)


def make_run(cells, methods=(), datasets=(), train_fraction=0.6, **changes):
    """`cells` is {dataset: {method: splits}}. A split is an accuracy in percent, or a failure's reason."""
    rows = [
        {"dataset": name, "method": column, "split": split, **_outcome(value, position)}
        for name, row in cells.items()
        for position, (column, values) in enumerate(row.items())
        for split, value in enumerate(values)
    ]
    n_splits = {name: len(next(iter(row.values()))) for name, row in cells.items()}
    protocol = Protocol(max(n_splits.values()), train_fraction)
    method_info = {name: method(name) for name in next(iter(cells.values()))} | {info.name: info for info in methods}
    sources = {name: dataset(name) for name in cells} | {info.name: info for info in datasets}
    provenance = Provenance(
        stamp="0123456789ab",
        created="2026-01-01T00:00:00Z",
        focus="smile",
        notes=[],
        config={"datasets": list(cells), **vars(protocol)},
        protocol=protocol,
        departures=[],
        pipeline="1",
        versions={"numpy": "2.0.0"},
        commit="c0ffee0",
        hardware={"processor": "Abacus"},
        datasets=[replace(sources[d], protocol=replace(protocol, n_splits=n_splits[d])) for d in sources],
        methods=list(method_info.values()),
        cells=[
            CellInfo(d, m, f"cells/{slug(d)}/{slug(m)}-0123", None, 1.0, origins=[0] * n_splits[d])
            for d in sources
            for m in method_info
        ],
        origins=[Origin()],
    )
    return Run(score_table(rows), replace(provenance, **changes))


def ladder(n_datasets, **levels):
    """Cells in which each method keeps its level on every dataset."""
    return {
        f"d{row}": {name: [level + row, level + row + 1] for name, level in levels.items()} for row in range(n_datasets)
    }


def html_of(run):
    with tempfile.TemporaryDirectory() as folder:
        page_of(run, Path(folder))
        return Path(folder, "report.html").read_text("utf-8")


def prose(markup):
    """As it is read, without the letters of footnotes."""
    return " ".join(html.unescape(re.sub("<sup>.*?</sup>|<[^>]*>", "", markup)).split())


def part(page, start, end):
    return prose(page.partition(start)[2].partition(end)[0])


def answer_of(run):
    return part(html_of(run), '<p id="answer" class="callout">', "</p>")


def said(run):
    """The answer, its caveats and the findings, without a page being rendered."""
    analysis = Analysis(run)
    opening = answer(analysis)
    return " ".join(map(plain, [opening.summary, *opening.caveats, *(each.words for each in findings(analysis))]))


def under(protocol, run):
    run.provenance.config["protocol"] = protocol
    return run


def table_files(run, folder):
    """The text of each table that the run writes, by its file's name."""
    write_tables(run, folder)
    return {name: (folder / name).read_text("utf-8-sig") for name in TABLES}


def markdown_rows(text):
    """{first entry: the other entries}."""
    rows = [[entry.strip() for entry in line[2:-2].split(" | ")] for line in text.splitlines() if line.startswith("|")]
    return {row[0]: row[1:] for row in rows}


def findings_of(run):
    """The findings, and those on the paper."""
    page = html_of(run)
    return " ".join(part(page, f'<section id="{name}">', "</section>") for name in ("findings", "reproduction"))


def words(folder):
    """The text of the report in that folder."""
    body = (folder / "report.html").read_text("utf-8").partition("<body>")[2].partition("<script>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def page_of(run, folder):
    """The text of the run's report. Its figures are not drawn, since they take most of the time."""
    with mock.patch.object(report, "save_figure", return_value=Image("", 0)):
        report.write_report(run, folder)
    return words(folder)


def _outcome(value, position):
    if isinstance(value, str):
        return {"status": "failed", "reason": value}
    return {
        "status": "ok",
        "accuracy": value / 100,
        "balanced_accuracy": value / 125,
        "tune_seconds": 2.0 * (position % 3) * 3 ** (position % 5),
        "fit_seconds": 0.01 * 3 ** (position % 5),
        "predict_seconds": 0.002,
        "model_size": 50 * 4 ** (position % 6),
    }


def paper_run(shift=None):
    """The paper's means and spreads exactly, plus `shift[method]`; its NA cells filled in; six controls."""
    published = pd.read_csv(PROJECT / "data/table1_published.csv").fillna({"mean": 72.0, "std": 0.5})
    generator = np.random.default_rng(0)

    def draw(mean, std):
        noise = generator.normal(size=10)
        return list(np.minimum(100, mean + std * (noise - noise.mean()) / noise.std(ddof=1)))

    cells = {}
    for name, column, mean, std in published.itertuples(index=False):
        cells.setdefault(name, {})[column] = draw(mean + (shift or {}).get(column, 0), std)
    gaps = {"Majority": -16, "Nearest centroid": -4, "1-NN": -5, "5-NN": -2, "Logistic": 0.5, "SVM": 0.2}
    for name, row in cells.items():
        for control, gap in gaps.items():
            gap = 0.3 if control == "Majority" and name in ("haberman", "ilpd") else gap
            row[control] = draw(np.mean(row["smile"]) + gap + generator.normal(scale=0.5), 1.0)

    neighbors = {"nca": [1], "lmnn": [1], "itml": [1], "rvml": [1], "gmml": [5], "dmlmj": [5], "snc": [1]}
    notes = {"dmpl": ["A reconstruction, with λ and μ on a 5 × 5 grid."], "r2lml": ["Fits on a sample."]}
    methods = [
        method(
            name,
            label=name.upper(),
            published=name,
            neighbors=neighbors.get(name, []),
            notes=notes.get(name, []),
            inferred=["k = 1"] if name in ("nca", "lmnn", "itml") else [],
        )
        for name in published["method"].unique()
    ]
    datasets = [
        dataset(name, label=name.title(), published=True, notes=["The label is a selector."] * (name == "liver"))
        for name in cells
    ]
    return make_run(cells, methods + [method(name, role="control") for name in gaps], datasets)


def awkward_run():
    """Markup of every format in every place where a user's text can appear."""
    text = " ".join(AWKWARD)
    cells = {
        name: {column: [60 + row + 2 * index, 61 + 3 * index] for index, column in enumerate(AWKWARD)}
        for row, name in enumerate(AWKWARD)
    }
    cells[AWKWARD[0]][AWKWARD[1]][0] = text
    methods = [method(AWKWARD[0], notes=[text], published="nca", inferred=[text])]
    return make_run(cells, methods, focus=AWKWARD[2], departures=[text], notes=[text])
