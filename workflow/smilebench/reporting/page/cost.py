"""What each method costs: processor time a split, and the numbers that its fitted model must keep."""

import math
from collections.abc import Callable

import pandas as pd

from smilebench.reporting.results import Results
from smilebench.reporting.tables.score_table import average_cells
from smilebench.reporting.tables.table import Table, Text, plain
from smilebench.reporting.wording import NA

TIME_COLUMNS = ["tune_seconds", "fit_seconds", "predict_seconds"]
COST_COLUMNS = [*TIME_COLUMNS, "model_size"]


def median_costs(results: Results) -> pd.DataFrame:
    """Methods x (COST_COLUMNS, total_seconds): the median over the datasets with a result of the mean split.

    A cost that is unknown on one of those datasets is unknown, since the rest could be the small ones.
    """
    n_datasets = (results.n_ok > 0).sum()
    medians = {name: cells.median().where(cells.count() == n_datasets) for name, cells in _by_cell(results).items()}
    return pd.DataFrame(medians)


def _by_cell(results: Results) -> dict[str, pd.DataFrame]:
    costs = {column: results.by_cell(column, "mean") for column in COST_COLUMNS}
    total = costs["fit_seconds"] + costs["tune_seconds"].fillna(0) + costs["predict_seconds"].fillna(0)
    return costs | {"total_seconds": total}


def cost_table(results: Results) -> Table:
    costs, by_cell = median_costs(results), _by_cell(results)
    averages = average_cells(results.leading.mean)

    def with_largest(method: str, cost: str, spell: Callable[[float], str]) -> Text:
        median, largest = costs.at[method, cost], by_cell[cost][method].max()
        return Text(spell(median), detail=f"up to {spell(largest)}" if largest > median else "")

    rows = [
        [
            results.method_heading(method),
            averages[method],
            *(Text(_seconds(value)) for value in costs.loc[method, TIME_COLUMNS]),
            with_largest(method, "total_seconds", _seconds),
            with_largest(method, "model_size", _whole),
        ]
        for method in results.methods + results.controls
    ]
    header = ["Method", f"{results.metric_heading} (%)", "Tuning (s)", "Fit (s)", "Prediction (s)", "Total (s)"]
    caption = (
        "Processor time for one split, and the numbers that the fitted model must keep. Each is the median over "
        "the datasets with a result, so that a few large ones do not decide it. NA: not measured."
    )
    reused = any(cell.reused_from for cell in results.provenance.cells)
    remarks = ["Reused cells were timed by the run they come from, perhaps on other hardware."] if reused else []
    return Table(caption, plain(*header, "Numbers kept"), rows, remarks=remarks)


def _seconds(value: float) -> str:
    if value == 0 or not value < 100:
        return _whole(value)
    return "< 0.001" if value < 0.001 else f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def _whole(value: float) -> str:
    return NA if math.isnan(value) else f"{value:,.0f}"
