import re

import numpy as np
import pandas as pd
import pytest

from smilebench._files import PRESETS, file_sha256, read_yaml
from smilebench.config.sources import BuiltIn, built_in_datasets
from smilebench.datasets.catalogue import read_built_in, read_with_pin
from smilebench.datasets.generate import generate

PUBLISHED = {name: entry for name, entry in built_in_datasets().items() if entry.published}

# The number of features, and the class sizes in the order of the raw labels
SIZES = {
    "australian": (14, [383, 307]),
    "cancer": (9, [444, 239]),
    "climate": (18, [46, 494]),
    "credit": (15, [296, 357]),
    "german": (24, [700, 300]),
    "haberman": (3, [225, 81]),
    "heart": (13, [150, 120]),
    "ilpd": (10, [414, 165]),
    "liver": (6, [145, 200]),
    "pima": (8, [500, 268]),
    "ringnorm": (20, [3664, 3736]),
    "twonorm": (20, [3703, 3697]),
}


def read(mirror, name):
    return read_built_in(mirror / name, built_in_datasets()[name])


@pytest.fixture
def parse(tmp_path):
    def call(content, options=(), **fields):
        (tmp_path / "toy.data").write_bytes(content)
        entry = BuiltIn("Toy", "Invented", 0, options={"header": False, "label": "last", **dict(options)}, **fields)
        return read_with_pin([tmp_path / "toy.data"], entry)

    return call


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_file_has_its_hash_and_parses_to_its_pinned_values(mirror, name):
    entry = PUBLISHED[name]
    path = mirror / name / entry.file
    dataset, values = read_with_pin([path], entry)
    assert (file_sha256(path), values, len(dataset.labels)) == (entry.sha256, entry.values, entry.rows)
    assert (dataset.features.shape[1], np.bincount(dataset.labels).tolist()) == SIZES[name]
    assert np.isfinite(dataset.features).all()


def test_the_suites_new_datasets_have_the_listed_bytes_shapes_and_addresses(mirror, reference_folder):
    listed = pd.read_csv(reference_folder / "suite.csv", index_col="name")
    assert [list(listed.index)] == list(read_yaml(PRESETS / "suite.yaml")["averages"].values())
    for name, row in listed.iterrows():
        entry, dataset = built_in_datasets()[name], read(mirror, name)
        assert file_sha256(mirror / name / entry.file) == entry.sha256 == row["sha256"]
        assert (*dataset.features.shape, len(dataset.classes)) == (entry.rows, row["columns"], row["classes"])
        assert (entry.addresses, entry.rows) == ([row["url"]], row["rows"])


@pytest.mark.parametrize(
    "addresses", [part.addresses for entry in built_in_datasets().values() for part in entry.files if part.file]
)
def test_copies_come_after_the_publishers_addresses_and_name_a_commit(addresses):
    copies = [address for address in addresses if "githubusercontent" in address]
    assert 0 < len(copies) < len(addresses) or copies == addresses[:1]  # some have only a copy
    assert addresses[-len(copies) :] == copies
    assert all(re.search("/[0-9a-f]{40}/", address) for address in copies)


def test_only_the_text_columns_of_credit_are_coded(mirror):
    assert read(mirror, "credit").notes == (
        "Left out 37 rows with a missing value.",
        "Coded text as integers in sorted order, in 9 of the columns.",
    )


MIXED = b"7,b,01,+\n8,a,?,-\n9,a,2.5,-\n"


def test_an_entry_may_ask_for_complete_rows_and_integer_codes(parse):
    dataset, _ = parse(MIXED, {"drop": ["1"]}, complete_rows=True, integer_codes=True, columns=["kind", "size"])
    assert dataset.features.tolist() == [[1, 1], [0, 2.5]]
    assert (dataset.classes, dataset.columns, dataset.text_columns) == (("+", "-"), ("kind", "size"), ())


def test_otherwise_gaps_text_and_groups_are_as_in_a_users_file(parse):
    dataset, _ = parse(MIXED, {"group": "1"})
    np.testing.assert_array_equal(dataset.features, [[1, 1], [0, np.nan], [0, 2.5]])
    assert (dataset.text_columns, dataset.categories, dataset.groups.tolist()) == ((0,), (("a", "b"),), [0, 1, 2])


def test_the_pin_follows_what_the_options_make_of_a_file(parse):
    dropped = {"drop": ["1"]}
    readings = [parse(MIXED, dropped), parse(MIXED, {"group": "1"}), parse(MIXED, dropped, integer_codes=True)]
    assert len({values for _, values in readings}) == 3


@pytest.mark.parametrize("name", [name for name, entry in built_in_datasets().items() if entry.columns])
def test_each_feature_has_one_name(mirror, name):
    dataset = read(mirror, name)
    assert list(dataset.columns) == built_in_datasets()[name].columns
    assert len(set(dataset.columns)) == dataset.features.shape[1]


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [("climate", "vconst_corr", "Prandtl"), ("pima", "preg", "age"), ("segment", "REGION-CENTROID-COL", "HUE-MEAN")],
)
def test_a_files_own_header_names_the_columns(mirror, name, first, last):
    columns = read(mirror, name).columns
    assert (columns[0], columns[-1]) == (first, last)


def test_columns_without_names_count_the_features_and_not_those_left_out(mirror):
    assert read(mirror, "vowel").columns == tuple(map(str, range(1, 11)))


@pytest.mark.parametrize("other", [b"1 0\n2 1\n3 1\n", b"1 0\n3 1\n", b"2 0\n1 0\n3 1\n", b"1 0\n2.01 0\n3 1\n"])
def test_another_label_shape_order_or_value_has_another_hash(parse, other):
    assert parse(other)[1] != parse(b"1 0\n2 0\n3 1\n")[1]


@pytest.mark.parametrize("name", ["twonorm", "ringnorm"])
def test_simulated_data_has_the_moments_of_the_published(mirror, name):
    simulated, real = generate(name), read(mirror, name)
    for code in (0, 1):
        ours, theirs = (data.features[data.labels == code] for data in (simulated, real))
        assert (ours.mean(), ours.std()) == pytest.approx((theirs.mean(), theirs.std()), abs=0.08)
