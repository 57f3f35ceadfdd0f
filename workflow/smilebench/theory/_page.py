"""Write the theory folder: a CSV file and a figure per experiment, and one offline page."""

import functools
from datetime import UTC, datetime
from pathlib import Path

from smilebench.pipeline._plan import Plan
from smilebench.pipeline._theory import TheoryPlan
from smilebench.reporting._figure_style import save_figure
from smilebench.reporting._layout import Table, Text, plain
from smilebench.reporting._page import write_page
from smilebench.reporting._plain_formats import write_frame
from smilebench.store._environment import all_versions, hardware
from smilebench.store._records import write_record
from smilebench.theory._figures import DRAWINGS
from smilebench.theory._findings import findings
from smilebench.theory._tables import gather

_TEMPLATE = Path(__file__).parent / "templates" / "theory.html"


def write_theory(plan: Plan, theory: TheoryPlan, folder: Path) -> None:
    tables = gather(theory, plan.output)
    datasets = {name: source.label for name, source in plan.sources.items()}
    diagnosed = [plan.methods[part.name] for part in theory.diagnostics]
    methods = {method.name: method.label for method in diagnosed}
    for name, table in tables.items():
        write_frame(folder / f"{name}.csv", table)
    images = {
        name: save_figure(
            functools.partial(draw, tables[name], methods if "method" in tables[name] else datasets), folder / name
        )
        for name, draw in DRAWINGS.items()
    }
    provenance = {
        "manifest": theory.stamp,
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
    verdicts = [plain(*row) for row in findings(tables)]
    write_page(
        folder / "theory.html",
        _TEMPLATE,
        findings=Table("", plain("Statement", "In this run", "Evidence"), verdicts, prose=True),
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
        convergence=tables["convergence"],
        departures=plan.config.departures(),
        provenance=provenance,
        settings=plan.config.theory,
    )
    write_record(folder / "provenance.json", provenance, indent=1)
