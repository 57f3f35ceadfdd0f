"""A run's scores summarised by cell, with the labels and footnotes that go with them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import pandas as pd

from smilebench.config.methods import Method, catalogue
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.reporting.same_cases import Groups, counted_once, members
from smilebench.reporting.text import DATASET_HEADING, Text, listing, one_line, sentence, tenths
from smilebench.store.run import StoredRun

Cell = tuple[str, str]  # dataset, method

AVERAGE_ROW = "Average"
BEST_ROW = "# of best"
_NOT_IN_A_CAPTION = ("seed", "budget", "group_copies")  # settings that no other words of a table show


class MeanAndStd(NamedTuple):
    """One score in percent. Both frames are datasets x methods, NaN without a value."""

    mean: pd.DataFrame
    std: pd.DataFrame


class Counted(NamedTuple):
    """What averages, ranks and tests across datasets go by. Both frames are independent datasets x methods."""

    means: pd.DataFrame  # of whole cells; a dataset without any is left out
    failed: pd.DataFrame  # whether a split failed or timed out. One that was skipped was never tried


class Results:
    """A run's scores by one metric, which they must have. Datasets and methods go by name; labels are for display.

    Only a whole cell is compared: one with a result in every split, and a value wherever another method has one.
    """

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
        self.lacks_splits = self.n_ok.lt(pd.Series(self.n_splits), axis=0)
        self.n_values = self.by_cell(self.metric, "count").fillna(0).astype(int)
        self.shown = MeanAndStd(100 * self.by_cell(self.metric, "mean"), 100 * self.by_cell(self.metric, "std"))
        self.leading = self.mean_and_std(self.metric)  # as `shown`, but of whole cells only
        self.scored_datasets = list(self.leading.mean.dropna(how="all").index)
        self.groups = counted_once(run.provenance)
        self.counted = self.count_once(self.groups)
        self.n_counted = len(self.counted.means)
        self.averages = comparable_averages(self.counted.means)

    def by_cell(self, column: str, statistic: str) -> pd.DataFrame:
        """A statistic of a column over the ok splits: datasets x methods."""
        values = self.ok.groupby(["dataset", "method"])[column].agg(statistic).unstack()
        return values.reindex(index=self.datasets, columns=list(self.method_info)).astype(float)

    def of_whole_cells(self, metric: str, statistic: str) -> pd.DataFrame:
        """As `by_cell`, and NaN for a cell that is not whole."""
        with_value = self.ok.dropna(subset=metric)
        n_scorable = with_value.groupby("dataset")["split"].nunique().reindex(self.datasets)
        has_all_values = self.by_cell(metric, "count").eq(n_scorable, axis=0)
        return self.by_cell(metric, statistic).where(has_all_values & ~self.lacks_splits)

    def mean_and_std(self, metric: str) -> MeanAndStd:
        """Of the whole cells, by any metric that the scores have."""
        return MeanAndStd(100 * self.of_whole_cells(metric, "mean"), 100 * self.of_whole_cells(metric, "std"))

    def count_once(self, groups: Groups) -> Counted:
        """The datasets of each group as one, with their mean. A method must have them all."""
        grouped = self.leading.mean.loc[self.scored_datasets].groupby(groups, sort=False)
        means = grouped.mean().where(grouped.count().eq(grouped.size(), axis=0)).dropna(how="all")
        failed = pd.DataFrame(False, means.index, means.columns)
        failures = self.scores[self.scores["status"].isin(["failed", "timeout"])]
        for dataset, method in set(zip(failures["dataset"], failures["method"], strict=True)):
            if dataset in self.scored_datasets and groups[dataset] in failed.index:
                failed.at[groups[dataset], method] = True
        return Counted(means, failed)

    def counted_once_notes(self) -> list[str]:
        """The footnotes of whatever is taken across datasets."""
        return [
            f"{self.name_datasets(group)} describe the same cases, so they count once, with their mean."
            for group in members(self.groups)
        ]

    @cached_property
    def is_users_study(self) -> bool:
        """Whether Dong et al. are no yardstick: the protocol is not theirs, or the focus is not a built-in SMILE."""
        built_in, focus = catalogue()["methods"], self.method_info.get(self.provenance.focus)
        if self.provenance.protocol_name != "paper":
            return True
        if focus is None:
            return not self.method_info.keys() <= built_in.keys()
        estimator = built_in.get(focus.name, {}).get("estimator", "")
        return not (estimator.endswith("SMILE") and (focus.published or focus.settings.estimator == estimator))

    @property
    def has_favourite(self) -> bool:
        """A run whose focus is a control asks how all methods stand against that one."""
        return self.provenance.focus not in self.controls or not self.methods

    @property
    def focus_role(self) -> str:
        return "focus" if self.has_favourite else "baseline"

    @property
    def departures(self) -> list[str]:
        """Those from the paper's protocol that have footnotes. Any other table has its departures in its caption."""
        return [] if self.is_users_study else self.provenance.departures

    def protocol_sentence(self) -> str:
        """The protocol by its name, and whether this run departs from it."""
        name, changes = self.provenance.protocol_name, map(changed_setting, self.provenance.departures)
        if not self.provenance.departures:
            return f"Protocol: {name}."
        unstated = [change for change in changes if change.startswith(_NOT_IN_A_CAPTION)]
        details = f" ({listing(unstated)})" if unstated and self.is_users_study else ""
        return f"Protocol: {name}, with changes{details}."

    def lacks_metric(self, method: str) -> bool:
        """Whether it has results, but in none of them a value of this metric."""
        return self.n_ok[method].any() and not self.n_values[method].any()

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
        """The label with its footnotes and warnings."""
        label = self.dataset_label[dataset]
        notes = [_headed(label, note) for note in self.dataset_info[dataset].notes]
        return Text(label, notes, warnings=self.dataset_warnings(dataset))

    def dataset_warnings(self, dataset: str) -> list[str]:
        summary = self.dataset_info[dataset].summary
        texts = summary.warnings if summary else []
        return [sentence(f"Warning on {self.dataset_label[dataset]}: {text}") for text in texts]

    @cached_property
    def cell_warnings(self) -> dict[Cell, list[str]]:
        """The run's warnings, by the cells that have any. One method's equal warnings share one text."""
        datasets_with: dict[tuple[str, str], list[str]] = {}
        for warning in self.provenance.warnings:
            for dataset, method in self.cell_info:
                if warning.startswith(opening := f"{method} on {dataset}: "):
                    datasets_with.setdefault((method, warning.removeprefix(opening)), []).append(dataset)
        warnings: dict[Cell, list[str]] = {}
        for (method, text), datasets in datasets_with.items():
            worded = sentence(f"Warning on {self.method_label[method]} ({self.name_datasets(datasets)}): {text}")
            for dataset in datasets:
                warnings.setdefault((dataset, method), []).append(worded)
        return warnings

    def warnings(self) -> list[str]:
        """All that must stand with this run's scores: of its datasets, and then of its cells."""
        texts = [*map(self.dataset_warnings, self.datasets), *self.cell_warnings.values()]
        return list(dict.fromkeys(chain.from_iterable(texts)))

    def split_count(self, dataset: str, method: str, of_values: bool = True) -> str:
        """Such as "7 of 10", for a cell with a value, or else a result, in only some splits; nothing for any other."""
        number, n_splits = (self.n_values if of_values else self.n_ok).at[dataset, method], self.n_splits[dataset]
        return f"{number} of {n_splits}" if 0 < number < n_splits else ""

    def remarks(self, methods: Collection[str]) -> list[str]:
        """The footnotes of a whole table with these columns."""
        departures = [f"Departs from the paper: {sentence(text)}" for text in self.departures]
        return departures + self.reuse_notes(methods)

    def reuse_notes(self, methods: Collection[str]) -> list[str]:
        """How the reused runs were made, if any cell of these methods is theirs."""
        is_reused = any(cell.reused_from for cell in self.provenance.cells if cell.method in methods)
        return [sentence(text) for text in self.provenance.notes] if is_reused else []


def changed_setting(departure: str) -> str:
    """A departure reads "<key> is <value>; <what the protocol has>". This is its first half."""
    return departure.partition("; ")[0].rstrip(".")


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
