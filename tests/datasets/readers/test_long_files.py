"""Long text files, whose regular lines pandas parses."""

import csv
import io
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smilebench._errors import SetupError
from smilebench.datasets.readers import delimited as _delimited
from smilebench.datasets.readers import fields as _fields
from smilebench.datasets.readers.read import read_user_file

STYLES = [
    ["1", "-20", "300"],
    ["0.5", "1e-3", "0.1234567890123456789", "7", "1.234"],
    ["0,5", "2", "1,234"],
    ["sand", "wet, cold", "NA", 'a "b"'],
    ["5%", "0"],
    ["1.5", "", "NA", "-999"],
]
ODD_FIELDS = [
    "",
    "?",
    "NA",
    "nan",
    "None",
    "inf",
    "1e999",
    "True",
    "1O",
    "1.000",
    "+4",
    "1_0",
    " 7 ",
    "$5",
    "a\nb",
    "9" * 20,
]
ODD_LINES = ["\n", "# note\n", "header", "Total\n", '"\n']


def outcome(path, first_fields, **options):
    with mock.patch.multiple(_delimited, _FIRST_FIELDS=first_fields, _BATCH_FIELDS=130):
        try:
            dataset = read_user_file(path, "kind", **options)
        except SetupError as error:
            return str(error).replace("'1e999'", "'inf'")  # both refuse it, but pandas has rounded it by then
    return dataset.features.tobytes(), dataset.labels.tolist(), dataset.classes, dataset.categories


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    st.lists(st.sampled_from(STYLES), min_size=1, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.dictionaries(st.integers(0, 89), st.sampled_from(ODD_FIELDS), max_size=2),
    st.dictionaries(st.integers(1, 91), st.sampled_from(ODD_LINES), max_size=1),
    st.sampled_from([(), ("-999", "1O")]),
)
def test_pandas_reads_what_reading_field_by_field_does(
    tmp_path_factory, styles, separator, quoting, fields, lines, missing
):
    rows = [[*(style[row % len(style)] for style in styles), ["01", "1", "x"][row % 3]] for row in range(90)]
    for row, field in fields.items():
        rows[row][0] = field
    written = []
    for row in [[*"xyz"[: len(styles)], "kind"], *rows]:
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        written.append(line.getvalue())
    for position, line in lines.items():
        written.insert(position, written[0] if line == "header" else line)
    path = tmp_path_factory.getbasetemp() / "long.csv"
    path.write_text("".join(written), newline="")
    assert outcome(path, 0, missing=missing) == outcome(path, 10**6, missing=missing)


@pytest.mark.parametrize(("separator", "end"), [(",", ",\n"), ("\t", "\n"), ("  ", " \n")])
def test_an_embedding_is_exact_and_few_of_its_numbers_become_objects(tmp_path, monkeypatch, separator, end):
    monkeypatch.setattr(_delimited, "_FIRST_FIELDS", 400)
    X = np.random.default_rng(0).normal(size=(1000, 40))
    X[::9, ::3] = np.nan
    lines = [[*map(str, range(40)), "kind"], *([*map(repr, row), f'"kind {len(repr(row[1]))}"'] for row in X.tolist())]
    (tmp_path / "mine.txt").write_text(
        "".join(separator.join(line) + ("\n", end)[row % 2] for row, line in enumerate(lines))
    )
    with mock.patch.object(_fields, "field_of", side_effect=_fields.field_of) as field_of:
        dataset = read_user_file(tmp_path / "mine.txt", "kind")
    np.testing.assert_array_equal(dataset.features, X)
    assert field_of.call_count < X.size / 10


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1.5,a", "line 9002 has 2 fields"),
        ("1.5,x,a", "line 9002, column 'y': 'x'"),
        ("1,2," + "a" * 131_073, "size limit"),
    ],
    ids=["short", "word", "long"],
)
def test_a_fault_far_down_is_refused_with_its_line(tmp_path, line, message):
    (tmp_path / "mine.csv").write_text("x,y,kind\n" + "1.5,2,a\n" * 9000 + line + "\n1.5,2,b" * 100)
    with pytest.raises(SetupError, match=message):
        read_user_file(tmp_path / "mine.csv", "kind")
