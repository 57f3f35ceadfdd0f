"""The findings that limit the others: the data, the tuning and the missing results."""

from collections.abc import Iterator

from smilebench.config.sources import BuiltIn, Source, built_in_datasets
from smilebench.reporting.results import Namer, Results
from smilebench.reporting.statistics.choices import Choices
from smilebench.reporting.statistics.focus import Focus, across_datasets
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.wording import count, listing


def shared_rows(results: Results, focus: Focus, name: Namer) -> Iterator[str]:
    """The tests across datasets take them for independent."""
    origins = {dataset: _origin(info) for dataset, info in results.dataset_info.items()}
    groups = [[key for key in origins if origins[key] == origin] for origin in dict.fromkeys(origins.values())]
    if len(groups) == len(origins):
        return
    yield from (f"{results.name_datasets(group)} describe the same cases." for group in groups if len(group) > 1)
    yield f"That leaves {count(len(groups), 'independent dataset')}."
    if focus.by_rival["p"].count():
        families = dict(zip(focus.by_rival["rival"], focus.by_rival["family"], strict=True))
        pooled = across_datasets(results.leading.mean.groupby(origins).mean(), focus.method, families)
        changed = focus.by_rival.loc[(pooled["p_holm"] < ALPHA) != (focus.by_rival["p_holm"] < ALPHA), "rival"]
        effect = f"changes the verdict on {name(*changed)}" if len(changed) else "changes no verdict"
        yield f"Averaging such datasets into one {effect}."


def lost_lengths(results: Results) -> Iterator[str]:
    scaled = [info for info in results.dataset_info.values() if "unit_norm" in info.protocol.preprocessing]
    known = [info.name for info in scaled if (entry := _entry(info)) and entry.signal_in_length]
    if scaled:
        where = f", as on {results.name_datasets(known)}" if known else ""
        yield f"Rows are scaled to unit length (unit_norm). That hurts where length tells classes apart{where}."


def narrow_grids(all_choices: list[Choices], name: Namer) -> Iterator[str]:
    crowded = [
        f"{name(choices.method)} ({choices.parameter} = {edge}, the {choices.edges[edge]}, in "
        f"{choices.counts[edge]} of {count(choices.counts.total(), 'split')})"
        for choices in all_choices
        if (edge := choices.crowded_edge())
    ]
    if crowded:
        yield f"Tuning mostly ends at an edge of the grid for {listing(crowded)}."


def missing_results(results: Results) -> Iterator[str]:
    if missing := len(results.scores) - len(results.ok):
        n_cells = int(results.incomplete.to_numpy().sum())
        yield f"Results are missing for {count(missing, 'split')} in {count(n_cells, 'cell')}; see Failed cells."


def _entry(info: Source) -> BuiltIn | None:
    """Format 1 stored no `options`."""
    return built_in_datasets().get(info.options.get("built_in") or (info.name if info.published else ""))


def _origin(info: Source) -> str:
    if entry := _entry(info):
        return built_in_datasets()[entry.same_cases_as].title if entry.same_cases_as else entry.title
    if "sha256" in info.identity:  # a workbook or an archive of arrays may hold several tables
        return repr([info.identity.get(key) for key in ("sha256", "sheet", "features")])
    return repr(info.identity.get("values", info.name))
