"""Imputation, encoding, transforms and selection, learned from training projects alone."""

import re
from typing import Literal

import numpy as np

from serank.effort import cocomo
from serank.effort.columns import Column
from serank.effort.history import Projects

View = Literal["logs", "raw", "cocomo", "own"]

DIGITS = 9  # trees and forests would turn the last bit of a change of units into other estimates
_MOST_LEVELS = 20
_MOST_COLUMNS = 40
_SIZE_NAME = re.compile(r"(.*[\W_])?(k?s?loc|k?dsi|size)|.*(kloc|sloc)", re.IGNORECASE)


class Preparation:
    """Turns projects into the complete matrices, or views, that the candidates take.

    logs:    standardised logarithms of the numbers, and 0/1 columns for the categories
    raw:     the same columns in their own units
    cocomo:  size, and the product of the effort multipliers
    own:     the team's own estimate
    """

    def __init__(self, projects: Projects, effort: np.ndarray) -> None:
        kinds = np.array([column.kind for column in projects.columns])
        self._numeric = np.flatnonzero(kinds != "category")
        self._dated = kinds[self._numeric] == "date"
        self._cocomo = cocomo_columns(tuple(projects.columns[j] for j in self._numeric))
        known = projects.values[:, self._numeric]
        known = np.where(np.isnan(known).all(axis=0), 0, known)
        self._median = np.nanmedian(known, axis=0)
        self._low, self._high = np.nanmin(known, axis=0), np.nanmax(known, axis=0)
        self._logged = (self._low >= 0) & (self._high > 0) & ~self._dated
        # Zero has no logarithm. A shift in proportion to the column keeps its unit out of it.
        typical = np.ma.median(np.ma.masked_where(~(known > 0), known), axis=0).filled(1)
        self._shift = np.where(self._low > 0, 0, typical / 10)
        self._levels = {
            j: _common_levels(projects.values[:, j]) for j in np.flatnonzero(kinds == "category")
        }
        logs = self._logs(self._filled(projects), self._indicators(projects))
        self._kept = _most_related(logs, np.log(effort))
        self._centre, spread = logs.mean(axis=0), logs.std(axis=0)
        self._spread = np.where(np.ptp(logs, axis=0) > 0, spread, 1)
        # A rare level is weak evidence; scaling its column up would hide that from shrinkage.
        self._spread[len(self._numeric) :] = 1

    def views(self, projects: Projects) -> dict[View, np.ndarray]:
        numbers, indicators = self._filled(projects), self._indicators(projects)
        logs = ((self._logs(numbers, indicators) - self._centre) / self._spread).round(DIGITS)
        views: dict[View, np.ndarray] = {
            "logs": logs[:, self._kept],
            "raw": np.hstack([numbers, indicators])[:, self._kept],
        }
        if not len(self._kept):  # nothing varies among these training projects
            views["logs"] = views["raw"] = np.ones((len(projects), 1))
        if self._cocomo:
            size, drivers = self._cocomo
            floor = np.where(self._low > 0, self._low / 10, self._shift)
            positive = np.maximum(numbers, floor)
            views["cocomo"] = np.c_[positive[:, size], positive[:, drivers].prod(axis=1)]
        if projects.own is not None:
            views["own"] = projects.own[:, None]
        return views

    def _filled(self, projects: Projects) -> np.ndarray:
        numbers = projects.values[:, self._numeric]
        numbers = np.where(np.isnan(numbers), self._median, numbers)
        # A trend in time is not carried beyond the history.
        return np.where(self._dated, np.clip(numbers, self._low, self._high), numbers)

    def _indicators(self, projects: Projects) -> np.ndarray:
        blocks = [projects.values[:, [j]] == levels for j, levels in self._levels.items()]
        return np.hstack([np.empty((len(projects), 0)), *blocks])

    def _logs(self, numbers: np.ndarray, indicators: np.ndarray) -> np.ndarray:
        shifted = np.maximum(numbers, self._low / 10) + self._shift
        return np.hstack([np.log(shifted, out=numbers.copy(), where=self._logged), indicators])


def cocomo_columns(columns: tuple[Column, ...]) -> tuple[int, list[int]] | None:
    """The positions of the size and of COCOMO 81's cost drivers, if most of them are there."""
    numeric = [(j, c.name) for j, c in enumerate(columns) if c.kind in ("number", "rating")]
    drivers = [j for j, name in numeric if cocomo.driver(name)]
    sizes = [j for j, name in numeric if _SIZE_NAME.fullmatch(name)]
    return (sizes[0], drivers) if sizes and len(drivers) > len(cocomo.MULTIPLIERS) / 2 else None


def _common_levels(codes: np.ndarray) -> np.ndarray:
    """The levels that get a column. The commonest is the reference, which also takes the rest."""
    levels, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    order = np.argsort(-counts, kind="stable")[1:_MOST_LEVELS]
    return levels[order[counts[order] > 1]]


def _most_related(matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Screen a wide table by correlation with the target (Fan and Lv 2008)."""
    varied = np.flatnonzero(np.ptp(matrix, axis=0) > 0)
    centred = matrix[:, varied] - matrix[:, varied].mean(axis=0)
    strength = np.abs((target - target.mean()) @ centred) / np.linalg.norm(centred, axis=0)
    most = min(_MOST_COLUMNS, max(2, 2 * len(target) // 3))
    return np.sort(varied[np.argsort(-strength.round(DIGITS), kind="stable")[:most]])
