"""Plackett-Luce for repeated measures: thirty runs on one dataset are not thirty datasets.

Each group of rankings has log worths of its own, which vary about the overall ones.
`hierarchical_model` states the model and its priors.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from serank.errors import InputError
from serank.ranking.posterior import Posterior
from serank.ranking.rankings import Rankings

MAX_CELLS = 5_000  # groups x items
MAX_PLACINGS = 300_000
_INTERVAL = [0.05, 0.95]


class HierarchicalFit(Posterior):
    """The overall worths, which are those of a typical group, and each group's own."""

    group_of_row: np.ndarray
    item_spread: np.ndarray  # (chain, draw, item)

    def p_wins_next(self) -> pd.DataFrame:
        """The chance that the row's item beats the column's in a new group, which departs too."""
        noise = np.random.default_rng(int(self.settings["seed"])).standard_normal(self.worth.shape)
        new_group = Posterior(self.worth * np.exp(self.item_spread * noise), self.rankings)
        return new_group.p_wins_next().reindex_like(self.p_higher_worth())

    def departures(self) -> pd.DataFrame:
        """How far each item's log worth in a group lies from its overall one.

        Only differences matter, so a departure is measured from the group's median departure.
        It is `clear` if its 90% interval excludes 0. Items that a group never compares have no row.
        """
        return self._departures.copy()

    def group_summary(self) -> pd.DataFrame:
        """A row for each group that compares anything: its likeliest leader, and how likely."""
        contenders = np.where(self._compared, self.group_worth, 0)
        best = contenders.argmax(axis=-1).reshape(-1, len(self.groups))
        p_best = np.array([np.bincount(b, minlength=len(self.items)) for b in best.T]) / len(best)
        table = {
            "rows": np.bincount(self.group_of_row, self.rankings.counts).astype(int),
            "leader": [self.items[item] for item in p_best.argmax(axis=1)],
            "p_best": p_best.max(axis=1),
        }
        return pd.DataFrame(table, pd.Index(self.groups, name="group"))[self._compared.any(axis=1)]

    def spread(self) -> pd.DataFrame:
        """The standard deviation of each item's log worth between groups, with a 90% interval."""
        low, high = np.quantile(self.item_spread, _INTERVAL, axis=(0, 1))
        return self._table(spread=self.item_spread.mean(axis=(0, 1)), low=low, high=high)

    def variables(self) -> dict[str, Any]:
        import xarray as xr

        by_item = super().variables()["worth"]
        coords = {"group": self.groups, "item": self.items}
        by_group = xr.DataArray(self.group_worth, coords, ("chain", "draw", "group", "item"))
        spread = by_item.copy(data=self.item_spread)
        return {"worth": by_item, "spread": spread, "group_worth": by_group}

    @cached_property
    def _compared(self) -> np.ndarray:
        """Whether each group's rankings say anything about each item."""
        rows = np.repeat(np.arange(len(self.rankings)), self.rankings.lengths)
        telling = self.rankings.informative[rows]
        compared = np.zeros((len(self.groups), len(self.items)), dtype=bool)
        compared[self.group_of_row[rows[telling]], self.rankings.members[telling]] = True
        return compared

    @cached_property
    def _departures(self) -> pd.DataFrame:
        tables = []
        for group, compared in enumerate(self._compared):
            items = self._order[compared[self._order]]
            if len(items):
                change = np.log(self.group_worth[:, :, group, items] / self.worth[:, :, items])
                change -= np.median(change, axis=-1, keepdims=True)
                low, high = np.quantile(change, _INTERVAL, axis=(0, 1))
                tables.append(np.column_stack([change.mean(axis=(0, 1)), low, high]))
        group, place = np.nonzero(self._compared[:, self._order])
        index = pd.MultiIndex([self.groups, self._index], [group, place], names=["group", "item"])
        values = np.vstack([np.empty((0, 3)), *tables])
        table = pd.DataFrame(values, index, ["departure", "low", "high"])
        return table.assign(clear=(table["low"] > 0) | (table["high"] < 0))


def hierarchical_plackett_luce(
    rankings: Rankings,
    groups: Any,
    prior: float = 1.0,
    draws: int = 1000,
    chains: int = 4,
    seed: int = 0,
) -> HierarchicalFit:
    """Fit rankings of which those that share a label in `groups` are repeats.

    A larger `prior` holds the overall worths closer to equal. The fit has no divergences and an
    R-hat below 1.01 throughout; it may take more than `draws` draws, or raise ConvergenceError.
    """
    from serank.ranking.fit import check_settings, shares

    check_settings(rankings, prior, draws, chains, seed)
    check_size(rankings, groups)

    from serank.ranking.hierarchical_model import hierarchical_model
    from serank.ranking.pymc_model import sample

    codes, names = _numbered(groups, len(rankings))
    model = hierarchical_model(rankings, codes, float(prior))
    result = sample(model, draws, chains, seed, family=(__name__, len(names), len(rankings.items)))
    stats = {str(name): values.to_numpy() for name, values in result.sample_stats.items()}
    settings: dict[str, str | int | float] = {
        "prior": float(prior),
        "seed": int(seed),
        "sampler": "NUTS",
        "max_r_hat": result.r_hat,
    }
    fit = HierarchicalFit(shares(result.posterior["overall"].to_numpy()), rankings, stats, settings)
    fit.groups, fit.group_of_row = names, codes
    fit.group_worth = shares(result.posterior["log_worth"].to_numpy())
    fit.item_spread = np.broadcast_to(result.posterior["spread"], fit.worth.shape).copy()
    return fit


def check_size(rankings: Rankings, groups: Any) -> None:
    """Refuse at once what the model cannot fit, or could fit only very slowly."""
    n_groups, n_items = len(_numbered(groups, len(rankings))[1]), len(rankings.items)
    remedy = "Reduce each group to one row, such as its mean scores, or use fewer"
    if n_groups < 2:
        raise InputError("All rows are in one group, so nothing varies. Use plackett_luce.")
    if n_groups * n_items > MAX_CELLS:
        raise InputError(
            f"There are {n_groups:,} groups of repeats and {n_items:,} items, and the limit for "
            f"groups x items is {MAX_CELLS:,}. {remedy} groups or items."
        )
    # Equal choices cost nothing extra, and a few items can make only so many different ones.
    placings = len(rankings.members)
    if min(placings, n_groups * 3**n_items) > MAX_PLACINGS:
        raise InputError(
            f"The rankings place {placings:,} items in all, and with repeats the limit is "
            f"{MAX_PLACINGS:,}. {remedy} repeats."
        )


def _numbered(groups: Any, rows: int) -> tuple[np.ndarray, list[str]]:
    """Each row's group as a number, and the groups' names, in order of appearance."""
    if isinstance(groups, str | pd.DataFrame) or not hasattr(groups, "__len__"):
        raise InputError("groups must be a list or a column, with one label for each ranking.")
    labels = pd.Series(list(groups), dtype=object)
    if len(labels) != rows:
        raise InputError(
            f"There are {rows:,} rankings but {len(labels):,} group labels. Give one each."
        )
    if labels.isna().any():
        raise InputError(f"Ranking {labels.isna().argmax() + 1} has no group. Give it a label.")
    codes, names = pd.factorize(labels.map(str))
    return codes, list(names)
