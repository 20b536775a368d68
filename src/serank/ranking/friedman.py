"""Friedman's test of whether any item differs from the rest, and its post-hoc comparisons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, fdtrc, gammaln

from serank.errors import InputError
from serank.ranking import posthoc, validation

LEVEL = 0.05


@dataclass(frozen=True)
class ImanDavenport:
    """Iman and Davenport's (1980) F form of the test, which is less conservative."""

    statistic: float
    df1: int
    df2: int
    p_value: float


@dataclass(frozen=True, eq=False)
class FriedmanTest:
    """The outcome of `friedman`. Mean ranks are in the table's column order, and 1 is best."""

    statistic: float
    p_value: float
    mean_ranks: pd.Series
    rows: int
    left_out: pd.Index

    @property
    def iman_davenport(self) -> ImanDavenport:
        """Where all rows agree, F is infinite and the p-value is the exact chance of that."""
        df1 = len(self.mean_ranks) - 1
        df2 = df1 * (self.rows - 1)
        unexplained = self.rows * df1 - self.statistic
        if unexplained > 1e-12 * self.statistic:
            f = (self.rows - 1) * self.statistic / unexplained
            return ImanDavenport(f, df1, df2, float(fdtrc(df1, df2, f)))
        ties = self.mean_ranks.value_counts().to_numpy()
        log_orders = gammaln(df1 + 2) - gammaln(ties + 1).sum()
        return ImanDavenport(np.inf, df1, df2, float(np.exp(-(self.rows - 1) * log_orders)))

    @property
    def standard_error(self) -> float:
        """Of a difference between two mean ranks, when all items are alike."""
        items = len(self.mean_ranks)
        return float(np.sqrt(items * (items + 1) / (6 * self.rows)))

    @property
    def critical_difference(self) -> float:
        """Mean ranks further apart than this differ by Nemenyi's test at 0.05."""
        return self.critical_difference_at()

    def critical_difference_at(self, level: float = LEVEL, df: float = np.inf) -> float:
        """The same at another level, or with the finite degrees of freedom that scmamp uses."""
        if not (0 < level < 1 and df > 0):
            raise InputError("The level must lie between 0 and 1, and df must be positive.")
        return posthoc.nemenyi_threshold(len(self.mean_ranks), level, df) * self.standard_error

    @property
    def groups(self) -> list[list[str]]:
        """The longest runs of two or more items that Nemenyi's test cannot tell apart."""
        ranks = self.mean_ranks.sort_values(kind="stable")
        ends = ranks.searchsorted(ranks + self.critical_difference, side="right")
        return [
            list(ranks.index[start:end])
            for start, end in enumerate(ends)
            if end > start + 1 and (start == 0 or end > ends[start - 1])
        ]

    @property
    def omitted(self) -> str | None:
        """Why `pairwise` lacks a column, if it does."""
        items, limit = len(self.mean_ranks), posthoc.MAX_BERGMANN_HOMMEL_ITEMS
        if items <= limit:
            return None
        return (
            f"Bergmann-Hommel's procedure is left out: it tries every partition of the items, "
            f"which is practical for up to {limit} and not for {items:,}. Shaffer's comes closest."
        )

    @cached_property
    def pairwise(self) -> pd.DataFrame:
        """A row for each pair: how far `a` is ahead of `b` in mean rank, and the p-values."""
        ranks = self.mean_ranks.sort_values(kind="stable")
        items = len(ranks)
        a, b = np.triu_indices(items, 1)
        # Rank sums are multiples of a half, so equal differences come out exactly equal.
        sums = np.round(2 * self.rows * ranks.to_numpy()) / 2
        difference = (sums[b] - sums[a]) / self.rows
        z = difference / self.standard_error
        raw = posthoc.unadjusted(z)
        table = {
            "a": ranks.index[a],
            "b": ranks.index[b],
            "difference": difference,
            "raw": raw,
            "nemenyi": posthoc.nemenyi(z, items),
            "holm": posthoc.holm(raw),
            "shaffer": posthoc.shaffer(raw, items),
        }
        if not self.omitted:
            table["bergmann_hommel"] = posthoc.bergmann_hommel(raw, items)
        return pd.DataFrame(table)

    def summary(self) -> pd.Series:
        """The statistics of the whole table, by name."""
        f = self.iman_davenport
        values = {
            "rows": self.rows,
            "items": len(self.mean_ranks),
            "friedman_chi2": self.statistic,
            "friedman_p": self.p_value,
            "iman_davenport_F": f.statistic,
            "iman_davenport_df1": f.df1,
            "iman_davenport_df2": f.df2,
            "iman_davenport_p": f.p_value,
            "nemenyi_critical_difference": self.critical_difference,
        }
        return pd.Series(values, name="value").rename_axis("quantity")


def friedman(
    frame: pd.DataFrame,
    higher_is_better: bool,
    tie_correction: bool = True,
    counts: ArrayLike | None = None,
) -> FriedmanTest:
    """Test whether the columns of `frame` rank alike across its independent rows (Friedman 1937).

    Tied items share the mean of their ranks. A row with a blank is left out, and named in the
    result; a column of text labels the rows. `counts` says how many times each row was observed.
    """
    if not isinstance(higher_is_better, bool | np.bool_):
        raise InputError("State the direction: higher_is_better must be True or False.")
    frame = validation.labelled(frame)
    keys = validation.numbers(frame) * (-1 if higher_is_better else 1)
    validation.unique_names(frame.columns)
    complete = ~np.isnan(keys).any(axis=1)
    weights = validation.whole_counts(counts, frame.index)[complete]
    rows, items = int(weights.sum()), frame.shape[1]
    if rows < 2:
        raise InputError(
            "Friedman's test needs at least two rows with a value for every item, and this table "
            f"has {rows or 'none'}. Add such rows, or leave out the items that have blanks."
        )
    middle = (items + 1) / 2
    centred = pd.DataFrame(keys[complete]).rank(axis=1).to_numpy() - middle
    sums = weights @ centred
    spread = (
        weights @ (centred**2).sum(axis=1) if tie_correction else rows * (items**3 - items) / 12
    )
    statistic = float((items - 1) * (sums @ sums) / spread) if spread else 0.0
    mean_ranks = pd.Series((sums + rows * middle) / rows, frame.columns, name="mean_rank")
    return FriedmanTest(
        statistic=statistic,
        p_value=float(chdtrc(items - 1, statistic)),
        mean_ranks=mean_ranks.rename_axis("item"),
        rows=rows,
        left_out=frame.index[~complete],
    )
