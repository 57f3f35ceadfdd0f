"""Progress, the time that a plan expects, and how splits are dealt to jobs."""

import io
import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import smilebench
from configs import config
from smilebench._files import PUBLISHED
from smilebench.cli import main
from smilebench.pipeline.batches import deal
from smilebench.pipeline.cells import expected_seconds
from smilebench.pipeline.plan import make_plan
from smilebench.pipeline.progress import Progress, report_event
from smilebench.pipeline.session import holding


def test_the_expected_time_is_the_published_one_and_is_left_out_for_other_settings(inside, capsys):
    published = sum(cell.job_seconds for cell in smilebench.load(PUBLISHED[0]).provenance.cells)
    assert expected_seconds(make_plan(config()).cells) == pytest.approx(published)
    assert expected_seconds(make_plan(config(n_splits=5)).cells) == pytest.approx(published / 2)
    assert expected_seconds(make_plan(config(cv_folds=3)).cells) is None
    assert main(["plan"]) == 0
    assert f"about {published / 60:.1f} processor minutes" in capsys.readouterr().out


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_progress_of_evaluate_into_a_file_is_one_line_for_a_short_run(inside, capsys):
    smilebench.evaluate(["majority"], ["sklearn_wdbc"], n_splits=2)
    assert re.fullmatch(
        r"smilebench: Protocol: .*\n1 of 1 cells \(2 of 2 splits\) done, [\w :,]+\n", capsys.readouterr().err
    )


def test_an_hour_of_progress_into_a_file_is_a_few_lines(inside, monkeypatch):
    plan, clock = make_plan(config(datasets=["twonorm"], methods=["majority"], controls=[])), [0.0]

    def wait(seconds):
        clock[0] += 5
        return clock[0] >= 3600

    monkeypatch.setattr("smilebench.pipeline.progress.time", SimpleNamespace(monotonic=lambda: clock[0]))
    progress = Progress(plan, stream := io.StringIO(), as_bar=True)
    monkeypatch.setattr(progress._ended, "wait", wait)
    with progress:
        pass
    assert 5 <= len(stream.getvalue().splitlines()) <= 8


def test_progress_names_what_runs_and_weighs_splits_by_their_time(inside):
    plan = make_plan(config(datasets=["twonorm"], methods=["majority", "lmnn"], controls=[]))
    quick, slow = plan.cells

    def shown(*events):
        for cell, event in events:
            report_event(plan, cell.folder, event)
        with Progress(plan, stream := Terminal(), as_bar=True):
            pass
        return stream.getvalue()

    with holding(plan):
        text = shown(*[(quick, "started"), (quick, "ok")] * 10, (slow, "started"))
        assert ("(10 of 20 splits)" in text, "running lmnn" in text, "left" in text) == (True, True, False)
        assert "left" in shown((slow, "ok"), (slow, "started"), (slow, "ok"))


def test_progress_counts_each_event_once_even_if_it_is_read_half_written(inside):
    plan = make_plan(config(datasets=["twonorm"], methods=["majority"], controls=[]))
    progress, cell = Progress(plan, io.StringIO(), as_bar=False), plan.cells[0].folder
    with holding(plan), (plan.folder / "progress").open("a") as file:
        for letter in f"{cell} started\n{cell} failed\n{cell} started\n{cell} ok\n{cell} sta":
            print(letter, end="", file=file, flush=True)
            text = progress._state()[1]
    assert "(2 of 10 splits) done, 1 with failures" in text


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    definitions = {"nca": {"extends": "nca", "splits_per_job": 4}}
    names = {"datasets": ["heart", "liver", "letter"], "methods": ["nca", "smile"], "controls": ["knn1"]}
    return make_plan(config(**names, method_definitions=definitions, output_dir=str(tmp_path_factory.mktemp("none"))))


@given(st.integers(1, 200))
def test_every_due_split_is_dealt_once_and_only_small_datasets_share_jobs(mixed, cores):
    batches = deal(mixed.cells, mixed.sources, mixed.methods, cores)
    dealt = [(cell.folder, split) for batch in batches for cell in batch.cells for split in cell.due]
    assert sorted(dealt) == sorted((cell.folder, split) for cell in mixed.cells for split in cell.due)
    assert all(batch.datasets == ["letter"] for batch in batches if "letter" in batch.datasets)
    assert any(len(batch.datasets) == 2 for batch in batches)
    assert min(sum(len(cell.due) for cell in batch.cells) for batch in batches) >= 2
