"""The section that sets this run beside the table of Dong et al."""

from dataclasses import dataclass

from smilebench.reporting.page.phrases import names
from smilebench.reporting.prose import Prose, prose, sentences
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.reproduction import Claims, Reproduction
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import (
    DATASET_HEADING,
    NA,
    Table,
    Text,
    count,
    entries,
    mean_and_std,
    points,
    sentence,
    signed,
)

_PAPER = "Dong et al. (“Generalization Bound of Gradient Descent for Non-Convex Metric Learning”, NeurIPS 2020)"
_DEPARTS = "This run departs from the paper's protocol, so a difference may come from these settings."
_HOLDS = {True: "holds", False: "does not hold", None: "cannot be judged"}


@dataclass(frozen=True)
class BesideThePaper:
    """The section on reproduction. What does not apply is empty, or None."""

    paragraphs: list[Prose]
    departures: str
    claims: Table | None
    notes: list[str]  # the footnotes of the heat map's methods
    by_method: Table
    left_out: list[str]
    inferred: Table
    cells: Table
    starts_with_focus: bool  # the table of `cells`


def beside_the_paper(results: Results, reproduction: Reproduction) -> BesideThePaper:
    """For a run that shares a cell with the published table."""
    claims, departures = reproduction.claims, list(map(sentence, results.provenance.departures))
    paragraphs = [_distance(reproduction)]
    if claims:
        paragraphs.append(_claims_in_words(results, claims))
    if departures:
        departures.insert(0, _DEPARTS)
    left_out = []
    if methods := [name for name in results.methods if name not in reproduction.methods]:
        left_out.append(f"The paper has no column with the settings of {results.name_methods(methods)}.")
    if datasets := [name for name in results.datasets if name not in reproduction.datasets]:
        left_out.append(f"The paper has no row for {results.name_datasets(datasets)}.")
    return BesideThePaper(
        paragraphs=paragraphs,
        departures=" ".join(departures),
        claims=_claims_table(results, claims) if claims else None,
        notes=results.method_notes(*reproduction.methods),
        by_method=_by_method(results, reproduction),
        left_out=left_out,
        inferred=_inferred(results, reproduction),
        cells=_every_cell(results, reproduction),
        starts_with_focus=results.provenance.focus in reproduction.methods,
    )


def _distance(reproduction: Reproduction) -> Prose:
    differences = reproduction.cells["difference"].dropna()
    distance = (
        f"This run differs from Table 1 of {_PAPER} by {points(differences.abs().mean())} points of accuracy "
        f"on average, over the {count(len(differences), 'cell')} that both have."
    )
    n_different, n_tested = reproduction.n_different, reproduction.n_tested
    limit = "; that does not show that the others agree" if n_different < n_tested else ""
    test = f"Welch's test finds a difference in {n_different} of {count(n_tested, 'cell')}{limit}."
    return sentences(distance, test if n_tested else "")


def _claims_in_words(results: Results, claims: Claims) -> Prose:
    paper, ours = claims.paper, claims.ours
    claimed = f" has the highest average and is best on {paper.n_best} of {paper.n_datasets} datasets."
    if claims.complete:
        first, second = (_HOLDS[holds] for holds in claims.holds)
        verdict = (
            f"Among the same methods here, the first claim {first} and the second {second}: "
            f"it is best or tied for best on {ours.n_best}."
        )
    else:
        verdict = (
            f"With {ours.n_datasets} of their {paper.n_datasets} datasets and {ours.n_methods} of their "
            f"{paper.n_methods} methods, this run tests only in part their claims."
        )
    return sentences(prose("They claim that ", names(results, [claims.method]), claimed), verdict)


def _claims_table(results: Results, claims: Claims) -> Table:
    showings = {"The paper": claims.paper, "This run": claims.ours}
    if not claims.complete:
        showings["The paper, cut to this run's rows and columns"] = claims.paper_same_cells
    rows = []
    for heading, showing in showings.items():
        highest = {True: "yes", False: "no", None: NA}[showing.highest]
        best = f"{showing.n_best} of {showing.n_datasets}"
        rows.append(entries(heading, highest, best, points(showing.average), str(showing.n_methods)))
    caption = f"The paper's headline claims for {results.method_label[claims.method]}, among its own methods."
    return Table(caption, entries("Table", "Highest average?", "Best or tied on", "Average (%)", "Methods"), rows)


def _by_method(results: Results, reproduction: Reproduction) -> Table:
    rows = []
    for method, column in reproduction.cells.groupby("method", sort=False):
        cells = column.dropna(subset="difference")
        means = points(cells["mean"].mean()), points(cells["published_mean"].mean())
        distances = signed(cells["difference"].mean()), points(cells["difference"].abs().mean())
        different = f"{(cells['p'] < ALPHA).sum()} of {cells['p'].count()}" if cells["p"].count() else NA
        rows.append(entries(results.method_heading(method), str(len(cells)), *means, *distances, different))
    header = entries("Method", "Datasets", "This run", "Paper", "Mean difference", "Mean absolute", "Cells that differ")
    return Table("Differences per method, in points, on the datasets that have a result in both tables.", header, rows)


def _inferred(results: Results, reproduction: Reproduction) -> Table:
    rows = []
    for method in reproduction.methods:
        if settings := results.method_info[method].inferred:
            rows.append(entries(results.method_label[method], "; ".join(text.rstrip(".") for text in settings)))
    caption = (
        "Settings that the paper omits, and that were inferred with its table in view. "
        "Agreement in these columns is partly by construction, so it proves less."
    )
    return Table(caption, entries("Method", "Inferred"), rows)


def _every_cell(results: Results, reproduction: Reproduction) -> Table:
    columns, both = results.focus_first(reproduction.methods), {}
    for cell in reproduction.cells.itertuples():
        ours = mean_and_std(cell.mean, cell.std)
        theirs = f"paper {mean_and_std(cell.published_mean, cell.published_std)}"
        both[cell.dataset, cell.method] = Text(ours, detail=theirs, bold=cell.p < ALPHA)
    rows = [
        [results.dataset_heading(dataset), *(both[dataset, method] for method in columns)]
        for dataset in reproduction.datasets
    ]
    caption = "Each cell of this run above the published one. Bold: Welch's test finds a difference."
    return Table(caption, entries(DATASET_HEADING, *results.method_headings(columns)), rows)
