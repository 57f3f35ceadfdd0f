"""Write Table 1 and the table of controls. Matplotlib is never imported, and SciPy only for marks, to start fast."""

from dataclasses import replace
from pathlib import Path

from smilebench._files import write_text
from smilebench.config.model import Latex
from smilebench.reporting.results import DATASET_HEADING, Results
from smilebench.reporting.tables.latex import to_latex
from smilebench.reporting.tables.plain_formats import to_csv, to_markdown
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.tables.table import Table, Text
from smilebench.store.run import Run

_STEMS = {"methods": "table1", "controls": "controls"}


def write_tables(run: Run, folder: Path) -> list[Path]:
    """Write table1 and controls into `folder`, each as .md, .tex and .csv."""
    results, written = Results(run), []
    for family, methods in results.families.items():
        if methods:
            table = score_table(results, methods)
            table = replace(table, caption=f"{table.caption} The best of each row is in bold.")
            markdown, latex = to_markdown(table), _for_a_paper(table, results, family)
        else:
            table = Table(f"This run has no {family}.", [Text(DATASET_HEADING)], [])
            markdown, latex = f"{table.caption}\n", f"% {table.caption}\n"
        for suffix, text in (("md", markdown), ("tex", latex), ("csv", to_csv(table))):
            written.append(folder / f"{_STEMS[family]}.{suffix}")
            write_text(written[-1], text)
    return written


def _for_a_paper(table: Table, results: Results, family: str) -> str:
    settings = results.provenance.latex
    if family == "methods":
        table, label = replace(table, caption=settings.caption or table.caption), settings.label
    else:
        label = "tab:controls" if settings.label == Latex.label else f"{settings.label}-controls"
    if settings.marks:
        from smilebench.reporting.tables.marks import with_marks

        table = with_marks(table, results, family)
    # A departure reads "<setting>; the paper has ...", and in another paper that would be the wrong one.
    departures = "; ".join(text.partition("; ")[0].rstrip(".") for text in results.provenance.departures)
    remarks = [f"Unlike in Dong et al. (2020), {departures}."] if departures else []
    return to_latex(replace(table, remarks=[*remarks, *results.run_notes()]), label, settings.footnotes)
