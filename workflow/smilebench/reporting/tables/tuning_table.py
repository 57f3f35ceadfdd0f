"""The appendix on tuning: what each method could choose from, and what it mostly chose."""

from collections.abc import Callable
from dataclasses import replace

from smilebench.config.model import shown
from smilebench.config.spaces import Grid, Params, Range, Space
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.choices import Choices, chosen_values, searched_spaces
from smilebench.reporting.tables.score_table import tuning_in_words
from smilebench.reporting.text import NA, Table, Text, entries, listing, whole

_WIDTHS = (0.4, 0.13, 0.27)
_NOTHING = "–"


def tuning_table(results: Results) -> Table:
    """A row for each method and control."""
    all_choices, rows = chosen_values(results), []
    for method in results.method_info:
        choices = [each for each in all_choices if each.method == method]
        rows.append(entries(_heading(results, method), *_effort(results, method), _mostly_chosen(results, choices)))
    caption = [
        "Each method's search space, its number of candidates, and the values that most splits chose.",
        results.protocol_sentence(),
    ]
    if folds := tuning_in_words(results):
        caption.append(f"Tuning: {folds}, within each split's training rows.")
    if any(len(method.neighbors) > 1 for method in results.provenance.methods):
        caption.append("Every k is tried with every candidate.")
    header = entries("Method", "Search space", "Candidates", "Mostly chosen (splits)")
    return Table(" ".join(caption), header, rows, remarks=results.remarks(results.method_info), widths=_WIDTHS)


def _heading(results: Results, method: str) -> Text:
    warnings = [text for (_, name), texts in results.cell_warnings.items() if name == method for text in texts]
    return replace(results.method_heading(method), detail="", notes=results.method_notes(method), warnings=warnings)


def _effort(results: Results, method: str) -> tuple[str, str]:
    """The space in words, and the number of candidates."""
    info, spaces = results.method_info[method], searched_spaces(results, method)
    if info.settings.rule:
        return "Its own program does any tuning", NA
    parts = [_by_width(spaces, _space_in_words)]
    if info.neighbors:
        parts.append(f"k: {', '.join(map(str, info.neighbors))}")
    n_candidates = _by_width(spaces, lambda space: whole(len(space.candidates())))
    return "; ".join(filter(None, parts)) or "Not tuned", n_candidates


def _by_width(spaces: dict[bool, Space], in_words: Callable[[Space], str]) -> str:
    """What holds on wide data is named apart where the run has both kinds, and it differs."""
    usual, *wide = dict.fromkeys(map(in_words, spaces.values()))
    return f"{usual or 'nothing'} (on wide data {wide[0] or 'nothing'})" if wide else usual


def _space_in_words(space: Space) -> str:
    parts = [". Or ".join(filter(None, map(_grid_in_words, space.grids)))]
    if always := space.first_candidates[: space.budget or None]:
        parts.append(f"always tried: {listing(map(_candidate_in_words, always))}")
    return "; ".join(filter(None, parts))


def _candidate_in_words(candidate: Params) -> str:
    values = ", ".join(f"{name} = {shown(value)}" for name, value in candidate.items())
    return f"({values})" if len(candidate) > 1 else values or "its defaults"


def _grid_in_words(grid: Grid) -> str:
    parts = []
    for name, values in grid.items():
        words = Range.of(values).in_words() if isinstance(values, dict) else ", ".join(map(shown, values))
        parts.append(f"{name}: {words}")
    return "; ".join(parts)


def _mostly_chosen(results: Results, all_choices: list[Choices]) -> str:
    """Of values that were chosen equally often, the first in the grid."""
    parts = []
    for choices in all_choices:
        counts, n_splits = choices.counts, results.n_ok[choices.method].sum()
        value = max([*choices.grid, *counts], key=counts.__getitem__)
        name = "k" if choices.parameter == "neighbors" else choices.parameter
        parts.append(f"{name} = {value} ({counts[value]} of {n_splits})")
    return "; ".join(parts) or _NOTHING
