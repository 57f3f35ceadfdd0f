"""Set this run's cells, and the headline claims, beside the paper's."""

import math
from dataclasses import dataclass

import pandas as pd

from smilebench._files import PROJECT
from smilebench.reporting.results import Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.statistics.tests import ALPHA, welch

CLAIMED_COLUMN = "smile"  # the column of the published table that the paper's claims are about
PUBLISHED_SPLITS = 10

_COLUMNS = ["dataset", "method", "mean", "std", "n_splits", "published_mean", "published_std", "difference", "p"]


@dataclass(frozen=True)
class Showing:
    """How one column fares in a table of means."""

    average: float
    highest: bool | None  # None if its average is not comparable with any other
    n_best: int
    n_datasets: int
    n_methods: int


@dataclass(frozen=True)
class Claims:
    """The paper's claims about SMILE, as its table and this run bear them out."""

    method: str
    paper: Showing
    paper_same_cells: Showing  # the published table cut down to this run's rows and columns
    ours: Showing

    @property
    def complete(self) -> bool:
        """Whether this run has results in every row and column that the claims were made on."""
        return (self.ours.n_datasets, self.ours.n_methods) == (self.paper.n_datasets, self.paper.n_methods)

    @property
    def holds(self) -> tuple[bool | None, bool]:
        """Whether it has the highest average here, and whether it is best on as many datasets."""
        return self.ours.highest, self.ours.n_best >= self.paper.n_best


@dataclass(frozen=True)
class Reproduction:
    """The cells that this run shares with the paper's table."""

    datasets: list[str]
    methods: list[str]
    cells: pd.DataFrame  # _COLUMNS and `verdict`, in percent; a difference is ours less the paper's
    claims: Claims | None

    @property
    def applies(self) -> bool:
        """Whether any cell is whole here, and has a result in the paper."""
        return bool(self.cells["difference"].count())

    @property
    def n_tested(self) -> int:
        return int(self.cells["p"].count())

    @property
    def n_different(self) -> int:
        """The cells in which Welch's test finds a difference."""
        return int((self.cells["p"] < ALPHA).sum())

    def grid(self, column: str) -> pd.DataFrame:
        """One column of `cells`, as datasets x methods."""
        table = self.cells.pivot(index="dataset", columns="method", values=column)
        return table.loc[self.datasets, self.methods]


def reproduce(results: Results) -> Reproduction:
    """Compare a run with the published table, by accuracy."""
    published = pd.read_csv(PROJECT / "data/table1_published.csv").set_index(["dataset", "method"])
    paper_means = published["mean"].unstack()
    datasets = [name for name, info in results.dataset_info.items() if info.published and name in paper_means.index]
    columns = {name: info.published for name, info in results.method_info.items() if info.published in paper_means}
    if results.provenance.protocol_name != "paper":
        datasets = []
    accuracy, rows = results.mean_and_std("accuracy"), []  # the paper's metric, whichever leads here
    for dataset in datasets:
        for method, column in columns.items():
            mean, std, n_ok = (frame.at[dataset, method] for frame in (*accuracy, results.n_ok))
            paper_mean, paper_std = published.loc[(dataset, column)]
            p = welch((mean, std, n_ok), (paper_mean, paper_std, PUBLISHED_SPLITS))
            rows.append((dataset, method, mean, std, n_ok, paper_mean, paper_std, mean - paper_mean, p))
    cells = pd.DataFrame(rows, columns=_COLUMNS)
    cells["verdict"] = [_verdict(cell.difference, cell.p) for cell in cells.itertuples()]

    claims = _claims(accuracy.mean.loc[datasets], paper_means, columns) if _is_about_smile(results) else None
    return Reproduction(datasets, list(columns), cells, claims)


def _is_about_smile(results: Results) -> bool:
    """With another focus the run is someone else's paper, and the published table only checks its baselines."""
    focus = results.method_info.get(results.provenance.focus)
    return focus is None or focus.published == CLAIMED_COLUMN


def _verdict(difference: float, p: float) -> str:
    if math.isnan(difference):
        return "no result"
    if math.isnan(p):
        return "one split"
    return "beyond noise" if p < ALPHA else "within noise"


def _claims(means: pd.DataFrame, paper_means: pd.DataFrame, columns: dict[str, str | None]) -> Claims | None:
    # Two names for the same settings are one column of the paper.
    method_of = {column: name for name, column in reversed(columns.items()) if means[name].count()}
    if CLAIMED_COLUMN not in method_of or len(method_of) < 2:
        return None
    ours = pd.DataFrame({column: means[name] for column, name in method_of.items()})
    ours = ours.dropna(subset=[CLAIMED_COLUMN])
    same_cells = paper_means.loc[ours.index, ours.columns]
    return Claims(method_of[CLAIMED_COLUMN], _showing(paper_means), _showing(same_cells), _showing(ours))


def _showing(means: pd.DataFrame) -> Showing:
    averages = comparable_averages(means)
    highest = CLAIMED_COLUMN in leaders(averages) if len(averages) > 1 else None
    return Showing(averages[CLAIMED_COLUMN], highest, int(best_in_row(means)[CLAIMED_COLUMN].sum()), *means.shape)
