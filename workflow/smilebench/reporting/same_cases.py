"""Which of a run's datasets describe the same cases, and so are not independent."""

from collections.abc import Sequence

from smilebench.config.sources import BuiltIn, Source, built_in_datasets


def same_cases(sources: Sequence[Source]) -> dict[str, str]:
    """For each dataset, the first of those with its cases."""
    first_with: dict[str, str] = {}
    return {source.name: first_with.setdefault(_origin(source), source.name) for source in sources}


def catalogue_entry(source: Source) -> BuiltIn | None:
    """The built-in dataset that this one is, or extends."""
    name = source.name if source.published else ""
    return built_in_datasets().get(source.options.get("built_in", name))


def _origin(source: Source) -> str:
    if entry := catalogue_entry(source):
        return built_in_datasets()[entry.same_cases_as].title if entry.same_cases_as else entry.title
    if "sha256" in source.identity:  # a workbook or an archive of arrays may hold several tables
        return repr([source.identity.get(key) for key in ("sha256", "sheet", "features")])
    return repr(source.identity.get("values", source.name))
