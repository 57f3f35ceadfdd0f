"""The files that NumPy, pandas, Orange and archivers write, and those that are refused by name."""

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file, rows_like
from smilebench.datasets.readers.reading import LIMITS

X, Y = np.random.default_rng(0).normal(size=(60, 4)).round(6), np.arange(60) % 3
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(label=Y)
CSV = FRAME.to_csv(index=False)


def assert_is_the_table(dataset):
    np.testing.assert_array_equal(dataset.features, X)
    assert (dataset.columns, dataset.labels.tolist(), dataset.classes) == (tuple("abcd"), list(Y), ("0", "1", "2"))


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, label="label", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_user_file(tmp_path / name, label, **options)

    return read


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("comments", ["# ", "#"])
@pytest.mark.parametrize("names", [[*"abcd", "label"], ["label", *"abcd"]])
def test_savetxts_header_is_read_without_its_mark(tmp_path, delimiter, comments, names):
    path, header = tmp_path / "t.txt", "From the second trial\n" + delimiter.join(names)
    np.savetxt(path, FRAME[names], delimiter=delimiter, header=header, footer="The end", comments=comments)
    dataset = read_user_file(path, "label")
    assert_is_the_table(dataset)
    np.testing.assert_array_equal(rows_like(dataset, FRAME.rename(columns={"a": "# a"})), X)


def test_savetxts_header_is_a_comment_where_there_is_said_to_be_none(tmp_path):
    np.savetxt(tmp_path / "t.txt", FRAME, header="a b c d label")
    np.testing.assert_array_equal(read_user_file(tmp_path / "t.txt", "last", header=False).features, X)


@pytest.mark.parametrize("name", ["#", "# of rooms"])
def test_a_name_may_begin_with_a_hash_sign(read, name):
    assert read("t.csv", name + CSV[1:]).columns[0] == name


@pytest.mark.parametrize("name", ["t.jsonl", "t.json", "t.data"])
def test_json_lines_are_read(read, name):
    assert_is_the_table(read(name, FRAME.to_json(orient="records", lines=True) + "\n"))


def test_json_lines_may_hold_lists_and_lack_keys(read):
    records = [{"v": [0.1, 2], "soil": "sand", "label": 7}, {"label": 8, "v": [3, 4]}, {"v": None, "label": None}]
    dataset = read("t.jsonl", "\n".join(map(json.dumps, records)))
    np.testing.assert_array_equal(dataset.features, [[0.1, 2, 0], [3, 4, np.nan]])
    assert dataset.classes == ("7", "8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1, "label": 0}\n\n{"a": 2, "label"', "line 3 is not valid JSON"),
        (FRAME.to_json(), "line 1 is not one row.*lines=True"),
        (FRAME.to_json(orient="records"), "line 1 is not one row.*lines=True"),
        ('{"a": 1, "label": 0}\n{"a": 2, "label": 1}\n{"a": "x", "label": 1}', "line 3, column 'a': 'x'"),
        ("", "no data"),
    ],
    ids=["cut", "by columns", "one list", "word", "empty"],
)
def test_other_json_is_refused_with_its_line(read, text, message):
    with pytest.raises(SetupError, match=message):
        read("t.json", text)


def test_feather_is_read_and_limited(tmp_path, monkeypatch):
    FRAME.to_feather(tmp_path / "t.feather", chunksize=25)
    assert_is_the_table(read_user_file(tmp_path / "t.feather", "label"))
    monkeypatch.setitem(LIMITS, "array values", 100)
    with pytest.raises(SetupError, match="125 or more values"):
        read_user_file(tmp_path / "t.feather", "label")


@pytest.mark.parametrize(
    "members",
    [
        {"t.csv": CSV},
        {"data/": "", "data/t.csv": CSV, "__MACOSX/data/._t.csv": "x", "README.txt": "x", "data/t.names": "x"},
        {"../t.csv.gz": gzip.compress(CSV.encode())},
        {"t.parquet": FRAME.to_parquet()},
    ],
)
def test_a_zip_file_with_one_table_is_read(read, members):
    assert_is_the_table(read("t.zip", zipped(members)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"train.csv": CSV, "test.csv": CSV}), "several files: 'train.csv', 'test.csv'. Unpack it"),
        (zipped({}), "with no table"),
        (zipped({"t.csv": CSV})[:200], "not a readable .zip file"),
    ],
    ids=["two", "none", "cut"],
)
def test_another_zip_file_is_refused(read, content, message):
    with pytest.raises(SetupError, match=message):
        read("t.zip", content)


def stata(version):
    FRAME.to_stata(content := io.BytesIO(), version=version)
    return content.getvalue()


STARTS = {
    "HDF5": [b"\x89HDF\r\n\x1a\n\0\0"],
    "safetensors": [(120).to_bytes(8, "little") + b'{"y":{"dtype":"I64"'],
    "PyTorch": [zipped({"t/data.pkl": "x"}), b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19."],
    "SPSS": [b"$FL2@(#) IBM SPSS STATISTICS"],
    "Stata": [stata(114), stata(118)],
    "SAS": [bytes(12) + b"\xc2\xea\x81\x60\xb3\x14", b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!"],
}


@pytest.mark.parametrize("name", STARTS)
def test_a_format_that_is_not_read_is_named_with_the_way_in(read, name):
    for content in STARTS[name]:
        with pytest.raises(SetupError, match=f"it is an? {name} file.*Load it in Python.*smilebench.evaluate"):
            read("t.bin", content)


ORANGE_ROWS = ["1.5\t1\tfirst\t3\toak", "2.5\t2\tsecond\t9\telm", "?\t1\tthird\t4\toak"]


@pytest.mark.parametrize(
    "header",
    [
        "size\tsoil\tname\tplot\tkind\nc\td\ts\tc\td\n\t\tm\ti\tc",
        "size\tsoil\tname\tplot\tkind\ncontinuous\t1 2\tstring\tcontinuous\telm oak\nunit=cm\t\tmeta\tignore\tclass",
        "C#size\tD#soil\tmS#name\ti#plot\tcD#kind",
    ],
)
@pytest.mark.parametrize("label", ["kind", None])
def test_oranges_types_and_flags_hold(read, tmp_path, header, label):
    lines = [*header.split("\n"), *ORANGE_ROWS]
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line.split("\t"))
    book.save(tmp_path / "t.xlsx")
    text = "\n".join(lines)
    datasets = read("t.tab", text, label), read("t.csv", text.replace("\t", ","), label)
    for dataset in (*datasets, read_user_file(tmp_path / "t.xlsx", label)):
        np.testing.assert_array_equal(dataset.features, [[1.5, 0], [2.5, 1], [np.nan, 0]])
        assert (dataset.columns, dataset.text_columns, dataset.classes) == (("size", "soil"), (1,), ("elm", "oak"))


@pytest.mark.parametrize("flags", ["\t\tclass", "\n\t\tclass", "\t\t", ""])
@pytest.mark.parametrize("title", ["", "Trees\n\n"])
def test_oranges_rows_are_no_data_in_a_table_of_words(read, flags, title):
    dataset = read("t.tab", f"{title}soil\tlight\tkind\nd\td\td\n{flags}\nclay\tsun\toak\nsand\tsun\telm\n", "kind")
    assert (dataset.classes, dataset.categories) == (("elm", "oak"), (("clay", "sand"), ("sun",)))


def test_rows_of_single_letters_are_data(read):
    assert len(read("t.tab", "cap\tgill\tlabel\nc\td\ts\nm\tw\tc\nc\tw\ts\n").labels) == 3
