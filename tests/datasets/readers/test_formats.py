"""ARFF and LIBSVM, and that every format gives the same dataset."""

import csv

import arff
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file

ARFF = "%\n@RELATION a b\n@attribute\t'leaf size'\tINTEGER\n@attribute soil {NA,1}\n@attribute kind {b,a}\n"
QUICK = settings(derandomize=True, deadline=None, max_examples=25, database=None)
NUMBERS = st.floats(-1e9, 1e9).map(lambda number: float(f"{number:.12g}"))
WORDS = st.sampled_from(["sand", "é, è", 'a "b"', "x;y", "it's", "50% wet", "A|B"])


def read(folder, name, text, label="kind", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return read_user_file(folder / name, label, **options)


def write(path, names, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [names, *rows]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".arff":
        kinds = ["STRING" if isinstance(field, str) else "REAL" for field in rows[0]]
        table = {"relation": "r", "attributes": list(zip(names, kinds, strict=True)), "data": rows}
        path.write_text(arff.dumps(table), encoding="utf-8")
    elif path.suffix == ".libsvm":
        path.write_text("".join(f"{label} 1:{x!r} 2:{y!r}\n" for x, y, label in rows))
    else:
        german = path.suffix == ".txt"
        if german:
            rows = [[repr(c).replace(".", ",") if isinstance(c, float) else c for c in row] for row in rows]
        with path.open("w", encoding="utf-16" if german else "utf-8", newline="") as file:
            delimiter = {".csv": ",", ".tsv": "\t", ".txt": ";"}[path.suffix]
            csv.writer(file, delimiter=delimiter).writerows([names, *rows])


@QUICK
@given(st.lists(st.tuples(NUMBERS, NUMBERS, st.integers(0, 12)), max_size=8))
def test_numbers_survive_every_format(tmp_path_factory, rows):
    rows = [(1.0, 2.0, 0), (3.0, 4.0, 1), *rows]
    table = np.array(rows)
    folder = tmp_path_factory.mktemp("numbers")
    for suffix in ["csv", "tsv", "txt", "xlsx", "arff", "libsvm"]:
        write(folder / f"t.{suffix}", ["x", "y", "kind"], rows)
        dataset = read_user_file(folder / f"t.{suffix}", "kind")
        np.testing.assert_array_equal(dataset.features, table[:, :2])
        np.testing.assert_array_equal(dataset.labels, np.unique(table[:, 2], return_inverse=True)[1])


@QUICK
@given(st.lists(st.tuples(st.none() | NUMBERS, st.none() | WORDS, WORDS), max_size=8))
def test_text_and_missing_values_survive_every_format_that_has_them(tmp_path_factory, rows):
    rows = [(1.0, "sand", "a"), *rows, (2.0, "clay", "b")]
    words = sorted({word for _, word, _ in rows if word})
    expected = np.array([[x, word and words.index(word)] for x, word, _ in rows], dtype=float)
    folder = tmp_path_factory.mktemp("text")
    for suffix in ["csv", "tsv", "txt", "xlsx", "arff"]:
        write(folder / f"t.{suffix}", ["x", "soil", "kind"], rows)
        dataset = read_user_file(folder / f"t.{suffix}", "kind")
        np.testing.assert_array_equal(dataset.features, expected)
        assert [dataset.classes[label] for label in dataset.labels] == [row[2] for row in rows]
        assert dataset.text_columns == (1,)


@settings(QUICK, max_examples=200)
@given(
    st.sampled_from([("t.csv", "x,y,kind\n1,u,a\n"), ("t.arff", ARFF), ("t.arff", ARFF + "@data\n"), ("t.svm", "")]),
    st.lists(st.sampled_from([*"12ab,,;.:\"'{}%?\\- \n\n", "@attribute ", "@data", "NA", "1,1,b\n", "1 1:1\n"])),
)
def test_any_content_is_read_or_refused_without_another_exception(tmp_path_factory, start, pieces):
    name, head = start
    try:
        outcome = read(tmp_path_factory.getbasetemp(), name, head + "".join(pieces)).notes[0]
    except SetupError as error:
        outcome = str(error)
    assert name in outcome


def test_arff_keeps_fractions_declared_categories_and_sparse_rows(tmp_path):
    dataset = read(tmp_path, "t.data", ARFF + "@data\n1.5,NA,a\n?,?,b\n{1 1}\n")
    np.testing.assert_array_equal(dataset.features, [[1.5, 1], [np.nan, np.nan], [0, 0]])
    assert (dataset.labels.tolist(), dataset.text_columns) == ([0, 1, 1], (1,))


@pytest.mark.parametrize(
    "rows",
    [
        "1.234,NA,a\n2,1,b",
        "1.234\tNA\ta\n2\t1\tb",
        "1.234,NA,a,\n2,1,b,",
        "1.234 NA a\n2  1  b",
        "1.234, 'NA', \"a\" % it's wet\n% a line of its own\n2,1,b%dry",
        "1.234,NA,a, {5}\n{0 2, 1 1}, {0.5}",
    ],
)
def test_arff_rows_may_be_written_in_any_of_wekas_ways(tmp_path, rows):
    dataset = read(tmp_path, "t.arff", ARFF.replace("{b,a}", "{b,a} % two kinds") + "@data\n" + rows)
    assert (dataset.features.tolist(), dataset.labels.tolist()) == ([[1.234, 1], [2, 0]], [0, 1])
    assert not any("decimal" in text for text in dataset.decisions)
    assert any("weights its rows" in warning for warning in dataset.warnings) == ("{5}" in rows)


@pytest.mark.parametrize("values", [["001", "010", "1", "10"], ["1.1", "1.10"], ["#N/A", "?", "NA", "it's"]])
def test_declared_values_are_distinct_and_only_a_bare_question_mark_is_missing(tmp_path, values):
    fields = [f'"{value}"' for value in values]
    head = f"@relation r\n@attribute 'has real veins' real\n@attribute kind {{{','.join(fields)}}}\n@data\n"
    dataset = read(tmp_path, "t.arff", head + "".join(f"1,{field}\n" for field in [*fields, "?"]))
    assert (list(dataset.classes), dataset.columns) == (values, ("has real veins",))
    assert dataset.labels.tolist() == list(range(len(values)))


def test_declared_types_are_believed(tmp_path):
    head = "@relation r\n@attribute x {}\n@attribute y real\n@attribute kind {{a,b}}\n@data\n"
    rows = "20240105,1,a\n20240106,2,b\n"
    assert read(tmp_path, "t.arff", head.format("date yyyyMMdd") + rows).columns == ("y",)
    assert read(tmp_path, "t.arff", head.format("string") + rows).text_columns == (0,)
    with pytest.raises(SetupError, match="'u' is not a finite number"):
        read(tmp_path, "t.arff", head.format("numeric") + "u,1,a\nv,2,b\n")
    with pytest.raises(SetupError, match=r"line 2 .*'x' is of the type 'relational'"):
        read(tmp_path, "t.arff", head.format("relational") + rows)


def test_keel_is_read_with_its_ranges_inputs_and_outputs(tmp_path):
    dataset = read(
        tmp_path,
        "t.dat",
        "@relation r\n@attribute W real[1.0,9.0]\n@attribute N integer [1, 9]\n@attribute Id real\n"
        "@attribute Kind{a, b}\n@inputs W, N\n@outputs Kind\n@data\n1.5, <null>, 7, a\n2.5, 3, 8, b\n",
        None,
    )
    np.testing.assert_array_equal(dataset.features, [[1.5, np.nan], [2.5, 3]])
    assert dataset.classes == ("a", "b")


@pytest.mark.parametrize(("name", "inputs"), [("t.dat", ""), ("t.txt", "@inputs W\n")])
def test_without_outputs_keels_last_attribute_is_the_label(tmp_path, name, inputs):
    text = f"@relation r\n@attribute W real [1, 9]\n@attribute Kind {{a, b}}\n{inputs}@data\n1.5, a\n2.5, b\n"
    dataset = read(tmp_path, name, text, None)
    assert (dataset.columns, dataset.classes) == (("W",), ("a", "b"))


def test_arffs_label_is_the_last_attribute_unless_another_is_named(tmp_path):
    text = ARFF + "@data\n1,1,a\n2,NA,b\n"
    assert read(tmp_path, "t.arff", text, None).classes == ("a", "b")
    assert read(tmp_path, "t.arff", text, "soil").classes == ("1", "NA")


def test_an_arff_date_is_left_out(tmp_path):
    text = ARFF + '@attribute day date "yyyy-MM-dd"\n@data\n1,1,a,2024-01-05\n2,1,b,2024-01-06\n'
    assert read(tmp_path, "t.arff", text).features.shape == (2, 2)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,'1,a", "line 9 is not valid ARFF: a ' is unclosed"),
        ("{3 1}", "line 9 is not valid ARFF: a sparse row"),
        ("x,1,a", "line 9, column 'leaf size': 'x'"),
        ("5%,1", "line 9 is not valid ARFF: it does not have one value for each attribute"),
        ("1,5%,a", "line 9 is not valid ARFF: attribute 2 does not declare the value '5%'"),
    ],
)
def test_a_bad_arff_row_is_refused_with_its_line(tmp_path, row, message):
    with pytest.raises(SetupError, match=message):
        read(tmp_path, "t.arff", f"{ARFF}@data\n1,1,a\n2,1,b\n{row}\n")


