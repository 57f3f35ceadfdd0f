"""Labels, groups and categories that differ only in case or closing punctuation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import labels_like, read_arrays, read_user_file, rows_like

X = np.random.default_rng(0).normal(size=(24, 2))
CLEAR = [
    {"yes": ["Yes", "YES"], "no": ["No", "NO"]},
    {"S1": ["s1"], "S2": ["s2"]},
    {"<=50K": ["<=50K."], ">50K": [">50K."]},
    {"New York": ["new york", "New york"], "McAllen": ["mcallen", "MCALLEN"]},
    {"M": ["m"], "F": ["f"]},
    {"Érable": ["érable"], "frêne": []},
]
DOUBTFUL = [
    ["a", "A", "b"],
    ["AA", "Aa", "aa"],
    ["AaBb", "aabb", "AABB"],
    ["Co", "CO", "Fe"],
    ["x7Kq", "x7kq", "p2Rs"],
    ["yes", "Yes", "Mg", "mg"],
]


def spelled_and_clean(spellings):
    pairs = [(other, name) for name, others in spellings.items() for other in [name, name, *others]]
    return np.resize(np.array(pairs, dtype=object), (len(X), 2)).T


@pytest.mark.parametrize("spellings", CLEAR)
def test_clear_respellings_are_one_class_group_or_category(spellings):
    spelled, clean = spelled_and_clean(spellings)
    frames = [pd.DataFrame({"x": X[:, 0], "word": words}) for words in (spelled, clean)]
    y = np.arange(len(X)) // 12

    labelled = read_arrays(X, spelled)
    assert [labelled.class_values[code] for code in labelled.labels] == list(clean)
    assert "are read as one value" in labelled.decisions[0]
    assert labels_like(labelled, spelled, len(X)).tolist() == labelled.labels.tolist()
    assert read_arrays(X, y, group=spelled).groups.tolist() == read_arrays(X, y, group=clean).groups.tolist()
    featured = read_arrays(frames[0], y)
    np.testing.assert_array_equal(featured.features, read_arrays(frames[1], y).features)
    np.testing.assert_array_equal(rows_like(featured, frames[0]), featured.features)
    assert set(read_arrays(X, spelled, categorical=["y"]).classes) == set(spelled)


def test_a_class_has_its_commonest_spelling_wherever_that_first_comes():
    assert read_arrays(X[:5], ["Oak", "ELM", "oak", "oak", "elm"]).class_values == ("ELM", "oak")


@pytest.mark.parametrize("values", DOUBTFUL)
def test_where_case_may_carry_meaning_labels_and_groups_need_categorical(values):
    values, y = np.resize(values, len(X)), np.arange(len(X)) // 12
    frame = pd.DataFrame({"x": X[:, 0], "word": values})
    with pytest.raises(SetupError, match=r"'y' has values that differ only in case.*`categorical`"):
        read_arrays(X, values)
    with pytest.raises(SetupError, match=r"'word' has values that differ only in case.*`categorical`"):
        read_arrays(frame, y, group="word")
    for apart in (read_arrays(X, values, categorical=["y"]), read_arrays(X, pd.Categorical(values))):
        assert [apart.classes[code] for code in apart.labels] == list(values)
        assert labels_like(apart, values, len(X)).tolist() == apart.labels.tolist()
    assert len(set(read_arrays(frame, y, group="word", categorical=["word"]).groups)) == len(set(values))
    assert read_arrays(frame, y).categories == (tuple(sorted(set(values))),)


def test_declared_values_hold_as_they_are(tmp_path):
    text = "@relation r\n@attribute x real\n@attribute y {yes,Yes,NA}\n@data\n1,yes\n2,Yes\n3,NA\n"
    (tmp_path / "t.arff").write_text(text)
    assert read_user_file(tmp_path / "t.arff").classes == ("NA", "Yes", "yes")


@pytest.mark.parametrize(
    ("classes", "new", "codes"),
    [
        (["no", "yes"], ["YES", "No.", "maybe"], [1, 0, -1]),
        (["AA", "Aa", "aa"], ["aa", "aA"], [2, -1]),
        (["a", "b"], ["b", "A"], [1, -1]),
        ([False, True], ["1", "FALSE", 1.0], [1, 0, 1]),
        ([0, 1], [True, "0.0"], [1, 0]),
    ],
)
def test_a_new_spelling_counts_only_where_it_is_clear(classes, new, codes):
    dataset = read_arrays(X, classes * (len(X) // len(classes)), categorical=["y"])
    assert labels_like(dataset, new, len(new)).tolist() == codes


@given(st.lists(st.text("aAbBsS1.", min_size=1, max_size=4), min_size=2, max_size=9))
def test_new_rows_are_coded_as_the_same_rows_were_in_training(words):
    frame = pd.DataFrame({"x": X[: len(words), 0], "word": [f"n{word}" for word in words]})
    dataset = read_arrays(frame, np.arange(len(words)) % 2)
    assert (dataset.features[:, 1] >= 0).all()
    np.testing.assert_array_equal(rows_like(dataset, frame), dataset.features)
