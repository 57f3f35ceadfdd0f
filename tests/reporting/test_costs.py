"""Times are compared only if one machine took them."""

from dataclasses import replace

import pytest

from reporting.synthetic import ladder, make_run, markdown_rows, method, page_of, table_files
from smilebench.reporting.costs import TIMED_ELSEWHERE, Costs
from smilebench.reporting.figures.comparisons import draw_ranking
from smilebench.reporting.figures.costs import draw_accuracy_cost
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.store.records import Origin

HERE, THERE = {"processor": "Abacus"}, {"processor": "Slide rule"}


def reusing(is_reused, hardware=THERE, **changes):
    """A run in which the cells for which `is_reused` holds come from a machine with this hardware."""
    origins = [Origin(hardware=HERE), Origin(hardware=hardware)]
    run = make_run(ladder(2, a=60, b=65, smile=70, x=50), [method("x", role="control")], origins=origins, **changes)
    taken = {"reused_from": "old", "reused_splits": [0, 1], "origins": [1, 1]}
    run.provenance.cells[:] = [replace(cell, **taken) if is_reused(cell) else cell for cell in run.provenance.cells]
    return run


def test_reused_times_of_another_machine_are_in_no_table_or_figure(tmp_path):
    run = reusing(lambda cell: cell.method != "smile")
    files = table_files(run, tmp_path)
    rows = markdown_rows(files["times.md"])
    assert (rows["d0"], rows["Median"]) == (["NA [b]", "NA [b]", "0.090"], ["NA", "NA", "0.090"])
    assert {name for name, text in files.items() if "another machine" in text} == {"times.md", "times.tex", "times.csv"}
    assert run.table("tune_seconds").notna().any().to_dict() == {"a": False, "b": False, "smile": True, "x": False}
    assert run.table("model_size").notna().all(axis=None)
    assert page_of(run, tmp_path).count(TIMED_ELSEWHERE) == 2

    analysis = Analysis(run)
    ranking, cost = (draw(analysis.results, analysis.standings) for draw in (draw_ranking, draw_accuracy_cost))
    assert [text.get_text() for text in ranking.axes[2].texts] == ["36.1", "NA", "NA", "NA"]
    assert [text.get_text() for text in cost.axes[0].texts] == ["smile"]
    assert all("another machine" in " ".join(figure.get_supxlabel().split()) for figure in (ranking, cost))


@pytest.mark.parametrize(
    "run", [reusing(lambda cell: True), reusing(lambda cell: cell.method == "a", HERE | {"memory": "1 GiB"})]
)
def test_times_of_one_machine_stay_wherever_it_is(run):
    costs = Costs(Results(run))
    assert (costs.remarks, costs.medians()["total_seconds"].count()) == ([], 4)


def test_medians_are_over_the_same_datasets_for_all(tmp_path):
    run = reusing(lambda cell: cell.dataset == "d0")  # in parts, each dataset on one machine
    assert markdown_rows(table_files(run, tmp_path)["times.md"])["Median"] == ["0.010", "0.030", "0.090"]
    run = reusing(lambda cell: cell.dataset == "d0" and cell.method != "smile")
    assert list(Costs(Results(run)).medians()["fit_seconds"].dropna().index) == ["smile"]


def test_a_note_on_reuse_is_only_under_tables_with_a_reused_cell(tmp_path):
    files = table_files(reusing(lambda cell: cell.method == "x", notes=["Reuse of old: numpy was 1.0."]), tmp_path)
    assert {name.partition(".")[0] for name, text in files.items() if "numpy" in text} == {"controls", "tuning"}
