"""The sentences that open the report. Each is computed, and says what it finds whichever way that falls."""

from collections.abc import Iterator

from smilebench.reporting._focus import Focus
from smilebench.reporting._layout import Text
from smilebench.reporting._ranking import Ranking
from smilebench.reporting._reproduction import Claims, Reproduction, Standing
from smilebench.reporting._results import Results, best_in_row, comparable_averages, leaders
from smilebench.reporting._statistics import ALPHA
from smilebench.reporting._wording import count, listing, points, sentence, tenths


def findings(results: Results, ranking: Ranking, focus: Focus, reproduction: Reproduction) -> list[Text]:
    if results.ok.empty:
        return [Text("No method has a result on any dataset. The reasons are under Failed cells.")]
    writer = _Writer(results, focus)
    topics = (
        writer.averages(),
        writer.significance(ranking),
        writer.controls(),
        writer.reproduction(reproduction),
        writer.caveats(),
    )
    return [paragraph for paragraph in map(writer.paragraph, topics) if paragraph.text]


class _Writer:
    """Each topic is a generator of sentences."""

    def __init__(self, results: Results, focus: Focus) -> None:
        self.results = results
        self.focus = focus
        self.named: list[str] = []

    def paragraph(self, sentences: Iterator[str]) -> Text:
        """A topic's sentences, with the footnotes of the methods that they name."""
        self.named = []
        text = " ".join(sentences)
        return Text(text, self.results.method_notes(*self.named))

    def name(self, *methods: str) -> str:
        self.named += methods
        return self.results.name_methods(methods)

    def averages(self) -> Iterator[str]:
        means = self.results.leading.mean[self.results.methods].dropna(how="all")
        averages = comparable_averages(means).sort_values(ascending=False, kind="stable")
        where = f"over {len(means)} datasets" if len(means) > 1 else f"on {self.results.name_datasets(means.index)}"
        top = leaders(averages)
        if len(averages) == 1:
            yield f"{self.name(*top)} averages {points(averages.iloc[0])}% {self.results.metric_words} {where}."
        elif top:
            rest = averages.drop(top)
            after = f", ahead of {self.name(*leaders(rest))} at {points(rest.iloc[0])}%" if len(rest) else ""
            yield (
                f"Of {len(averages)} methods, {self.name(*top)} {'has' if len(top) == 1 else 'share'} the "
                f"highest average {self.results.metric_words} {where}: {points(averages.iloc[0])}%{after}."
            )
        focus = self.focus.method
        if focus in averages and focus not in top:
            place = 1 + int((averages.map(tenths) > tenths(averages[focus])).sum())
            yield f"{self.name(focus)} is in place {place}, at {points(averages[focus])}%."
        with_results = means.dropna(how="all", axis=1)
        if focus in with_results and min(with_results.shape) > 1:
            n_best = best_in_row(means)[focus].sum()
            yield f"{self.name(focus)} is best or tied for best on {n_best} of {len(means)} datasets."
        if lacking := [method for method in self.results.methods if method not in averages]:
            yield f"NA cells leave no comparable average for {self.name(*lacking)}."

    def significance(self, ranking: Ranking) -> Iterator[str]:
        if self.focus.absence:
            yield self.focus.absence
            return
        rivals = self.focus.by_rival[self.focus.by_rival["ranked"]]
        focus = self.name(self.focus.method)
        if ranking.can_reject and not rivals.empty:
            differs = rivals["p_holm"] < ALPHA
            verdicts = {
                "is significantly better than": rivals.loc[differs & rivals["ahead"], "rival"],
                "is significantly worse than": rivals.loc[differs & ~rivals["ahead"], "rival"],
                "cannot be told apart from": rivals.loc[~differs, "rival"],
            }
            clauses = [f"{words} {self.name(*names)}" for words, names in verdicts.items() if len(names)]
            yield (
                f"Across {len(ranking.datasets)} datasets (Wilcoxon tests with Holm's correction, "
                f"p < {ALPHA}), {focus} {'; it '.join(clauses)}."
            )
            return
        if not rivals.empty or len(self.results.datasets) == 1:
            yield "There are too few datasets for a test across them to tell the methods apart."
        tests = self.focus.by_dataset.dropna(subset=["p"])
        if not tests.empty:
            clear = tests.loc[tests["p_holm"] < ALPHA, "difference"]
            yield (
                f"In {count(len(tests), 'comparison')} on single datasets, {focus} is "
                f"significantly ahead in {(clear > 0).sum()} and behind in {(clear < 0).sum()} "
                f"(corrected t-tests with Holm's correction, p < {ALPHA})."
            )
        if single := [name for name, n_splits in self.results.n_splits.items() if n_splits == 1]:
            yield (
                f"One split shows how the methods fare on its test rows, but cannot show whether a difference on "
                f"{self.results.name_datasets(single)} is more than noise."
            )

    def controls(self) -> Iterator[str]:
        results, focus = self.results, self.focus
        rows = focus.by_rival[focus.by_rival["rival"].isin(results.controls)]
        rows = rows.sort_values("rival_mean", ascending=False, kind="stable")
        if not rows.empty:
            level = rows[rows["rival_mean"].map(tenths) >= rows["focus_mean"].map(tenths)]
            scores = listing(
                f"{self.name(row.rival)} ({points(row.rival_mean)}% against {points(row.focus_mean)}%)"
                for row in (rows[:1] if level.empty else level).itertuples()
            )
            label = self.name(focus.method)
            if level.empty:
                yield f"No control averages as high as {label}; the best is {scores}."
            else:
                subject = "one averages" if len(level) == 1 else f"{len(level)} average"
                yield f"Of the controls, {subject} at least as high as {label}: {scores}."
            yield from self._matches(list(rows["rival"]))

        averages = comparable_averages(results.leading.mean).map(tenths)
        controls, methods = (averages[averages.index.isin(role)] for role in (results.controls, results.methods))
        n_below = (methods < controls.max()).sum()
        if n_below and len(methods) > 1:
            share = "all" if n_below == len(methods) else f"{n_below} of the"
            best = self.name(controls.idxmax())
            yield f"The best control, {best}, averages above {share} {len(methods)} methods."

    def _matches(self, controls: list[str]) -> Iterator[str]:
        """`controls` runs from the highest average to the lowest."""
        results, focus = self.results, self.focus
        compared = set(focus.by_dataset.loc[focus.by_dataset["rival"].isin(controls), "dataset"])
        matched = {dataset for control in controls for dataset in focus.matched_on(control)}
        label = self.name(focus.method)
        if len(compared) > 1 and not matched:
            yield f"No control matches {label} on any dataset."
        elif len(compared) > 1:
            names = results.name_datasets(name for name in results.datasets if name in matched)
            which = "" if matched == compared else f" ({names})"
            yield f"A control matches or beats {label} on {len(matched)} of {len(compared)} datasets{which}."
        weakest = controls[-1]
        verdicts = {
            f"matches or beats {label}": focus.matched_on(weakest),
            f"is within split noise of {label}": focus.close_on(weakest),
        }
        clauses = [f"{words} on {results.name_datasets(names)}" for words, names in verdicts.items() if names]
        if clauses and len(controls) > 1:
            yield f"The weakest control, {self.name(weakest)}, {', and '.join(clauses)}."

    def reproduction(self, reproduction: Reproduction) -> Iterator[str]:
        if reproduction.absence:
            return
        cells = reproduction.cells.dropna(subset=["difference"])
        gaps = cells["difference"].abs().groupby(cells["method"], sort=False).mean()
        widest = f", and most for {self.name(gaps.idxmax())} ({points(gaps.max())})" if len(gaps) > 1 else ""
        yield (
            f"This run differs from the published table by {points(cells['difference'].abs().mean())} points "
            f"on average over {count(len(cells), 'cell')}{widest}."
        )
        if judged := cells["p"].count():
            explained = (cells["p"] >= ALPHA).sum()
            yield f"Split noise explains the difference in {explained} of {count(judged, 'cell')}."
        if reproduction.claims:
            yield self._claims(reproduction.claims)

    def _claims(self, claims: Claims) -> str:
        paper, ours = claims.paper, claims.ours
        claim = (
            f"that {self.name(claims.method)} has the highest average and is best on "
            f"{paper.n_best} of {paper.n_datasets} datasets"
        )
        if not claims.complete:
            return (
                f"With {ours.n_datasets} of its {paper.n_datasets} datasets and {ours.n_methods} of its "
                f"{paper.n_methods} methods, this run tests only in part the paper's claims {claim}."
            )
        return f"The paper claims {claim}. Among the same methods here, {_verdict(ours, paper)}."

    def caveats(self) -> Iterator[str]:
        results = self.results
        if missing := len(results.scores) - len(results.ok):
            n_cells = int(results.incomplete.to_numpy().sum())
            where = f"{count(missing, 'split')} in {count(n_cells, 'cell')}"
            yield f"Results are missing for {where}; see Failed cells."
        if departures := results.provenance.departures:
            yield f"This run departs from the paper's protocol. {' '.join(map(sentence, departures))}"


def _verdict(ours: Standing, paper: Standing) -> str:
    first = {True: "holds", False: "does not hold", None: "cannot be judged"}[ours.highest]
    second = "holds" if ours.n_best >= paper.n_best else "does not hold"
    return f"the first claim {first} and the second {second}: it is best on {ours.n_best}"
