"""Workbooks."""

import datetime
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file
from smilebench.datasets.readers.reading import LIMITS

TABLE = [["x", "kind"], [1.5, "a"], [2, "b"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.xlsx"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def edit_xml(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new))


def test_the_sheet_with_the_label_is_chosen(path):
    workbook(about=[["Read me"]], data=TABLE).save(path)
    assert "The sheet is 'data'." in read_user_file(path, "kind").notes


def test_two_sheets_with_the_label_need_a_choice(path):
    workbook(may=TABLE, june=[*TABLE, [3, "a"]]).save(path)
    with pytest.raises(SetupError, match=r"'may', 'june'.*`sheet`"):
        read_user_file(path, "kind")
    with pytest.raises(SetupError, match="Did you mean 'june'"):
        read_user_file(path, "kind", sheet="jun")
    assert len(read_user_file(path, "kind", sheet="June").labels) == 3


def test_a_table_is_found_away_from_the_corner(path):
    rows = [["Survey"], [], *([None, *row] for row in TABLE), [None, "Total", 2]]
    workbook(data=rows).save(path)
    assert read_user_file(path, "kind").features.tolist() == [[1.5], [2]]


def test_a_stored_number_ignores_the_decimal_mark(path):
    workbook(data=[["x", "kind"], [1.234, "a"], ["2,5", "b"]]).save(path)
    assert read_user_file(path, "kind", decimal=",").features.tolist() == [[1.234], [2.5]]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("#REF!", "spreadsheet error"),
        ("=A2*2", "formula without a saved result"),
        (datetime.date(2024, 1, 5), "not a finite number"),
    ],
)
def test_a_field_without_a_number_is_refused_with_its_place(path, field, message):
    workbook(data=[*TABLE, [field, "a"]]).save(path)
    with pytest.raises(SetupError, match=f"row 4, column 'x'.*{message}"):
        read_user_file(path, "kind")


def test_a_formula_gives_its_saved_result(path):
    workbook(data=[*TABLE, ["=A2*2", "a"]]).save(path)
    edit_xml(path, b"A2*2</f><v", b"A2*2</f><v>3</v><extLst")
    assert read_user_file(path, "kind").features[2, 0] == 3


@pytest.mark.parametrize(("results", "flag"), [((0, 4), b"1"), ((0, 0), b"0")])
def test_a_calculated_zero_is_believed(path, results, flag):
    workbook(data=[["x", "kind"], ["=1-1", "a"], ["=2*2", "b"]]).save(path)
    edit_xml(path, b"1-1</f><v", b"1-1</f><v>%d</v><extLst" % results[0])
    edit_xml(path, b"2*2</f><v", b"2*2</f><v>%d</v><extLst" % results[1])
    edit_xml(path, b'fullCalcOnLoad="1"', b'fullCalcOnLoad="%s"' % flag)
    assert tuple(read_user_file(path, "kind").features[:, 0]) == results


def test_zeros_stored_in_place_of_results_are_refused(path):
    workbook(data=[["x", "y", "kind"], [1, "=A2*2", "a"], [2, "=A3*2", "b"]]).save(path)
    edit_xml(path, b"*2</f><v", b"*2</f><v>0</v><extLst")
    with pytest.raises(SetupError, match=r"row 2, column 'y'.*never calculated"):
        read_user_file(path, "kind")
    assert read_user_file(path, "kind", drop=["y"]).features.tolist() == [[1], [2]]


def test_an_escaped_carriage_return_is_white_space(path):
    workbook(data=[["x_x0041_", "kind_x000D_"], [1, "a_x000D_\n"], [2, "a"], [3, "b"]]).save(path)
    dataset = read_user_file(path, "kind")
    assert (dataset.classes, dataset.columns) == (("a", "b"), ("x_x0041_",))


def test_durations_are_left_out(path):
    rows = [[*row, datetime.timedelta(hours=hours)] for row, hours in zip(TABLE[1:], (30, 81), strict=True)]
    workbook(data=[["x", "kind", "wait"], *rows]).save(path)
    dataset = read_user_file(path, "kind")
    assert dataset.columns == ("x",)
    assert any("'wait': it holds dates, times or durations" in text for text in dataset.decisions)


def test_a_sheet_may_have_no_header(path):
    workbook(data=TABLE[1:], empty=[]).save(path)
    assert read_user_file(path, "last", header=False).features.tolist() == [[1.5], [2]]


def test_a_strict_workbook_is_refused_by_name(path):
    workbook(data=TABLE).save(path)
    edit_xml(path, b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")
    with pytest.raises(SetupError, match="Strict Open XML"):
        read_user_file(path, "kind")


def test_a_wrong_declared_size_does_not_cut_the_table(path):
    workbook(data=TABLE).save(path)
    edit_xml(path, b'ref="A1:B3"', b'ref="A1:A1"')
    assert len(read_user_file(path, "kind").labels) == 2


def test_a_merged_field_holds_for_each_of_its_rows(path):
    book = workbook(data=[*TABLE, [3], [4]])
    book["data"].merge_cells("B3:B4")
    book.save(path)
    assert read_user_file(path, "kind").labels.tolist() == [0, 1, 1]


def test_an_xls_file_gives_numbers_booleans_dates_and_merged_cells():
    # Written by xlwt: size 1.5, 2, empty, 4.25; wet TRUE, FALSE twice; four dates; kind merged in pairs.
    dataset = read_user_file(Path(__file__).with_suffix(".xls"), "kind")
    np.testing.assert_array_equal(dataset.features, [[1.5, 1], [2, 0], [np.nan, 1], [4.25, 0]])
    assert dataset.labels.tolist() == [0, 0, 1, 1]


def test_a_truncated_workbook_is_refused(path):
    workbook(data=TABLE).save(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SetupError, match="not a readable Excel workbook"):
        read_user_file(path, "kind")


def test_a_workbook_is_refused_by_its_unpacked_size(path, monkeypatch):
    workbook(data=TABLE).save(path)
    monkeypatch.setitem(LIMITS, "bytes", path.stat().st_size)
    with pytest.raises(SetupError, match="unpacked bytes exceed"):
        read_user_file(path, "kind")


def test_hidden_rows_are_read_and_that_is_said(path):
    book = workbook(data=TABLE)
    book.save(path)
    shown = read_user_file(path, "kind")
    book["data"].row_dimensions[2].hidden = True
    book.save(path)
    filtered = read_user_file(path, "kind")
    assert filtered.labels.tolist() == shown.labels.tolist()
    assert set(filtered.decisions) - set(shown.decisions) == {"The sheet's hidden rows and columns are read too."}
