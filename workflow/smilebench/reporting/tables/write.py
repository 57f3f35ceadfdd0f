"""Write Table 1, the controls, the times and the tuning. Matplotlib is never imported, to start fast."""

from dataclasses import replace
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import write_text
from smilebench.config.model import Latex
from smilebench.reporting.results import Results, changed_setting
from smilebench.reporting.statistics.focus import compare_focus
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.statistics.unequal_k import unequal_k_remarks
from smilebench.reporting.tables.latex import to_latex
from smilebench.reporting.tables.plain_formats import to_csv, to_markdown
from smilebench.reporting.tables.score_table import score_table, time_table
from smilebench.reporting.tables.tuning_table import tuning_table
from smilebench.reporting.text import DATASET_HEADING, Table, Text, count
from smilebench.store.run import StoredRun

_FAMILIES = {"table1": "methods", "controls": "controls", "times": "methods"}  # whose scores or times each table has
_BEHIND, _AHEAD = "•", "◦"  # the column, against the focus


def write_tables(run: StoredRun, folder: Path) -> None:
    """Write table1, controls, times and tuning into `folder`, each as .md, .tex and .csv."""
    results = Results(run)
    for name in ("table1", "controls", "times", "tuning"):
        if _columns(results, name):
            table = printed_table(results, name)
            markdown, latex = to_markdown(table), for_a_paper(table, results, name, run.provenance.latex)
        else:
            table = Table(f"This run has no {_FAMILIES[name]}.", [Text(DATASET_HEADING)], [])
            markdown, latex = f"{table.caption}\n", f"% {table.caption}\n"
        for suffix, text in (("md", markdown), ("tex", latex), ("csv", to_csv(table, results.protocol_sentence()))):
            write_text(folder / f"{name}.{suffix}", text)


def _columns(results: Results, name: str) -> list[str]:
    return list(results.method_info) if name == "tuning" else results.families[_FAMILIES[name]]


def printed_table(results: Results, name: str) -> Table:
    """The table whose files have this name: table1, controls, times or tuning."""
    if name == "tuning":
        return tuning_table(results)
    methods = _columns(results, name)
    if name == "times":
        return time_table(results, methods)
    table = score_table(results, methods)
    return replace(table, caption=f"{table.caption} The best of each row is in bold.") if len(methods) > 1 else table


def for_a_paper(table: Table, results: Results, name: str, settings: Latex) -> str:
    """The text of a table's .tex file."""
    label = settings.label
    if name != "table1":
        label = f"tab:{name}" if settings.label == Latex.label else f"{settings.label}-{name}"
    elif settings.caption:
        table = replace(table, caption=settings.caption, key=results.protocol_sentence())
    if settings.marks and name in ("table1", "controls"):
        table = _with_marks(table, results, _FAMILIES[name])
    # In another paper, "the paper" of a departure would be the wrong one.
    departures = "; ".join(map(changed_setting, results.departures))
    remarks = [f"Unlike in Dong et al. (2020), {departures}."] if departures else []
    remarks += results.reuse_notes(_columns(results, name))
    return to_latex(replace(table, remarks=remarks), label, settings.footnotes)


def _with_marks(table: Table, results: Results, family: str) -> Table:
    """The score table of this family with its statistics: marks against the focus, its record, and mean ranks."""
    focus, methods = compare_focus(results), results.families[family]
    if focus.method not in results.method_info:
        raise SetupError(f"latex.marks are against the focus, but {focus.method} is not in this run. Set `focus`.")
    rivals = focus.family(family).set_index("rival")
    is_ahead = {
        (row.dataset, row.rival): row.difference > 0 for row in focus.by_dataset.itertuples() if row.p_holm < ALPHA
    }
    is_ahead |= {(None, row.Index): row.ahead for row in rivals.itertuples() if row.p_holm < ALPHA}

    def marked(row: list[Text], dataset: str | None) -> list[Text]:
        signs = ({True: _BEHIND, False: _AHEAD, None: ""}[is_ahead.get((dataset, method))] for method in methods)
        return [row[0], *(replace(entry, sign=sign) for entry, sign in zip(row[1:], signs, strict=True))]

    average, *footer = table.footer
    ranks = rank_methods(results).ranks
    if ranks.index.isin(methods).any():
        footer.append([Text("Mean rank"), *(Text(f"{ranks[name]:.2f}" if name in ranks else "–") for name in methods)])
    records = {row.Index: f"{row.wins}/{row.ties}/{row.losses}" for row in rivals.itertuples()}
    footer.append([Text("W/T/L"), *(Text(records.get(method, "–")) for method in methods)])
    label = results.method_label[focus.method]
    key = (
        f"{_BEHIND}/{_AHEAD}: {label} is significantly better/worse (p < {ALPHA}; corrected resampled t-test, for the "
        f"average Wilcoxon's; Holm's correction over the {count(len(rivals), 'rival')} in a row). "
        f"W/T/L: wins, ties and losses of {label}."
    )
    key = " ".join([key, *unequal_k_remarks(results), table.key]).strip()
    rows = [marked(row, dataset) for row, dataset in zip(table.rows, results.datasets, strict=True)]
    return replace(table, rows=rows, footer=[marked(average, None), *footer], key=key)
