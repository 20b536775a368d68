"""Weka's attribute-relation file format, dense or sparse."""

import re

import pandas as pd

from serank.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*,")
_NUMERIC = {"numeric", "real", "integer"}


def arff_cells(text: str) -> tuple[pd.DataFrame, list[str]]:
    """The cells as text, indexed by line, and the names of the attributes declared numeric."""
    lines = ((number, _uncommented(line)) for number, line in enumerate(text.split("\n"), 1))
    defaults: dict[str, str] = {}  # what a sparse row means by leaving an attribute out
    numeric = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            name, is_numeric, default = _attribute(line, number)
            if name in defaults:
                raise InputError(f"Line {number} declares '{name}' a second time. Rename one.")
            defaults[name] = default
            numeric += [name] * is_numeric
    rows = {number: _row(line, number, defaults) for number, line in lines if line}
    if not rows:
        raise InputError("The file has no data. ARFF needs @attribute lines, @data, then the rows.")
    return pd.DataFrame(list(rows.values()), list(rows), list(defaults), dtype=str), numeric


def _uncommented(line: str) -> str:
    code = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (code[0] if code else line).strip()


def _attribute(line: str, number: int) -> tuple[str, bool, str]:
    found = _ATTRIBUTE.match(line)
    kind = found[2].lower() if found else None
    if not found or kind not in {*_NUMERIC, "{", "string", "date"}:
        raise InputError(
            f"Line {number} is not an attribute that can be read. "
            "Write @attribute NAME, then numeric, string, date or {a, b, c}."
        )
    levels = _split(line[found.end() :].rstrip("}")) if kind == "{" else [""]
    return _unquoted(found[1]), kind in _NUMERIC, "0" if kind in _NUMERIC else _unquoted(levels[0])


def _row(line: str, number: int, defaults: dict[str, str]) -> list[str]:
    if line.startswith("{"):
        return _sparse_row(line, number, list(defaults.values()))
    values = _split(line)
    if len(values) == 1 < len(defaults):
        values = re.findall(rf"{_QUOTED}|\S+", line)
    if len(values) != len(defaults):
        raise InputError(
            f"Line {number} has {len(values)} values, but {len(defaults)} attributes are declared. "
            "Write ? for a missing value, and put quotation marks round one that holds a comma."
        )
    return list(map(_unquoted, values))


def _sparse_row(line: str, number: int, values: list[str]) -> list[str]:
    for entry in filter(None, _split(line[1:].removesuffix("}"))):
        found = re.fullmatch(r"(\d+)\s+(.+)", entry)
        if not found or int(found[1]) >= len(values):
            raise InputError(
                f"Line {number} holds '{entry}'. A sparse row needs an attribute's position, "
                f"from 0 to {len(values) - 1}, then a space and its value."
            )
        values[int(found[1])] = _unquoted(found[2])
    return values


def _split(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return _VALUE.findall(line + ",")
    return [value.strip() for value in line.split(",")]


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        escapes = {"n": "\n", "t": "\t", "r": "\r"}
        return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), value[1:-1])
    return "" if value == "?" else value
