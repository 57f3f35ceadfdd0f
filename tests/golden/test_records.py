"""The rule of the records: a changed result needs a new version, and changed settings only need recording."""

import numpy as np
import pytest

from golden import records
from golden.case import Case
from smilebench.config.methods import catalogue
from smilebench.evaluation import model
from smilebench.learners import _gmml
from smilebench.store import versions

CASE = Case("given_split")


@pytest.fixture
def folder(tmp_path):
    assert records.record(CASE, tmp_path) == ["knn1", "gmml"]
    assert complaints(tmp_path) == {}
    return tmp_path


def complaints(folder):
    keys, results = CASE.keys(), CASE.run(CASE.methods)
    said = {method: records.complaint(CASE, method, keys[method], results[method], folder) for method in results}
    return {method: text for method, text in said.items() if text}


def test_a_changed_learner_fails_until_its_version_is_raised(folder, monkeypatch):
    geodesic = _gmml.geodesic
    monkeypatch.setattr(_gmml, "geodesic", lambda S, D: geodesic(D, S))
    assert records.record(CASE, folder) == []
    said = complaints(folder)
    assert list(said) == ["gmml"]
    assert "raise the method's `version`" in said["gmml"]

    entry = catalogue()["methods"]["gmml"]
    monkeypatch.setitem(entry, "version", entry["version"] + 1)
    assert complaints(folder)["gmml"].endswith("Run `make golden`.")
    assert records.record(CASE, folder) == ["gmml"]
    assert complaints(folder) == {}


def test_a_changed_pipeline_fails_until_its_version_is_raised(folder, monkeypatch):
    monkeypatch.setattr(model.Model, "place", lambda self, X: np.tanh(5 * self.embed(X)))
    assert records.record(CASE, folder) == []
    assert ["PIPELINE_VERSION" in text for text in complaints(folder).values()] == [True, True]

    monkeypatch.setattr(versions, "PIPELINE_VERSION", versions.PIPELINE_VERSION + 1)
    assert records.record(CASE, folder) == ["knn1", "gmml"]
    assert complaints(folder) == {}


def test_a_changed_grid_only_needs_recording(folder, monkeypatch):
    monkeypatch.setitem(catalogue()["methods"]["gmml"]["grid"], "t", [0.2, 0.8])
    assert complaints(folder)["gmml"].endswith("Run `make golden`.")
    assert records.record(CASE, folder) == ["gmml"]
    assert complaints(folder) == {}


def test_rewording_needs_no_new_record(folder, monkeypatch):
    monkeypatch.setitem(catalogue()["methods"]["gmml"], "title", "Another")
    assert records.record(CASE, folder) == []
    assert complaints(folder) == {}
