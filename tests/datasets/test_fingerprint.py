import numpy as np
import pytest

from smilebench.datasets.dataset import Dataset


def made_up(seed):
    """Two numeric columns with ties and missing values, one of categories, and three classes."""
    random = np.random.default_rng(seed)
    features = np.column_stack([random.normal(size=(60, 2)).round(1), random.integers(4, size=60)])
    features[random.integers(60, size=3), 0] = np.nan
    return features, random.permutation(60) % 3


def fingerprint(features, labels, text_column=2):
    return Dataset(features, labels, ("a", "b", "c"), (text_column,)).summary().fingerprint


@pytest.mark.parametrize("seed", range(5))
def test_order_names_and_units_do_not_matter(seed):
    features, labels = made_up(seed)
    order = np.random.default_rng(seed).permutation(60)
    other = np.column_stack([(features[:, 2] + 1) % 4, 1000 * features[:, 1] - 7, features[:, 0] / 3])
    assert fingerprint(other[order], (labels[order] + 1) % 3, text_column=0) == fingerprint(features, labels)


def test_other_labels_other_pairings_and_other_rows_do():
    features, labels = made_up(0)
    shuffled = np.column_stack([features[:, 0], features[::-1, 1], features[:, 2]])
    others = [(features, labels), (features, np.roll(labels, 1)), (shuffled, labels), (features[1:], labels[1:])]
    assert len({fingerprint(*each) for each in (*others, *map(made_up, range(1, 20)))}) == 23
