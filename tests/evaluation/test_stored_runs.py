import json
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smilebench._errors import SetupError
from smilebench.evaluation._records import FORMAT_VERSION
from smilebench.evaluation._run import Run, score_table

ROW = {"dataset": "d", "method": "m", "split": 0, "status": "ok", "accuracy": 0.5, "balanced_accuracy": 0.5}
names = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")) | st.sampled_from(
    ["NA", "=1", "'", "07"]
)


def saved(folder, **changes):
    run = Run(score_table([ROW | changes]), {"format_version": FORMAT_VERSION})
    run.save(folder)
    return run


@given(names, st.floats(0, 1))
def test_scores_come_back_exactly(name, accuracy):
    with tempfile.TemporaryDirectory() as folder:
        run = saved(Path(folder), dataset=name, reason=name, accuracy=accuracy)
        pd.testing.assert_frame_equal(Run.load(Path(folder)).scores, run.scores, check_exact=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "50", "between 0 and 1"),
        ("0.5", "0,5", "line 2"),
        (",", ";", "lacks the columns"),
        ("ok", "OK", "status"),
    ],
)
def test_an_edited_scores_file_is_refused(tmp_path, old, new, message):
    saved(tmp_path)
    (tmp_path / "scores.csv").write_text((tmp_path / "scores.csv").read_text().replace(old, new))
    with pytest.raises(SetupError, match=message):
        Run.load(tmp_path)


def test_a_later_format_is_refused(tmp_path):
    saved(tmp_path)
    (tmp_path / "provenance.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SetupError, match="format version 99"):
        Run.load(tmp_path)
