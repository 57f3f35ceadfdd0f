"""Lemma 1 and Theorem 3, in natural logarithms, because η^T overflows."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

DELTA = 0.05  # in the experiments, as the measured radius and gap are 95th percentiles
LN_10 = math.log(10)


def log_c2(step_sizes: ArrayLike, eta: float) -> float:
    """ln C2, where C2 = Σ_t η^(T-t) α_t measures how far T steps can spread a change in one of them.

    `step_sizes` are α_1..α_T. `eta` is the Lipschitz constant of one update: at most 1 + α L_s, where L_s is
    that of the risk's gradient. With no steps C2 is 0, and the result is -inf.
    """
    steps = np.asarray(step_sizes, dtype=np.float64)
    if steps.ndim != 1 or not (steps > 0).all():
        raise ValueError("step_sizes must be a sequence of positive numbers.")
    _require_positive(eta=eta)
    return float(np.logaddexp.reduce(np.log(steps) + np.arange(len(steps))[::-1] * math.log(eta)))


def lemma1_probability(radius: float, *, n: int, n_parameters: int, log_c2: float, risk_lipschitz: float) -> float:
    """Lemma 1: a lower bound on the probability that the learned parameters lie within `radius` of their mean.

    It is 1 - 2Q exp(-2 ε² n / (Q C²)), or 0 if that is negative, with C = 2 C2 lip(risk), for n training rows
    and Q parameters.
    """
    _require_positive(radius=radius, n=n, n_parameters=n_parameters, risk_lipschitz=risk_lipschitz)
    log_exponent = math.log(2 * n / n_parameters) + 2 * (math.log(radius / (2 * risk_lipschitz)) - log_c2)
    return max(0.0, 1 - 2 * n_parameters * math.exp(-math.exp(min(log_exponent, 700))))


def lemma1_log_radius(delta: float, *, n: int, n_parameters: int, log_c2: float, risk_lipschitz: float) -> float:
    """ln of the radius for which `lemma1_probability` is 1 - delta."""
    _require_probability(delta=delta)
    _require_positive(n=n, n_parameters=n_parameters, risk_lipschitz=risk_lipschitz)
    spread = n_parameters * math.log(2 * n_parameters / delta) / (2 * n)
    return math.log(2 * risk_lipschitz) + log_c2 + math.log(spread) / 2


def theorem3_log_bound(
    delta1: float,
    delta2: float,
    *,
    n: int,
    n_parameters: int,
    log_c2: float,
    classifier_lipschitz: float,
    loss_lipschitz: float = 1.0,
    c1: float = 1.0,
) -> float:
    """Theorem 3: ln of a bound on test risk less training risk, which holds with probability 1 - δ1 - δ2.

        C1 C2 L_1² L_l² Q sqrt(ln(2Q / δ1)) / n + sqrt(ln(1 / δ2) / (2n))

    L_1 and L_l are the Lipschitz constants of the classifier, in its parameters, and of the loss. The paper
    does not give the universal constant `c1`, so this is a shape in T and n, and no certificate.
    """
    _require_probability(delta1=delta1, delta2=delta2)
    _require_positive(
        n=n, n_parameters=n_parameters, classifier_lipschitz=classifier_lipschitz, loss_lipschitz=loss_lipschitz, c1=c1
    )
    constants = c1 * (classifier_lipschitz * loss_lipschitz) ** 2 * n_parameters
    optimisation = log_c2 + math.log(constants * math.sqrt(math.log(2 * n_parameters / delta1)) / n)
    return float(np.logaddexp(optimisation, math.log(math.log(1 / delta2) / (2 * n)) / 2))


def log10_gap_bound(n: int, constants: Mapping[Any, Any], log10_c2: float) -> float:
    """log₁₀ of Theorem 3's bound at the confidence 1 − DELTA, from an experiment's estimated `constants`."""
    given = {key: constants[key] for key in ("n_parameters", "classifier_lipschitz")}
    return theorem3_log_bound(DELTA / 2, DELTA / 2, n=n, log_c2=log10_c2 * LN_10, **given) / LN_10


def log10_paper_c2(steps: int, rate: float, smoothness: float) -> float:
    """log₁₀ C2 for steps of one size, by the paper's η = 1 + α L_s."""
    return log_c2(np.full(steps, rate), 1 + rate * smoothness) / LN_10


def _require_positive(**values: float) -> None:
    for name, value in values.items():
        if not value > 0:
            raise ValueError(f"{name} must be positive, got {value}.")


def _require_probability(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < 1:
            raise ValueError(f"{name} must lie strictly between 0 and 1, got {value}.")
