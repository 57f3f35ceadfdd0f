import numpy as np
import pytest

from smilebench.theory._optimizers import OPTIMIZERS, Meter, Setup


class LeastSquares:
    """The mean of (a·w - b)² / 2. Its Hessian is diagonal, and no w fits every row, so batches are noisy."""

    def __init__(self, curvatures):
        random = np.random.default_rng(0)
        self.A = np.linalg.qr(random.normal(size=(40, 3)))[0] * np.sqrt(40 * np.array(curvatures))
        self.b = self.A @ [1, -2, 0.5] + 0.3 * random.normal(size=40)
        self.minimum = np.linalg.lstsq(self.A, self.b)[0]

    def __len__(self):
        return 40

    def value(self, w):
        return np.mean((self.A @ w - self.b) ** 2) / 2

    def gradient(self, w, rows=slice(None)):
        return self.A[rows].T @ (self.A[rows] @ w - self.b[rows]) / len(self.b[rows])

    def hessian(self, w):
        return lambda direction: self.A.T @ (self.A @ direction) / 40


def path_of(name, problem, passes, radius=5):
    meter = Meter(problem, passes)
    OPTIMIZERS[name](meter, np.zeros(3), Setup(rate=0.5, radius=radius, batch_size=8, seed=0))
    return meter.path


def miss(name, problem, passes):
    return np.linalg.norm([*path_of(name, problem, passes).values()][-1] - problem.minimum)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_finds_the_minimum_of_least_squares(name):
    passes, tolerance = {"sgd": (1000, 0.06), "cross_entropy": (10_000, 1e-4)}.get(name, (1000, 1e-4))
    assert miss(name, LeastSquares([1, 0.7, 0.5]), passes) < tolerance


@pytest.mark.parametrize("name", ["projected_gradient", "frank_wolfe"])
def test_keeps_to_a_ball_that_excludes_the_minimum(name):
    problem = LeastSquares([1, 1, 1])  # round, so the best point in the ball is the nearest
    points = np.array([*path_of(name, problem, 200, radius=1).values()])
    assert np.linalg.norm(points, axis=1).max() < 1 + 1e-12
    np.testing.assert_allclose(points[-1], problem.minimum / np.linalg.norm(problem.minimum), atol=1e-6)


def test_nesterov_accelerates_along_a_flat_valley():
    problem = LeastSquares([1, 0.001, 0.5])
    assert miss("nesterov", problem, 300) < miss("gradient_descent", problem, 300) / 5


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_path_begins_at_the_start_and_keeps_to_the_budget(name):
    path = path_of(name, LeastSquares([1, 0.01, 0.1]), 6)
    assert path[0].tolist() == [0, 0, 0]
    assert list(path) == sorted(path)
    assert max(path) <= 6


@pytest.mark.parametrize(
    ("name", "passes"), [("gradient_descent", 1), ("sgd", 0.2), ("svrg", 3), ("cross_entropy", 50)]
)
def test_work_is_counted_in_passes_over_the_rows(name, passes):
    assert list(path_of(name, LeastSquares([1, 1, 1]), 1.1 * passes)) == [0, passes]
