"""Runs that releases 2 and 3 made of the project in tests/release1, which open whole under the settings they had.

Their `lfda` and `lfda_corrected` mean other things today.
"""

import json
import pkgutil
import shutil
from pathlib import Path

import pandas as pd
import pytest

import smilebench
from smilebench.cli import main
from smilebench.store import migrate
from stages import due

TESTS = Path(__file__).parents[1]
METHODS = ["shrinking", "lfda", "lfda_corrected", "centroid"]

# Every estimator of ours that a run of formats 1 to 3 can name: by its module, and by its public name if it has one
PUBLIC = "DMLMJ DMPL GMML ITML KISSME LinearAdapter LMNN NCA ProtoNN R2LML RVML SMILE SNC SoftmaxSMILE"
PRIVATE = (
    "_legacyitml.LegacyITML _lfda.LFDA _metric_learn.ITML _metric_learn.StockITML _metric_learn.StockLMNN "
    "_rca.RCA _scml.SCML _stock_lfda.StockLFDA"
)


@pytest.fixture(params=[2, 3])
def old(request, inside):
    """The run, in `old` of a project that has the code but not the data file."""
    shutil.copytree(TESTS / "release1" / "project", inside.folder, dirs_exist_ok=True)
    shutil.copytree(TESTS / f"release{request.param}" / "results", "old")
    Path("plants.csv").rename("moved.csv")
    return inside


def test_scores_predictions_tuning_and_splits_are_as_they_were_stored(old):
    run, written = smilebench.load("old"), pd.read_csv("old/scores.csv")
    columns = ["dataset", "method", "split", "status", "accuracy", "map_at_r", "fit_seconds"]
    pd.testing.assert_frame_equal(run.scores[columns], written[columns], check_dtype=False)
    for row in written.itertuples():
        said = run.predictions("plants", row.method, row.split)
        assert (said["label"] == said["predicted"]).mean() == pytest.approx(row.accuracy)
        assert said["row"].tolist() == run.split("plants", row.split).test.tolist()
    assert run.tuning("plants", "shrinking").shape == (8, 4)


@pytest.mark.parametrize("method", METHODS[:3])
def test_a_model_gives_the_stored_predictions(old, method):
    run = smilebench.load("old")
    model = run.model("plants", method, split=1)
    stored = run.predictions("plants", method, split=1)
    rows = pd.read_csv("moved.csv").drop(columns="species").iloc[stored["row"]]
    assert model.predict(rows).tolist() == stored["predicted"].tolist()


def test_it_is_verified_without_the_data_file(old):
    assert "All 8 splits" in old.smilebench("verify", "old", "--cores", "1")


def test_it_is_saved_again_and_reported(old):
    smilebench.load("old").save("again")
    assert main(["report", "again"]) == 0
    again = smilebench.load("again")
    assert again.scores.equals(smilebench.load("old").scores)
    assert again.provenance == smilebench.load("old").provenance
    assert "**85.4±5.9**" in old.read("again/table1.md")


def test_its_results_name_no_version_and_are_not_reused(old):
    Path("moved.csv").rename("plants.csv")
    old.config = smilebench.load("old").provenance.config | {"methods": ["shrinking"], "controls": []}
    assert due(old, reuse="old", output_dir="new") == {"shrinking@plants": [0, 1]}


def test_a_class_that_has_moved_is_found(old, monkeypatch):
    path = "smilebench.learners._lfda.LFDA"
    old.write("old/provenance.json", old.read("old/provenance.json").replace(path, "smilebench.gone.LFDA"))
    with pytest.raises(smilebench.SetupError, match=r"smilebench\.gone"):
        smilebench.load("old").model("plants", "lfda_corrected")
    monkeypatch.setitem(migrate.MOVED, "smilebench.gone.LFDA", migrate.MOVED.get(path, path))
    assert type(smilebench.load("old").model("plants", "lfda_corrected").estimator_).__name__ == "LFDA"


def test_the_keys_of_its_class_weights_are_still_class_codes(old):
    provenance = json.loads(old.read("old/provenance.json"))
    weighted = {"estimator": "sklearn.svm.SVC", "params": {"class_weight": {"1": 20}}, "neighbors": [], "keeps": None}
    provenance["methods"][1]["settings"] |= weighted
    old.write("old/provenance.json", json.dumps(provenance))
    for file in Path("old").glob("cells/plants/lfda-*/split-0.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"choice": {}}))
    with pytest.warns(UserWarning, match="otherwise than the stored one"):
        assert smilebench.load("old").model("plants", "lfda").class_weight_.tolist() == [1, 20, 1]


def test_every_class_that_a_release_could_name_is_there_or_listed_as_moved():
    in_modules = [f"_{name.lower()}.{name}" for name in PUBLIC.split()]
    for name in (*PUBLIC.split(), *in_modules, *PRIVATE.split()):
        path = f"smilebench.learners.{name}"
        assert hasattr(pkgutil.resolve_name(migrate.MOVED.get(path, path)), "fit")


def test_footnotes_on_what_was_not_reused_are_dropped(old):
    kept = "Reuse of a: its cells were fitted with other libraries (numpy is 2 here and 1 there)."
    notes = ["Reuse of a: nca is fitted anew, because its settings differ.", kept]
    old.write("old/provenance.json", json.dumps(json.loads(old.read("old/provenance.json")) | {"notes": notes}))
    assert smilebench.load("old").provenance.notes == [kept]
