"""Find the table in a grid of cells: below any title, and above any footnote or total."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from serank.errors import InputError
from serank.files.numbers import Column, cell_error, is_number

MARGIN = 50  # rows searched for a title or a footer
_TOTAL = re.compile(r"(grand )?(totals?|totale?|totaal|summe|gesamt):?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(sum|average|avg\.?|mean|mittelwert|moyenne|media|promedio):?", re.IGNORECASE
)


def find_table(grid: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The rows of data under their column names, and the other rows that were not empty."""
    filled = grid.ne("").to_numpy(bool)
    if not filled.any():
        raise InputError("The file is empty. It needs a row of column names, then the data.")
    if not filled.any(axis=1).all():
        grid = grid[filled.any(axis=1)]
    start = _header_position(grid.head(MARGIN))
    header, body = grid.iloc[start], grid.iloc[start + 1 :]
    if len(body) and not "".join(body.iloc[0]).strip("-–—=_"):  # a rule under the names
        body = body.iloc[1:]
    body = body.drop(_repeated_headers(body, header))
    body = body.iloc[: len(body) - _footer_length(body)]
    if body.empty:
        raise InputError("The file has column names but no data. Add rows below the names.")
    return _named(body, header), grid.index.difference(body.index).drop(header.name).tolist()


def _has_number(row: Iterable[str]) -> bool:
    return any(map(is_number, row))


def _names_recur(rows: np.ndarray, least: int) -> bool:
    """Whether cells of the first row turn up in other, different rows."""
    others = rows[(rows != rows[0]).any(axis=1)]
    return len(set(rows[0]) & set(others.flat) - {""}) >= least


def _header_position(top: pd.DataFrame) -> int:
    cells = top.to_numpy()
    set_apart = len(top) > 2 and (
        cells[0, 0].startswith("# ") or top.index[1] - top.index[0] > top.index[2] - top.index[1]
    )
    if set_apart and not _has_number(cells[1]) and _has_number(cells[2:].flat):
        return 1 + _header_position(top.iloc[1:])
    filled = cells != ""
    # The first column may go unnamed, and a column that one row alone fills belongs to a title.
    named = filled[:, filled.sum(axis=0) > 1][:, 1:]
    first, fullest = int(named.any(axis=1).argmax()), int(named.sum(axis=1).argmax())
    if first and not _has_number(cells.flat) and _names_recur(cells[first:], 2):
        return first - 1  # one name heads ballots that the separator has split
    after_gap = top.index[fullest] - top.index[fullest - 1] > 1
    above_numbers = any(map(_has_number, cells[fullest + 1 : fullest + 3]))
    all_words = not _has_number(cells[fullest])
    return fullest if all_words and (after_gap or above_numbers) else first


def _repeated_headers(body: pd.DataFrame, header: pd.Series) -> pd.Index:
    """Files that were joined end to end repeat their column names."""
    if all(map(is_number, header[header != ""])):
        return body.index[:0]
    for place, name in header.items():
        if len(body):
            body = body[body[place] == name]
    return body.index


def _footer_length(body: pd.DataFrame) -> int:
    """Count the notes and totals at the foot."""
    top, tail = body.head(MARGIN).to_numpy(), body.tail(MARGIN)
    cells, gaps = tail.to_numpy(), np.flatnonzero(np.diff(tail.index) > 1) + 1
    if not _has_number(top.flat):  # a short row may be a ballot, unless it is set apart and new
        apart = len(gaps) == 1 and not (cells[gaps[0] :, 1:] != "").any()
        return len(cells) - int(gaps[0]) if apart and not _names_recur(cells[::-1], 1) else 0
    first = int((top != "").any(axis=0).argmax())
    end = next((gap for gap in gaps if not any(map(_has_number, cells[gap:]))), len(cells))
    while end > 1:
        label, *rest = cells[end - 1, first:]
        is_note = not any(rest) and not is_number(label) and _has_number(top[:, first + 1 :].flat)
        rows = body.iloc[: len(body) - len(cells) + end, first:]
        if not (is_note or _TOTAL.fullmatch(label) or _SUMMARY.fullmatch(label) and _sums_up(rows)):
            break
        end -= 1
    return len(cells) - int(end)


def _sums_up(rows: pd.DataFrame) -> bool:
    """Whether the last row is the mean or sum of the data. "Mean" is also a method's name."""
    is_data = ~rows.iloc[:, 0].str.fullmatch(f"{_TOTAL.pattern}|{_SUMMARY.pattern}", case=False)
    for _, cells in rows.items():
        column = Column(cells)
        if is_number(cells.iloc[-1]) and not column.is_word.any():
            values = column.values()
            rounding = 0.51 * 10.0 ** -len(re.sub(r"^[^.,]*.?", "", cells.iloc[-1]))
            summaries = values[is_data].agg(["mean", "sum"])
            if not np.isclose(summaries, values.iloc[-1], 1e-9, rounding).any():
                return False
    return True


def _named(body: pd.DataFrame, header: pd.Series) -> pd.DataFrame:
    used = [place for place, name in header.items() if name or body[place].ne("").any()]
    if all(map(is_number, [*header[used], *body[used].iloc[0]])):
        raise InputError(
            f"Row {header.name} holds numbers where the column names should be. "
            "Add a row of names above it, or put a letter in the names."
        )
    names = [" ".join(header[place].split()) or f"column {place + 1}" for place in used]
    table = body[used].set_axis(names, axis=1)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise InputError(f"Row {header.name} names two columns '{name}'. Rename or remove one.")
    for place, name in zip(used[1:], names[1:], strict=True):
        if not header[place] and Column(table[name]).is_numeric:
            raise cell_error(
                table[name][table[name] != ""],
                f"but row {header.name} gives that column no name. Name it or, if a separator "
                "inside a value has split it in two, put that value in quotation marks.",
            )
    return table
