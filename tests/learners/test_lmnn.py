import numpy as np
import pytest
from scipy.spatial.distance import cdist

from numerics import blobs, finite_differences, relative_error
from smilebench.learners import LMNN
from smilebench.learners._lmnn import Objective, choose_targets, push_plainly
from smilebench.learners.kernels.lmnn import NearPairs, Push, WorkingSet


def classes_of_sizes(sizes, d=5):
    """Centred rows, in order of class."""
    random, codes = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    X = random.normal(size=(len(sizes), d))[codes] + random.normal(size=(len(codes), d))
    return X - X.mean(axis=0), codes


@pytest.fixture
def full_passes(monkeypatch):
    passes, full_pass = [], NearPairs.full_pass
    monkeypatch.setattr(NearPairs, "full_pass", lambda *given: passes.append(1) or full_pass(*given))
    return passes


@pytest.mark.parametrize(
    ("sizes", "d", "size", "k"),
    [((48, 96), 8, 8, 3), ((70, 230, 49), 19, 9, 1), ((1, 30, 2, 3, 1), 4, 4, 3), ((20, 5, 30), 1, 1, 11)],
)
@pytest.mark.parametrize("scale", [0.01, 1])  # at 0.01 every hinge is active, and the pairs come in batches
def test_the_kernel_equals_its_twin(sizes, d, size, k, scale):
    X, codes = classes_of_sizes(sizes, d)
    targets, L = choose_targets(X, codes, k), scale * np.random.default_rng(1).normal(size=(size, d))
    (loss, gradient), (plain_loss, plain_gradient) = Push(X, codes, targets)(L), push_plainly(L, X, codes, targets)
    assert loss == pytest.approx(plain_loss, rel=1e-11)
    assert relative_error(gradient, plain_gradient) < 1e-11


def test_the_gradient_passes_finite_differences():
    objective, L = Objective(*classes_of_sizes((25, 2, 12, 1), 3), 2), np.random.default_rng(1).normal(size=6)
    numeric = finite_differences(lambda at: objective(at, 0.4)[0], L, 1e-7)
    assert relative_error(objective(L, 0.4)[1], numeric) < 1e-6


def test_a_working_set_saves_passes_and_changes_nothing(monkeypatch, full_passes):
    X, y = blobs(1500, 6, 8, spread=0.3)
    with_set = LMNN().fit(X, y).components_
    passes_with_set = len(full_passes)
    full_passes.clear()
    monkeypatch.setattr(WorkingSet, "covers", lambda *given: False)
    np.testing.assert_array_equal(with_set, LMNN().fit(X, y).components_)
    assert passes_with_set < 0.7 * len(full_passes)


def test_no_near_pair_is_missed_while_the_map_drifts_and_collapses(full_passes):
    X, codes = classes_of_sizes((300, 300, 300), 4)
    pairs, radii = NearPairs(X, np.array([300, 600, 900])), np.random.default_rng(1).uniform(1, 2, len(X))
    limits = np.where(codes[:, None] < codes, np.maximum.outer(radii, radii), 0)
    widths = np.concatenate([np.full(10, 3), np.linspace(3, 0, 40)])
    for width in widths:
        L = np.diag([3, 3, 3, width])
        Z, found = X @ L.T, np.zeros(limits.shape, dtype=bool)
        for rows, firsts, masks in (entries.T for entries in pairs.within(L, Z, radii)):
            entry, bit = np.nonzero(masks[:, None] >> np.arange(63) & 1)
            found[rows[entry], firsts[entry] + bit] = True
        assert found[cdist(Z, Z, "sqeuclidean") < limits].all()
    assert 1 < len(full_passes) < len(widths) - 10


@pytest.mark.parametrize(
    ("diagonal", "radius", "covered"),
    [
        ([1, 1e-4], 1.0, True),
        ([1, 1e-4], 2.1, False),
        ([0.45, 1e-4], 1.0, False),
        ([3, 3e-4], 5.0, True),  # distances and radii grew together
        ([1, 0], 1.0, True),  # a direction that hardly counted has vanished
        ([np.nan, 1], 1.0, False),
    ],
)
def test_a_working_set_covers_what_its_slack_allows(diagonal, radius, covered):
    working_set = WorkingSet(np.empty((0, 3)), np.diag([1, 1e-4]), radii=np.full(2, 2.0), allowance=0.1)
    assert working_set.covers(np.diag(diagonal), np.array([1.0, radius]), X=np.eye(2)) == covered


@pytest.mark.parametrize(("spread", "covered"), [(0.1, True), (1, False)])
def test_a_direction_may_vanish_if_the_rows_hardly_spread_along_it(spread, covered):
    working_set = WorkingSet(np.empty((0, 3)), np.eye(2), radii=np.full(2, 2.0), allowance=0.1)
    assert working_set.covers(np.diag([1, 0]), np.ones(2), X=np.diag([1, spread])) == covered


def test_a_grid_gives_what_separate_fits_give_and_passes_over_the_start_once(full_passes):
    (X, y), values = blobs(900, 6, 8, spread=0.3), (0.1, 0.5, 0.9)
    separate = [LMNN(regularization=value).fit(X, y).components_ for value in values]
    separate_passes = len(full_passes)
    full_passes.clear()
    shared = LMNN().fit_grid(X, y, [{"regularization": value} for value in values])
    np.testing.assert_array_equal([model.components_ for model in shared], separate)
    assert len(full_passes) < separate_passes


def test_a_rare_class_gets_as_many_targets_as_it_has():
    X, codes = np.array([[0.0], [1], [3], [7], [20], [21], [40]]), np.array([0, 0, 0, 0, 1, 1, 2])
    expected = [[1, 2], [0, 2], [1, 0], [2, 1], [5, 4], [4, 5], [6, 6]]
    np.testing.assert_array_equal(choose_targets(X, codes, 2), expected)


def test_a_class_of_one_row_is_pushed_away_but_has_no_hinges_of_its_own():
    # Only the row at 1 has the lone row within its reach: 1 + 1² - 0.5² = 1.75. The pull is 1² twice.
    objective = Objective(np.array([[0.0], [1], [1.5]]), np.array([0, 0, 1]), 3)
    assert objective(np.ones(1), 0.25)[0] == pytest.approx(0.25 * 2 + 0.75 * 1.75)


@pytest.mark.parametrize("sizes", [(30, 30, 1), (2, 30, 3), (2, 2)])
def test_a_rare_class_does_not_fail_the_fit(sizes):
    X, y = classes_of_sizes(sizes)
    assert LMNN().fit(X, y).objective_ < Objective(X, y, 3)(np.eye(5).ravel(), 0.5)[0]


def test_without_any_target_the_start_is_kept():
    np.testing.assert_array_equal(LMNN().fit(*classes_of_sizes((1, 1, 1))).components_, np.eye(5))
