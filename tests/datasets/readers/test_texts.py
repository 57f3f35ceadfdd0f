"""The formats of the built-in texts."""

import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.formats import read_table
from smilebench.datasets.readers.reading import Reading


@pytest.fixture
def columns(tmp_path):
    def read(kind, content):
        (tmp_path / "file").write_bytes(content)
        return [column.parts[0].tolist() for column in read_table(tmp_path / "file", Reading(format=kind)).columns]

    return read


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("banking77", b'text,category\r\n"\nA,  b",x\r\n c,y\r\n', [["\nA,  b", " c"], ["x", "y"]]),
        (
            "clinc150",
            b'{"test": [["c", "y"]], "oos": [[]], "val": [], "train": [["a", "x"]]}',
            [["a", "c"], ["x", "y"]],
        ),
        (
            "trec",
            b'NUM:date When , "he" ?\r\n\nLOC:city Where\n',
            [['When , "he" ?', "Where"], ["NUM:date", "LOC:city"]],
        ),
        ("lines", b'a, "b\r\nc\n', [['a, "b', "c"]]),
    ],
)
def test_texts_are_kept_as_they_are(columns, kind, content, expected):
    assert columns(kind, content) == expected


@pytest.mark.parametrize(
    ("kind", "content"),
    [("banking77", b"text,category\na,x\nb\n"), ("clinc150", b'{"train": 1}'), ("trec", b"NUM:date\n")],
)
def test_another_file_is_refused(columns, kind, content):
    with pytest.raises(SetupError, match=r"needs these values|not a JSON object"):
        columns(kind, content)
