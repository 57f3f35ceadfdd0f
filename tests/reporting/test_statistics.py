import math
from itertools import combinations, product

import baycomp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from smilebench.reporting.statistics.tests import (
    bayesian_signed_rank,
    can_reject,
    corrected_t_test,
    friedman,
    holm,
    mean_ranks,
    mean_with_interval,
    rank_groups,
    welch,
    wilcoxon,
    wilcoxon_with_forfeits,
)

seeded = settings(derandomize=True, deadline=None, database=None)

# Ranks by row: 1 2 3, 1 2 3, 1.5 1.5 3, 2 1 3. Their sums are 5.5, 6.5 and 12.
SCORES = [[90, 80, 70], [60, 50, 40], [75, 75, 10], [20, 30, 5]]
# Student's t with 2 degrees of freedom has P(|T| > t) = 1 - t / sqrt(2 + t²).
P_OF_T_2 = 1 - 2 / math.sqrt(6)


def test_mean_ranks_share_tied_places():
    assert list(mean_ranks(SCORES)) == [5.5 / 4, 6.5 / 4, 3]


def test_float_noise_does_not_break_a_tie():
    assert list(mean_ranks([[0.1 + 0.2, 0.3, 0.3000001]])) == [2.5, 2.5, 1]
    assert wilcoxon([0.1 + 0.2 - 0.3] * 12) == 1
    assert wilcoxon([0.1 + 0.2, -0.3, 1, 2]) == wilcoxon([0.3, -0.3, 1, 2])
    assert corrected_t_test([0.1 + 0.2 - 0.3] * 10, 0.6, 1) == (0, 1)


def test_friedman_without_ties_matches_the_hand_calculation():
    # 12 / (4·3·4) · (4² + 8² + 12²) − 3·4·4 = 8; with 2 degrees of freedom p = exp(−χ² / 2).
    assert friedman([[3, 2, 1]] * 4) == pytest.approx((8, math.exp(-4)))


def test_friedman_corrects_for_ties():
    # 12 / 48 · (5.5² + 6.5² + 12²) − 48 = 6.125, over 1 − (2³ − 2) / (4 · (3³ − 3)).
    statistic = 6.125 / 0.9375
    assert friedman(SCORES) == pytest.approx((statistic, math.exp(-statistic / 2)))


def test_equal_scores_are_no_evidence():
    equal = np.full((5, 4), 81.3)
    assert list(mean_ranks(equal)) == [2.5] * 4
    assert friedman(equal) == (0, 1)
    assert wilcoxon(np.zeros(5)) == 1
    assert corrected_t_test(np.zeros(5), 0.6, 1) == (0, 1)


def test_wilcoxon_matches_darwins_maize():
    # The negative ranks are 10 and 14, and 676 subsets of 1..15 sum to 24 or less.
    heights = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]
    assert wilcoxon(heights) == pytest.approx(2 * 676 / 2**15)


def test_wilcoxon_drops_zeros_and_shares_tied_ranks():
    # Ranks 1.5, 1.5, 3, 4. Five of the 16 sign patterns have a negative sum of 3 or less.
    assert wilcoxon([1, 1, -2, 3, 0]) == pytest.approx(2 * 5 / 16)


def test_wilcoxon_with_many_ties_is_the_exact_sign_test():
    assert wilcoxon([1] * 11 + [-1] * 3) == pytest.approx(2 * sum(math.comb(14, k) for k in range(4)) / 2**14)


@pytest.mark.parametrize("n", [5, 13, 14, 25, 60])
def test_wilcoxon_without_ties_equals_scipys_exact_method(n):
    differences = np.random.default_rng(n).normal(0.4, size=n)
    assert wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences, method="exact").pvalue)


@pytest.mark.parametrize("n", [14, 17])
def test_wilcoxon_with_ties_on_many_datasets_equals_a_count_of_sign_patterns(n):
    differences = np.random.default_rng(n).choice([-3, -1, 1, 2, 3, 4], size=n)
    ranks = stats.rankdata(abs(differences))
    sums = np.array(list(product((-1, 1), repeat=n))) @ ranks
    assert wilcoxon(differences) == pytest.approx(np.mean(abs(sums) >= abs(np.sign(differences) @ ranks)))


@seeded
@given(st.lists(st.integers(-4, 4), max_size=8))
def test_wilcoxon_equals_a_count_of_sign_patterns(differences):
    kept = [value for value in differences if value]
    sizes = [abs(value) for value in kept]
    ranks = [sum(other < size for other in sizes) + (sizes.count(size) + 1) / 2 for size in sizes]
    observed = abs(sum(map(math.copysign, ranks, kept)))
    sums = [abs(sum(map(math.copysign, ranks, signs))) for signs in product((-1, 1), repeat=len(kept))]
    assert wilcoxon(differences) == pytest.approx(sum(total >= observed for total in sums) / len(sums))


@pytest.mark.parametrize(
    ("raw", "adjusted"),
    [
        ([0.01, 0.04, 0.03, 0.005], [0.03, 0.06, 0.06, 0.02]),  # 0.04 · 1 is raised to 0.03 · 2
        ([0.02, 0.02, 0.02], [0.06, 0.06, 0.06]),
        ([0.6, 0.9], [1, 1]),
        ([math.nan, 0.01, 0.2], [math.nan, 0.02, 0.2]),
        ([], []),
    ],
)
def test_holm_steps_down(raw, adjusted):
    assert list(holm(raw)) == pytest.approx(adjusted, nan_ok=True)


