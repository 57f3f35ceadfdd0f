"""Which of a run's datasets describe the same cases, and so are not independent."""

from collections.abc import Callable, Sequence

from smilebench.config.sources import BuiltIn, Source, built_in_datasets
from smilebench.store.provenance import Provenance

Groups = dict[str, str]  # for each dataset, the first of its group


def same_cases(provenance: Provenance) -> Groups:
    """The datasets with the same rows, or that the catalogue knows for other codings of the same cases."""
    return _groups(provenance.datasets, _cases)


def counted_once(provenance: Provenance) -> Groups:
    """The datasets that averages, ranks and tests take for one. The paper's protocol counts each of its own."""
    if provenance.protocol_name != "paper":
        return same_cases(provenance)
    return _groups(provenance.datasets, lambda source: _rows(source) if source.published else _cases(source))


def members(groups: Groups) -> list[list[str]]:
    """The groups of two datasets or more."""
    by_first: dict[str, list[str]] = {}
    for dataset, first in groups.items():
        by_first.setdefault(first, []).append(dataset)
    return [group for group in by_first.values() if len(group) > 1]


def catalogue_entry(source: Source) -> BuiltIn | None:
    """The built-in dataset that this one is, or extends."""
    return built_in_datasets().get(_built_in_name(source))


def _groups(sources: Sequence[Source], signs_of: Callable[[Source], set[str]]) -> Groups:
    """Datasets that share a sign are one group, also by way of a third."""
    signs, place = {source.name: signs_of(source) for source in sources}, [source.name for source in sources].index
    groups: Groups = {}
    for name in signs:
        joined = {first for other, first in groups.items() if signs[other] & signs[name]}
        first = min(joined, key=place, default=name)
        groups = {other: first if old in joined else old for other, old in groups.items()} | {name: first}
    return groups


def _rows(source: Source) -> set[str]:
    """What a dataset's rows are known by. A stored run may lack the fingerprint."""
    signs = {source.summary.fingerprint if source.summary else "", _built_in_name(source)}
    if "sha256" in source.identity:  # a workbook or an archive of arrays may hold several tables
        signs.add(repr([source.identity.get(key) for key in ("sha256", "sheet", "features", "label")]))
    return signs - {""}


def _cases(source: Source) -> set[str]:
    entry = catalogue_entry(source)
    return _rows(source) | ({entry.same_cases_as} if entry and entry.same_cases_as else set())


def _built_in_name(source: Source) -> str:
    return source.options.get("built_in", source.name if source.published else "")
