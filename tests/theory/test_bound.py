import math

import numpy as np
import pytest

from smilebench.theory import lemma1_log_radius, lemma1_probability, log_c2, theorem3_log_bound


@pytest.mark.parametrize("eta", [0.99, 1.002, 1.5])
def test_c2_of_a_constant_step_is_a_geometric_sum(eta):
    assert math.exp(log_c2([0.01] * 300, eta)) == pytest.approx(0.01 * (eta**300 - 1) / (eta - 1))


def test_c2_weighs_early_steps_most():
    assert math.exp(log_c2([1, 10], 2)) == pytest.approx(2 * 1 + 10)


def test_c2_survives_where_the_power_overflows():
    assert log_c2(np.ones(5000), 2.0) == pytest.approx(5000 * math.log(2))


def test_lemma_1_by_hand():
    # C = 2 * 0.5 * 3 = 3, so the exponent is -2 * 4 * 90 / (10 * 9) = -8.
    given = {"n": 90, "n_parameters": 10, "log_c2": math.log(0.5), "risk_lipschitz": 3}
    assert lemma1_probability(2, **given) == pytest.approx(1 - 20 * math.exp(-8))
    assert lemma1_log_radius(20 * math.exp(-8), **given) == pytest.approx(math.log(2))
    assert lemma1_probability(0.01, **given) == 0


def test_theorem_3_by_hand():
    # Both logarithms are 4: 7 * 3 * 2² * 5 * sqrt(4) / 200 + sqrt(4 / 400).
    given = {"n": 200, "n_parameters": 5, "log_c2": math.log(3), "classifier_lipschitz": 2, "c1": 7}
    assert math.exp(theorem3_log_bound(10 * math.exp(-4), math.exp(-4), **given)) == pytest.approx(4.2 + 0.1)


def test_names_a_bad_argument():
    with pytest.raises(ValueError, match="delta must lie"):
        lemma1_log_radius(1.5, n=1, n_parameters=1, log_c2=0, risk_lipschitz=1)
