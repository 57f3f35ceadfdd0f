"""What the cells cost, as far as their costs can be compared."""

from collections import Counter, defaultdict

import pandas as pd

from smilebench.reporting.results import Cell, Results

TIMES = ["tune_seconds", "fit_seconds", "predict_seconds"]
COST_COLUMNS = [*TIMES, "model_size"]
TIMED_ELSEWHERE = (
    "Times from another machine than the rest of their dataset's are left out. "
    "To have them, run again without `reuse`, or with those methods in `refit`."
)

Machine = tuple[tuple[str, str], ...]


class Costs:
    """The mean split of each cell, for COST_COLUMNS and total_seconds. Every frame is datasets x methods."""

    def __init__(self, results: Results) -> None:
        self.is_timed_elsewhere = _timed_elsewhere(results)
        shown = {time: results.by_cell(time, "mean").mask(self.is_timed_elsewhere) for time in TIMES}
        total = shown["fit_seconds"] + shown["tune_seconds"].fillna(0) + shown["predict_seconds"].fillna(0)
        self.shown = shown | {"model_size": results.by_cell("model_size", "mean"), "total_seconds": total}
        self.whole = {name: cells.mask(results.lacks_splits) for name, cells in self.shown.items()}

    @property
    def remarks(self) -> list[str]:
        """What a table or figure of these costs must say."""
        return [TIMED_ELSEWHERE] if self.is_timed_elsewhere.any(axis=None) else []

    def medians(self) -> pd.DataFrame:
        """Methods x costs: the median over the datasets on which any method has that cost.

        A method that lacks one of them has no median, since the rest could be the small ones.
        """
        return pd.DataFrame({name: cells.dropna(how="all").median(skipna=False) for name, cells in self.whole.items()})


def _timed_elsewhere(results: Results) -> pd.DataFrame:
    """On each dataset, the machine that counts is the run's own if it has any split, or else the one that has most."""
    provenance, own = results.provenance, _machine(results.provenance.hardware)
    of_origins = [_machine(origin.hardware) for origin in provenance.origins]
    of_cells: dict[Cell, set[Machine]] = defaultdict(set)
    n_splits: dict[str, Counter[Machine]] = defaultdict(Counter)
    n_fitted: dict[str, Counter[Machine]] = defaultdict(Counter)
    for dataset, method, split in results.ok[["dataset", "method", "split"]].itertuples(index=False):
        cell = results.cell_info[dataset, method]
        machine = of_origins[cell.origins[split]]
        of_cells[dataset, method].add(machine)
        n_splits[dataset][machine] += 1
        n_fitted[dataset][machine] += split not in cell.reused_splits
    usual = {
        dataset: max(counts, key=lambda machine: (machine == own, n_fitted[dataset][machine], counts[machine]))
        for dataset, counts in n_splits.items()
    }
    elsewhere = pd.DataFrame(False, results.n_ok.index, results.n_ok.columns)
    for (dataset, method), machines in of_cells.items():
        if machines != {usual[dataset]}:
            elsewhere.at[dataset, method] = True
    return elsewhere


def _machine(hardware: dict[str, str]) -> Machine:
    """The nodes of a cluster often differ in their memory alone, which changes no processor time."""
    return tuple(sorted(item for item in hardware.items() if item[0] != "memory"))
