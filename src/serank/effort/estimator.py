"""The whole procedure as one scikit-learn regressor."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from serank.effort.candidates import candidates_for
from serank.effort.comparison import Comparison
from serank.effort.folds import make_folds
from serank.effort.forecast import Forecaster, Total
from serank.effort.history import Projects, checked_history
from serank.effort.measures import Measure
from serank.effort.trial import cross_validate
from serank.errors import InputError


class EffortEstimator(RegressorMixin, BaseEstimator):
    """Compares the techniques by cross-validation, and keeps the recommended one.

    `ignore`, `keep`, `category`, `group`, `time`, `baseline` and `weights` are the options of
    `serank recommend`; columns go by name, or by position in an array. `candidates` adds
    regressors by name, and `measures` adds to the six that decide.

    After `fit`, `technique_` names the choice, `comparison_` holds the evidence, and
    `history_.unused` says why any column is not a predictor.
    """

    def __init__(
        self,
        *,
        ignore: Sequence[str] = (),
        keep: Sequence[str] = (),
        category: Sequence[str] = (),
        group: str | None = None,
        time: str | None = None,
        baseline: str | None = None,
        weights: Mapping[str, float] | None = None,
        candidates: Mapping[str, Any] | None = None,
        measures: Mapping[str, Measure] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.ignore = ignore
        self.keep = keep
        self.category = category
        self.group = group
        self.time = time
        self.baseline = baseline
        self.weights = weights
        self.candidates = candidates
        self.measures = measures
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from finished projects `X` and their effort `y`, or raise InputError at a trap."""
        table, seed = _as_table(X), self.random_state
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31))
        history = checked_history(
            table,
            y,
            ignore=self.ignore,
            keep=self.keep,
            category=self.category,
            group=self.group,
            time=self.time,
            baseline=self.baseline,
        )
        candidates = candidates_for(history, self.candidates)
        trial = cross_validate(history, make_folds(history, seed), candidates, seed)
        self.comparison_ = Comparison(trial, self.measures, self.weights, seed)
        self.history_, self.technique_ = history, self.comparison_.recommended
        self.forecaster_ = Forecaster(history, trial, candidates, self.technique_, seed)
        self.n_features_in_ = table.shape[1]
        self.feature_names_in_ = np.array([str(name) for name in table], dtype=object)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The median effort of each project: it is as likely to take more as less."""
        new = self._read(X)
        return self.forecaster_.predict(new)

    def predict_interval(self, X: ArrayLike, level: float = 0.8) -> np.ndarray:
        """A row (low, high) for each project."""
        return self.estimates(X, level)[["low", "high"]].to_numpy()

    def estimates(self, X: ArrayLike, level: float = 0.8) -> pd.DataFrame:
        """Estimates, intervals, and a flag on each project outside the range of the history."""
        new = self._read(X)
        return self.forecaster_.table(new, level).set_axis(_as_table(X).index)

    def predict_total(self, X: ArrayLike, level: float = 0.8) -> Total:
        """The expected effort of all the projects together, with its interval."""
        new = self._read(X)
        return self.forecaster_.total(new, level)

    def _read(self, X: ArrayLike) -> Projects:
        check_is_fitted(self)
        table = _as_table(X)
        if table.columns.equals(pd.RangeIndex(table.shape[1])):  # no names, so go by position
            if table.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {table.shape[1]} columns, but the history had {self.n_features_in_}. "
                    "Pass the same columns, or a DataFrame that names them."
                )
            table = table.set_axis(self.feature_names_in_, axis=1)
        return self.history_.read(table)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.positive_only = True
        return tags


def _as_table(projects: Any) -> pd.DataFrame:
    if np.ndim(projects) != 2:
        raise InputError("Give the projects as a table, with a row for each.")
    return pd.DataFrame(projects).infer_objects()
