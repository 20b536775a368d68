"""Cross-validation: every candidate's estimates for projects that it has not seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from serank.effort.candidates import ENSEMBLE, MEMBERS, Candidate, Fitted, combined
from serank.effort.folds import Fold
from serank.effort.history import History
from serank.effort.preparation import Preparation


@dataclass(frozen=True)
class Trial:
    actual: np.ndarray  # of the tested projects: all, but for the earliest in a trial by time
    units: np.ndarray  # what counts as one piece of evidence: a project, or its group
    estimates: dict[str, np.ndarray]  # (repeat, project) for each candidate that ran
    left_out: dict[str, str]  # the reason for each that did not
    baselines: list[str]

    def parts(self, name: str) -> list[str]:
        """The candidates to train for this one: the ensemble's members, or else itself."""
        return [m for m in MEMBERS if m in self.estimates] if name == ENSEMBLE else [name]


def cross_validate(
    history: History, folds: list[Fold], candidates: Mapping[str, Candidate], seed: int = 0
) -> Trial:
    """Prepare each fold once, from its training projects, and try every candidate on it."""
    shape = folds[-1].repeat + 1, len(history.effort)
    estimates = {name: np.empty(shape) for name in candidates}
    left_out: dict[str, str] = {}
    # The largest fold goes first, so that no time is spent on a candidate that it rules out.
    for fold in sorted(folds, key=lambda fold: -len(fold.train)):
        past, effort = history.projects.take(fold.train), history.effort[fold.train]
        preparation = Preparation(past, effort)
        train, test = preparation.views(past), preparation.views(history.projects.take(fold.test))
        for name, candidate in candidates.items():
            if reason := left_out.get(name) or candidate.obstacle(train):
                left_out[name] = reason
                continue
            try:
                fitted = Fitted(candidate, train, effort, seed)
                estimates[name][fold.repeat, fold.test] = fitted.predict(test)
            except (ValueError, ArithmeticError) as error:
                left_out[name] = f"it failed on these projects: {error}".splitlines()[0]
    tested = np.unique(np.concatenate([fold.test for fold in folds]))
    ran = {name: values[:, tested] for name, values in estimates.items() if name not in left_out}
    if len(members := [ran[name] for name in MEMBERS if name in ran]) > 1:
        ran[ENSEMBLE] = combined(members)
    units = history.units[tested] if history.group is not None else np.arange(len(tested))
    baselines = [name for name in candidates if candidates[name].baseline and name in ran]
    return Trial(history.effort[tested], units, ran, left_out, baselines)
