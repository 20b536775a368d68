"""WASPAS, TOPSIS and VIKOR, on one decision matrix or on a whole stack of them.

Every function takes `matrix` (..., alternatives, criteria), `benefit` (True for each criterion
on which more is better) and `weights` (..., criteria), equal by default. Leading axes broadcast.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

TIE = 1e-9  # scores lie in [0, 1]; closer ones differ by rounding alone
_NOISE = 1e-13  # a criterion whose range is this small a share of its size is constant


class _Criteria:
    """The input with its axes reversed, so that numpy's inner loops run along the stack."""

    def __init__(self, matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None) -> None:
        values = np.asarray(matrix, dtype=float)
        shares = np.ones(values.shape[-1]) if weights is None else np.asarray(weights, dtype=float)
        shares = (shares / shares.sum(axis=-1, keepdims=True))[..., None, :]
        axes = max(values.ndim, shares.ndim)
        self.values, self.weights, self.benefit = (
            np.ascontiguousarray(np.array(part, ndmin=axes, copy=None).T)
            for part in (values, shares, np.asarray(benefit, dtype=bool))
        )
        low, high = self.values.min(axis=1, keepdims=True), self.values.max(axis=1, keepdims=True)
        self.best = np.where(self.benefit, high, low)
        self.size = np.maximum(np.abs(low), np.abs(high))
        self.range = np.where(high - low > _NOISE * self.size, high - low, 0)

    def shortfall(self) -> np.ndarray:
        """Distance from the best value as a share of the criterion's range."""
        return np.abs(self.values - self.best) * _ratio(1, self.range)


def _ratio(top: ArrayLike, bottom: np.ndarray) -> np.ndarray:
    """A quotient in which a term whose range is zero counts as 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def _weighted_sum(weights: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return np.einsum("c...,c...->...", weights, terms)


def waspas(matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """The mean of the weighted sum and weighted product (Zavadskas et al. 2012); higher is better.

    Both are built on ratios to the best value, so no value may be negative.
    """
    criteria = _Criteria(matrix, benefit, weights)
    values, best = criteria.values, criteria.best
    ratios = _ratio(np.minimum(values, best), np.maximum(values, best))
    ratios[(values == best) | (criteria.range == 0)] = 1
    # A finite stand-in for log 0, so that a ratio of 0 with a weight of 0 changes nothing.
    logs = np.log(ratios, out=np.full_like(ratios, -1e300), where=ratios > 0)
    product = np.exp(_weighted_sum(criteria.weights, logs))
    return (_weighted_sum(criteria.weights, ratios) + product).T / 2


def topsis(matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """Relative closeness to the ideal alternative (Hwang and Yoon 1981); higher is better."""
    criteria = _Criteria(matrix, benefit, weights)
    unit = _ratio(1, criteria.size)  # keeps the squares of huge and tiny values finite
    length = np.sqrt(np.square(criteria.values * unit).sum(axis=1, keepdims=True))
    stretch = np.square(criteria.weights * _ratio(criteria.range * unit, length))
    shortfall = criteria.shortfall()
    to_best = np.sqrt(_weighted_sum(stretch, np.square(shortfall)))
    to_worst = np.sqrt(_weighted_sum(stretch, np.square(1 - shortfall)))
    return _ratio(to_worst, to_best + to_worst).T


def utility_and_regret(
    matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """VIKOR's S and R: the sum and the largest of an alternative's weighted shortfalls."""
    criteria = _Criteria(matrix, benefit, weights)
    weighted = criteria.weights * criteria.shortfall()
    return weighted.sum(axis=0).T, weighted.max(axis=0).T


def vikor(matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """The compromise index Q with v = 0.5 (Opricovic and Tzeng 2004); lower is better."""
    utility, regret = utility_and_regret(matrix, benefit, weights)
    return (_rescaled(utility) + _rescaled(regret)) / 2


def _rescaled(scores: np.ndarray) -> np.ndarray:
    excess = scores - scores.min(axis=-1, keepdims=True)
    spread = excess.max(axis=-1, keepdims=True)
    return _ratio(excess, np.where(spread > TIE, spread, 0))


def competition_ranks(losses: np.ndarray) -> np.ndarray:
    """Rank 1 for the lowest loss along the last axis; ties share the lowest rank."""
    order = np.argsort(losses, axis=-1)
    gaps = np.diff(np.take_along_axis(losses, order, axis=-1), axis=-1, prepend=-np.inf)
    places = np.where(gaps > TIE, np.arange(1, losses.shape[-1] + 1), 0)
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=-1), axis=-1)
    return ranks


class Method(NamedTuple):
    score: Callable[[ArrayLike, ArrayLike, ArrayLike | None], np.ndarray]
    higher_is_better: bool

    def losses(self, scores: np.ndarray) -> np.ndarray:
        return -scores if self.higher_is_better else scores


METHODS = {
    "WASPAS": Method(waspas, higher_is_better=True),
    "TOPSIS": Method(topsis, higher_is_better=True),
    "VIKOR": Method(vikor, higher_is_better=False),
}


def rank_all(
    matrix: ArrayLike, benefit: ArrayLike, weights: ArrayLike | None = None
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The scores and the ranks of each method."""
    results = {}
    for name, method in METHODS.items():
        scores = method.score(matrix, benefit, weights)
        results[name] = scores, competition_ranks(method.losses(scores))
    return results
