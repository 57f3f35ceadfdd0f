"""Write the theory folder: the experiments' tables, figures and findings, and one offline page."""

import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from smilebench.config.methods import Method
from smilebench.config.model import Config
from smilebench.config.sources import Source
from smilebench.reporting.figures.style import save_figure
from smilebench.reporting.page.render import write_page
from smilebench.reporting.prose import joined
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.text import Text, count
from smilebench.store.records import read_fields, write_record
from smilebench.theory import experiments
from smilebench.theory._axes import Canvas
from smilebench.theory._fits import Frames, Measured
from smilebench.theory._summary import findings_table, measurements, summary, what_holds
from smilebench.theory._verdicts import Finding
from smilebench.theory.experiments import (
    capacity,
    concentration,
    early_stopping,
    optimizers,
    optimizers_concentration,
    overfitting,
    regularization,
    smoothness,
)

_TEMPLATE = Path(__file__).parent / "templates" / "theory.html"

OnDatasets = list[tuple[Source, Path]]  # each stored experiment, with its dataset
OfMethods = list[tuple[Method, Path]]  # all on the dataset of `theory.diagnostics`


def write_theory(
    config: Config, parts: OnDatasets, diagnostics: OfMethods, provenance: dict, folder: Path, has_report: bool = False
) -> None:
    """Write every experiment's tables and figures, findings.csv and theory.html, from the stored parts."""
    raw, tables, plots = _stored_rows(parts, diagnostics, config.theory.diagnostics.dataset), {}, {}
    for module in pkgutil.iter_modules(experiments.__path__):
        experiment = import_module(f"{experiments.__name__}.{module.name}")
        plots.update(experiment.FIGURES)
        for name, table in experiment.tables(raw).items():
            tables[name] = table[sorted(table, key=lambda column: "larger_class_share" in column)]  # those come last
    datasets = {source.name: source.label for source, _ in parts}
    methods = {method.name: method.label for method, _ in diagnostics}
    findings = _findings(raw, tables, datasets, config)
    for name, table in (tables | {"findings": findings}).items():
        write_frame(folder / f"{name}.csv", table)
    drawn = tables | {"concentration": raw["concentration"]}  # with the shares, which bound.csv has
    images = {}
    for name, plot in plots.items():
        labels = methods if "method" in drawn[name] else datasets
        images[name] = save_figure(partial(_figure, plot, drawn[name], labels), folder / name)
    measured = measurements(tables, methods)
    write_page(
        folder / "theory.html",
        _TEMPLATE,
        summary=summary(findings, config.theory, _decay(raw), measured.collapsed_from, datasets),
        holding=what_holds(findings),
        has_report=has_report,
        notice=config.notice,
        of_the_paper=findings_table(findings, "paper"),
        our_own=findings_table(findings, "ours"),
        measured=measured,
        endings=optimizers.endings_table(tables["optimizers"]),
        settings=config.theory,
        splits=count(config.protocol.n_splits, "split"),
        datasets=datasets,
        methods=joined(", ", (Text(method.label, method.notes) for method, _ in diagnostics)),
        departures=config.departures(),
        provenance=provenance,
        images=images,
    )
    write_record(folder / "provenance.json", provenance, indent=1)


def _figure(plot: Callable[[Canvas, pd.DataFrame], None], table: pd.DataFrame, labels: dict[str, str]) -> Figure:
    canvas = Canvas(labels)
    plot(canvas, table)
    return canvas.figure


def _stored_rows(parts: OnDatasets, diagnostics: OfMethods, diagnosed: str) -> Frames:
    """What the experiments measured, draw by draw."""
    files = [({"dataset": source.name}, file) for source, file in parts]
    files += [({"dataset": diagnosed, "method": method.name}, file) for method, file in diagnostics]
    rows: Measured = defaultdict(list)
    for names, file in files:
        for table, stored in read_fields(file)[1].items():
            rows[table] += [names | row for row in stored]
    return {table: pd.DataFrame(content) for table, content in rows.items()}


def _decay(raw: Frames) -> float:
    """The λ of Figure 2, which is stored with its path's eigenvalues."""
    return raw["smoothness"].query("path == 'concentration'")["regularization"].iloc[0]


def _findings(raw: Frames, tables: Frames, labels: dict[str, str], config: Config) -> pd.DataFrame:
    """In the page's order, each with whose statement it is, and the CSV file that has its numbers."""
    *gaps, stopping = overfitting.findings(raw, labels, config.theory.overfitting, _decay(raw))
    groups: list[tuple[str, str, Iterable[Finding]]] = [
        ("paper", "overfitting", gaps),
        ("paper", "bound", concentration.bound_findings(tables["bound"])),
        ("paper", "loss", [smoothness.smooth_loss()]),
        ("paper", "concentration", concentration.findings(raw["concentration"], raw["last_distances"])),
        ("paper", "regularization", regularization.findings(raw["regularization"])),
        ("paper", "stopping_stages", early_stopping.findings(raw["stopping_stages"], labels)),
        ("paper", "overfitting", [stopping]),
        ("ours", "smoothness", smoothness.findings(tables["smoothness"], tables["bound"], tables["constants"].iloc[0])),
        ("ours", "optimizers", optimizers.findings(tables["optimizers"])),
        ("ours", "optimizers_concentration", optimizers_concentration.findings(raw["optimizers_concentration"])),
        ("ours", "capacity", capacity.findings(raw["capacity"], tables["capacity"])),
    ]
    rows = [{"source": whose, "experiment": name, **vars(each)} for whose, name, found in groups for each in found]
    return pd.DataFrame(rows)