def test_twelve_datasets_can_separate_ten_methods_but_not_sixteen():
    assert wilcoxon(range(1, 13)) == pytest.approx(2 / 4096)
    assert can_reject(12, 45)
    assert not can_reject(12, 120)


def test_corrected_t_test_matches_the_hand_calculation():
    # Mean 2 and variance 1: t = 2 / sqrt(1/3 + 40/60).
    assert corrected_t_test([1, 2, 3], 0.6, 1) == pytest.approx((2, P_OF_T_2))
    assert corrected_t_test([-1, -2, -3], 0.9, 1).statistic == pytest.approx(-2 / math.sqrt(1 / 3 + 1 / 9))


def test_one_more_test_row_in_each_of_a_few_splits_is_no_certainty():
    # Two roundings to a step of 2 have the variance 2 · 2²/12, and 1/3 + 40/60 is 1.
    assert corrected_t_test([-2, -2, -2], 0.6, 2).statistic == pytest.approx(-math.sqrt(6))
    assert corrected_t_test([-2, -2, -2], 0.6, 2).p > 0.05 > corrected_t_test([20, 20, 20], 0.6, 2).p
    assert mean_with_interval([2, 2, 2], overlap=0.4 / 0.6, step=2)[1] < 0


def test_a_forfeit_is_the_largest_loss():
    leads = [1, 2, 3, 4, 5, 6, 7]
    assert wilcoxon_with_forfeits(leads, 0) == 2 / 2**7
    assert wilcoxon_with_forfeits(leads, 1) == pytest.approx(stats.wilcoxon([*leads, -8]).pvalue)
    assert wilcoxon_with_forfeits([1, 2], 3) == 1


def test_one_split_gives_no_test():
    assert math.isnan(corrected_t_test([1], 0.6, 1).p)
    assert math.isnan(welch((80, math.nan, 1), (78, 1, 10)))


def test_welch_uses_both_standard_deviations():
    # t = 2 / sqrt(1/2 + 1/2), with 2 degrees of freedom.
    assert welch((80, 1, 2), (78, 1, 2)) == pytest.approx(P_OF_T_2)
    # All the variance is the second's: t = 2 / sqrt(3/3), with 3 − 1 degrees of freedom.
    assert welch((80, 0, 10), (78, math.sqrt(3), 3)) == pytest.approx(P_OF_T_2)


@st.composite
def significance(draw):
    size = draw(st.integers(2, 8))
    matrix = np.zeros((size, size), dtype=bool)
    for first, second in draw(st.sets(st.sampled_from(list(combinations(range(size), 2))))):
        matrix[first, second] = matrix[second, first] = True
    return matrix


@seeded
@given(significance())
def test_two_methods_share_a_group_exactly_when_no_difference_is_found(significant):
    joined = {pair for group in rank_groups(significant) for pair in combinations(group, 2)}
    assert joined == {pair for pair in combinations(range(len(significant)), 2) if not significant[pair]}


@seeded
@given(significance())
def test_the_groups_are_the_largest_sets_without_a_significant_pair(significant):
    methods = range(len(significant))
    sets = [list(members) for size in methods[1:] for members in combinations(methods, size + 1)]
    clear = [members for members in sets if not significant[np.ix_(members, members)].any()]
    assert rank_groups(significant) == sorted(group for group in clear if not any({*group} < {*o} for o in clear))


@seeded
@given(st.lists(st.integers(1, 4), min_size=2, max_size=5))
def test_separate_groups_never_merge(sizes):
    member = np.repeat(range(len(sizes)), sizes)
    expected = [[*range(stop - size, stop)] for size, stop in zip(sizes, np.cumsum(sizes), strict=True) if size > 1]
    assert rank_groups(member[:, None] != member) == expected


LEADS = [[0.3, 2.5, -0.4, 1.9, 1.1, 0.2, 3.0], [-4, -0.5, 1.5, -2.5], [1, 1, 2, 0, -1, 3]]  # the last meets the rope


@pytest.mark.parametrize("leads", LEADS)
def test_the_bayesian_signed_rank_test_agrees_with_baycomp(leads):
    expected = baycomp.SignedRankTest.probs(np.array(leads), np.zeros(len(leads)), 1, nsamples=20_000, random_state=1)
    assert bayesian_signed_rank(leads) == pytest.approx(expected, abs=0.017)  # four standard errors of the two samples


@pytest.mark.parametrize("leads", LEADS)
def test_the_interval_agrees_with_scipy(leads):
    assert mean_with_interval(leads)[1:] == pytest.approx(tuple(stats.ttest_1samp(leads, 0).confidence_interval()))


@pytest.mark.parametrize("leads", LEADS)
def test_the_interval_on_one_dataset_ends_where_the_corrected_test_turns(leads):
    _, *ends = mean_with_interval(leads, overlap=0.4 / 0.6)
    assert [corrected_t_test(np.subtract(leads, end), 0.6, 1).p for end in ends] == pytest.approx([0.05, 0.05])
