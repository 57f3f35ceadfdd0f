"""Tables on which a careless reading scores far from the truth, from the file to the score, under both protocols."""

import numpy as np
import pandas as pd
import pytest

import smilebench

NOISE = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=list("abcd"))
SORTED = np.repeat(["no", "yes"], 150)


@pytest.fixture(params=["paper", "standard"])
def accuracy(request, tmp_path):
    def accuracy(method, table, **options):
        table.to_csv(tmp_path / "t.csv", index=False)
        dataset = {"path": tmp_path / "t.csv", "label": "y", **options}
        run = smilebench.evaluate([method], {"t": dataset}, protocol=request.param, n_splits=3)
        return run.scores["accuracy"].mean()

    return accuracy


def test_sorted_noise_scores_by_chance_unless_its_id_is_kept(accuracy):
    table = NOISE.assign(id=np.arange(300), y=SORTED)
    with pytest.warns(UserWarning, match="Left out column 'id'"):
        assert accuracy("nearest_centroid", table) == pytest.approx(0.5, abs=0.1)
    assert accuracy("nearest_centroid", table, keep=["id"]) > 0.9


def test_labels_in_two_spellings_score_as_clean_ones(accuracy):
    table = NOISE.assign(a=NOISE["a"] + 8 * (SORTED == "yes"), y=SORTED)
    with pytest.warns(UserWarning, match="'no' and 'No'"):
        spelled = accuracy("knn1", table.assign(y=np.where(np.arange(300) % 3, SORTED, np.char.title(SORTED))))
    assert spelled == accuracy("knn1", table)


def test_subjects_in_two_spellings_stay_on_one_side(accuracy):
    subjects = np.arange(300) // 3
    table = (NOISE.loc[subjects].reset_index(drop=True) + NOISE / 100).assign(y=subjects % 2)
    table["who"] = [f"{'Sss'[row % 3]}{subject}" for row, subject in enumerate(subjects)]
    with pytest.warns(UserWarning, match="'s0' and 'S0'"):
        assert accuracy("knn1", table, group="who") == pytest.approx(0.5, abs=0.15)
    assert accuracy("knn1", table, group="who", categorical=["who"]) > 0.7
