"""A run's scores summarised by cell, with the labels and footnotes that go with them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from smilebench.config.methods import Method, catalogue
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.reporting.text import DATASET_HEADING, Text, listing, one_line, sentence, tenths
from smilebench.store.run import StoredRun

Cell = tuple[str, str]  # dataset, method

AVERAGE_ROW = "Average"
BEST_ROW = "# of best"
COST_COLUMNS = ["tune_seconds", "fit_seconds", "predict_seconds", "model_size"]


class MeanAndStd(NamedTuple):
    """One score in percent over the ok splits. Both frames are datasets x methods, NaN without a value."""

    mean: pd.DataFrame
    std: pd.DataFrame


class Results:
    """A run's scores by one metric, which they must have. Datasets and methods go by name; labels are for display."""

    def __init__(self, run: StoredRun, metric: str | None = None) -> None:
        self.provenance, self.folder = run.provenance, run.folder
        self.metric = metric or run.provenance.metrics[0]
        self.scores = run.scores
        self.metric_words = METRICS[self.metric].title
        self.metric_heading = METRICS[self.metric].heading
        self.ok = self.scores[self.scores["status"] == "ok"]
        self.n_splits = {source.name: source.protocol.n_splits for source in run.provenance.datasets}
        self.dataset_info = {info.name: info for info in run.provenance.datasets}
        self.method_info = {info.name: info for info in run.provenance.methods}
        self.datasets = list(self.dataset_info)
        self.methods = [name for name, info in self.method_info.items() if info.role == "method"]
        self.controls = [name for name, info in self.method_info.items() if info.role == "control"]
        self.families = {"methods": self.methods, "controls": self.controls}
        self.cell_info = {(cell.dataset, cell.method): cell for cell in run.provenance.cells}
        self.dataset_label = _distinct_labels(run.provenance.datasets, taken=(AVERAGE_ROW, BEST_ROW))
        self.method_label = _distinct_labels(run.provenance.methods, taken=(DATASET_HEADING,))
        self.focus_label = self.method_label.get(run.provenance.focus, "")  # empty if the run lacks the focus
        self.n_failed = len(self.scores) - len(self.ok)  # splits
        self.n_ok = self.by_cell("split", "count").fillna(0).astype(int)
        self.leading = self.mean_and_std(self.metric)
        self.scored_datasets = list(self.leading.mean.dropna(how="all").index)
        self.incomplete = self.n_ok.lt(pd.Series(self.n_splits), axis=0)

    def by_cell(self, column: str, statistic: str) -> pd.DataFrame:
        """A statistic of a column over the ok splits: datasets x methods."""
        values = self.ok.groupby(["dataset", "method"])[column].agg(statistic).unstack()
        return values.reindex(index=self.datasets, columns=list(self.method_info)).astype(float)

    def mean_and_std(self, score: str) -> MeanAndStd:
        """Of any metric that the scores have."""
        return MeanAndStd(100 * self.by_cell(score, "mean"), 100 * self.by_cell(score, "std"))

    @cached_property
    def costs(self) -> dict[str, pd.DataFrame]:
        """Each cell's mean split, for COST_COLUMNS and total_seconds."""
        costs = {column: self.by_cell(column, "mean") for column in COST_COLUMNS}
        total = costs["fit_seconds"] + costs["tune_seconds"].fillna(0) + costs["predict_seconds"].fillna(0)
        return costs | {"total_seconds": total}

    def median_costs(self) -> pd.DataFrame:
        """Methods x costs: the median over the datasets with a result.

        A cost that is unknown on one of those datasets is unknown, since the rest could be the small ones.
        """
        n_datasets = (self.n_ok > 0).sum()
        medians = {name: cells.median().where(cells.count() == n_datasets) for name, cells in self.costs.items()}
        return pd.DataFrame(medians)

    @cached_property
    def is_users_study(self) -> bool:
        """Whether the focus is other than a built-in SMILE, so that Dong et al.'s protocol is no yardstick."""
        built_in, focus = catalogue()["methods"], self.method_info.get(self.provenance.focus)
        if self.provenance.format_version == 1:  # its tables are written again as they were
            return False
        if focus is None:
            return not self.method_info.keys() <= built_in.keys()
        estimator = built_in.get(focus.name, {}).get("estimator", "")
        return not (estimator.endswith("SMILE") and (focus.published or focus.settings.estimator == estimator))

    @property
    def departures(self) -> list[str]:
        """Those that the tables state. The page's comparison with the paper always has them all."""
        return [] if self.is_users_study else self.provenance.departures

    def lacks_map(self, method: str) -> bool:
        """Whether it has results, but no value in any of this metric, which judges a map."""
        return METRICS[self.metric].needs_map and self.n_ok[method].any() and not self.leading.mean[method].count()

    def focus_first(self, methods: Iterable[str]) -> list[str]:
        return sorted(methods, key=lambda method: method != self.provenance.focus)

    def name_methods(self, methods: Iterable[str]) -> str:
        return listing(self.method_label[method] for method in methods)

    def name_datasets(self, datasets: Iterable[str]) -> str:
        return listing(self.dataset_label[dataset] for dataset in datasets)

    def method_notes(self, *methods: str) -> list[str]:
        """The methods' footnotes, each headed by the methods of that role that share it."""
        notes = []
        for method in methods:
            peers = self.methods if method in self.methods else self.controls
            for note in self.method_info[method].notes:
                owners = [peer for peer in peers if note in self.method_info[peer].notes]
                text = note.replace("Not the paper's settings: ", "") if self.is_users_study else note
                notes.append(_headed(self.name_methods(owners), text))
        return notes

    def disclosures(self, *methods: str) -> list[str]:
        """Those footnotes that limit a ranking: they say that something was chosen with scores "in view"."""
        return [note for note in dict.fromkeys(self.method_notes(*methods)) if re.search(r"\bin view[.,;]", note)]

    def method_heading(self, method: str) -> Text:
        """The label with its k and its footnotes."""
        notes = self.method_notes(method)
        match self.method_info[method].neighbors:
            case []:
                detail = ""
            case [k]:
                detail = f"k={k}"
            case grid:
                detail = "k tuned"
                notes.append(f"k is tuned by cross-validation over {listing(map(str, grid))}.")
        return Text(self.method_label[method], notes, detail, latex=self.method_info[method].latex_title)

    def method_headings(self, methods: Iterable[str]) -> list[Text]:
        return [self.method_heading(method) for method in methods]

    def dataset_heading(self, dataset: str) -> Text:
        label = self.dataset_label[dataset]
        return Text(label, [_headed(label, note) for note in self.dataset_info[dataset].notes])

    def split_count(self, dataset: str, method: str) -> str:
        """The words "n of 10" for a cell that has only some of its splits; nothing for any other."""
        n_ok, n_splits = self.n_ok.at[dataset, method], self.n_splits[dataset]
        return f"{n_ok} of {n_splits}" if 0 < n_ok < n_splits else ""

    def remarks(self) -> list[str]:
        """The footnotes of the whole run."""
        departures = [f"Departs from the paper: {sentence(text)}" for text in self.departures]
        return departures + self.run_notes()

    def run_notes(self) -> list[str]:
        return [sentence(text) for text in self.provenance.notes]


def best_in_row(means: pd.DataFrame) -> pd.DataFrame:
    """Which cells lead their row at one decimal, as in the paper. A tie counts for both."""
    printed = means.map(tenths)
    return printed.eq(printed.max(axis=1), axis=0)


def comparable_averages(means: pd.DataFrame) -> pd.Series:
    """The averages of those columns that have a result on every dataset on which any column has one."""
    return means.dropna(how="all").dropna(axis=1).mean().dropna()


def leaders(averages: pd.Series) -> list[str]:
    """The names with the highest average at one decimal."""
    printed = averages.map(tenths)
    return list(printed.index[printed == printed.max()])


def _headed(label: str, note: str) -> str:
    return sentence(note if note.startswith((f"{label} ", f"{label}:", f"{label}'")) else f"{label}: {note}")


def _distinct_labels(infos: Sequence[Source | Method], taken: Sequence[str]) -> dict[str, str]:
    """Labels by name. One that could be mistaken for another, or for a heading, is followed by its name."""
    labels = {info.name: one_line(info.label) or one_line(info.name) for info in infos}
    uses = Counter([*labels.values(), *taken])
    return {name: label if uses[label] == 1 else f"{label} ({one_line(name)})" for name, label in labels.items()}
