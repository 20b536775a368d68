"""The effort multipliers of COCOMO 81 (Boehm 1981, Software Engineering Economics)."""

import re

import pandas as pd

from serank.errors import InputError

LEVELS = ("very low", "low", "nominal", "high", "very high", "extra high")

# One value for each level; None where Boehm defines none.
MULTIPLIERS = {
    "rely": (0.75, 0.88, 1.0, 1.15, 1.40, None),
    "data": (None, 0.94, 1.0, 1.08, 1.16, None),
    "cplx": (0.70, 0.85, 1.0, 1.15, 1.30, 1.65),
    "time": (None, None, 1.0, 1.11, 1.30, 1.66),
    "stor": (None, None, 1.0, 1.06, 1.21, 1.56),
    "virt": (None, 0.87, 1.0, 1.15, 1.30, None),
    "turn": (None, 0.87, 1.0, 1.07, 1.15, None),
    "acap": (1.46, 1.19, 1.0, 0.86, 0.71, None),
    "aexp": (1.29, 1.13, 1.0, 0.91, 0.82, None),
    "pcap": (1.42, 1.17, 1.0, 0.86, 0.70, None),
    "vexp": (1.21, 1.10, 1.0, 0.90, None, None),
    "lexp": (1.14, 1.07, 1.0, 0.95, None, None),
    "modp": (1.24, 1.10, 1.0, 0.91, 0.82, None),
    "tool": (1.24, 1.10, 1.0, 0.91, 0.83, None),
    "sced": (1.23, 1.08, 1.0, 1.04, 1.10, None),
}

_SPELLINGS = (
    "verylow vlow vlo vl",
    "low lo l",
    "nominal nom n normal average avg medium med",
    "high hi h",
    "veryhigh vhigh vhi vh",
    "extrahigh extremelyhigh exhigh xhigh ehigh xhi xh eh",
)
_LEVEL_OF = {word: level for level, words in enumerate(_SPELLINGS) for word in words.split()}


def driver(column: object) -> str | None:
    """The cost driver that a column's name stands for, in any case, or None."""
    name = str(column).strip().lower()
    return name if name in MULTIPLIERS else None


def level(rating: object) -> int | None:
    """The position in `LEVELS` of a rating such as "Very_High", "v. high" or "VH", or None."""
    return _LEVEL_OF.get(re.sub(r"[\s_.-]", "", str(rating).lower()))


def with_multipliers(projects: pd.DataFrame) -> pd.DataFrame:
    """A copy in which the ratings of each cost driver are replaced by Boehm's multipliers.

    Blanks and numbers stay as they are. So does a column with no rating in it, since `time`,
    `data` and `tool` are ordinary names too. A stray word among ratings is an InputError.
    """
    converted = projects.copy()
    for name, column in projects.items():
        if (known := driver(name)) and any(level(cell) is not None for cell in column.unique()):
            converted[name] = _multipliers(column, known)
    return converted


def _multipliers(ratings: pd.Series, name: str) -> pd.Series:
    # A rating beyond the end of a driver's scale counts as that end.
    scale = pd.Series(MULTIPLIERS[name], dtype=float).ffill().bfill()
    cells = ratings.astype(object)
    values = cells.map(level).map(scale).fillna(pd.to_numeric(cells, errors="coerce"))
    stray = cells[values.isna() & cells.notna()]
    if len(stray):
        raise InputError(
            f"Column {ratings.name!r} holds COCOMO ratings, but {stray.iloc[0]!r} is not one. "
            f"Use one of: {', '.join(LEVELS)}."
        )
    return values.astype(float)
