"""Decide which results an earlier run can supply, and say how it differs where it cannot."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from smilebench._files import digest
from smilebench.config.methods import Method
from smilebench.config.model import shown
from smilebench.config.settings import RESULT_SETTINGS
from smilebench.config.sources import Source
from smilebench.store.provenance import Provenance
from smilebench.store.records import Origin


def source_difference(ours: Source, earlier: Provenance) -> str | None:
    """Empty if the earlier run has the same data and protocol, and None if it lacks the dataset."""
    theirs = next((source for source in earlier.datasets if source.name == ours.name), None)
    if theirs is None:
        return None
    ignored = {"n_splits"} if ours.protocol.splitting != "folds" else set()  # only folds depend on their number
    if _keep_all_rows(ours, theirs):
        ignored.add("train_rows")
    deciding = vars(ours.protocol).keys() - ignored
    if mismatch := _mismatch(vars(ours.protocol), vars(theirs.protocol), deciding):
        return f"the protocol differs ({mismatch})"
    keys = {*ours.identity, *theirs.identity}
    if ours.published and theirs.published:
        keys = {"values" if "values" in theirs.identity else "sha256"}
    mismatch = _mismatch(ours.identity, theirs.identity, keys)
    return mismatch and f"its data differs ({mismatch})"


def _keep_all_rows(ours: Source, theirs: Source) -> bool:
    """Whether neither's `train_rows` draws a sample. A split that has exactly so many may be one."""
    most = theirs.summary.training_rows if theirs.summary else 0
    return 0 < most < (theirs.protocol.train_rows or math.inf) and most <= (ours.protocol.train_rows or math.inf)


def settings_difference(ours: Method, earlier: Provenance, dataset: str = "") -> str | None:
    """Empty if the earlier run has the same settings, and None if it lacks the method."""
    theirs = next((method for method in earlier.methods if method.name == ours.name), None)
    if theirs is None:
        return None
    if ours.settings.is_live:
        return "it is given as an object, and those are never reused"
    n_rows = next((each.summary.rows for each in earlier.datasets if each.name == dataset and each.summary), math.inf)
    is_whole = all((method.settings.sample or n_rows) >= n_rows for method in (ours, theirs))  # no sample is drawn
    keys = set(RESULT_SETTINGS) - ({"sample"} if is_whole else set())
    mismatch = _mismatch(vars(ours.settings), vars(theirs.settings), keys)
    return mismatch and f"its settings differ ({mismatch})"


def version_difference(origin: Origin, method: str, pipeline: str) -> str:
    """Empty if a result is of these versions of its method and of the pipeline."""
    if not origin.pipeline:
        return "its results are of a smilebench that declared no versions"
    if origin.pipeline != pipeline:
        return _contrast("the pipeline's", pipeline, origin.pipeline)
    return "" if origin.code == method else _contrast("its", method, origin.code)


def library_difference(origin: Origin, libraries: dict[str, str]) -> str:
    """Empty if a result was fitted with these libraries. Others do not prevent reuse, but get a footnote."""
    mismatch = _mismatch(libraries, origin.versions, libraries.keys() & origin.versions.keys())
    return mismatch and f"its cells were fitted with other libraries ({mismatch})"


def _contrast(whose: str, ours: str, theirs: str) -> str:
    if ours.isdecimal() and theirs.isdecimal():
        return f"{whose} version is {ours} here and {theirs} there"
    return f"{whose} code differs"


def _mismatch(ours: Mapping[str, Any], theirs: Mapping[str, Any], keys: Iterable[str]) -> str:
    return "; ".join(
        f"{key} is {shown(ours.get(key))} here and {shown(theirs.get(key))} there"
        for key in sorted(keys)
        if digest(ours.get(key)) != digest(theirs.get(key))  # a tuple is stored as a list
    )
