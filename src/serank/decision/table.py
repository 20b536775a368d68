"""A decision between named alternatives: its checks, its scores and how firm it is."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from serank.decision.methods import METHODS, TIE, rank_all, utility_and_regret, vikor
from serank.errors import InputError, quoted

MAX_ALTERNATIVES = 10_000
MAX_CELLS = 200_000
_CELLS_PER_BATCH = 2_000_000


class Decision:
    """Alternatives in rows, judged on the columns declared as costs and benefits.

    Weights are relative, and a criterion that is given none has weight 1.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        cost: Iterable[str] = (),
        benefit: Iterable[str] = (),
        weights: Mapping[str, float] | None = None,
        ignore: Iterable[str] = (),
    ) -> None:
        cost, benefit, ignore = (
            [n] if isinstance(n, str) else list(n) for n in (cost, benefit, ignore)
        )
        _check_roles(frame, cost, benefit, ignore)
        self.matrix = _checked_numbers(frame.loc[:, frame.columns.isin(cost + benefit)])
        self.benefit = pd.Series(self.matrix.columns.isin(benefit), self.matrix.columns)
        self.weights = _checked_weights(weights, self.matrix.columns)
        self._arrays = self.matrix.to_numpy(), self.benefit.to_numpy(), self.weights.to_numpy()

    def constant_criteria(self) -> list[str]:
        return list(self.matrix.columns[self.matrix.nunique() == 1])

    def negative_cell(self) -> tuple[Any, str] | None:
        """The first alternative and criterion at which WASPAS's ratios lose their meaning."""
        counted = self.matrix.loc[:, (self.weights > 0) & (self.matrix.nunique() > 1)]
        rows, columns = np.nonzero(counted.to_numpy() < 0)
        return (counted.index[rows[0]], counted.columns[columns[0]]) if len(rows) else None

    @property
    def methods(self) -> list[str]:
        return [name for name in METHODS if name != "WASPAS" or not self.negative_cell()]

    def table(self) -> pd.DataFrame:
        """Each method's score and rank, in the order of the alternatives."""
        results = rank_all(*self._arrays)
        columns = {
            f"{name}_{part}": values
            for name in self.methods
            for part, values in zip(("score", "rank"), results[name], strict=True)
        }
        return pd.DataFrame(columns, index=self.matrix.index)

    def compromise_set(self) -> list[Any]:
        """The alternatives that VIKOR cannot separate from its first, best first.

        The first stands alone only with an advantage of 1 / (alternatives - 1) and a first
        place by utility or by regret (Opricovic and Tzeng 2004).
        """
        index = vikor(*self._arrays)
        order = np.argsort(index.round(9), kind="stable")
        members = index - index.min() < 1 / (len(index) - 1) - TIE
        stable = any(x[order[0]] <= x.min() + TIE for x in utility_and_regret(*self._arrays))
        if members.sum() == 1 and not stable:
            members = index <= index[order[1]] + TIE
        return list(self.matrix.index[order[members[order]]])

    @cached_property
    def dominated(self) -> pd.Series:
        """For each alternative that one other beats or equals on every criterion, that other."""
        gains = self.matrix.to_numpy() * np.where(self.benefit, 1, -1)
        ranks = pd.DataFrame(gains).map(lambda x: float(f"{x:.13g}")).rank(method="dense")
        places = ranks.to_numpy(dtype=np.int32)
        # A dominator has the larger sum, so each need only meet the undominated ones before it.
        totals = places.sum(axis=1)
        front, size = np.empty(len(places), dtype=int), 0
        beaten_by = {}
        for row in np.argsort(-totals, kind="stable"):
            rivals = front[:size]
            beats = (places[rivals] >= places[row]).all(axis=1) & (totals[rivals] > totals[row])
            if beats.any():
                beaten_by[row] = self.matrix.index[rivals[beats.argmax()]]
            else:
                front[size], size = row, size + 1
        rows = sorted(beaten_by)
        return pd.Series([beaten_by[r] for r in rows], self.matrix.index[rows], name="dominated_by")

    def win_shares(self, draws: int = 2000, seed: int = 0) -> pd.DataFrame:
        """How often each alternative comes first when the weights vary; ties split a win.

        Weights are Dirichlet with the stated ones as their mean and a total concentration equal
        to the number of criteria, so equal weights make every weighting equally likely.
        """
        matrix, benefit, weights = self._arrays
        varied = np.random.default_rng(seed).dirichlet(weights * (weights > 0).sum(), draws)
        batches = np.array_split(varied, min(draws, 1 + draws * matrix.size // _CELLS_PER_BATCH))
        wins = pd.DataFrame(0.0, self.matrix.index, self.methods)
        for name in self.methods:
            for batch in batches:
                losses = METHODS[name].losses(METHODS[name].score(matrix, benefit, batch))
                first = losses <= losses.min(axis=1, keepdims=True) + TIE
                wins[name] += (first / first.sum(axis=1, keepdims=True)).sum(axis=0)
        return wins / draws


def decide(
    frame: pd.DataFrame,
    cost: Iterable[str] = (),
    benefit: Iterable[str] = (),
    weights: Mapping[str, float] | None = None,
    ignore: Iterable[str] = (),
) -> pd.DataFrame:
    """Score and rank the rows of `frame` by WASPAS, TOPSIS and VIKOR; rank 1 is best.

    Every numeric column must be a cost, a benefit or ignored. A negative value leaves WASPAS
    out, with a warning that names the cell.
    """
    decision = Decision(frame, cost, benefit, weights, ignore)
    if cell := decision.negative_cell():
        message = f"WASPAS is left out: it cannot use the negative {cell[1]!r} of {cell[0]!r}."
        warnings.warn(message, stacklevel=2)
    return decision.table()


def _check_roles(
    frame: pd.DataFrame, cost: list[str], benefit: list[str], ignore: list[str]
) -> None:
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"Two columns are named {name!r}. Rename one.")
    declared = [name for role in (cost, benefit, ignore) for name in dict.fromkeys(role)]
    for name in declared:
        if name not in frame.columns:
            raise InputError(f"No column is named {name!r}. The columns are {quoted(frame)}.")
        if declared.count(name) > 1:
            raise InputError(f"Give {name!r} one role only: cost, benefit or ignore.")
    if undeclared := [name for name in frame.select_dtypes("number") if name not in declared]:
        raise InputError(
            f"Say how to use {quoted(undeclared)}: --cost (less is better), "
            "--benefit (more is better) or --ignore."
        )
    if not cost + benefit:
        raise InputError("There are no criteria. Name at least one with --cost or --benefit.")


def _checked_numbers(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) < 2:
        raise InputError(f"At least two alternatives are needed, but the table has {len(table)}.")
    if len(table) > MAX_ALTERNATIVES or table.size > MAX_CELLS:
        raise InputError(
            f"The table has {len(table):,} alternatives and {table.size:,} values; the limits are "
            f"{MAX_ALTERNATIVES:,} and {MAX_CELLS:,}. Decide on a shortlist."
        )
    numbers = table.apply(pd.to_numeric, errors="coerce").astype(float)
    rows, columns = np.nonzero(~(numbers.abs().to_numpy() < 1e300))
    if len(rows):
        value = table.iloc[rows[0], columns[0]]
        raise InputError(
            f"'{table.columns[columns[0]]}' of '{table.index[rows[0]]}' is "
            f"{'blank' if pd.isna(value) else repr(str(value))}, but must be a finite number. "
            "Correct the cell, or leave out its row or column."
        )
    return numbers


def _checked_weights(weights: Mapping[str, float] | None, criteria: pd.Index) -> pd.Series:
    if not isinstance(weights, Mapping | pd.Series | None):
        raise InputError("Give the weights by name, as in {'price': 2, 'speed': 1}.")
    given = {} if weights is None else dict(weights)
    if unknown := [name for name in given if name not in criteria]:
        raise InputError(f"{quoted(unknown)} has a weight but is neither a cost nor a benefit.")
    shares = pd.to_numeric(
        pd.Series([given.get(n, 1) for n in criteria], criteria), errors="coerce"
    )
    if not (shares >= 0).all() or not 0 < shares.sum() < np.inf:
        raise InputError("Weights must be finite numbers, none negative and at least one positive.")
    return shares / shares.sum()
