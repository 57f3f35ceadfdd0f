"""Decide which results an earlier run can supply, and say how it differs where it cannot."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from smilebench._files import digest
from smilebench.config.methods import Method
from smilebench.config.model import shown
from smilebench.config.settings import RESULT_SETTINGS
from smilebench.config.sources import Source
from smilebench.store.fingerprint.code import Code
from smilebench.store.provenance import Provenance
from smilebench.store.records import Origin

OTHER_CODE = "its source code differs"


def source_difference(ours: Source, earlier: Provenance) -> str | None:
    """Empty if the earlier run has the same data and protocol, and None if it lacks the dataset."""
    theirs = next((source for source in earlier.datasets if source.name == ours.name), None)
    if theirs is None:
        return None
    ignored = {"n_splits"} if ours.protocol.splitting != "folds" else set()  # only folds depend on their number
    deciding = {*ours.protocol.for_key(), *theirs.protocol.for_key()} - ignored
    if mismatch := _mismatch(vars(ours.protocol), vars(theirs.protocol), deciding):
        return f"the protocol differs ({mismatch})"
    keys = {*ours.identity, *theirs.identity}
    if ours.published and theirs.published:
        keys = {"values" if "values" in theirs.identity else "sha256"}
    elif "reader" not in theirs.identity:  # format 1 had no such number
        keys.discard("reader")
    mismatch = _mismatch(ours.identity, theirs.identity, keys)
    return mismatch and f"its data differs ({mismatch})"


def method_difference(ours: Method, code: Code, earlier: Provenance, dataset: str = "") -> str | None:
    """Empty if the earlier run has the same settings and code, and None if it lacks the method."""
    theirs = next((method for method in earlier.methods if method.name == ours.name), None)
    if theirs is None:
        return None
    if ours.settings.is_live:
        return "it is given as an object, and those are never reused"
    n_rows = next((each.summary.rows for each in earlier.datasets if each.name == dataset and each.summary), math.inf)
    is_whole = all((method.settings.sample or n_rows) >= n_rows for method in (ours, theirs))  # no sample is drawn
    keys = set(RESULT_SETTINGS) - ({"sample"} if is_whole else set())
    if mismatch := _mismatch(vars(ours.settings), vars(theirs.settings), keys):
        return f"its settings differ ({mismatch})"
    source = code.format1_source if earlier.format_version == 1 else code.source
    return "" if source == theirs.source else OTHER_CODE


def origin_differences(origin: Origin, evaluation_code: str, versions: dict[str, str]) -> list[str]:
    """What does not prevent reuse, but gets a footnote."""
    notes = []
    if origin.evaluation_code != evaluation_code:
        notes.append("its cells were made by another version of the shared evaluation code")
    if mismatch := _mismatch(versions, origin.versions, versions.keys() & origin.versions.keys()):
        notes.append(f"its cells were fitted with other libraries ({mismatch})")
    return notes


def _mismatch(ours: Mapping[str, Any], theirs: Mapping[str, Any], keys: Iterable[str]) -> str:
    return "; ".join(
        f"{key} is {shown(ours.get(key))} here and {shown(theirs.get(key))} there"
        for key in sorted(keys)
        if digest(ours.get(key)) != digest(theirs.get(key))  # a tuple is stored as a list
    )
