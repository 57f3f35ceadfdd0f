"""Write the theory folder: a CSV file and a figure per experiment, and one offline page."""

import functools
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from smilebench.pipeline.plan import Plan
from smilebench.pipeline.theory import TheoryPlan
from smilebench.reporting.figures.style import save_figure
from smilebench.reporting.page.render import write_page
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.tables.table import Table, Text, plain
from smilebench.store.environment import all_versions, hardware
from smilebench.store.records import write_record
from smilebench.theory._figures import DRAWINGS
from smilebench.theory._findings import paper_findings
from smilebench.theory._own_findings import endings_table, own_findings
from smilebench.theory._phrases import COLLAPSED
from smilebench.theory._tables import stored_rows, summarise
from smilebench.theory._verdicts import Finding

_TEMPLATE = Path(__file__).parent / "templates" / "theory.html"


def write_theory(plan: Plan, theory: TheoryPlan, folder: Path) -> None:
    raw = stored_rows(theory, plan.output)
    tables = summarise(raw)
    datasets = {name: source.label for name, source in plan.sources.items()}
    diagnosed = [plan.methods[part.name] for part in theory.diagnostics]
    methods = {method.name: method.label for method in diagnosed}
    findings = {
        "paper": paper_findings(raw, tables, datasets, plan.config.theory.overfitting),
        "ours": own_findings(raw, tables),
    }
    listed = [{"source": source, **vars(finding)} for source, found in findings.items() for finding in found]
    for name, table in (tables | {"findings": pd.DataFrame(listed)}).items():
        write_frame(folder / f"{name}.csv", table)
    drawn = tables | {"concentration": raw["concentration"]}  # with the shares, which bound.csv has
    images = {
        name: save_figure(
            functools.partial(draw, drawn[name], methods if "method" in drawn[name] else datasets), folder / name
        )
        for name, draw in DRAWINGS.items()
    }
    provenance = {
        "manifest": theory.stamp,
        "keys": theory.named_keys(),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": plan.config.theory,
        "protocol": plan.config.protocol,
        "datasets": {part.dataset: plan.sources[part.dataset].identity for part in theory.experiments},
        "versions": all_versions(theory.versions),
        "command": plan.command,
        "commit": plan.commit,
        "smilebench_commit": plan.smilebench_commit,
        "hardware": hardware(),
    }
    write_page(
        folder / "theory.html",
        _TEMPLATE,
        findings={source: _as_table(found) for source, found in findings.items()},
        endings=endings_table(tables["optimizers"]),
        images=images,
        datasets=datasets,
        methods=[Text(method.label, method.notes) for method in diagnosed],
        failures=[
            f"{methods[row.method]} has no {name} value at n = {row.n}. {row.reason}"
            for name in ("stability", "rademacher")
            for row in tables[name].itertuples()
            if row.reason
        ],
        constants=tables["constants"].iloc[0],
        tables=tables,
        collapsed_from=_collapsed_from(tables["bound"]),
        departures=plan.config.departures(),
        provenance=provenance,
        settings=plan.config.theory,
    )
    write_record(folder / "provenance.json", provenance, indent=1)


def _as_table(findings: list[Finding]) -> Table:
    rows = [[Text(found.statement), Text(found.verdict, bold=True), Text(found.evidence)] for found in findings]
    return Table("", plain("Statement", "In this run", "Evidence"), rows, prose=True)


def _collapsed_from(bound: pd.DataFrame) -> int | None:
    """The recorded step from which the full fit stays collapsed."""
    shares = bound.groupby("iteration")["larger_class_share_full_fit"].first()
    stays = shares[::-1].cummin() >= COLLAPSED
    return int(stays[stays].index.min()) if stays.any() else None
