"""Estimates for new projects, with intervals drawn from the errors of cross-validation."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from serank.effort.candidates import Candidate, Fitted, combined
from serank.effort.history import History, Projects
from serank.effort.preparation import Preparation
from serank.effort.trial import Trial
from serank.errors import InputError

_DRAWS = 2000


class Total(NamedTuple):
    """The effort of several projects together."""

    sum_of_estimates: float
    expected: float
    low: float
    high: float


class Forecaster:
    """One candidate of a trial, trained on the whole history."""

    def __init__(
        self,
        history: History,
        trial: Trial,
        candidates: Mapping[str, Candidate],
        name: str,
        seed: int = 0,
    ) -> None:
        self._history, self._seed = history, seed
        self._actual, self._units, self._tried = trial.actual, trial.units, trial.estimates[name]
        self._preparation = Preparation(history.projects, history.effort)
        views = self._preparation.views(history.projects)
        self._parts = [
            Fitted(candidates[p], views, history.effort, seed) for p in trial.parts(name)
        ]

    def predict(self, new: Projects) -> np.ndarray:
        views = self._preparation.views(new)
        estimates = [part.predict(views) for part in self._parts]
        return combined(estimates) if len(estimates) > 1 else estimates[0]

    def factor(self, level: float = 0.8) -> float:
        """Actual effort is within this factor of the estimate, for a share `level` of projects.

        The cross-conformal quantile (Vovk 2015) of the absolute errors on the log scale.
        """
        errors = np.abs(np.log(self._actual / self._tried))
        return float(np.exp(np.quantile(errors, self._with_margin(level), method="inverted_cdf")))

    def table(self, new: Projects, level: float = 0.8) -> pd.DataFrame:
        """Each project's estimate and interval, and where it lies outside the history."""
        estimate, factor = self.predict(new), self.factor(level)
        outside = self._history.outside(new)
        return pd.DataFrame(
            {
                "estimate": estimate,
                "low": estimate / factor,
                "high": estimate * factor,
                "out_of_range": [bool(names) for names in outside],
                "out_of_range_in": [", ".join(names) for names in outside],
            }
        )

    def total(self, new: Projects, level: float = 0.8) -> Total:
        """The expected total, which exceeds the sum of the estimates where overruns are skewed.

        The sum is scaled by the ratio of actual to estimated effort in cross-validation. For the
        interval, each draw resamples the history, then gives every new project the ratio of a
        past one. Past projects are picked in proportion to their estimates, as in that ratio.
        """
        sizes = np.bincount(self._units, self._tried.mean(axis=0))
        # A few large projects dominate the picks, so the history counts for fewer (Kish 1965).
        widened = min(level * (1 + float(sizes @ sizes / sizes.sum() ** 2)), (1 + level) / 2)
        tail = (1 - max(widened, self._with_margin(level))) / 2
        estimates, rng = self.predict(new), np.random.default_rng(self._seed)
        ratios, count = (self._actual / self._tried).ravel(), self._units.max() + 1
        totals = np.empty(_DRAWS)
        for draw in range(_DRAWS):
            weights = np.cumsum(self._tried * rng.exponential(size=count)[self._units])
            picks = np.searchsorted(weights, rng.uniform(0, weights[-1], len(estimates)))
            totals[draw] = estimates @ ratios[picks]
        low, high = np.quantile(totals, [tail, 1 - tail])
        expected = estimates.sum() * self._actual.mean() / self._tried.mean()
        return Total(float(estimates.sum()), float(expected), float(low), float(high))

    def _with_margin(self, level: float) -> float:
        """The level raised for a short history. Repeats of cross-validation do not lengthen it."""
        count = self._units.max() + 1
        if not 0 < level <= count / (count + 1):
            raise InputError(
                f"The level must be above 0 and, with {count:,} tested projects or groups, "
                f"at most {count}/{count + 1}. For an 80% interval, pass 0.8."
            )
        return min(1, level * (count + 1) / count)
