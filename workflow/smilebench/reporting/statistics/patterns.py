"""Where learning a metric helps: each dataset's gains over the plain distance, and what they go with."""

from dataclasses import dataclass

import pandas as pd
import scipy

from smilebench.reporting.results import Results
from smilebench.reporting.statistics import tests
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import listing, p_equals

TRAITS = ["rows", "features", "classes"]
FEWEST_DATASETS = 3  # to show the gains
_FEWEST_TO_CORRELATE = 10


@dataclass(frozen=True)
class Gains:
    """The gains of the methods that differ from a plain control in their metric alone, in points."""

    by_method: pd.DataFrame  # datasets x methods, NaN unless both cells are whole
    by_dataset: pd.DataFrame  # TRAITS, and the methods' median, lower and upper quartile; largest median first
    baselines: list[str]
    correlations: pd.DataFrame  # by trait: rho and p_holm

    @property
    def applies(self) -> bool:
        return len(self.by_dataset) >= FEWEST_DATASETS

    def as_frame(self) -> pd.DataFrame:
        """A row for each dataset and method."""
        cells = self.by_method.rename_axis(index="dataset", columns="method").stack().dropna().rename("gain")
        return cells.reset_index().join(self.by_dataset[TRAITS], on="dataset")

    def pattern(self) -> str:
        """One sentence."""
        tested = self.correlations
        if tested.empty:
            return "The datasets are too few, or too alike, to look for a pattern."
        found = tested[tested["p_holm"] < ALPHA]
        clauses = [
            f"{'rises' if row.rho > 0 else 'falls'} with the number of {row.Index} "
            f"(Spearman's ρ = {row.rho:.2f}, Holm's p {p_equals(row.p_holm)})".replace("-", "−")
            for row in found.itertuples()
        ]
        others = listing(tested.index.difference(found.index, sort=False)).replace(" and ", " or ")
        if found.empty:
            return f"No link is found between the median gain and the number of {others}."
        rest = f"; no link is found with {others}" if len(found) < len(tested) else ""
        return f"The median gain {listing(clauses)}{rest}."


def gains_by_dataset(results: Results, euclidean: pd.DataFrame) -> Gains:
    """`euclidean` pairs each method with its baseline. The median, unlike the best, picks nothing by test scores."""
    pairs, means = euclidean[euclidean["method"].isin(results.methods)], results.leading.mean
    columns = {pair.method: means[pair.method] - means[pair.baseline] for pair in pairs.itertuples()}
    by_method = pd.DataFrame(columns, index=means.index, dtype=float).dropna(how="all")
    rows = []
    for dataset, gains in by_method.iterrows():
        summary = results.dataset_info[str(dataset)].summary
        assert summary
        rows.append((summary.rows, summary.columns, len(summary.classes), *gains.quantile([0.5, 0.25, 0.75])))
    by_dataset = pd.DataFrame(rows, by_method.index, [*TRAITS, "median", "lower", "upper"])
    by_dataset = by_dataset.sort_values("median", ascending=False, kind="stable")
    independent = by_dataset.groupby(results.groups).mean()
    return Gains(
        by_method.loc[by_dataset.index], by_dataset, list(pairs["baseline"].unique()), _correlations(independent)
    )


def _correlations(datasets: pd.DataFrame) -> pd.DataFrame:
    can_test = len(datasets) >= _FEWEST_TO_CORRELATE and datasets["median"].nunique() > 1
    traits = [trait for trait in TRAITS if can_test and datasets[trait].nunique() > 1]
    outcomes = [tuple(scipy.stats.spearmanr(datasets[trait], tests.snap(datasets["median"]))) for trait in traits]
    table = pd.DataFrame(outcomes, traits, ["rho", "p"], dtype=float)
    return table.assign(p_holm=tests.holm(table["p"]))
