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
    """Descend on each draw and size, and measure the gaps on the way and where SMILE's rule would stop."""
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
    """overfitting.csv: the means over the draws."""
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

# What each gap is in, its unit, its format and its scale
_GAP_WORDS = {"gap": ("loss", "", ".3f", 1), "error_gap": ("error rate", " in points", ".1f", 100)}


def findings(raw: Frames, labels: dict[str, str], settings: Overfitting, decay: float) -> Iterator[Finding]:
    """How the gap goes with the steps and the rows, and whether stopping helps.

    `decay` is the λ of the concentration experiment, whose gaps stand beside these.
    """
    rows, stops, decayed = raw["overfitting"], raw["overfitting_stops"], raw["concentration"].assign(decay=decay)
    runs = f"In our own runs, with α = {settings.learning_rate:g}."
    growth = [gap_grows(rows, column, labels, decayed) for column in ("gap", "error_gap")]
    for finding in (*growth, _gap_shrinks(rows, labels), _stopping_helps(rows, stops, labels)):
        statement = f"At λ = {settings.regularization:g}, {finding.statement}"
        yield replace(finding, statement=statement, evidence=f"{runs} {finding.evidence}")


def gap_grows(rows: pd.DataFrame, column: str, labels: dict[str, str], decayed: pd.DataFrame) -> Finding:
    """Whether the gap grows over the last two decades of steps.

    From step 0, where it is 0 by design, any learning would make it grow.
    """
    late = rows[rows["iteration"] >= max(1, rows["iteration"].max() // 100)]
    cases = {key: paired(case, "iteration", column) for key, case in late.groupby(["dataset", "n"], sort=False)}
    verdicts = [rises(draws) for draws in cases.values()]
    largest = {key: cases[key] for key in rows.groupby("dataset", sort=False)["n"].max().items()}
    name, unit, form, scale = _GAP_WORDS[column]
    examples = []
    for (dataset, n), draws in largest.items():
        rise, end = interval(draws.iloc[:, -1] - draws.iloc[:, 0]), scale * draws.iloc[:, -1].mean()
        examples.append(f"by {rise.text(form, scale)} to {end:{form}} on {labels[dataset]} (n = {n})")
    steps = next(iter(largest.values())).columns
    return Finding.of(
        f"the gap in {name} grows with the number of steps.",
        combined(verdicts),
        f"From T = {steps[0]:,} to {steps[-1]:,}, the mean gap{unit} rises {'; '.join(examples)}.",
        tally(verdicts, "dataset and n"),
        _collapse(rows),
        *_under_decay(decayed, column, labels),
    )


def _under_decay(decayed: pd.DataFrame, column: str, labels: dict[str, str]) -> Iterator[str]:
    """The same gap in the concentration experiment, at its smallest n, where a gap shows best."""
    smallest = decayed[decayed["n"] == decayed["n"].min()].set_index("iteration")
    _, _, form, scale = _GAP_WORDS[column]
    means, last, last_step = scale * smallest[column], smallest.iloc[-1], smallest.index[-1]
    if means.idxmax() == last_step:
        course = f"is largest at the last step, T = {last_step:,}, with {means.max():{form}}"
    else:
        fall = f"falls to {means.iloc[-1]:{form}} by T = {last_step:,}"
        course = f"peaks at {means.max():{form}} at T = {means.idxmax():,} and {fall}"
    decay = "the paper's λ = 1" if last["decay"] == 1 else f"λ = {last['decay']:g}"
    fits = f"the fits of Figure 2 on {labels[last['dataset']]} (n = {last['n']})"
    yield f"At {decay}, in {fits}, the mean gap {course}; that is not tested."
    yield collapse(last["larger_class_share"], "By then those fits have")


def _gap_shrinks(rows: pd.DataFrame, labels: dict[str, str]) -> Finding:
    last = rows[rows["iteration"] == rows["iteration"].max()]
    cases = {dataset: paired(case, "n", "gap") for dataset, case in last.groupby("dataset", sort=False)}
    examples = []
    for dataset, draws in cases.items():
        first, final = (f"{draws[n].mean():.3f} at n = {n}" for n in draws.columns[[0, -1]])
        examples.append(f"{first} and {final} on {labels[dataset]}")
    return Finding.of(
        "the gap in loss shrinks with the number of training rows.",
        combined(rises(-draws) for draws in cases.values()),
        f"The mean gap at the last step is {'; '.join(examples)}.",
        _collapse(rows),
    )


def _stopping_helps(rows: pd.DataFrame, stops: pd.DataFrame, labels: dict[str, str]) -> Finding:
    keys, last = ["dataset", "n", "repeat"], rows["iteration"].max()
    gains = rows[rows["iteration"] == last].set_index(keys)["test_error"] - stops.set_index(keys)["test_error"]
    verdicts = [interval(case).verdict for _, case in gains.groupby(["dataset", "n"])]
    examples = []
    for dataset, n in stops.groupby("dataset", sort=False)["n"].max().items():
        stop, curve = (table[(table["dataset"] == dataset) & (table["n"] == n)] for table in (stops, rows))
        errors = curve.groupby("iteration")["test_error"].mean()
        examples.append(
            f"On {labels[dataset]} at n = {n} its median stop is step {stop['iteration'].median():,.0f}, with a mean "
            f"test error of {stop['test_error'].mean():.1%} against {errors.iloc[-1]:.1%} at the last step; "
            f"in hindsight step {errors.idxmin():,} is best, with {errors.min():.1%}."
        )
    statement = "SMILE's stopping rule lowers the test error."
    return Finding.of(statement, combined(verdicts), *examples, tally(verdicts, "dataset and n"), _collapse(rows))


def _collapse(rows: pd.DataFrame) -> str:
    shares = rows.groupby(["dataset", "n", "iteration"])["larger_class_share"].mean()
    return collapse(shares.max(), "In at least one case the fits have")
