"""The generalisation gap against the steps T and the training rows n, where weight decay does not hold SMILE back."""

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.theory._draws import draw, gaps, rows_to_spare
from smilebench.theory._fits import Tables, smile

_DIVISORS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # of the last step, at which the gap is measured


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    settings = theory.overfitting
    model = smile(theory, regularization=settings.regularization)
    iterations = sorted({0, *((settings.max_iter or model.max_iter) // divisor for divisor in _DIVISORS)})
    spare = rows_to_spare(dataset, protocol, settings.repeats)
    sizes = sorted({min(size, spare) for size in settings.sizes})
    rows, stops = [], []
    for repeat in range(settings.repeats):
        drawn = draw(dataset, protocol, repeat, model)
        for n in sizes:
            train = drawn.pool.on(slice(n))
            descent = train.descend(drawn.start, settings.learning_rate, iterations)
            for iteration, w in zip(iterations, descent.points, strict=True):
                rows.append({"n": n, "iteration": iteration, "repeat": repeat, **gaps(train, drawn.test, w)})
            at_stop = gaps(train, drawn.test, descent.stop_point)
            stops.append({"n": n, "iteration": descent.stop, "repeat": repeat, **at_stop})
    return {"overfitting": rows, "overfitting_stops": stops}
