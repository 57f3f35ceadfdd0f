import re

import numpy as np
import pytest

from smilebench._files import file_sha256
from smilebench.config.sources import built_in_datasets
from smilebench.datasets.catalogue import generate, parse, read_raw_file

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
    entry = PUBLISHED[name]
    return read_raw_file(mirror / name / entry.file, entry)


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_file_has_its_hash_and_parses_to_its_pinned_values(mirror, name):
    entry = PUBLISHED[name]
    path = mirror / name / entry.file
    dataset, values = parse(path.read_bytes(), entry.layout)
    assert (file_sha256(path), values, len(dataset.labels)) == (entry.sha256, entry.values, entry.rows)
    assert (dataset.features.shape[1], np.bincount(dataset.labels).tolist()) == SIZES[name]
    assert np.isfinite(dataset.features).all()


@pytest.mark.parametrize(
    "addresses", [part.addresses for entry in built_in_datasets().values() for part in entry.files if part.file]
)
def test_copies_come_after_the_publishers_addresses_and_name_a_commit(addresses):
    copies = [address for address in addresses if "githubusercontent" in address]
    is_wide = any(
        owner in addresses[0] for owner in ("/PolyAI-LDN/", "/clinc/", "/scikit-feature/")
    )  # one address each
    assert 0 < len(copies) < len(addresses) + is_wide
    assert addresses[-len(copies) :] == copies
    assert all(re.search("/[0-9a-f]{40}/", address) for address in copies)


def test_only_the_text_columns_of_credit_are_coded(mirror):
    assert read(mirror, "credit").notes == (
        "Left out 37 rows with a missing value.",
        "Coded text as integers in sorted order, in 9 of the columns.",
    )


def test_gaps_ids_and_text_are_handled():
    dataset, _ = parse(b"7,b,01,+\n8,a,?,-\n9,a,2.5,-\n", {"separator": ",", "leading_columns": 1})
    assert dataset.features.tolist() == [[1, 1], [0, 2.5]]
    assert dataset.classes == ("+", "-")


@pytest.mark.parametrize("other", [b"1 0\n2 1\n3 1\n", b"1 0\n3 1\n", b"2 0\n1 0\n3 1\n", b"1 0\n2.01 0\n3 1\n"])
def test_another_label_shape_order_or_value_has_another_hash(other):
    assert parse(other, {})[1] != parse(b"1 0\n2 0\n3 1\n", {})[1]


@pytest.mark.parametrize("name", ["twonorm", "ringnorm"])
def test_simulated_data_has_the_moments_of_the_published(mirror, name):
    simulated, real = generate(name), read(mirror, name)
    for code in (0, 1):
        ours, theirs = (data.features[data.labels == code] for data in (simulated, real))
        assert (ours.mean(), ours.std()) == pytest.approx((theirs.mean(), theirs.std()), abs=0.08)
