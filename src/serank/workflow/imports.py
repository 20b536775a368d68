"""Which of the package's files a notebook depends on, so that a change reruns only those."""

import json
import re
from functools import cache
from pathlib import Path

import serank
from serank.layout import PACKAGE

_DOTTED = re.compile(r"\bserank(?:\.\w+)+")
_FROM = re.compile(r"from (serank[\w.]*) import (\([^)]*\)|.*)")


def package_files(notebook: Path) -> list[Path]:
    cells = json.loads(notebook.read_bytes())["cells"]
    waiting = _named_in("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"))
    found: set[Path] = set()
    while waiting:
        found.add(path := waiting.pop())
        waiting |= _imported_by(path) - found
    return sorted(found)


@cache
def _imported_by(path: Path) -> set[Path]:
    return _named_in(path.read_text(encoding="utf-8"))


def _named_in(code: str) -> set[Path]:
    names = _DOTTED.findall(code)
    for module, members in _FROM.findall(code):
        names += [f"{module}.{member}" for member in re.findall(r"\w+", members)]
    return {path for name in set(names) for path in _files_along(name)}


@cache
def _files_along(name: str) -> list[Path]:
    parts = serank._HOME_OF.get(name.split(".")[1], name).split(".")[1:]
    stems = [PACKAGE.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    return [p for s in stems for p in (s.with_suffix(".py"), s / "__init__.py") if p.is_file()]
