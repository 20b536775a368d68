"""The choice among the candidates, and how firm it is."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from serank.decision.methods import rank_all
from serank.decision.table import decide
from serank.effort.measures import MEASURES, Measure, benefits
from serank.effort.trial import Trial
from serank.effort.weights import checked_weights
from serank.errors import InputError

GUESSING = "Guessing"
CLEAR = 0.975  # the share of resamples at which a 95% interval of the gain excludes zero
_RESAMPLES = 1000
_RESAMPLES_IF_LONG, _LONG = 400, 2000


def guessing_errors(actual: np.ndarray) -> np.ndarray:
    """For each project, the mean absolute error of taking another project's effort as its own."""
    ordered = np.sort(actual)
    below = np.searchsorted(ordered, actual)
    sums = np.r_[0, np.cumsum(ordered)]
    return (actual * (2 * below - len(actual)) + sums[-1] - 2 * sums[below]) / (len(actual) - 1)


def standardised_accuracy(error: np.ndarray, guessing: np.ndarray) -> np.ndarray:
    """SA (Shepperd and MacDonell 2012): the percentage of guessing's mean error that is saved."""
    return 100 * (1 - error / np.where(guessing > 0, guessing, np.nan))


class Comparison:
    """Scores a trial on the six measures and any `extra` ones, and picks a candidate.

    The rule: the lowest sum of the WASPAS, TOPSIS and VIKOR ranks wins, and a tie goes to the
    lower mean absolute error.
    """

    def __init__(
        self,
        trial: Trial,
        extra: Mapping[str, Measure] | None = None,
        weights: Mapping[str, float] | None = None,
        seed: int = 0,
    ) -> None:
        self.trial, self.seed = trial, seed
        self.criteria = {**MEASURES, **(extra or {})}
        self.weights = checked_weights(weights, self.criteria)
        self._names = pd.Index(list(trial.estimates), name="technique")
        self._estimates = np.array(list(trial.estimates.values()))
        errors = np.abs(self._estimates - trial.actual).mean(axis=1)
        self._errors = np.vstack([errors, guessing_errors(trial.actual)])
        self._matrix = self._scores(np.arange(len(trial.actual)))
        standing = self._standing(self._matrix, errors.mean(axis=1))
        self.places = pd.Series(standing, self._names).rank().sort_values(kind="stable")
        self.order = self.places.index
        self.recommended: str = self.order[0]

    def measures(self) -> pd.DataFrame:
        """Each measure, averaged over the repeats, then MAE and SA. The choice comes first."""
        table = pd.DataFrame(self._matrix, self._names, list(self.criteria))
        *errors, guessing = self._errors.mean(axis=1)
        accuracy = standardised_accuracy(np.array(errors), guessing)
        return table.assign(MAE=errors, SA=accuracy).loc[self.order]

    def decision(self) -> pd.DataFrame:
        """Each method's score and rank, and the share of resamples that the rule gives to each."""
        names, benefit = np.array(list(self.criteria)), benefits(self.criteria)
        table = decide(
            self.measures()[names],
            cost=names[~benefit].tolist(),
            benefit=names[benefit].tolist(),
            weights=dict(zip(self.criteria, self.weights, strict=True)),
        )
        return table.assign(p_first=self.p_first)

    @cached_property
    def p_first(self) -> pd.Series:
        """How often each candidate wins when the projects are resampled. Ties split a win."""
        matrices = np.array([self._scores(rows) for rows in self._resamples()])
        standing = self._standing(matrices, self._resampled_errors.to_numpy()[:, :-1])
        first = standing == standing.min(axis=1, keepdims=True)
        shares = (first / first.sum(axis=1, keepdims=True)).mean(axis=0)
        return pd.Series(shares, self._names, name="p_first")[self.order]

    def accuracy(self) -> pd.DataFrame:
        """SA with its 90% interval."""
        errors = self._resampled_errors
        draws = standardised_accuracy(errors[self.order].to_numpy(), errors[[GUESSING]].to_numpy())
        low, high = np.nanquantile(draws, [0.05, 0.95], axis=0)
        return self.measures()[["SA"]].assign(low=low, high=high)

    def beats(self) -> pd.DataFrame:
        """The share of resamples in which each candidate has a lower MAE than each yardstick."""
        errors = self._resampled_errors
        return pd.DataFrame(
            {
                name: errors[self.order].lt(errors[name] * (1 - 1e-9), axis=0).mean()
                for name in [*self.trial.baselines, GUESSING]
            }
        ).rename_axis("technique")

    @cached_property
    def _resampled_errors(self) -> pd.DataFrame:
        errors = [self._errors[:, rows].mean(axis=1) for rows in self._resamples()]
        return pd.DataFrame(errors, columns=[*self._names, GUESSING])

    def _resamples(self) -> Iterator[np.ndarray]:
        """Projects, or whole groups, drawn with replacement. Each brings all of its repeats."""
        units, rng = self.trial.units, np.random.default_rng(self.seed)
        count = units.max() + 1
        for _ in range(_RESAMPLES if len(units) <= _LONG else _RESAMPLES_IF_LONG):
            times = np.bincount(rng.integers(count, size=count), minlength=count)
            yield np.repeat(np.arange(len(units)), times[units])

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        actual, estimates = self.trial.actual[rows], self._estimates.take(rows, axis=-1)
        columns = []
        for name, measure in self.criteria.items():
            values = measure.function(actual, estimates)
            # Estimates that run against effort are no use, however strongly they do so.
            values = np.maximum(values, 0) if name == "r" else np.asarray(values)
            if values.shape != estimates.shape[:2] or not ((values >= 0) & (values < np.inf)).all():
                raise InputError(
                    f"Measure {name!r} must reduce the last axis only (axis=-1), "
                    "to finite values that are not negative."
                )
            columns.append(values.mean(axis=1))
        return np.transpose(columns)

    def _standing(self, matrix: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """The sum of the three ranks, plus a fraction that grows with the mean absolute error."""
        methods = rank_all(matrix, benefits(self.criteria), self.weights).values()
        fraction = errors / (2 * errors.max(axis=-1, keepdims=True) + 1e-300)
        return sum(ranks for _, ranks in methods) + fraction.round(10)
