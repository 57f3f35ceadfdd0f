import pytest

from golden import theory


def test_the_experiments_measure_what_is_recorded():
    recorded = theory.recorded()
    assert recorded, "The theory has no record under the present versions. Run `make golden`."
    advice = "If that is meant, raise THEORY_VERSION in store/versions.py. Then run `make golden`."
    assert theory.sums() == pytest.approx(recorded, rel=1e-4), advice
