"""Nine optimisers. Each moves from w, and shows every iterate to a `Meter`, which counts its work and ends its run."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from smilebench.theory._problem import ALL, Problem, Rows

_RECORD_GROWTH = 1.15  # records are evenly spaced on a logarithmic axis of passes
_POPULATION, _ELITE, _MEMORY = 50, 10, 0.8  # of the cross-entropy method


@dataclass(frozen=True)
class Setup:
    """What every optimiser is given besides its start."""

    rate: float  # at most 1 / L_s
    radius: float  # of the ball around 0, for the two methods that keep to one
    batch_size: int
    seed: int


class Meter:
    """An objective that counts the passes over its rows, and records the iterates.

    A value, a gradient, both at one point, or a Hessian-vector product each cost one pass.
    """

    def __init__(self, objective: Problem, budget: float) -> None:
        self.objective, self._budget, self._rows_read = objective, budget, 0
        self._records: dict[float, np.ndarray] = {}
        self._latest: dict[float, np.ndarray] = {}
        self._next_record = 0.0

    @property
    def passes(self) -> float:
        return self._rows_read / len(self.objective)

    @property
    def path(self) -> dict[float, np.ndarray]:
        """Iterates by the passes that they took, from the start to the last one within the budget."""
        return self._records | self._latest

    def accepts(self, w: np.ndarray) -> bool:
        if self.passes > self._budget:
            return False
        self._latest = {self.passes: w.copy()}
        if self.passes >= self._next_record:
            self._records |= self._latest
            self._next_record = max(1, _RECORD_GROWTH * self.passes)
        return True

    def value(self, w: np.ndarray) -> float:
        self._rows_read += len(self.objective)
        return self.objective.value(w)

    def gradient(self, w: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        self._rows_read += len(rows if isinstance(rows, np.ndarray) else self.objective)
        return self.objective.gradient(w, rows)

    def value_and_gradient(self, w: np.ndarray) -> tuple[float, np.ndarray]:
        return self.objective.value(w), self.gradient(w)

    def hessian_product(self, w: np.ndarray, direction: np.ndarray) -> np.ndarray:
        self._rows_read += len(self.objective)
        return self.objective.hessian(w)(direction)


def gradient_descent(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    while meter.accepts(w):
        w = w - setup.rate * meter.gradient(w)


def nesterov(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    previous, steps = w, itertools.count()
    while meter.accepts(w):
        step = next(steps)
        ahead = w + step / (step + 3) * (w - previous)
        previous, w = w, ahead - setup.rate * meter.gradient(ahead)


def projected_gradient(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """With the subgradient method's steps, which shrink as 1 / sqrt(t)."""
    while meter.accepts(w):
        rate = setup.rate / np.sqrt(1 + meter.passes)
        w = w - rate * meter.gradient(w)
        w = w / max(1.0, float(np.linalg.norm(w)) / setup.radius)


def frank_wolfe(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """With the step that minimises the quadratic upper bound. The first of the steps 2 / (t + 2) forgets the start."""
    while meter.accepts(w):
        gradient = meter.gradient(w)
        if not gradient.any():
            return
        direction = -setup.radius * gradient / np.linalg.norm(gradient) - w
        gain = -gradient @ direction
        if gain <= 0:
            return
        w = w + min(1, setup.rate * gain / (direction @ direction)) * direction


def newton(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """Damped by a line search. Conjugate gradients solve for the step, and stop at negative curvature."""
    _by_scipy(meter, w, method="Newton-CG", hessp=meter.hessian_product, options={"xtol": 1e-10})


def lbfgs(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    options = {"ftol": 0, "gtol": 1e-10, "maxiter": 10**9, "maxfun": 10**9}
    _by_scipy(meter, w, method="L-BFGS-B", options=options)


def sgd(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """Batches are drawn with replacement, and the step shrinks as 1 / sqrt(passes)."""
    random = np.random.RandomState(setup.seed)
    while meter.accepts(w):
        rate = setup.rate / np.sqrt(1 + meter.passes)
        w = w - rate * meter.gradient(w, random.randint(len(meter.objective), size=setup.batch_size))


def svrg(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """Each batch's gradient is corrected by its error at an anchor, which moves after a pass's worth of batches."""
    random, n = np.random.RandomState(setup.seed), len(meter.objective)
    while meter.accepts(w):
        anchor, at_anchor = w, meter.gradient(w)
        for rows in random.randint(n, size=(max(1, n // setup.batch_size), setup.batch_size)):
            w = w - setup.rate * (meter.gradient(w, rows) - meter.gradient(anchor, rows) + at_anchor)


def cross_entropy(meter: Meter, w: np.ndarray, setup: Setup) -> None:
    """Fit a Gaussian to the best of its own samples, which at first lie about 1 from the start. It uses no gradient."""
    random, spread = np.random.RandomState(setup.seed), np.full(len(w), len(w) ** -0.5)
    while meter.accepts(w):
        samples = w + spread * random.normal(size=(_POPULATION, len(w)))
        elite = samples[np.argsort([meter.value(sample) for sample in samples])[:_ELITE]]
        # Measured from the old mean, the spread does not vanish while the mean still travels.
        spread = _MEMORY * spread + (1 - _MEMORY) * np.sqrt(np.mean((elite - w) ** 2, axis=0))
        w = elite.mean(axis=0)


def _by_scipy(meter: Meter, w: np.ndarray, **arguments: Any) -> None:
    def report(intermediate_result: OptimizeResult) -> None:  # SciPy goes by this name
        if not meter.accepts(intermediate_result.x):
            raise StopIteration

    meter.accepts(w)
    minimize(meter.value_and_gradient, w, jac=True, callback=report, **arguments)


_TITLED = {
    gradient_descent: "Gradient descent",
    nesterov: "Nesterov",
    projected_gradient: "Projected gradient",
    frank_wolfe: "Frank-Wolfe",
    newton: "Damped Newton",
    lbfgs: "L-BFGS",
    sgd: "SGD",
    svrg: "SVRG",
    cross_entropy: "Cross-entropy",
}
OPTIMIZERS = {optimizer.__name__: optimizer for optimizer in _TITLED}
TITLES = {optimizer.__name__: title for optimizer, title in _TITLED.items()}
