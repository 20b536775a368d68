"""A history of finished projects, checked for the traps that flatter an estimator."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from serank.effort import ids
from serank.effort.columns import UNSEEN, Column, numbers, rows_named
from serank.effort.leaks import find_leaks
from serank.errors import InputError, quoted

MIN_PROJECTS, MIN_UNITS = 10, 5
MAX_PROJECTS, MAX_COLUMNS, MAX_CELLS = 50_000, 500, 5_000_000


@dataclass(frozen=True)
class Projects:
    """Predictors as numbers, a row for each project, and the team's own estimates if any."""

    columns: tuple[Column, ...]
    values: np.ndarray
    own: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray) -> "Projects":
        own = None if self.own is None else self.own[rows]
        return replace(self, values=self.values[rows], own=own)


@dataclass(frozen=True)
class History:
    projects: Projects
    effort: np.ndarray
    units: np.ndarray  # rows with one code share a fold; with `time`, the codes are in its order
    unused: dict[str, str]  # why each other column is not a predictor
    group: str | None = None
    time: str | None = None
    baseline: str | None = None

    def read(self, new: pd.DataFrame) -> Projects:
        """New projects in the terms of this history. Columns match by name."""
        new = _with_text_names(new)
        needed = [column.name for column in self.projects.columns]
        needed += [self.baseline] if self.baseline else []
        if absent := [name for name in dict.fromkeys(needed) if name not in new]:
            raise InputError(
                f"The new projects lack {quoted(absent)}. Add what is missing (a blank "
                "predictor is filled from the history), or leave it out with --ignore."
            )
        if not 0 < len(new) <= MAX_PROJECTS:
            raise InputError(f"Give 1 to {MAX_PROJECTS:,} new projects, not {len(new):,}.")
        return _read(new, self.projects.columns, self.baseline)

    def outside(self, new: Projects) -> list[list[str]]:
        """For each new project, the columns in which it lies beyond all of the history.

        Dates do not count, since every new project is later than the history.
        """
        past, kinds = self.projects.values, np.array([column.kind for column in new.columns])
        beyond = (new.values < np.nanmin(past, axis=0)) | (new.values > np.nanmax(past, axis=0))
        beyond = np.where(kinds == "category", new.values == UNSEEN, beyond & (kinds != "date"))
        return [[new.columns[j].name for j in np.flatnonzero(row)] for row in beyond]


def checked_history(
    table: pd.DataFrame,
    effort: ArrayLike,
    *,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    category: Iterable[str] = (),
    group: str | None = None,
    time: str | None = None,
    baseline: str | None = None,
) -> History:
    """Sort the columns of `table` into predictors and the rest, or raise an InputError."""
    table = _with_text_names(table)
    ignore, keep, category = (_names(table, names) for names in (ignore, keep, category))
    group, time, baseline = (
        None if name is None else _names(table, [name])[0] for name in (group, time, baseline)
    )
    _check_size(table)
    if both := [name for name in ignore if name in category]:
        raise InputError(f"{quoted(both)} cannot be both ignored and a category. Choose one.")
    actual = _efforts(table, effort)
    units = _units(table, group, time)
    unused = dict.fromkeys(ignore, "ignored")
    unused |= {name: "sets the folds" for name in (group, time) if name is not None}
    columns = {n: Column.of(table[n], n in category) for n in table if n not in unused}
    for name, column in columns.items():
        if reason := _no_predictor(table[name], column, name in keep or name in category):
            unused[name] = reason
    used = tuple(column for name, column in columns.items() if name not in unused)
    if not used:
        raise InputError(
            "No column is left to estimate from. Add a measure of size, or ignore fewer columns."
        )
    projects = _read(table, used, baseline)
    _check_leaks(table, actual, projects, baseline, keep)
    for name in table:
        is_id = ids.named_as_id(table[name]) or unused.get(name) == _LOOKS_LIKE_ID
        is_text = name in columns and columns[name].kind == "category"
        if name not in keep and (is_id or is_text):
            ids.check_repeats(table[name], actual, units, is_id, by_time=time is not None)
    return History(projects, actual, units, unused, group, time, baseline)


_LOOKS_LIKE_ID = "labels the rows (--keep uses it)"


def _no_predictor(cells: pd.Series, column: Column, wanted: bool) -> str | None:
    if cells.nunique() < 2:
        return "does not vary"
    if ids.named_as_id(cells) and not (wanted and column.kind == "category"):
        return "an id"
    if column.kind in ("number", "category") and not wanted:
        return _LOOKS_LIKE_ID if ids.looks_like_id(cells, column.kind == "category") else None
    return None


