"""A dataset by its OpenML number: fetched by scikit-learn, kept in data/raw, and read as any frame is."""

import hashlib
import json
import re
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

import pandas as pd
from sklearn.datasets import fetch_openml
from sklearn.utils import Bunch

from smilebench._errors import SetupError, about, is_setup_fault, suggest
from smilebench._files import write_json
from smilebench.config.sources import Source, openml_pin
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.read import read_arrays
from smilebench.datasets.readers.reading import check_shape, listed

TIMEOUT_SECONDS = 30.0
_KNOWN_FAULT = re.compile("Version .* is inactive|OpenML ")  # the other warnings of `fetch_openml` are of retries


def read_openml(source: Source) -> Dataset:
    """The dataset, with the values that it had when it was first fetched."""
    options = dict(source.options)
    number = options.pop("openml")
    with about(f"Dataset {source.name!r}, OpenML's number {number}"):
        with warnings.catch_warnings(record=True, action="always") as raised:
            bunch = _fetched(number)
        frame = _frame(bunch)
        _pin(frame, number, source.identity)
        label = options.pop("label", None) or _default_target(frame, bunch.target_names)
        if label not in frame:
            raise SetupError(f"`label` names {label!r}, but there is no such column. {suggest(label, frame.columns)}")
        dataset = read_arrays(frame.drop(columns=label), frame[label], **options)
    details = bunch.details
    note = f"OpenML's {details['name']}, version {details['version']}. Its licence: {details.get('licence', 'none')}."
    faults = filter(_KNOWN_FAULT.match, (str(warning.message) for warning in raised))
    return replace(dataset, notes=(note, *dataset.notes), warnings=(*faults, *dataset.warnings))


def _fetched(number: int) -> Bunch:
    """scikit-learn keeps the server's answers in `data_home`, and asks for none of them again."""
    try:
        with _timing_out():
            # The other parser is faster, but under pandas 3.1 it fails on categories that are numbers or booleans.
            return fetch_openml(data_id=number, data_home=openml_pin(number).parent, parser="liac-arff")
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        if is_setup_fault(error) or isinstance(error, PermissionError):  # of our own disk
            raise
        reason = error if isinstance(error, HTTPError) else getattr(error, "reason", error)
        advice = "Try again later, or save the table as a file and give its `path`."
        raise SetupError(f"OpenML is down or cannot be reached ({reason}). {advice}") from error
    except (ValueError, KeyError) as error:
        is_unknown = f"data_id {number} not found" in str(error)
        raise SetupError("there is no such dataset." if is_unknown else f"it cannot be loaded: {error}") from error


@contextmanager
def _timing_out() -> Iterator[None]:
    """`fetch_openml` takes no time-out, and would wait for a silent server for ever."""
    usual = socket.getdefaulttimeout()
    socket.setdefaulttimeout(TIMEOUT_SECONDS)
    try:
        yield
    finally:
        socket.setdefaulttimeout(usual)


def _frame(bunch: Bunch) -> pd.DataFrame:
    """The features and the targets. A sparse dataset comes as a matrix, with codes for its categories."""
    if bunch.frame is not None:
        return bunch.frame
    n_rows, n_columns = bunch.data.shape
    check_shape(n_rows, n_columns, typed=True)
    frame = pd.DataFrame(bunch.data.toarray(), columns=bunch.feature_names)
    for name in frame.columns.intersection(list(bunch.categories)):
        frame[name] = pd.Categorical.from_codes(frame[name].fillna(-1).astype(int), bunch.categories[name])
    return frame.join(pd.DataFrame(bunch.target, columns=bunch.target_names))


def _pin(frame: pd.DataFrame, number: int, identity: dict[str, Any]) -> None:
    """Keep a hash of the values beside them, by which runs know the dataset."""
    values = hashlib.sha256()
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            values.update(json.dumps(name).encode() + column.to_numpy("<f8", na_value=float("nan")).tobytes())
        else:
            values.update(json.dumps([name, column.to_numpy(object, na_value=None).tolist()]).encode())
    file = openml_pin(number)
    if identity.get("values", values.hexdigest()) != values.hexdigest():
        raise SetupError(f"its values are not those of its first download. To run today's, delete {file.parent}.")
    if not file.exists():
        write_json(file, {"values": values.hexdigest(), "rows": len(frame)})


def _default_target(frame: pd.DataFrame, targets: list[str]) -> str:
    advice = "If a column holds classes, name it in `label`."
    if not targets:
        raise SetupError(f"it has no default target. {advice}")
    if len(targets) > 1:
        raise SetupError(f"it has {len(targets)} targets: {listed(targets)}. Name one in `label`, and `drop` the rest.")
    if pd.api.types.is_numeric_dtype(frame[targets[0]]):
        raise SetupError(f"its target {targets[0]!r} is numeric, so it is for regression and has no classes. {advice}")
    return targets[0]
