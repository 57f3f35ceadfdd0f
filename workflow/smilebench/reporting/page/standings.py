"""The table under the answer: every method and control, best first."""

from dataclasses import dataclass
from typing import Any

from smilebench.reporting.page.phrases import on_fewer
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.statistics.unequal_k import OTHER_K
from smilebench.reporting.tables.score_table import average_entries, table_caption
from smilebench.reporting.text import SIGNS, Table, Text, entries, interval, seconds, signed, whole


@dataclass(frozen=True)
class Difference:
    """A row's score less the focus's, in words. What does not apply is empty."""

    points: str
    interval: str = ""
    limit: str = ""  # such as that it lacks datasets
    verdict: str = ""  # only a significant one
    sign: str = ""


@dataclass(frozen=True)
class Row:
    """One method or control."""

    heading: Text
    is_focus: bool
    is_control: bool
    average: Text
    difference: Difference | None  # None if nothing is compared with the focus
    seconds: str
    size: str


@dataclass(frozen=True)
class Standings:
    """The rows, and the table with the header and remarks that they go into."""

    table: Table
    rows: list[Row]


def standings(analysis: Analysis) -> Standings:
    """The standings by the leading metric."""
    results, is_compared = analysis.results, not analysis.focus.by_rival.empty
    header = entries("Method", Text("Mean", detail="%"))
    if is_compared:
        heading = "Minus the focus" if results.has_favourite else f"Gain over {results.focus_label}"
        header.append(Text(heading, detail="95% interval" if analysis.standings["low"].count() else ""))
    header += [Text("Time", detail="seconds"), Text("Model size", detail="numbers")]
    averages = average_entries(results)
    rows = [
        Row(
            heading=results.method_heading(row.Index),
            is_focus=row.Index == analysis.focus.method and results.has_favourite,
            is_control=row.Index in results.controls,
            average=averages[row.Index],
            difference=_difference(results, row) if is_compared else None,
            seconds=seconds(row.total_seconds),
            size=whole(row.model_size),
        )
        for row in analysis.standings.itertuples()
    ]
    times = "Time is processor time for one split, with tuning; it and the size are medians over the datasets."
    key = f"{_key_to_signs(analysis)} {times}" if is_compared else times
    protocol = table_caption(results, f"Test {results.metric_words} (%)", "mean")
    remarks = [protocol, key, *results.counted_once_notes(), *analysis.costs.remarks]
    return Standings(Table("", header, [], remarks=remarks), rows)


def _difference(results: Results, row: Any) -> Difference:
    if row.Index == results.provenance.focus:
        return Difference(results.focus_role)
    limits = on_fewer(results, row.n_shared).strip(), "another k" if row.verdict == OTHER_K else ""
    return Difference(
        points=signed(row.difference),
        interval=interval(row.low, row.high),
        limit=", ".join(filter(None, limits)),
        verdict=row.verdict if row.verdict in SIGNS else "",
        sign=SIGNS.get(row.verdict, ""),
    )


def _key_to_signs(analysis: Analysis) -> str:
    results = analysis.results
    test, units = "Wilcoxon test across datasets", "datasets"
    if len(results.scored_datasets) == 1:
        test, units = "corrected resampled t-test", "splits"
    verdicts = set(analysis.standings["verdict"].dropna())
    intervals = f"There are too few {units} for an interval."
    if analysis.standings["low"].count():
        intervals = "The intervals are not corrected for the number of rivals, so one may exclude 0 without a mark."
    if verdicts <= {"untested"}:
        lacking = "" if analysis.standings["low"].count() else " or an interval"
        return f"No row has a mark of significance{lacking}, since there are too few {units} for the test."
    return (
        f"▲ ▼: significantly better, worse than {results.focus_label} ({test}, p < {ALPHA} after Holm's correction "
        f"within the methods, or the controls). No mark does not mean equal. {intervals}"
    )
