"""Split a delimited file or a workbook into cells of text, indexed by the row that a user sees."""

import csv
import datetime
import io
import re
import unicodedata
from collections import Counter
from itertools import islice
from pathlib import Path

import pandas as pd

from serank.errors import InputError
from serank.files.numbers import is_number
from serank.files.text import read_bytes

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
MAX_COLUMNS = 2_000


def find_separator(text: str) -> str:
    """The separator that splits the first rows most evenly, and into the most numbers."""

    def merit(separator: str) -> int:
        rows = [row for row in _sample(text, separator) if len(row) > 1]
        even = max(Counter(map(len, rows)).values(), default=0)
        return len(rows) + even + sum(is_number(cell.strip()) for row in rows for cell in row)

    return max(SEPARATORS, key=merit)


def _sample(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[: csv.field_size_limit()])
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), SAMPLE_ROWS))


def delimited_grid(text: str, separator: str) -> pd.DataFrame:
    # No row can have more cells than this, so rows of any length are kept for checking.
    width = 1 + max(line.count(separator) for line in text.split("\n"))
    sampled = max(map(len, _sample(text, separator)), default=0)
    _check_width(sampled)
    width = max(width, sampled)
    try:
        grid = pd.read_csv(
            io.BytesIO((separator * (width - 1) + " \n" + text).encode()),
            sep=separator,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        row = re.search(r"(?:row|line) (\d+)", str(error))
        raise InputError(
            f'A quotation mark (") near row {row[1] if row else 1} is never closed. '
            "Close it or remove it."
        ) from None
    return _trimmed(grid.iloc[1:])


def workbook_grid(path: Path) -> tuple[pd.DataFrame, str | None]:
    """The first visible sheet that holds a table, and its name if there was a choice."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be opened as a workbook ({error}). "
            "Save it again as xlsx with no password, or as CSV."
        ) from None
    sheet = max(sheets, key=lambda sheet: (sheet.height > 1, sheet.width > 1))
    _check_width(sheet.width)
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_cell_text, row)) for row in values]
    grid = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=str)
    return _trimmed(grid), sheet.name if len(sheets) > 1 else None


def _check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has more columns than the limit of {MAX_COLUMNS:,}. Remove those that you "
            "do not need, or check that its rows and columns are not the wrong way round."
        )


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # all that a spreadsheet shows, so that what looks tied is tied
    if isinstance(value, datetime.date):
        return value.isoformat()
    return unicodedata.normalize("NFC", str(value))


def _trimmed(grid: pd.DataFrame) -> pd.DataFrame:
    padding = " \t\n\u00a0\u202f\u2009\u200b\u3000\ufeff\x1a"
    return pd.DataFrame({place: cells.str.strip(padding) for place, cells in grid.items()})
