"""Columns that name projects instead of describing them, and projects that fill several rows."""

import re
import shlex

import numpy as np
import pandas as pd

from serank.errors import InputError

_THING = "project|proj|task|ticket|issue|story|job|case|record|row|serial|order|item|entry"
_ID_NAME = re.compile(
    rf"(.* )?(id|uid|uuid|guid|identifier)|id .*|no|nr|key|index|#|unnamed \d+"
    rf"|(.* )?({_THING}) ?(id|no|nr|num|number|key|ref|#)"
)
_LABEL_NAME = re.compile(rf"({_THING})( ?(name|code|title))?|name|title|code|number|ref")
_FEWEST_REPEATS = 5


def _words(name: object) -> str:
    """A name in lower-case words: "RaisedByID" and "raised_by.id" give "raised by id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def named_as_id(cells: pd.Series) -> bool:
    """Text in a column called `project` may be a category, unless it is mostly distinct."""
    words = _words(cells.name)
    labels = pd.api.types.is_numeric_dtype(cells) or _distinct(cells)
    return bool(_ID_NAME.fullmatch(words) or (_LABEL_NAME.fullmatch(words) and labels))


def looks_like_id(cells: pd.Series, is_text: bool) -> bool:
    """Text that is mostly distinct, or whole numbers that count the rows in any order."""
    if is_text:
        return _distinct(cells) and cells.nunique() > 8
    values = pd.to_numeric(cells, errors="coerce")
    counts = values.notna().all() and values.is_unique and (values % 1 == 0).all()
    return bool(counts and values.max() - values.min() < 1.25 * len(values))


def _distinct(cells: pd.Series) -> bool:
    return bool(cells.nunique() > cells.count() / 2)


def check_repeats(
    cells: pd.Series, effort: np.ndarray, units: np.ndarray, is_id: bool, by_time: bool
) -> None:
    """Refuse a project whose rows could fall on both sides of a fold.

    Rows with the same code in `units` always stay together. Where most repeats of an id have one
    effort, they are one project. Any other column needs much stronger evidence.
    """
    rows = pd.DataFrame({"key": cells.to_numpy(), "effort": effort, "unit": units})
    counts = rows.groupby("key", sort=False).nunique()
    split = counts[counts["unit"] > 1]
    same = split.index[split["effort"] == 1]
    if is_id and _distinct(cells):
        repeated = len(same) > 0 and len(same) >= len(split) / 2
    else:
        repeated = len(same) >= max(_FEWEST_REPEATS, 0.9 * len(split))
    if repeated:
        remedy = "Merge them, or in place of --time pass" if by_time else "Pass"
        name = shlex.quote(str(cells.name))
        raise InputError(
            f"{len(same):,} value{'s' * (len(same) > 1)} of {cells.name!r} (such as {same[0]}) "
            "fill several rows with the same effort, so a model would be tested on a project "
            f"that it was trained on. {remedy} --group {name} to hold such rows together. "
            f"If they are separate projects, pass --keep {name}."
        )
