"""What each column of a history holds, and its cells as numbers."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from serank.effort import cocomo
from serank.errors import InputError

UNSEEN = -1.0  # the code of a category that the history does not have
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"(\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/]\d\d?[-/]\d\d(\d\d)?|\d\d?\.\d\d?\.\d{4}"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d(\d\d)?|{_MONTH}( \d\d?,?)? \d{{4}})([ T]\d.*)?"
)


@dataclass(frozen=True)
class Column:
    """How to read one predictor, the same way in the history and in new projects."""

    name: str
    kind: Literal["number", "rating", "date", "category"]
    levels: tuple[str, ...] = ()
    day_first: bool | None = None

    @classmethod
    def of(cls, cells: pd.Series, category: bool = False) -> "Column":
        name, filled = str(cells.name), cells.dropna()
        if not category and not pd.api.types.is_bool_dtype(cells):
            if _are_dates(filled):
                return cls(name, "date", day_first=_day_first(filled))
            numeric = pd.to_numeric(filled, errors="coerce").notna().mean() > 0.5
            if numeric and not isinstance(cells.dtype, pd.CategoricalDtype):
                return cls(name, "number")
            rated = filled.astype(str).map(cocomo.level).notna()
            if rated.all() or (cocomo.driver(name) and rated.mean() > 0.5):
                return cls(name, "rating")
        # Levels are numbered by first appearance, so that their spelling changes nothing.
        return cls(name, "category", tuple(_labels(filled).unique()))

    def read(self, cells: pd.Series) -> np.ndarray:
        """One float for each cell, NaN where it is blank: a date in days, a category's code."""
        if self.kind == "category":
            codes = pd.Index(self.levels).get_indexer(_labels(cells))
            return np.where(cells.isna(), np.nan, codes)
        if self.kind == "date":
            return _days(cells, self.day_first)
        if self.kind == "number" and not cocomo.driver(self.name):
            return numbers(cells)
        if cocomo.driver(self.name):
            return numbers(cocomo.with_multipliers(cells.to_frame()).iloc[:, 0])
        steps = cells.astype(object).map(cocomo.level).to_numpy(dtype=float)
        return _demand(cells, steps + 1, f"a rating ({', '.join(cocomo.LEVELS)})")


def numbers(cells: pd.Series) -> np.ndarray:
    values = pd.to_numeric(cells.astype(object), errors="coerce")
    return _demand(cells, values.to_numpy(dtype=float, na_value=np.nan), "a finite number")


def rows_named(labels: Iterable[Hashable], most: int = 8) -> str:
    """Rows by their index labels, which `read_table` sets to the rows of the file."""
    names = [str(label) for label in labels]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return f"row{'s' * (len(names) > 1)} {', '.join(names[:most])}{more}"


def _demand(cells: pd.Series, values: np.ndarray, expected: str) -> np.ndarray:
    stray = cells[cells.notna().to_numpy() & ~(np.abs(values) < 1e100)]
    if len(stray):
        raise InputError(
            f"Column {cells.name!r} has {str(stray.iloc[0])!r} in {rows_named(stray.index[:1])}, "
            f"where {expected} is needed. Correct the cell, pass --missing if it marks a blank, "
            "or pass --category if the column holds codes."
        )
    return values


def _labels(cells: pd.Series) -> pd.Series:
    """One spelling for "Web" and "web.", and for a code read as 2 here and as 2.0 there."""
    text = cells.astype(str).str.normalize("NFKC").str.casefold().str.strip().str.rstrip(".")
    return text.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def _are_dates(filled: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(filled):
        return False
    return bool(filled.astype(str).str.fullmatch(_DATE).mean() > 0.5)


def _day_first(filled: pd.Series) -> bool | None:
    """Whether 01/02/2024 is in February, as far as the other dates of the column tell."""
    parts = filled.astype(str).str.extract(r"^(\d{1,2})([-/.])(\d{1,2})[-/.]").dropna()
    if (parts[0].astype(int) > 12).any() or (parts[1] == ".").any():
        return True
    return False if (parts[2].astype(int) > 12).any() else None


def _days(cells: pd.Series, day_first: bool | None) -> np.ndarray:
    text = cells.astype(str).where(cells.notna())
    year_last = text.str.match(r"\d\d?[-/.]\d", na=False).to_numpy(dtype=bool)
    day_first = _day_first(cells.dropna()) if day_first is None else day_first
    if year_last.any() and day_first is None:
        raise InputError(
            f"Column {cells.name!r} has dates such as {text[year_last].iloc[0]!r}, in which the "
            "day cannot be told from the month. Write them as 2024-01-31."
        )
    days = np.full(len(cells), np.nan)
    for rows, order in ((year_last, bool(day_first)), (~year_last, False)):
        dates = pd.to_datetime(
            text[rows], format="mixed", dayfirst=order, errors="coerce", utc=True
        )
        days[rows] = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return _demand(cells, days, "a date such as 2024-01-31")