@pytest.mark.parametrize("text", ["+1 1:0.5 3:2\n\n-1 2:1 # why\n", "\ufeff1 0:0.5 2:2\r\n-1.0 1:1\r\n"])
def test_libsvm_needs_no_label_or_suffix_and_may_count_from_zero(tmp_path, text):
    dataset = read(tmp_path, "a1a", text, None)
    assert (dataset.features.tolist(), dataset.classes) == ([[0.5, 0, 2], [0, 1, 0]], ("-1", "1"))


def test_libsvm_notes_an_unused_label_and_drops_by_index(tmp_path):
    dataset = read(tmp_path, "t.svm", "1 1:5 2:6\n2 2:7\n", drop=["1"])
    assert dataset.features.tolist() == [[6], [7]]
    assert "`label` ('kind') is unused in this format." in dataset.notes


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1 2:x", "line 4 is not valid LIBSVM"),
        ("1 3:1 2:1", "line 4 is not valid LIBSVM"),
        ("1 99999999999999999999:1", "line 4 is not valid LIBSVM"),
        ("1 1:inf", "line 4, column '1': 'inf'"),
        ("1 2000000000:1", "2,000,000,000 columns besides the label exceed"),
    ],
)
def test_a_bad_libsvm_row_is_refused(tmp_path, row, message):
    with pytest.raises(SetupError, match=message):
        read(tmp_path, "t.svm", f"1 1:1\n\n2 1:2\n{row}\n2 1:3\n")


@pytest.mark.parametrize("comment", ["% flint, chalk,", "%,", "% ,, ", "% it's {5},", '% "wet', "% @data,"])
def test_nothing_in_an_arff_comment_counts(tmp_path, comment):
    lines = [*ARFF.splitlines(), "@data", "1.5,NA,a", "{0 2, 1 1}"]
    dataset = read(tmp_path, "t.arff", "".join(f"{comment}\n{line} {comment}\n" for line in lines))
    assert (dataset.features.tolist(), dataset.labels.tolist()) == ([[1.5, 1], [2, 0]], [0, 1])
    with pytest.raises(SetupError, match="one value for each attribute"):
        read(tmp_path, "t.arff", f"{ARFF}@data\n1.5,NA {comment}\n")
