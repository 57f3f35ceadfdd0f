"""The section on where learning a metric helps."""

from dataclasses import dataclass

from smilebench.reporting.results import Results
from smilebench.reporting.statistics.patterns import TRAITS, Gains
from smilebench.reporting.text import DATASET_HEADING, Table, Text, count, entries, signed, tenths, whole


@dataclass(frozen=True)
class WhereItHelps:
    """The answer in words, and each dataset's gains."""

    words: str
    table: Table


def where_it_helps(results: Results, gains: Gains) -> WhereItHelps:
    """For a run whose `gains` apply."""
    medians, methods = gains.by_dataset["median"].map(tenths), list(gains.by_method)
    learners = results.name_methods(methods) if len(methods) == 1 else f"The median of {len(methods)} learners"
    baselines = results.name_methods(gains.baselines).replace(" and ", " or ")
    record = f"above {baselines} on {(medians > 0).sum()} of {count(len(medians), 'dataset')}"
    words = f"{learners} is {record}, and below on {(medians < 0).sum() or 'none'}. {gains.pattern()}"

    rows = []
    for dataset, facts in gains.by_dataset.iterrows():
        sizes = (whole(facts[trait]) for trait in TRAITS)
        own = map(signed, gains.by_method.loc[dataset])
        rows.append(entries(results.dataset_heading(dataset), *sizes, Text(signed(facts["median"]), bold=True), *own))
    header = entries(DATASET_HEADING, *map(str.capitalize, TRAITS), "Median gain", *results.method_headings(methods))
    caption = (
        f"Each learner's gain in {results.metric_words} over the plain distance, in points. "
        "These are the methods that differ from that control in their metric alone."
    )
    return WhereItHelps(words, Table(caption, header, rows))
