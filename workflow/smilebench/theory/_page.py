"""Write the theory folder: a CSV file and a figure per experiment, and one offline page."""

import functools
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from smilebench._environment import environment
from smilebench.evaluation._records import write_record
from smilebench.reporting._figure_style import save_figure
from smilebench.reporting._layout import Table, Text, plain
from smilebench.reporting._page import write_page
from smilebench.reporting._plain_formats import write_frame
from smilebench.theory._figures import DRAWINGS
from smilebench.theory._findings import findings
from smilebench.theory._tables import gather

_TEMPLATE = Path(__file__).parent / "templates" / "theory.html"


def write_theory(manifest: dict[str, Any], folder: Path) -> None:
    theory = manifest["theory"]
    tables = gather(theory)
    datasets = {name: dataset["label"] for name, dataset in manifest["datasets"].items()}
    methods = {name: method["label"] for name, method in theory["methods"].items()}
    for name, table in tables.items():
        write_frame(folder / f"{name}.csv", table)
    images = {
        name: save_figure(
            functools.partial(draw, tables[name], methods if "method" in tables[name] else datasets), folder / name
        )
        for name, draw in DRAWINGS.items()
    }
    provenance = {
        "manifest": manifest["stamps"]["theory"],
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": theory["settings"],
        "protocol": manifest["protocol"],
        "datasets": {part["dataset"]: manifest["datasets"][part["dataset"]]["identity"] for part in theory["parts"]},
        **environment(theory["versions"]),
    }
    verdicts = [plain(*row) for row in findings(tables)]
    write_page(
        folder / "theory.html",
        _TEMPLATE,
        findings=Table("", plain("Statement", "In this run", "Evidence"), verdicts, prose=True),
        images=images,
        datasets=datasets,
        methods=[Text(method["label"], method["notes"]) for method in theory["methods"].values()],
        failures=[
            f"{methods[row.method]} has no {name} value at n = {row.n}. {row.reason}"
            for name in ("stability", "rademacher")
            for row in tables[name].itertuples()
            if row.reason
        ],
        constants=tables["constants"].iloc[0],
        convergence=tables["convergence"],
        departures=manifest["departures"],
        provenance=provenance,
        settings=theory["settings"],
    )
    write_record(folder / "provenance.json", provenance)
