"""Write Table 1 and the table of controls. Nothing here imports matplotlib or SciPy, to start fast."""

from dataclasses import replace
from pathlib import Path

from smilebench._files import write_text
from smilebench.reporting._latex import to_latex
from smilebench.reporting._layout import Table, Text
from smilebench.reporting._plain_formats import to_csv, to_markdown
from smilebench.reporting._results import DATASET_HEADING, Results
from smilebench.reporting._score_table import score_table
from smilebench.store._run import Run


def write_tables(run: Run, folder: Path, metric: str = "accuracy") -> list[Path]:
    """Write table1 and controls into `folder`, each as .md, .tex and .csv."""
    results, written = Results(run, metric), []
    for stem, role, methods in (("table1", "methods", results.methods), ("controls", "controls", results.controls)):
        if methods:
            table = score_table(results, methods, metric)
            table = replace(table, caption=f"{table.caption} The best of each row is in bold.")
            markdown, latex = to_markdown(table), to_latex(table, f"tab:{stem}")
        else:
            table = Table(f"This run has no {role}.", [Text(DATASET_HEADING)], [])
            markdown, latex = f"{table.caption}\n", f"% {table.caption}\n"
        for suffix, text in (("md", markdown), ("tex", latex), ("csv", to_csv(table))):
            written.append(folder / f"{stem}.{suffix}")
            write_text(written[-1], text)
    return written
