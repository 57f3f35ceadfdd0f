import numpy as np
import pytest

from smilebench._errors import SetupError
from smilebench._files import file_sha256
from smilebench.datasets._catalogue import built_in_datasets
from smilebench.datasets._generated import generate
from smilebench.datasets._published import read_published

PUBLISHED = {name: entry for name, entry in built_in_datasets().items() if "file" in entry}


def read(mirror, name):
    entry = PUBLISHED[name]
    return read_published(mirror / name / entry["file"], entry["layout"], entry["expect"])


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_file_has_its_hash_and_parses_to_finite_numbers(mirror, name):
    assert file_sha256(mirror / name / PUBLISHED[name]["file"]) == PUBLISHED[name]["sha256"]
    assert np.isfinite(read(mirror, name).features).all()


def test_only_the_text_columns_of_credit_are_coded(mirror):
    assert read(mirror, "credit").notes == (
        "Left out 37 rows with a missing value.",
        "Coded text as integers in sorted order, in 9 of the columns.",
    )


def test_gaps_ids_and_text_are_handled(tmp_path):
    (tmp_path / "toy").write_text("7,b,01,+\n8,a,?,-\n9,a,2.5,-\n")
    dataset = read_published(
        tmp_path / "toy", {"separator": ",", "leading_columns": 1}, {"shape": [2, 2], "classes": [1, 1]}
    )
    assert dataset.features.tolist() == [[1, 1], [0, 2.5]]
    assert dataset.classes == ("+", "-")


def test_another_shape_or_class_count_is_refused(tmp_path):
    (tmp_path / "toy").write_text("1 0\n2 0\n3 1\n")
    with pytest.raises(SetupError, match=r"but gives .*\[2, 1\]"):
        read_published(tmp_path / "toy", {}, {"shape": [3, 1], "classes": [1, 2]})


@pytest.mark.parametrize("name", ["twonorm", "ringnorm"])
def test_simulated_data_has_the_moments_of_the_published(mirror, name):
    simulated, real = generate(name), read(mirror, name)
    for code in (0, 1):
        ours, theirs = (data.features[data.labels == code] for data in (simulated, real))
        assert (ours.mean(), ours.std()) == pytest.approx((theirs.mean(), theirs.std()), abs=0.08)
