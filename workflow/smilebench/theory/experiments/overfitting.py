"""The generalisation gap against the steps T and the training rows n, where weight decay does not hold SMILE back."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from smilebench.config.model import Overfitting
from smilebench.reporting.figures.style import INK, fit_label
from smilebench.theory._axes import GAP_PANELS, Canvas, shaded, with_band
from smilebench.theory._fits import Frames, Inputs, Measured, gaps
from smilebench.theory._verdicts import Finding, collapse, combined, interval, over_draws, paired, rises, tally

_DIVISORS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # of the last step, at which the gap is measured
_GAPS = ["gap", "error_gap", "train_loss", "test_loss", "train_error", "test_error"]


def run(given: Inputs) -> Measured:
    settings = given.theory.overfitting
    model = given.smile(regularization=settings.regularization)
    iterations = sorted({0, *((settings.max_iter or model.max_iter) // divisor for divisor in _DIVISORS)})
    spare = given.rows_to_spare(settings.repeats)
    sizes = sorted({min(size, spare) for size in settings.sizes})
    rows, stops = [], []
    for repeat in range(settings.repeats):
        drawn = given.draw(repeat, model)
        for n in sizes:
            train = drawn.pool.on(slice(n))
            descent = train.descend(drawn.start, settings.learning_rate, iterations)
            for iteration, w in zip(iterations, descent.points, strict=True):
                rows.append({"n": n, "iteration": iteration, "repeat": repeat, **gaps(train, drawn.test, w)})
            at_stop = gaps(train, drawn.test, descent.stop_point)
            stops.append({"n": n, "iteration": descent.stop, "repeat": repeat, **at_stop})
    return {"overfitting": rows, "overfitting_stops": stops}


def tables(raw: Frames) -> Frames:
    stops = raw["overfitting_stops"].groupby(["dataset", "n"])
    at_stop = stops.agg(
        stop_iteration_median=("iteration", "median"),
        stop_gap=("gap", "mean"),
        stop_error_gap=("error_gap", "mean"),
        stop_test_error=("test_error", "mean"),
    )
    means = over_draws(raw["overfitting"], ["dataset", "n", "iteration"], _GAPS)
    return {"overfitting": means.join(at_stop, on=["dataset", "n"])}


def _plot(canvas: Canvas, table: pd.DataFrame) -> None:
    groups = list(table[table["iteration"] > 0].groupby("dataset", sort=False))
    grid = canvas.panels(0.6 + 1.4 * len(groups), len(groups), 3, sharex=True, squeeze=False)
    columns = (*GAP_PANELS, ("test_error", "Test error (%)", 100))
    colours = {n: colour for n, _, colour in shaded(table)}
    for line, (dataset, of_dataset) in zip(grid, groups, strict=True):
        for axes, (column, title, scale) in zip(line, columns, strict=True):
            for n, rows in of_dataset.groupby("n"):
                with_band(axes, rows["iteration"], rows, column, scale, color=colours[n])
                stop = rows.iloc[0]
                axes.plot(stop["stop_iteration_median"], scale * stop[f"stop_{column}"], "o", color=colours[n], mec=INK)
            axes.set_xscale("log")
            if dataset == groups[0][0]:
                axes.set_title(title, size=7)
        line[0].set_ylabel(fit_label(canvas.labels[dataset], 24))
    grid[-1, 1].set_xlabel("Steps T")
    sizes = [axes.plot([], color=colour, label=f"n = {n}")[0] for n, colour in colours.items()]
    canvas.legend([*sizes, *axes.plot([], "o", color="white", mec=INK, label="Early stop")], 4)


FIGURES = {"overfitting": _plot}


def findings(raw: Frames, labels: dict[str, str], settings: Overfitting, decay: float) -> Iterator[Finding]:
    """`decay` is the λ of the concentration experiment, whose gaps stand beside these."""
    rows, stops, decayed = raw["overfitting"], raw["overfitting_stops"], raw["concentration"].assign(decay=decay)
    runs = f"In our own runs, with α = {settings.learning_rate:g}."
    growth = [gap_grows(rows, column, labels, decayed) for column in ("gap", "error_gap")]
    for finding in (*growth, _gap_shrinks(rows, labels), _stopping_helps(rows, stops, labels)):
        statement = f"At λ = {settings.regularization:g}, {finding.statement}"
        yield replace(finding, statement=statement, evidence=f"{runs} {finding.evidence}")


def gap_grows(rows: pd.DataFrame, column: str, labels: dict[str, str], decayed: pd.DataFrame) -> Finding:
    """Over the last two decades of steps. From step 0, where it is 0 by design, any learning would make it grow."""
    late = rows[rows["iteration"] >= max(1, rows["iteration"].max() // 100)]
    cases = {key: paired(case, "iteration", column) for key, case in late.groupby(["dataset", "n"], sort=False)}
    verdicts = [rises(draws) for draws in cases.values()]
    largest = {key: cases[key] for key in rows.groupby("dataset", sort=False)["n"].max().items()}
    examples = {key: (draws.mean(), interval(draws.iloc[:, -1] - draws.iloc[:, 0])) for key, draws in largest.items()}
    smallest = decayed[decayed["n"] == decayed["n"].min()].set_index("iteration")  # where a gap shows best
    values = {"column": column, "examples": examples, "decayed": smallest, "labels": labels}
    values["collapsed"] = _collapse(rows)
    values["decayed_collapse"] = collapse(smallest["larger_class_share"].iloc[-1], "By then those fits have")
    return Finding.worded("gap_grows", combined(verdicts), tally=tally(verdicts, "dataset and n"), **values)


def _gap_shrinks(rows: pd.DataFrame, labels: dict[str, str]) -> Finding:
    last = rows[rows["iteration"] == rows["iteration"].max()]
    cases = {dataset: paired(case, "n", "gap") for dataset, case in last.groupby("dataset", sort=False)}
    verdict = combined(rises(-draws) for draws in cases.values())
    return Finding.worded("gap_shrinks", verdict, cases=cases, labels=labels, collapsed=_collapse(rows))


def _stopping_helps(rows: pd.DataFrame, stops: pd.DataFrame, labels: dict[str, str]) -> Finding:
    keys, last = ["dataset", "n", "repeat"], rows["iteration"].max()
    gains = rows[rows["iteration"] == last].set_index(keys)["test_error"] - stops.set_index(keys)["test_error"]
    verdicts = [interval(case).verdict for _, case in gains.groupby(["dataset", "n"])]
    examples = {}
    for dataset, n in stops.groupby("dataset", sort=False)["n"].max().items():
        stop, curve = (table[(table["dataset"] == dataset) & (table["n"] == n)] for table in (stops, rows))
        examples[dataset, n] = stop, curve.groupby("iteration")["test_error"].mean()
    values = {"examples": examples, "tally": tally(verdicts, "dataset and n"), "collapsed": _collapse(rows)}
    return Finding.worded("stopping_helps", combined(verdicts), labels=labels, **values)


def _collapse(rows: pd.DataFrame) -> str:
    shares = rows.groupby(["dataset", "n", "iteration"])["larger_class_share"].mean()
    return collapse(shares.max(), "In at least one case the fits have")
