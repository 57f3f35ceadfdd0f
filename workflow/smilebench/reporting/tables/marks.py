"""The statistics inside a table for a paper: marks against the focus, its record, and mean ranks."""

from dataclasses import replace

from smilebench._errors import SetupError
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.focus import compare_focus
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.tables.table import Table, Text, plain
from smilebench.reporting.wording import count

BEHIND, AHEAD = "•", "◦"  # the column, against the focus


def with_marks(table: Table, results: Results, family: str) -> Table:
    """`table` is the score table of this family."""
    focus, methods = compare_focus(results), results.families[family]
    if focus.method not in results.method_info:
        raise SetupError(f"latex.marks are against the focus, but {focus.method} is not in this run. Set `focus`.")
    rivals = focus.family(family).set_index("rival")
    is_ahead = {
        (row.dataset, row.rival): row.difference > 0 for row in focus.by_dataset.itertuples() if row.p_holm < ALPHA
    }
    is_ahead |= {(None, row.Index): row.ahead for row in rivals.itertuples() if row.p_holm < ALPHA}

    def marked(row: list[Text], dataset: str | None) -> list[Text]:
        signs = ({True: BEHIND, False: AHEAD, None: ""}[is_ahead.get((dataset, method))] for method in methods)
        return [row[0], *(replace(cell, sign=sign) for cell, sign in zip(row[1:], signs, strict=True))]

    average, *footer = table.footer
    ranks = rank_methods(results).ranks
    if ranks.index.isin(methods).any():
        footer.append(plain("Mean rank", *(f"{ranks[name]:.2f}" if name in ranks else "–" for name in methods)))
    records = {row.Index: f"{row.wins}/{row.ties}/{row.losses}" for row in rivals.itertuples()}
    footer.append(plain("W/T/L", *(records.get(method, "–") for method in methods)))
    label = results.method_label[focus.method]
    key = (
        f"{BEHIND}/{AHEAD}: {label} is significantly better/worse (p < {ALPHA}; corrected resampled t-test, for the "
        f"average Wilcoxon's; Holm's correction over the {count(len(rivals), 'rival')} in a row). "
        f"W/T/L: wins, ties and losses of {label}."
    )
    rows = [marked(row, dataset) for row, dataset in zip(table.rows, results.datasets, strict=True)]
    return replace(table, rows=rows, footer=[marked(average, None), *footer], key=key)
