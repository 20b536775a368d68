import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from serank.effort.measures import MEASURES, Measure, benefits, correlation, pred25, score


def test_a_worked_example():
    actual, predicted = [10, 20, 40], [12, 10, 40]
    expected = [(104 / 3) ** 0.5, 0.7 / 3, 2, 1.2 / 3, np.corrcoef(actual, predicted)[0, 1], 2 / 3]
    assert score(actual, predicted) == pytest.approx(expected)
    assert [name for name, good in zip(MEASURES, benefits(), strict=True) if good] == [
        "r",
        "PRED25",
    ]


def test_an_error_of_exactly_a_quarter_is_a_miss():
    assert pred25(np.array([4.0, 4.0]), np.array([5.0, 4.9])) == 0.5


def test_a_constant_estimate_has_no_correlation():
    assert correlation(np.array([1.0, 2.0, 4.0]), np.full(3, 0.1)) == 0


@given(st.integers(0, 1000))
def test_leading_axes_broadcast(seed):
    rng = np.random.default_rng(seed)
    actual, predicted = rng.lognormal(size=(3, 1, 9)), rng.lognormal(size=(3, 4, 9))
    stack = score(actual, predicted)
    assert stack.shape == (3, 4, len(MEASURES))
    assert stack[2, 1] == pytest.approx(score(actual[2, 0], predicted[2, 1]))


def test_other_measures_can_be_scored():
    worst = Measure(lambda u, v: np.abs(u - v).max(axis=-1), False, "Largest error")
    assert score([1, 2], [2, 5], {"worst": worst}).tolist() == [3]
