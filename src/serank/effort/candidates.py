"""The techniques that compete. To add one for every history, give it a line in `CANDIDATES`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyRegressor

from serank.effort.baselines import ATLM, LP4EE, AsGiven, LocalCocomo
from serank.effort.folds import LARGE
from serank.effort.history import History
from serank.effort.preparation import DIGITS, View
from serank.effort.shrinkage import CorrectedRegression, ShrunkenRegression
from serank.errors import InputError
from serank.learners import LEARNERS

Views = Mapping[View, np.ndarray]
MEDIAN, OWN, ENSEMBLE = "Median", "Own estimates", "Ensemble"
# The ensemble is their geometric mean. Each can follow size beyond the range of the history.
MEMBERS = ("Shrunken", "Shrunken+RF", "M5P", "COCOMO")
_REACH = 10  # no model's estimate lies further than this factor outside the history's efforts


def _quadratic(views: Views) -> str | None:
    if len(views["logs"]) > LARGE:
        return (
            f"its cost grows with the square of the projects, and it would train on over {LARGE:,}"
        )
    return None


def _needs_spare_rows(views: Views) -> str | None:
    rows, columns = views["logs"].shape
    return "it needs over 20 more projects than predictors" if rows <= columns + 20 else None


def _needs_cocomo(views: Views) -> str | None:
    return None if "cocomo" in views else "the history lacks COCOMO 81's size and cost drivers"


class Candidate(NamedTuple):
    """A regressor and its input. With the view "logs", it learns the logarithm of effort."""

    model: Any
    title: str
    view: View = "logs"
    baseline: bool = False
    obstacle: Callable[[Views], str | None] = lambda _: None  # why it cannot train on these


_TITLES = {
    "MLR": "multiple linear regression",
    "IR": "isotonic regression",
    "PR": "pace regression",
    "SVR": "support vector regression",
    "KNN": "the nearest neighbour",
    "KSTAR": "K*, a weighted mean of similar projects",
    "DT": "a decision table",
    "M5Rules": "rules from M5 model trees",
    "M5P": "an M5 model tree",
    "RF": "a random forest",
}
_OBSTACLES = dict.fromkeys(["SVR", "KNN", "KSTAR"], _quadratic) | {"PR": _needs_spare_rows}

CANDIDATES = {
    MEDIAN: Candidate(DummyRegressor(strategy="median"), "the median past effort", "raw", True),
    "ATLM": Candidate(ATLM(), "the automatically transformed linear model", "raw", True),
    "LP4EE": Candidate(LP4EE(), "a weighted sum with the least absolute error", "raw", True),
    "COCOMO": Candidate(
        LocalCocomo(), "COCOMO 81, calibrated to the history", "cocomo", True, _needs_cocomo
    ),
    "Shrunken": Candidate(ShrunkenRegression(), "a shrunken regression on logarithms"),
    "Shrunken+RF": Candidate(CorrectedRegression(), "a shrunken regression corrected by a forest"),
    **{
        name: Candidate(
            learner(), _TITLES.get(name, name), obstacle=_OBSTACLES.get(name, lambda _: None)
        )
        for name, learner in LEARNERS.items()
    },
}


def candidates_for(
    history: History, extra: Mapping[str, Any] | None = None
) -> dict[str, Candidate]:
    """The standard candidates, the team's own estimates if given, and `extra` regressors."""
    field = dict(CANDIDATES)
    if history.baseline is not None:
        field = {OWN: Candidate(AsGiven(), "the team's own estimates", "own", True), **field}
    for name, model in (extra or {}).items():
        if name in (*CANDIDATES, OWN, ENSEMBLE):
            raise InputError(f"A standard candidate is named {name!r}. Give yours another name.")
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise InputError(f"Candidate {name!r} must be a regressor object, such as Ridge().")
        field[name] = Candidate(model, "a regressor that you added")
    return field


class Fitted:
    """One candidate, trained. Its estimates are in the units of effort, positive and finite."""

    def __init__(self, candidate: Candidate, views: Views, effort: np.ndarray, seed: int) -> None:
        self._view, self._limits = candidate.view, (effort.min() / _REACH, effort.max() * _REACH)
        logs = np.log(effort)
        # Several learners have fixed tolerances, which would make the unit of effort matter.
        self._centre, self._spread = logs.mean(), logs.std() if np.ptp(logs) else 1.0
        scores = ((logs - self._centre) / self._spread).round(DIGITS)
        self._model = _seeded(candidate.model, seed)
        self._model.fit(views[self._view], scores if self._view == "logs" else effort)

    def predict(self, views: Views) -> np.ndarray:
        with np.errstate(over="ignore"):
            estimates = np.ravel(self._model.predict(views[self._view])).astype(float)
            if self._view == "logs":
                estimates = np.exp(self._centre + self._spread * estimates)
        if np.isnan(estimates).any():
            raise InputError("Some estimates are not numbers. Check the candidate's settings.")
        return estimates if self._view == "own" else np.clip(estimates, *self._limits)


def _seeded(model: Any, seed: int) -> Any:
    model = clone(model)
    settings = model.get_params().items()
    unset = [name for name, value in settings if name.endswith("random_state") and value is None]
    return model.set_params(**dict.fromkeys(unset, seed))


def combined(estimates: list[np.ndarray]) -> np.ndarray:
    """The geometric mean."""
    return np.exp(np.mean(np.log(estimates), axis=0))
