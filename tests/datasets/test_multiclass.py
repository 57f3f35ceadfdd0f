"""The multi-class datasets, and datasets of several files."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

from configs import config
from smilebench._errors import SetupError
from smilebench._files import file_sha256
from smilebench.config.sources import BuiltIn, built_in_datasets, resolve_source
from smilebench.datasets.catalogue import read_built_in, read_with_pin
from smilebench.datasets.download import fetch

# Rows, features and classes, as UCI describes them
SHAPES = {
    "iris": (150, 4, 3),
    "wine": (178, 13, 3),
    "glass": (214, 9, 6),
    "libras": (360, 90, 15),
    "balance": (625, 4, 3),
    "vehicle": (846, 18, 4),
    "vowel": (990, 10, 11),
    "segment": (2310, 19, 7),
    "optdigits": (5620, 64, 10),
    "satimage": (6435, 36, 6),
    "pendigits": (10992, 16, 10),
    "letter": (20000, 16, 26),
}
FILES = {"first.dat": b"10 1.5\n2 2.5\n", "second.dat": b"3 3.5\n10 4.5\n"}


@pytest.mark.parametrize("name", SHAPES)
def test_each_has_its_hashes_its_pinned_values_and_its_shape(mirror, name):
    entry, folder = built_in_datasets()[name], mirror / name
    for part in entry.files:
        assert file_sha256(folder / part.file) == part.sha256
        assert read_with_pin([folder / part.file], part)[1] == part.values
    assert (
        hashlib.sha256(b"".join((folder / part.file).read_bytes() for part in entry.files)).hexdigest() == entry.sha256
    )
    dataset = read_built_in(folder, entry)
    assert (*dataset.features.shape, len(dataset.classes)) == SHAPES[name]
    assert (len(dataset.labels), dataset.notes) == (entry.rows, ())


@pytest.mark.parametrize(("name", "load"), [("iris", load_iris), ("wine", load_wine), ("optdigits", load_digits)])
def test_they_agree_with_scikit_learns_copies(mirror, name, load):
    dataset, (X, y) = read_built_in(mirror / name, built_in_datasets()[name]), load(return_X_y=True)
    assert name == "optdigits" or list(dataset.columns) == load().feature_names
    np.testing.assert_allclose(dataset.features[-len(X) :], X)  # its digits are the last file alone
    np.testing.assert_array_equal(dataset.labels[-len(X) :], y)


def test_they_are_not_taken_for_the_papers():
    assert [name for name in built_in_datasets() if resolve_source(name, config()).published] == config().datasets


@pytest.fixture
def fetch_toy(tmp_path):
    """From a mirror folder; the entry has no address."""
    toy = BuiltIn("Toy", "Invented", rows=0, options={"header": False, "label": "first"})
    (tmp_path / "mirror/toy").mkdir(parents=True)
    for name, content in FILES.items():
        (tmp_path / "mirror/toy" / name).write_bytes(content)
    paths = [tmp_path / "mirror/toy" / name for name in FILES]
    parts = [{"file": path.name, "values": read_with_pin([path], toy)[1]} for path in paths]
    values = read_with_pin(paths, toy)[1]

    def call(step=1):
        entry = replace(toy, values=values, parts=parts[::step])
        fetch("toy", entry, tmp_path / "raw", str(tmp_path / "mirror"), tmp_path / "hosts")
        return read_built_in(tmp_path / "raw/toy", entry)

    return call


def test_files_are_pooled_in_order_and_their_classes_coded_together(fetch_toy, tmp_path):
    dataset = fetch_toy()
    assert dataset.features.ravel().tolist() == [1.5, 2.5, 3.5, 4.5]
    assert (dataset.classes, dataset.labels.tolist()) == (("2", "3", "10"), [2, 0, 1, 2])
    assert {path.name: path.read_bytes() for path in (tmp_path / "raw/toy").iterdir()} == FILES


def test_another_order_of_the_files_is_refused(fetch_toy):
    with pytest.raises(SetupError, match="do not add up"):
        fetch_toy(step=-1)


def test_the_file_that_is_missing_is_named(fetch_toy, tmp_path):
    (tmp_path / "mirror/toy/second.dat").unlink()
    with pytest.raises(SetupError, match=r"Fetch the file second\.dat"):
        fetch_toy()


def test_the_file_that_was_edited_is_named(fetch_toy, tmp_path):
    fetch_toy()
    (tmp_path / "raw/toy/second.dat").write_bytes(b"3 3.6\n10 4.5\n")
    with pytest.raises(SetupError, match=r"second\.dat does not hold the published values"):
        fetch_toy()
