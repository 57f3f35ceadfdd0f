"""What the figures show, and that all their texts can be read."""

from dataclasses import replace
from itertools import combinations
from unittest import mock

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import smilebench
from reporting.synthetic import awkward_run, ladder, make_run, method
from smilebench._files import PROJECT
from smilebench.reporting.figures.comparisons import draw_ranking
from smilebench.reporting.figures.costs import draw_accuracy_cost, pareto_front
from smilebench.reporting.figures.style import styled
from smilebench.reporting.page import report
from smilebench.reporting.statistics.analysis import Analysis

LONG = "SMILE (multi-class settings)"


def with_large_numbers():
    run = make_run(ladder(3, a=60, b=61, smile=62, far=5), [method("a", label=LONG), method("b", label="W" * 60)])
    run.scores["model_size"], run.scores["fit_seconds"] = 1_787_600_000, np.linspace(27.7, 12_345, len(run.scores))
    return run


RUNS = {
    "large numbers": with_large_numbers,
    "awkward names": awkward_run,
    **{
        name or "table": lambda name=name: smilebench.load(PROJECT / "results/published" / name)
        for name in ("", "suite", "embeddings")
    },
}


def boxes_of(figure):
    """Each text that is drawn, with its box. A slanted one is left out, since its box is not its shape."""
    drawn, draw = [], Text.draw
    canvas = FigureCanvasAgg(figure)
    figure.set_dpi(150)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    with mock.patch.object(Text, "draw", lambda text, renderer: drawn.append(text) or draw(text, renderer)):
        figure.draw_without_rendering()
    upright = (text for text in drawn if text.get_visible() and text.get_text() and text.get_rotation() % 90 == 0)
    return [(text.get_text(), Text.get_window_extent(text, canvas.get_renderer()).padded(-0.5)) for text in upright]


@pytest.mark.parametrize("name", RUNS)
def test_no_two_texts_overlap_and_none_is_cut_off(name, tmp_path):
    faults = []

    def check(draw, stem):
        with styled():
            figure = draw()
            boxes = boxes_of(figure)
        assert len(boxes) > 5
        faults.extend((stem.name, a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other))
        faults.extend((stem.name, text) for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4)

    with mock.patch.object(report, "save_figure", check):
        assert len(report._write_figures(Analysis(RUNS[name]()), tmp_path)) >= 3
    assert faults == []


def test_a_long_name_stays_whole():
    analysis = Analysis(with_large_numbers())
    labels = draw_ranking(analysis.results, analysis.standings).axes[0].get_yticklabels()
    assert LONG in [label.get_text() for label in labels]


@pytest.mark.parametrize(("spread", "arrows"), [(0.1, ["← −20.0"]), (30, [])])
def test_an_arrow_stands_only_for_a_value_beyond_the_axis(spread, arrows):
    row = {name: [70, 70, 70] for name in ("smile", "a", "b", "c")} | {"far": [50] * 3}
    row["wide"] = [70 - spread, 70, 70 + spread]
    analysis = Analysis(make_run({"d": row}))
    axes = draw_ranking(analysis.results, analysis.standings).axes[0]
    assert [text.get_text() for text in axes.texts] == arrows
    assert (axes.get_xlim()[0] > -20) == bool(arrows)


def test_the_front_has_what_nothing_beats_in_both():
    random = np.random.default_rng(0)
    standings = Analysis(make_run(ladder(1, **{f"m{number}": 50 for number in range(30)}))).standings
    standings[["average", "total_seconds"]] = random.integers(1, 40, size=(30, 2))
    points = set(zip(standings["total_seconds"], standings["average"], strict=True))
    unbeaten = [own for own in points if not any(t <= own[0] and s >= own[1] for t, s in points - {own})]
    front = pareto_front(standings)
    assert list(zip(front["total_seconds"], front["average"], strict=True)) == sorted(unbeaten)


def test_a_method_far_below_does_not_squeeze_twelve_close_ones():
    levels = {f"m{number}": 90 - number / 10 for number in range(12)}
    analysis = Analysis(make_run(ladder(2, **levels, far=20)))
    figure = draw_accuracy_cost(analysis.results, analysis.standings)
    (axes,) = figure.axes
    assert [text.get_text() for text in axes.texts] == list(levels)
    dots = [tuple(line.get_xydata()[0]) for line in axes.lines[:-1]]
    assert dots == list(analysis.standings[["total_seconds", "average"]].itertuples(index=False))[:-1]
    assert axes.get_ylim()[0] > 89
    assert "Far below: far (21.0)." in figure.get_supxlabel()


def test_an_unknown_time_has_no_dot():
    run = make_run(ladder(2, a=60, smile=70))
    run = replace(
        run, scores=run.scores.assign(fit_seconds=run.scores["fit_seconds"].where(run.scores["method"] != "a"))
    )
    analysis = Analysis(run)
    assert "Without a mean or a time: a." in draw_accuracy_cost(analysis.results, analysis.standings).get_supxlabel()