def _check_leaks(
    table: pd.DataFrame,
    effort: np.ndarray,
    projects: Projects,
    baseline: str | None,
    keep: list[str],
) -> None:
    # An ignored column can still be the partner: team size is effort over an ignored duration.
    numeric = {
        n: cells.to_numpy() for n, cells in table.select_dtypes("number").astype(float).items()
    }
    read = zip(projects.columns, projects.values.T, strict=True)
    suspects = {column.name: values for column, values in read if column.kind == "number"}
    if baseline is not None and projects.own is not None:
        suspects[baseline] = projects.own
    columns = pd.DataFrame(numeric | suspects, index=range(len(table)))
    if leaks := find_leaks(columns, effort, [name for name in suspects if name not in keep]):
        lines = "".join(f"  {name!r} {sign}\n" for name, sign in leaks.items())
        raise InputError(
            f"These columns give effort away, and would make any estimator look good:\n{lines}"
            f"Add to --ignore: {shlex.join(leaks)}\n"
            "If one is truly known before a project starts, pass it to --keep instead."
        )


def _read(table: pd.DataFrame, columns: tuple[Column, ...], baseline: str | None) -> Projects:
    values = np.column_stack([column.read(table[column.name]) for column in columns])
    own = None if baseline is None else _positive(table[baseline], "The team's estimate")
    return Projects(columns, values, own)


def _efforts(table: pd.DataFrame, effort: ArrayLike) -> np.ndarray:
    values = np.asarray(effort)
    if values.shape not in ((len(table),), (len(table), 1)):
        raise InputError(f"Give one effort for each of the {len(table):,} projects.")
    name = getattr(effort, "name", None) or "effort"
    actual = _positive(pd.Series(values.ravel(), table.index, name=name), "Effort")
    if np.ptp(actual) == 0:
        raise InputError(f"Every project has the same {name!r}. Check that this is the effort.")
    return actual


def _positive(cells: pd.Series, subject: str) -> np.ndarray:
    values = numbers(cells)
    if len(bad := cells.index[~(values > 0)]):
        raise InputError(
            f"{subject} must be above zero, but {cells.name!r} is zero, negative or missing in "
            f"{rows_named(bad)}. Correct or remove {'them' if len(bad) > 1 else 'it'}."
        )
    return values


def _units(table: pd.DataFrame, group: str | None, time: str | None) -> np.ndarray:
    if group is not None and time is not None:
        raise InputError("Pass --group or --time, not both.")
    if (name := time if group is None else group) is None:
        return np.arange(len(table))
    cells = table[name]
    if cells.isna().any():
        blank = rows_named(cells.index[cells.isna()])
        raise InputError(f"{name!r} sets the folds, but is blank in {blank}. Fill it in.")
    if time is None:
        units = pd.factorize(cells)[0]
        if units.max() + 1 < MIN_UNITS:
            raise InputError(
                f"{name!r} makes only {units.max() + 1} groups; at least {MIN_UNITS} are needed. "
                "Group by a finer column."
            )
        return units
    column = Column.of(cells)
    if column.kind not in ("number", "date"):
        raise InputError(
            f"--time needs numbers, or dates such as 2024-01-31, but {name!r} has "
            f"{str(cells.iloc[0])!r}."
        )
    units = np.unique(column.read(cells), return_inverse=True)[1]
    if np.sum(units >= first_tested(units)) < MIN_PROJECTS:
        raise InputError(
            f"Fewer than {MIN_PROJECTS} projects come later in {name!r} than those needed for a "
            "first training. Use a finer time, add projects, or drop --time."
        )
    return units


def first_tested(times: np.ndarray) -> int:
    """The earliest time with enough projects before it: a third of them, and at least eight."""
    return int(np.sort(times)[max(8, len(times) // 3) - 1]) + 1


def _check_size(table: pd.DataFrame) -> None:
    rows, columns = table.shape
    if rows < MIN_PROJECTS:
        raise InputError(
            f"At least {MIN_PROJECTS} finished projects are needed to compare estimators, but "
            f"there are {rows}."
        )
    if rows > MAX_PROJECTS or columns > MAX_COLUMNS or table.size > MAX_CELLS:
        raise InputError(
            f"The history has {rows:,} rows and {columns:,} columns; the limits are "
            f"{MAX_PROJECTS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells. "
            "Use the latest projects, or remove columns."
        )


def _with_text_names(table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename(columns=str)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise InputError(f"Two columns are named {name!r}. Rename one.")
    return table


def _names(table: pd.DataFrame, given: Iterable[str]) -> list[str]:
    names = [given] if isinstance(given, str) else [str(name) for name in given]
    if unknown := [name for name in names if name not in table]:
        raise InputError(f"No column is named {unknown[0]!r}. The columns are {quoted(table)}.")
    return names
