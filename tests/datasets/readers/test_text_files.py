"""CSV and TSV as people save them."""

import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.encoding import encoding_of, numbered_lines
from smilebench.datasets.readers.read import read_user_file
from smilebench.datasets.readers.reading import LIMITS

CLEAN = "size,soil,kind\n1.5,argilé,a\n2.25,sand,b\n,sand,a\n1200,,b\n"
FEATURES = [[1.5, 0], [2.25, 1], [np.nan, 1], [1200, np.nan]]
HEADER, *BODY = CLEAN.splitlines(keepends=True)

SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "ctrl-z": CLEAN + "\x1a",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Survey, spring; by kind\n\n" + CLEAN,
    "title that names the label": "Target:,kind\n" + CLEAN,
    "stray spaces": CLEAN.replace(",", " ,\u00a0 "),
    "quotes and spaces": CLEAN.replace("sand", ' "sand" '),
    "upper-case header": HEADER.upper() + "".join(BODY),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "repeated header": "".join([HEADER, *BODY[:2], "\ufeff" + HEADER, *BODY[2:]]),
    "comment": "".join([HEADER, *BODY[:2], "# second day\n", *BODY[2:]]),
    "total and footer": CLEAN + "Total,,4\n\nExported on Monday\n",
    "unlabelled subtotal": "".join([HEADER, *BODY[:2], "both,2,\n", *BODY[2:]]),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "full-width": CLEAN.replace("1.5", "１．５").replace("sand", "ｓａｎｄ", 1),
    "pandas index": "," + HEADER + "".join(f"{index},{row}" for index, row in enumerate(BODY)),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.csv"


