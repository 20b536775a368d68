"""Support vector regression by sequential minimal optimisation.

The solver is the first modification of Shevade, Keerthi, Bhattacharyya and Murthy (2000). It stops
well short of the optimum, so its answer depends on its path, and so on the order of every sum here.
"""

from typing import NamedTuple

import numpy as np

from serank.learners.base import Learner, compiled, unit_scale
from serank.learners.linear import dot

EPSILON = 1e-3  # errors up to this cost nothing
GAP = 2e-3  # the bounds on the intercept may cross by this much
SNAP = 1e-10  # a coefficient this near to 0 or 1 is set to it
MOVED = 1e-12
CACHE_BYTES = 2**28  # kernel values that do not fit are computed when needed

AFTER, BEFORE = 0, 1
END = -1  # a list is a ring of links, in which a spare last row marks both ends


class SupportVectorRegression(Learner):
    """SVR: a linear kernel and C = 1, with the predictors and the target scaled to [0, 1]."""

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.low_, self.high_ = X.min(axis=0), X.max(axis=0)
        X, target = unit_scale(X, self.low_, self.high_), unit_scale(y, y.min(), y.max())
        n = len(y)
        kernel = np.zeros((min(n, CACHE_BYTES // (8 * n)), n))
        _fill_kernel(kernel, X.T.copy())
        coefficients, (free, support) = np.zeros(n), np.full((2, n + 1, 2), END)
        bounds = _optimise(_State(X, kernel, target, coefficients, target.copy(), free, support))
        self.weights_ = coefficients @ X * np.ptp(y)
        self.offset_ = (bounds.lower + bounds.upper) / 2 * np.ptp(y) + y.min()

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return unit_scale(X, self.low_, self.high_) @ self.weights_ + self.offset_


class _State(NamedTuple):
    X: np.ndarray
    kernel: np.ndarray  # its first rows, as many as fit
    target: np.ndarray
    b: np.ndarray  # each row's coefficient, in [-1, 1]
    residuals: np.ndarray  # kept up to date for the free rows only
    free: np.ndarray  # the list of rows with 0 < |b| < 1, newest first
    support: np.ndarray  # the list of rows with b != 0, newest first


class _Bounds(NamedTuple):
    """The tightest known bounds on the intercept, and the rows that set them."""

    lower: float
    lower_row: int
    upper: float
    upper_row: int


@compiled
def _optimise(state: _State) -> _Bounds:
    """Alternate between a pass over all rows and passes over the free ones, until none changes."""
    bounds = _Bounds(state.target[0] - EPSILON, 0, state.target[0] + EPSILON, 0)
    everyone = True
    while True:
        changed, j = False, 0 if everyone else state.free[END, AFTER]
        while 0 <= j < len(state.b):
            i, bounds = _choose_partner(state, j, bounds)
            if i != j and _update(state, i, j):
                changed, bounds = True, _rebuild_bounds(state, i, j)
            if not everyone and bounds.lower - bounds.upper < GAP:
                changed = False
                break
            j = j + 1 if everyone else state.free[j, AFTER]
        if everyone and not changed:
            return bounds
        everyone = not changed


@compiled
def _choose_partner(state: _State, j: int, bounds: _Bounds) -> tuple[int, _Bounds]:
    """The row whose bound conflicts most with row j's, or j itself if none does."""
    b = state.b[j]
    if not _is_free(b):
        fitted, k = 0.0, state.support[END, AFTER]
        while k != END:
            fitted += state.b[k] * _kernel(state.kernel, state.X, j, k)
            k = state.support[k, AFTER]
        state.residuals[j] = state.target[j] - fitted
    lower, upper = _row_bounds(b, state.residuals[j])
    if upper < bounds.upper:
        bounds = _Bounds(bounds.lower, bounds.lower_row, upper, j)
    elif lower > bounds.lower:
        bounds = _Bounds(lower, j, bounds.upper, bounds.upper_row)

    too_low, too_high = bounds.lower - upper, lower - bounds.upper
    if too_low > GAP:
        worse = (upper - bounds.upper if b == 0 else too_high) > too_low
        return bounds.upper_row if worse else bounds.lower_row, bounds
    if too_high > GAP:
        worse = b == 0 and bounds.lower - lower > too_high
        return bounds.lower_row if worse else bounds.upper_row, bounds
    return j, bounds


@compiled
def _update(state: _State, i: int, j: int) -> bool:
    """Optimise the coefficients of rows i and j, and say whether they moved."""
    X, kernel, _, b, residuals, free, support = state
    eta = -2 * _kernel(kernel, X, i, j) + _kernel(kernel, X, i, i) + _kernel(kernel, X, j, j)
    if eta <= 0:
        return False
    new_i, new_j = _optimise_pair(b[i], b[j], residuals[i] - residuals[j], eta)
    step_i, step_j = new_i - b[i], new_j - b[j]
    if abs(step_i) <= MOVED and abs(step_j) <= MOVED:
        return False
    k = free[END, AFTER]
    while k != END:
        residuals[k] -= step_i * _kernel(kernel, X, i, k) + step_j * _kernel(kernel, X, j, k)
        k = free[k, AFTER]
    for k, new in ((i, new_i), (j, new_j)):
        if not _is_free(b[k]):
            residuals[k] -= step_i * _kernel(kernel, X, i, k) + step_j * _kernel(kernel, X, j, k)
        _relist(free, k, _is_free(b[k]), _is_free(new))
        _relist(support, k, b[k] != 0, new != 0)
        b[k] = new
    return True


@compiled
def _optimise_pair(b_i: float, b_j: float, difference: float, eta: float) -> tuple[float, float]:
    """Move along the line b_i + b_j = constant, one quadrant of signs at a time."""
    total, quadrant, used = b_i + b_j, 0, 0
    while quadrant < 4:
        sign_i, sign_j = -1.0 if quadrant & 2 else 1.0, -1.0 if quadrant & 1 else 1.0
        slope = difference - (sign_i - sign_j) * EPSILON
        i_fits = sign_i * (slope if b_i == 0 else b_i) > 0
        j_fits = sign_j * (-slope if b_j == 0 else b_j) > 0
        if used >> quadrant & 1 or not (i_fits and j_fits):
            quadrant += 1
            continue
        reach = sign_j * total
        low, high = (reach - 1, reach) if sign_i == sign_j else (reach, 1 + reach)
        low, high = max(low, 0.0), min(high, 1.0)
        if low >= high:
            break
        size_j = _snap(min(max(abs(b_j) - sign_j * slope / eta, low), high))
        size_i = _snap(abs(b_i) - sign_i * sign_j * (size_j - abs(b_j)))
        if abs(size_i - abs(b_i)) > MOVED:
            difference += eta * sign_j * (size_j - abs(b_j))
            b_i, b_j = sign_i * size_i, sign_j * size_j
        used, quadrant = used | 1 << quadrant, 0
    return b_i, b_j


@compiled
def _rebuild_bounds(state: _State, i: int, j: int) -> _Bounds:
    bounds, k = _Bounds(-np.inf, i, np.inf, i), state.free[END, AFTER]
    while k != END:
        bounds = _tighten(bounds, k, state.b[k], state.residuals[k])
        k = state.free[k, AFTER]
    bounds = _tighten(bounds, i, state.b[i], state.residuals[i])
    return _tighten(bounds, j, state.b[j], state.residuals[j])


@compiled
def _tighten(bounds: _Bounds, row: int, b: float, residual: float) -> _Bounds:
    lower, upper = _row_bounds(b, residual)
    if lower > bounds.lower:
        bounds = _Bounds(lower, row, bounds.upper, bounds.upper_row)
    if upper < bounds.upper:
        bounds = _Bounds(bounds.lower, bounds.lower_row, upper, row)
    return bounds


@compiled
def _row_bounds(b: float, residual: float) -> tuple[float, float]:
    """The range of intercepts for which a row's coefficient is optimal."""
    lower = residual + EPSILON if b < 0 else residual - EPSILON
    upper = residual - EPSILON if b > 0 else residual + EPSILON
    return -np.inf if b == 1 else lower, np.inf if b == -1 else upper


@compiled
def _is_free(b: float) -> bool:
    return 0 < abs(b) < 1


@compiled
def _snap(size: float) -> float:
    return 0.0 if size <= SNAP else 1.0 if size > 1 - SNAP else size


@compiled
def _relist(links: np.ndarray, row: int, was_in: bool, is_in: bool) -> None:
    """Add a row at the front, or take it out. It keeps its own links, so a pass can go on."""
    if is_in and not was_in:
        first = links[END, AFTER]
        links[row, AFTER], links[row, BEFORE] = first, END
        links[END, AFTER] = links[first, BEFORE] = row
    elif was_in and not is_in:
        links[links[row, BEFORE], AFTER] = links[row, AFTER]
        links[links[row, AFTER], BEFORE] = links[row, BEFORE]


@compiled
def _kernel(kernel: np.ndarray, X: np.ndarray, i: int, k: int) -> float:
    return kernel[i, k] if i < len(kernel) else dot(X[i], X[k])


@compiled
def _fill_kernel(kernel: np.ndarray, columns: np.ndarray) -> None:
    for i in range(len(kernel)):
        for column in range(len(columns)):
            value = columns[column, i]
            for k in range(kernel.shape[1]):
                kernel[i, k] += value * columns[column, k]
