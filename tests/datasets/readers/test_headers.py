"""Files without a header, or with one that is a name short."""

import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file

NUMBERS = "5.5,3,1\n6.5,4,2\n7.5,5,1\n"
WORDS = "red,dull,flint\nred,smooth,chalk\ngrey,dull,flint\nred,dull,flint\ngrey,dull,chalk\n"


@pytest.fixture
def read(tmp_path):
    def read(text, label, **options):
        (tmp_path / "mine.data").write_text(text)
        return read_user_file(tmp_path / "mine.data", label, **options)

    return read


@pytest.mark.parametrize("label", ["3", "last", "Last"])
@pytest.mark.parametrize(
    "text",
    [
        NUMBERS,
        "| stones\n\n" + NUMBERS,
        NUMBERS.replace("\n", ",\n"),
        NUMBERS.replace(",", ";").replace(".", ","),
        "  " + NUMBERS.replace(",", "   ").replace("\n", " \n"),
    ],
)
def test_without_a_header_columns_are_named_by_position(read, text, label):
    dataset = read(text, label, header=False)
    assert dataset.features.tolist() == [[5.5, 3], [6.5, 4], [7.5, 5]]
    assert (dataset.columns, dataset.labels.tolist()) == (("1", "2"), [0, 1, 0])


def test_without_a_header_copies_of_the_first_row_are_kept(read):
    dataset = read(WORDS, "last", header=False, drop=["first"])
    assert (dataset.labels.tolist(), dataset.columns) == ([1, 0, 1, 1, 0], ("2",))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((NUMBERS, label) for label in ["1", "2", "3", "5.5", "last"]),
        *((WORDS, label) for label in ["flint", "chalk", "last"]),
    ],
)
def test_a_row_of_data_is_not_taken_as_the_header(read, text, label):
    with pytest.raises(SetupError, match=r"`header: false` \(--no-header\)"):
        read(text, label)


def test_the_user_may_insist_on_a_header(read):
    assert read(NUMBERS, "last", header=True).columns == ("5.5", "3")


@pytest.mark.parametrize(
    ("header", "doubted"), [("400,450,500,kind", True), ("0,1,2,kind", False), ("a,b,c,spam", False)]
)
def test_a_header_that_might_be_data_is_used_and_that_is_said(read, header, doubted):
    dataset = read(f"{header}\n1,5,3,spam\n4,2,6,ham\n", header.rpartition(",")[2])
    assert len(dataset.labels) == 2
    assert any("--no-header" in text for text in dataset.decisions) == doubted


def test_a_header_may_lack_the_name_of_the_label(read):
    dataset = read(";;; stones\n\nW,D\n\nFLINT,5.5,3\nCHALK,6.5,4\nFLINT,7.5,5\n", "column 1")
    assert (dataset.columns, dataset.classes) == (("W", "D"), ("CHALK", "FLINT"))
    assert dataset.features.tolist() == [[5.5, 3], [6.5, 4], [7.5, 5]]


@pytest.mark.parametrize("names", [("1", "2"), ("17", "4"), ("Mazda RX4", "Valiant")])
def test_the_row_names_that_r_writes_are_left_out(read, names):
    dataset = read('"w" "kind"\n"{}" 5.5 "flint"\n"{}" 6.5 "chalk"\n'.format(*names), "kind")
    assert (dataset.features.tolist(), dataset.labels.tolist()) == ([[5.5], [6.5]], [1, 0])


@pytest.mark.parametrize("rows", ["1.5,2,a\n2.5,3,b\n", "1,5,a\n1,7,b\n"])
def test_a_short_header_without_row_names_is_refused(read, rows):
    with pytest.raises(SetupError, match="one name short"):
        read("x,kind\n" + rows, "kind")
