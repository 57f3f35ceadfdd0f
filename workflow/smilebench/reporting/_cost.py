"""What each method costs: processor time a split, and the numbers that its fitted model must keep."""

import math

import pandas as pd

from smilebench.reporting._layout import Table, Text, plain
from smilebench.reporting._results import Results
from smilebench.reporting._score_table import average_cells
from smilebench.reporting._wording import NA

TIME_COLUMNS = ["tune_seconds", "fit_seconds", "predict_seconds"]
COST_COLUMNS = [*TIME_COLUMNS, "model_size"]


def mean_costs(results: Results) -> pd.DataFrame:
    """Methods x (COST_COLUMNS, total_seconds): the mean over the datasets with a result of the mean split.

    A cost that is unknown on one of those datasets is unknown, since the rest could be the small ones.
    """
    n_datasets = results.leading.mean.count()
    by_cell = {column: results.by_cell(column, "mean") for column in COST_COLUMNS}
    costs = pd.DataFrame({name: cells.mean().where(cells.count() == n_datasets) for name, cells in by_cell.items()})
    return costs.assign(total_seconds=costs[TIME_COLUMNS].sum(axis=1).where(costs["fit_seconds"].notna()))


def cost_table(results: Results) -> Table:
    costs = mean_costs(results)
    averages = average_cells(results.leading.mean)
    rows = [
        [
            results.method_heading(method),
            averages[method],
            *(Text(_seconds(value)) for value in costs.loc[method, [*TIME_COLUMNS, "total_seconds"]]),
            Text(_whole(costs.at[method, "model_size"])),
        ]
        for method in results.methods + results.controls
    ]
    header = [
        "Method",
        f"{results.metric_words.capitalize()} (%)",
        "Tuning (s)",
        "Fit (s)",
        "Prediction (s)",
        "Total (s)",
        "Numbers kept",
    ]
    caption = (
        "Processor time for one split, and the numbers that the fitted model must keep. Each is a mean over "
        "the datasets with a result, so the largest datasets weigh most. NA: not measured."
    )
    reused = any(cell.reused_from for cell in results.provenance.cells)
    remarks = ["Reused cells were timed by the run they come from, perhaps on other hardware."] if reused else []
    return Table(caption, plain(*header), rows, remarks=remarks)


def _seconds(value: float) -> str:
    if value == 0 or not value < 100:
        return _whole(value)
    return "< 0.001" if value < 0.001 else f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def _whole(value: float) -> str:
    return NA if math.isnan(value) else f"{value:,.0f}"
