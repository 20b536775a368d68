"""Result tables as CSV and LaTeX, in which a name stays text whatever it holds."""

import re
from typing import Any

import pandas as pd

_FORMULA_START = re.compile(r"[=+\-@\t\r]")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"[": "{[}", "*": "{*}"}  # after a line break these would be read as its options
)


def as_columns(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """The table with a named index as its first column, and an unnamed one dropped."""
    frame = table.to_frame() if isinstance(table, pd.Series) else table
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)


def to_csv(table: pd.DataFrame) -> str:
    """Ten significant digits, and an apostrophe before text that a spreadsheet would run."""
    guarded = table.rename(columns=_guarded)
    for position, (_, column) in enumerate(table.items()):
        if pd.api.types.is_float_dtype(column) and column.abs().max() >= 1e10:
            guarded.isetitem(position, column.astype(object))  # long ids keep every digit
        elif not pd.api.types.is_numeric_dtype(column):
            guarded.isetitem(position, column.astype(object).map(_guarded))
    return guarded.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell


def shown(cell: Any, digits: int) -> str:
    """A cell for reading: `digits` decimals, but never a small number rounded away to 0."""
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    if not pd.api.types.is_float(cell):
        return str(cell)
    if 0 < abs(cell) < 10.0 ** -(digits - 1) and digits > 1 and cell != round(cell, digits):
        return f"{cell:.2g}"
    return f"{cell:,.0f}" if abs(cell) >= 10_000 else f"{cell:z.{digits}f}"


def to_latex(table: pd.DataFrame, digits: int) -> str:
    """A tabular environment for the booktabs package."""
    layout = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    header, *body = (
        " & ".join(shown(cell, digits).translate(_LATEX) for cell in row) + r" \\"
        for row in (table.columns, *table.itertuples(index=False, name=None))
    )
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
