"""The limits on rankings, and the checks that turn a caller's values into clean arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from serank.errors import InputError

MAX_ITEMS = 1_000
MAX_RANKINGS = 1_000_000
MAX_PLACINGS = 30_000_000  # items placed, summed over the rows
MAX_TOTAL_COUNT = 10**9
_NUMBER_LIKE = r"\s*[-+$£€]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*%?"


def check_size(rows: int, items: int, placings: int = 0) -> None:
    """Refuse data that is empty or beyond the limits."""
    if rows == 0:
        raise InputError("There are no rankings. Give at least one row.")
    if items < 2:
        raise InputError(f"A ranking needs at least two items, and there are {items}. Add more.")
    if items > MAX_ITEMS:
        raise InputError(
            f"There are {items:,} items, and the limit is {MAX_ITEMS:,}. Leave out the rarest."
        )
    if rows > MAX_RANKINGS:
        raise InputError(
            f"There are {rows:,} rankings, and the limit is {MAX_RANKINGS:,}. "
            "Merge equal rankings and give their counts, or use a sample."
        )
    if placings > MAX_PLACINGS:
        raise InputError(
            f"The rankings place {placings:,} items in all, and the limit is {MAX_PLACINGS:,}. "
            "Merge equal rankings and give their counts, or use a sample."
        )


def name_of(item: Any) -> str:
    """An item's name as text. Blanks turn a column's 3 into 3.0, which is still item 3."""
    return str(int(item)) if isinstance(item, float) and item.is_integer() else str(item)


def unique_names(items: Iterable[Any]) -> list[str]:
    names = pd.Index([name_of(item) for item in items])
    if names.has_duplicates:
        repeated = names[names.duplicated()][0]
        raise InputError(f"Two items are named {repeated!r}. Give each a name of its own.")
    return list(names)


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with any columns of text that hold no number moved to the index, as row labels."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Expected a DataFrame with one column for each item, not {type(frame).__name__}. "
            "Wrap the values in pandas.DataFrame."
        )
    is_label = np.array([_holds_labels(column) for _, column in frame.items()], dtype=bool)
    if not is_label.any():
        return frame
    text = frame.loc[:, is_label]
    labels = pd.MultiIndex.from_frame(text) if text.shape[1] > 1 else pd.Index(text.iloc[:, 0])
    if labels.has_duplicates:
        raise InputError(
            f"The label {labels[labels.duplicated()][0]!r} is repeated in column "
            f"{', '.join(map(str, text.columns))}. If such rows are independent, drop the column. "
            "If they repeat one comparison, pass it to hierarchical_plackett_luce as the groups."
        )
    return frame.loc[:, ~is_label].set_axis(labels)


def _holds_labels(column: pd.Series) -> bool:
    if column.dtype.kind in "biufcm":
        return False
    text = column.dropna().astype(str)
    # Scores such as "0,5" or "90%" must be refused as numbers, not dropped as labels.
    return len(text) > 0 and not text.str.fullmatch(_NUMBER_LIKE).any()


def numbers(frame: pd.DataFrame) -> np.ndarray:
    """The cells of a table with one column for each item."""
    check_size(*frame.shape)
    return finite(frame)


def finite(frame: pd.DataFrame) -> np.ndarray:
    """The cells as finite floats, with NaN for blanks."""
    values = np.empty(frame.shape)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biuf":
            column = _without_words(column)
        values[:, position] = column.to_numpy(dtype=float, na_value=np.nan)
    refuse_cells(frame, np.isinf(values), "is not finite. Give a number, or leave it blank.")
    return values


def _without_words(column: pd.Series) -> pd.Series:
    parsed = pd.to_numeric(column.astype(str), errors="coerce")
    refuse_cells(
        column.to_frame(),
        (parsed.isna() & column.notna()).to_numpy()[:, None],
        "is not a number. Correct it, or move a column of labels to the index.",
    )
    return parsed


def refuse_cells(frame: pd.DataFrame, faulty: np.ndarray, complaint: str) -> None:
    """Raise an InputError that names the first faulty cell, if there is one."""
    if faulty.any():
        row, column = np.unravel_index(faulty.argmax(), faulty.shape)
        raise InputError(
            f"Row {frame.index[row]}, column {frame.columns[column]}: "
            f"{name_of(frame.iat[row, column])} {complaint}"
        )


def whole_counts(counts: Any, labels: pd.Index) -> np.ndarray:
    """How often each row was observed, matched to the rows by position."""
    if counts is None:
        return np.ones(len(labels), dtype=np.int64)
    if np.shape(counts) != (len(labels),):
        raise InputError(
            f"There are {len(labels):,} rankings but {np.size(counts):,} counts. "
            "Give a list with one count for each ranking."
        )
    given = pd.DataFrame({"count": np.asarray(counts)}, index=labels)
    values = pd.to_numeric(given["count"], errors="coerce").to_numpy(float, na_value=np.nan)
    whole = np.isfinite(values) & (values >= 0) & (values == np.floor(values))
    refuse_cells(given, ~whole[:, None], "is not a count. Give a whole number, 0 or more.")
    if not 0 < values.sum() <= MAX_TOTAL_COUNT:
        raise InputError(
            f"The counts add up to {values.sum():,.0f}, and must add up to between 1 and "
            f"{MAX_TOTAL_COUNT:,}. Check that they say how often each ranking was given."
        )
    return values.astype(np.int64)
