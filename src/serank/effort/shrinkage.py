"""Regressions for many predictors and few projects."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from serank.learners import LEARNERS

_STEPS = 40
_POOLING = 0.5  # 0 gives each coefficient a variance of its own; a large value gives ridge
_TINY = 1e-9


class ShrunkenRegression(RegressorMixin, BaseEstimator):
    """Bayesian linear regression that shrinks weak predictors hard and strong ones little.

    As in automatic relevance determination (Tipping 2001), each coefficient has a normal prior
    whose variance is learned from the data. The variances are drawn towards a common one, which
    steadies them on a short history. X and y should be standardised.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        centred, target = X - X.mean(axis=0), y - y.mean()
        gram, moments = centred.T @ centred, centred.T @ target
        variances, noise = np.full(X.shape[1], 1 / X.shape[1]), 0.3
        for _ in range(_STEPS):
            covariance = np.linalg.inv(gram / noise + np.diag(1 / variances))
            coef = covariance @ moments / noise
            # How many coefficients the data determine, rather than the prior (MacKay 1992).
            determined = np.sum(1 - covariance.diagonal() / variances) + _TINY
            errors = target - centred @ coef
            noise = (errors @ errors + 1e-6) / max(len(y) - 1 - determined, 1)
            common = np.sum(coef**2 / variances) / determined / np.mean(1 / variances)
            own = coef**2 + covariance.diagonal()
            variances = (_POOLING * common + own) / (_POOLING + 1) + _TINY
        self.coef_, self.intercept_ = coef, y.mean() - X.mean(axis=0) @ coef
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.intercept_ + X @ self.coef_


class CorrectedRegression(RegressorMixin, BaseEstimator):
    """The shrunken regression, plus a random forest that learns its errors.

    The regression carries the trend beyond the history, which a forest cannot; the forest adds
    the bends and interactions, which the regression cannot.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.regression_ = ShrunkenRegression().fit(X, y)
        trend = self.regression_.predict(X)
        self.forest_ = LEARNERS["RF"]().fit(np.c_[X, trend], y - trend)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        trend = self.regression_.predict(X)
        return trend + self.forest_.predict(np.c_[X, trend])
