"""Groups, and splits given by a column or a second file."""

import numpy as np
import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file

TRAIN = "x,soil,kind\n1.5,sand,a\n2.5,clay,b\n"


@pytest.fixture
def read(tmp_path):
    def read(text, test=None, label="kind", **options):
        (tmp_path / "train").write_text(text)
        if test:
            (tmp_path / "test").write_text(test)
        return read_user_file(tmp_path / "train", label, test=test and tmp_path / "test", **options)

    return read


def test_groups_and_sides_are_no_features_and_follow_the_labelled_rows(read):
    text = "who,x,part,kind\nNA,1,Train,a\n7,2,TEST,b\n,3,,\nNA,4,training,b\n"
    dataset = read(text, group="Who", split_column="part")
    assert dataset.columns == ("x",)
    assert (dataset.groups.tolist(), dataset.is_test.tolist()) == ([1, 0, 1], [False, True, False])


def test_a_test_file_is_matched_by_name_and_coded_with_the_training_file(read):
    dataset = read(TRAIN, "Held out\nKIND;soil;note;X;\nc;loam;wet;1.234;\na;sand;dry;4;\n", drop=["note"])
    assert dataset.features.tolist() == [[1.5, 2], [2.5, 0], [1.234, 1], [4, 2]]
    assert (dataset.labels.tolist(), dataset.is_test.tolist()) == ([0, 1, 2, 0], [False, False, True, True])
    assert any("only in the test rows" in text and "'c'" in text for text in dataset.notes)


def test_columns_that_differ_only_in_case_are_not_swapped(read):
    assert read("x,X,kind\n1,2,a\n", "X,x,kind\n2,1,b\n").features.tolist() == [[1, 2], [1, 2]]


def test_the_index_of_pandas_is_left_out_of_both_files(read):
    assert read(",x,kind\n0,5,a\n1,6,b\n", ",x,kind\n0,7,a\n").columns == ("x",)


def test_libsvm_files_may_use_different_indices(read):
    dataset = read("1 1:5\n2 2:6\n", "1 3:7\n", label=None)
    assert dataset.features.tolist() == [[5, 0, 0], [0, 6, 0], [0, 0, 7]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": "x,dirt,kind\n1,sand,a\n"}, "'soil' .only in the training file., 'dirt' .only in the test file"),
        ({"test": "x,soil,kind\nl.5,sand,a\n"}, "line 2 of the test file, column 'x'"),
        ({"test": "x,soil\n1,sand\n"}, "test: `label` names 'kind'"),
        ({"test": "x,soil,kind\n1,sand,?\n"}, "--test.* a side without labelled rows"),
        ({"test": TRAIN, "split_column": "soil"}, "Set only one"),
        ({"split_column": "soil"}, "line 2, column 'soil': 'sand' is neither train nor test.*--split-column"),
        ({"group": "soyl"}, "`group` .--group. names 'soyl'.*Did you mean 'soil'"),
        ({"group": "kind"}, "the label cannot be its own `group`"),
        ({"split_column": "kind"}, "another option names too"),
        ({"group": "soil", "missing": ["clay"]}, "line 3, column 'soil': 'clay' is a missing value.*--group"),
    ],
)
def test_a_bad_group_or_split_is_refused_by_name(read, options, message):
    with pytest.raises(SetupError, match=message):
        read(TRAIN, **options)


def test_long_identifiers_stay_apart(read):
    text = "who,x,kind\n" + "".join(f"{2**60 + row},1,{'ab'[row % 2]}\n" for row in range(4))
    assert len(np.unique(read(text, group="who").groups)) == 4
