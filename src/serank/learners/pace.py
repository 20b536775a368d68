"""Pace regression."""

import numpy as np
from scipy.optimize import nnls
from scipy.special import ndtr

from serank.learners.base import Learner

DEPENDENT = 1e-15  # a column with no more residual sum of squares than this adds nothing
ROUNDING = 1e-12  # nor does one whose residuals are this small beside its values
SEPARATE = 0.05  # clusters of effects overlap by less than this
INTERVAL = 3.0  # the length of the intervals on which a mixture is fitted
CERTAIN = 10.0  # a larger effect is not shrunk
NEGLIGIBLE = 0.7  # a shrunken effect up to this size is dropped


class PaceRegression(Learner):
    """PR: least squares with its effects shrunk by empirical Bayes (Wang and Witten 2002).

    Weka refuses fewer than p + 21 rows. This fits any number, and is plain least squares when no
    residual is left from which to estimate the noise.
    """

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        # The triangular factor holds all that least squares needs from the rows.
        factor = _triangle(np.column_stack([np.ones(len(y)), X, y]))
        columns = _independent(factor[:, :-1])
        columns = columns[_by_importance(_triangle(factor[:, [*columns, -1]]), len(columns))]
        factor, k = _triangle(factor[:, [*columns, -1]]), len(columns)

        effects, residual = factor[:k, -1], np.linalg.norm(factor[k:, -1])
        if residual > ROUNDING * np.linalg.norm(y):
            sigma = residual / np.sqrt(len(y) - k)
            effects = sigma * _shrink(effects / sigma)
        model = np.zeros(X.shape[1] + 1)
        model[columns] = np.linalg.solve(factor[:k, :k], effects)
        self.intercept_, self.coef_ = model[0], model[1:]

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_ + self.intercept_


def _triangle(matrix: np.ndarray) -> np.ndarray:
    """R of the QR decomposition, with no negative value on its diagonal."""
    factor = np.linalg.qr(matrix, mode="r")
    return np.where(factor.diagonal()[:, None] < 0, -factor, factor)


def _independent(factor: np.ndarray) -> np.ndarray:
    """The columns that are not combinations of earlier ones."""
    floor = np.maximum(np.sqrt(DEPENDENT), ROUNDING * np.linalg.norm(factor, axis=0))
    columns, residuals = np.arange(factor.shape[1]), factor.diagonal()
    while (dependent := residuals <= floor[columns[: len(residuals)]]).any():
        columns = np.delete(columns, dependent.argmax())
        residuals = _triangle(factor[:, columns[: len(factor)]]).diagonal()
    return columns[: len(residuals)]


def _by_importance(factor: np.ndarray, k: int) -> list[int]:
    """The intercept, then the predictors in the reverse order of backward elimination."""
    # Row j of the inverse is the direction in which predictor j alone explains the target.
    directions, effects = np.linalg.inv(factor[:k, :k])[1:], factor[:k, -1]
    left, eliminated = list(range(1, k)), []
    while left:
        directions /= np.sqrt((directions * directions).sum(axis=1, keepdims=True))
        weakest = np.abs(directions @ effects).argmin()
        eliminated.append(left.pop(weakest))
        gone = directions[weakest]
        directions = np.concatenate([directions[:weakest], directions[weakest + 1 :]])
        directions -= (directions @ gone)[:, None] * gone
    return [0, *reversed(eliminated)]


def _shrink(effects: np.ndarray) -> np.ndarray:
    """Posterior means of effects with unit noise, under a prior estimated from those effects."""
    support = np.sort(effects)
    prior = np.concatenate([_mixture_weights(cluster) for cluster in _clusters(support)])
    posterior = prior * np.exp(-0.5 * (effects[:, None] - support) ** 2)
    uncertain = np.abs(effects) <= CERTAIN
    means = np.divide(posterior @ support, posterior.sum(1), out=effects.copy(), where=uncertain)
    return np.where(np.abs(means) > NEGLIGIBLE, means, 0)


def _clusters(values: np.ndarray) -> list[np.ndarray]:
    """Cut sorted values wherever the two sides are too far apart to be confused."""
    confusion = ndtr(-np.abs(values[:, None] - values))
    starts = [0]
    for i in np.flatnonzero(np.triu(confusion, 1).sum(axis=1)[:-1] < SEPARATE):
        if confusion[i + 1, starts[-1] : i + 1].sum() < SEPARATE:
            starts.append(int(i) + 1)
    return np.split(values, starts[1:])


def _mixture_weights(values: np.ndarray) -> np.ndarray:
    """Weights of unit normals at the values, so that intervals get the share they hold."""
    if len(values) == 1:
        return np.ones(1)
    low = np.concatenate([values, values - INTERVAL])[:, None]
    high = np.concatenate([values + INTERVAL, values])[:, None]
    inside = (np.sign(high - values) - np.sign(low - values)) / 2  # an end point counts half
    weights, _ = nnls(ndtr(high - values) - ndtr(low - values), inside.mean(axis=1))
    return weights * len(values) / weights.sum()