def assert_reads_as_clean(path, **options):
    dataset = read_user_file(path, "kind", **options)
    np.testing.assert_array_equal(dataset.features, FEATURES)
    assert (dataset.labels.tolist(), dataset.classes, dataset.text_columns) == ([0, 1, 0, 1], ("a", "b"), (1,))


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(path, way):
    path.write_bytes(SAVED[way].encode())
    assert_reads_as_clean(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_is_found(path, encoding):
    path.write_bytes(CLEAN.encode(encoding))
    assert_reads_as_clean(path)
    assert read_user_file(path, "soil").classes == ("argilé", "sand")


@pytest.mark.parametrize("text", ["x,kind\n1,a\n2,b\n", "shade,kind\n" + "red,flint\ngrey,chalk\nred,chalk\n" * 8])
def test_plain_ascii_is_called_so(path, text):
    path.write_text(text)
    assert read_user_file(path, "kind").notes[0] == "Read mine.csv as CSV in ascii."


def decode(path, data):
    path.write_bytes(data)
    return "".join(line for _, line in numbered_lines(path, encoding_of(path)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_decode_gives_the_text_without_a_mark(path, encoding):
    assert decode(path, CLEAN.encode(encoding)) == CLEAN


def test_decode_takes_no_bytes_and_names_the_option_for_bad_ones(path):
    assert decode(path, b"") == ""
    with pytest.raises(SetupError, match="`encoding`"):
        decode(path, b"\0\1\2")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_large_file_decides_its_encoding(path, encoding):
    path.write_bytes(("x,kind\n" + ("1," + "a" * 300 + "\n") * 10_000 + "1,é\n").encode(encoding))
    assert read_user_file(path, "kind").classes == ("a" * 300, "é")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_packed_file_is_read_and_limited_by_its_unpacked_size(tmp_path, monkeypatch, suffix, module):
    path = tmp_path / f"mine.csv.{suffix}"
    path.write_bytes(module.compress((CLEAN + "\n" * 2000).encode()))
    assert_reads_as_clean(path)
    monkeypatch.setitem(LIMITS, "bytes", 1000)
    with pytest.raises(SetupError, match="unpacked bytes exceed"):
        read_user_file(path, "kind")


def test_options_override_the_separator_and_the_encoding(path):
    path.write_bytes("x:kind\n1:мох\n2:ель\n".encode("cp1251"))
    assert read_user_file(path, "kind", separator=":", encoding="cp1251").classes == ("ель", "мох")


def test_spaces_separate_fields_when_nothing_else_does(path):
    path.write_text("x   kind\n1.5 a\n2   b\n")
    assert read_user_file(path, "kind").features.tolist() == [[1.5], [2]]


def test_a_last_field_between_spaces_may_be_empty(path):
    path.write_text("kind x\na \nb 1.5\n")
    np.testing.assert_array_equal(read_user_file(path, "kind").features, [[np.nan], [1.5]])


def test_an_option_of_another_format_is_refused_if_it_would_choose_data(path):
    path.write_bytes(CLEAN.encode())
    assert "`sheet` (--sheet) is unused in this format." in read_user_file(path, "kind", sheet="x").decisions
    with pytest.raises(SetupError, match=r"`features` .--features. is for .npz and .mat files.*`drop`"):
        read_user_file(path, "kind", features="size")


def test_a_quoted_field_may_span_lines(path):
    path.write_text('x,note,kind\n1,"wet,\ncold",a\n2,dry,b\noops,dry,b\n')
    with pytest.raises(SetupError, match="line 5, column 'x'"):
        read_user_file(path, "kind")


def test_total_is_a_category_where_the_column_has_used_it(path):
    path.write_text("loss,x,kind\ntotal,1,a\npartial,2,b\ntotal,3,a\n")
    assert len(read_user_file(path, "kind").labels) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no data"),
        (b"x,kind\n", "no rows below the header"),
        (b"kind\na\nb\n", "only one column.*`separator`"),
        (b"x,kinds\n1,a\n", "line 1 has no such column. Did you mean 'kinds'"),
        (b"1,2,a\n3,4,b\n", "If that line holds data, set `header: false` .--no-header"),
        (b"1,2,kind\n3,4,b\n5,6,kind\n", "line 1 looks like data.*--no-header"),
        (b"x,y\n1,b\n2,kind\n3,a\n4,b\n", "header in line 1 has no such column"),
        (b"x,y\nu,kind\nv,b\nw,kind\n", "header in line 1 has no such column"),
        (b"kind,x,kind\na,1,a\n", "2 columns are named 'kind'"),
        (b"x,y,kind\n1,2,a\n1,b\n3,4,b\n", "line 3 has 2 fields, but the header in line 1 has 3"),
        (b"x,y,kind\n1,2,a\n1,5,2,b\n", "line 3 has 4 fields"),
        (b"x,y,kind,\n1,2,a,\n1,5,2,b,\n", "line 3 has 5 fields"),
        (b'x,kind\n1,a\n2,"b\n3,a\n', "line 3 has a quote that is unclosed"),
        (b'x,y,kind\n1,u,a\n2,",b\n3,v,a\n4,",b\n', "line 3 has a quote.*runs on to line 5"),
        (b"x,kind\n1,\x81\n2,\xe9\n", "cannot be read as.*`encoding`"),
        pytest.param(
            b"x,kind\n1,a\n2," + b"b" * 131_073,
            "line 3 has a field past the size limit of 131,072 characters.$",
            id="long",
        ),
        pytest.param(
            b'x,kind\n1,"a\n' + b"2,b\n" * 40_000, "line 2 has a field past.*or a quote that is unclosed", id="open"
        ),
        (b"x,kind\n1,a\0\n", "binary data.*`encoding`.*utf-16-le"),
        pytest.param(b"1," * 600_000 + b"kind", "599,999 columns", id="wide"),
        (b"\x1f\x8b\x08", "Compressed file ended"),
        (b"\x1f\x9d\x90", "a .Z file.*Unpack it"),
        (b"\x93NUMPY\x01\x00", "a .npy file.*np.savez"),
        (b"\x80\x04K\x01.", "a pickle file.*np.savez"),
    ],
)
def test_a_broken_file_is_refused_by_name_and_cause(path, content, message):
    path.write_bytes(content)
    with pytest.raises(SetupError, match=f"mine.csv: .*{message}"):
        read_user_file(path, "kind")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": None}, "set `label`"),
        ({"format": "exel"}, "Did you mean 'excel'"),
        ({"format": "excel"}, "not a readable Excel workbook"),
        ({"separator": ";;"}, "`separator` is ';;'"),
        ({"decimal": ";"}, "`decimal` is ';'"),
        ({"encoding": "klingon"}, "'klingon'.*`encoding`"),
        ({"drop": ["sizes"]}, "`drop` names 'sizes'.*Did you mean 'size'"),
        ({"drop": ["kind"]}, "`drop` names the label"),
        ({"drop": ["SIZE", " soil"]}, "no column is left"),
        ({"categorical": ["soyl"]}, "`categorical` .--categorical. names 'soyl'"),
    ],
)
def test_a_bad_option_is_refused_by_name(path, options, message):
    path.write_bytes(CLEAN.encode())
    with pytest.raises(SetupError, match=message):
        read_user_file(path, **{"label": "kind", **options})


def test_a_missing_file_and_a_folder_are_refused(path):
    with pytest.raises(SetupError, match="No such file"):
        read_user_file(path, "kind")
    with pytest.raises(SetupError, match="is a folder"):
        read_user_file(path.parent, "kind")


def test_notes_say_what_was_read_and_name_no_folder(path):
    path.write_bytes(("Survey\n" + SAVED["semicolons and decimal commas"] + "7;sand;\n").encode("cp1252"))
    notes = " ".join(read_user_file(path, "kind").summary().notes)
    for fact in [
        "Read mine.csv as CSV in Windows-1252",
        "semicolon",
        "Skipped a title, a comment or a repeated header in line 1",
        "4 rows in 2 classes of 'kind': 'a' (2), 'b' (2)",
        "1 row without a label: line 7",
        "1 numeric column: 'size'",
        "1 text column",
        "decimal mark is a comma",
        "2 missing values",
        "training rows",
    ]:
        assert fact in notes
    assert str(path.parent) not in notes


def test_the_example_reads_without_a_warning():
    dataset = read_user_file(Path(__file__).parents[3] / "examples/plants.csv", "species")
    assert (dataset.features.shape, len(dataset.classes), dataset.warnings) == ((120, 7), 3, ())
