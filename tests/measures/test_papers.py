import numpy as np
import pytest
from scipy import sparse

from guiltby.measures import papers


def cells(rows):
    return sparse.csr_array(np.array(rows, dtype=np.float32))


def test_order_accuracy_and_false_wrong():
    order = papers.label_order(np.array([[100, 160, 110], [0.9, 0.9, 0.4]]), np.array([1, 2, 2]))
    truth = cells([[0, 0, 1], [1, 1, 0]])
    assert (order + 1).tolist() == [[2, 3, 1], [2, 1, 3]]
    assert papers.order_accuracy(order, truth).tolist() == [0.5, 1, 0]
    assert papers.false_wrong(order, truth).tolist() == [0]


def test_sensitivity_specificity_and_accuracy():
    truth = cells([[1, 1, 0, 0], [1, 1, 1, 0]])
    scores = cells([[0.7, 0, 0.9, 0.5], [0.5, 0, 0, 0]])
    rates = papers.call_rates(scores, truth, cutoffs=[0.5, 0.7, 0.95])
    assert rates.sensitivity == pytest.approx([0.4, 0.2, 0])
    assert rates.specificity == pytest.approx([0.5, 0.5, np.nan], nan_ok=True)
    assert rates.accuracy == pytest.approx([1, 0.5, 0])
    levels = papers.call_rates_by_level(scores, truth, np.array([1, 2, 2, 2]), cutoffs=[0.5])
    assert [levels[level].sensitivity[0] for level in (1, 2)] == [1, 0]


def test_accuracy_counts_only_proteins_that_the_method_reaches():
    rates = papers.call_rates(cells([[0.6, 0], [0, 0]]), cells([[1, 0], [0, 1]]), cutoffs=[0.5])
    assert (rates.accuracy[0], rates.sensitivity[0]) == (1, 0.5)


def test_auc_gain():
    base, new = np.array([0.4604, 0.5366, 0.8, np.nan]), np.array([0.5949, 0.7136, 0.72, 0.9])
    gains = papers.auc_gain_by_size(base, new, np.array([16, 11, 31, 5]))
    assert (gains["all"].terms, gains["all"].improved, gains["small"].terms) == (3, 2, 2)
    assert gains["all"].largest == pytest.approx(0.177)
    assert gains["all"].mean_percent == pytest.approx((29.2137 + 32.9855 - 10) / 3, abs=1e-3)
    assert np.isnan(papers.auc_gain(base[:0], new[:0]).largest)


def test_rank_comparison():
    base, new = np.array([403, 392, 17, 50, 120, 8]), np.array([3, 9, 1, 60, 20, 13])
    found = papers.compare_ranks(base, new)
    assert (found.base_median, found.new_median, found.statistic) == (85, 11, 3)
    assert found.p == pytest.approx(0.15625)
    assert (found.top_hits[100], found.median_win, found.median_loss) == ((3, 6), 241.5, 7.5)
    assert papers.compare_ranks(base, base).p == 1


def test_ranks_break_ties_by_row_or_share_them():
    scores, truth = np.array([[0.0], [0.9], [0.0]]), cells([[0], [1], [1]])
    assert papers.ranks_of_true(scores, truth).tolist() == [1, 3]
    assert papers.ranks_of_true(scores, truth, average_ties=True).tolist() == [1, 2.5]


def test_permutation_test():
    # The terms are A, a1, a2, B and b1. The last protein has no call and stays out.
    calls = cells([[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 0]])
    truth = cells([[1, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 1, 1], [1, 0, 0, 0, 0]])
    found = papers.permutation_test(calls, truth)
    assert (found.f, found.proteins) == (0.8, 3)
    assert found.p == pytest.approx(1 / 6, abs=0.005)
