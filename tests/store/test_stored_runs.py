import json
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smilebench
from reporting.synthetic import make_run
from smilebench._errors import SetupError

names = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")) | st.sampled_from(
    ["NA", "=1", "'", "07"]
)


@given(names, st.floats(0, 100))
def test_scores_come_back_exactly(name, accuracy):
    run = make_run({name: {"m": [accuracy, name]}})
    with tempfile.TemporaryDirectory() as folder:
        run.save(folder)
        pd.testing.assert_frame_equal(smilebench.load(Path(folder)).scores, run.scores, check_exact=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "50", "between 0 and 1"),
        ("0.5", "0,5", "longer than its header"),
        (",", ";", "lacks the columns"),
        ("ok", "OK", "status"),
    ],
)
def test_an_edited_scores_file_is_refused(tmp_path, old, new, message):
    make_run({"d": {"m": [50]}}).save(tmp_path)
    (tmp_path / "scores.csv").write_text((tmp_path / "scores.csv").read_text().replace(old, new))
    with pytest.raises(SetupError, match=message):
        smilebench.load(tmp_path)


def test_a_later_format_is_refused(tmp_path):
    make_run({"d": {"m": [50]}}).save(tmp_path)
    (tmp_path / "provenance.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SetupError, match="format version 99"):
        smilebench.load(tmp_path)
