"""K*, an instance-based learner with an entropic distance."""

import math
from functools import partial

import numpy as np

from serank.learners.base import Learner, compiled

BLEND = 20  # percentage of the rows, beyond the nearest, that should effectively count
SAME = 1e-5  # distances closer than this are equal
LEAST_SHARPNESS = 0.005
TOLERANCE = 0.01  # on the effective number of rows
TRIALS = 41

_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(7, -1, -1))


class KStar(Learner):
    """KSTAR: a weighted mean of the training targets (Cleary and Trigg 1995).

    A row's weight is the product over predictors of s exp(-2 s d), where d is its distance. The
    sharpness s is tuned for each predictor and new value, so that about a fifth of the rows count.
    As in Weka, a case so remote that every weight underflows is predicted as 0.
    """

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.columns_, self.y_ = X.T.copy(), y

    def _predict(self, X: np.ndarray) -> np.ndarray:
        sharpness = np.empty_like(X)
        ordered, cases = np.sort(self.columns_), np.argsort(X.T).copy()
        for j, column in enumerate(self.columns_):
            _tune_column(column, ordered[j], X, j, cases[j], sharpness)
        return _weighted_means(self.columns_, self.y_, X, sharpness)


@compiled
def _tune_column(
    column: np.ndarray,
    ordered: np.ndarray,
    X: np.ndarray,
    j: int,
    cases: np.ndarray,
    sharpness: np.ndarray,
) -> None:
    """Fill column j of `sharpness`. Equal values, old or new, are worked on once."""
    values, counts, size = np.zeros(len(column)), np.zeros(len(column)), 0
    for value in ordered:
        if size == 0 or value > values[size - 1]:
            values[size] = value
            size += 1
        counts[size - 1] += 1
    previous = tuned = np.nan
    for case in cases:
        if X[case, j] != previous:
            previous = X[case, j]
            tuned = _tune(previous, column, values[:size], counts[:size])
        sharpness[case, j] = tuned


@compiled
def _tune(x: float, column: np.ndarray, values: np.ndarray, counts: np.ndarray) -> float:
    """Bisect for the sharpness at which the effective number of rows meets the blend."""
    nearest, ties, second = _two_nearest(x, column)
    if second == np.inf:
        return 1.0
    n = len(column)
    aim = (n - ties) * BLEND / 100 + ties
    beyond, work = np.zeros(len(values)), np.zeros((2, len(values)))
    for i in range(len(values)):
        beyond[i] = abs(values[i] - x) - nearest

    trial = 1 / (second - nearest)
    low, high = LEAST_SHARPNESS, 16 * trial
    if _effective_rows(low, nearest, beyond, counts, n, work) < aim:
        return low
    if _effective_rows(high, nearest, beyond, counts, n, work) > aim:
        return high
    best, least = trial, np.inf
    for _ in range(TRIALS):
        excess = _effective_rows(trial, nearest, beyond, counts, n, work) - aim
        if abs(excess) < least:
            best, least = trial, abs(excess)
        if least <= TOLERANCE:
            break
        low, high = (trial, high) if excess > 0 else (low, trial)
        trial = (low + high) / 2
    return best


@compiled
def _two_nearest(x: float, column: np.ndarray) -> tuple[float, int, float]:
    """The least distance from x, how many rows share it, and the next distance."""
    nearest, ties, second = np.inf, 0, np.inf
    for row in range(len(column)):
        distance = abs(column[row] - x)
        if distance + SAME < nearest:
            nearest, ties, second = distance, 1, nearest
        elif distance + SAME < second:
            if abs(distance - nearest) < SAME:
                ties += 1
            else:
                second = distance
    return nearest, ties, second


@compiled
def _effective_rows(
    s: float, nearest: float, beyond: np.ndarray, counts: np.ndarray, n: int, work: np.ndarray
) -> float:
    """(sum of weights)^2 / sum of squared weights, for rows at distances nearest + beyond."""
    top = s * np.exp(-2 * nearest * s) / n
    for i in range(len(beyond)):
        weight = top * _decay(2 * s * beyond[i])
        work[0, i], work[1, i] = counts[i] * weight, counts[i] * (weight * weight)
    total, squares = _row_sums(work)
    return total * total / squares if squares > 0 else 0.0


@compiled
def _decay(x: float) -> float:
    """exp(-x) to within 1e-13. Unlike the library's, it lets a loop use vector instructions."""
    small, result = (-x if x < 40 else -40.0) / 64, 0.0
    for coefficient in _EXP_SERIES:
        result = result * small + coefficient
    for _ in range(6):
        result *= result
    return result


@partial(compiled, fastmath={"reassoc"})
def _row_sums(work: np.ndarray) -> tuple[float, float]:
    first = second = 0.0
    for i in range(work.shape[1]):
        first += work[0, i]
        second += work[1, i]
    return first, second


@compiled
def _weighted_means(
    columns: np.ndarray, y: np.ndarray, X: np.ndarray, sharpness: np.ndarray
) -> np.ndarray:
    predictions = np.zeros(len(X))
    for case in range(len(X)):
        costs, scale = np.zeros(len(y)), -np.log(len(y))  # a weight is exp(scale - cost)
        for j in range(len(columns)):
            x, s = X[case, j], sharpness[case, j]
            scale += np.log(s)
            for row in range(len(y)):
                costs[row] += 2 * s * abs(columns[j, row] - x)
        for cost in costs:
            scale = cost if cost < scale else scale  # so that many predictors cannot overflow
        total = weighted = 0.0
        for row in range(len(y)):
            weight = np.exp(scale - costs[row])
            total += weight
            weighted += weight * y[row]
        predictions[case] = weighted / total if total > 0 else 0.0
    return predictions
