"""What a notebook shows its reader and saves for them."""

import os
import platform
import sys
import warnings
from html import escape
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from serank.files.writing import as_columns, shown, to_csv, to_latex
from serank.plots import theme
from serank.report.text import plain

_LIBRARIES = ("serank", "numpy", "pandas", "scipy", "numba", "sklearn", "pymc", "nutpie", "arviz")
_NOT_MATHS = "mathjax_ignore tex2jax_ignore"
_MAX_COLUMNS = 20
_MAX_LATEX_CELLS = 20_000


class Chapter:
    """Shows prose, tables and figures, and saves the named ones in the folder `out`."""

    def __init__(self, out: str | Path) -> None:
        # serank points this at a staging folder, so that a failed run replaces nothing.
        self._folder = Path(os.environ.get("SERANK_STAGING", out))
        self._folder.mkdir(parents=True, exist_ok=True)
        theme.apply()
        waiting = {"text/markdown": "*The answer appears here when the notebook has run.*"}
        self._answer = display(waiting, raw=True, display_id=True)

    def path(self, name: str) -> Path:
        return self._folder / name

    def say(self, markdown: str) -> None:
        display(_prose(markdown), raw=True)

    def answer(self, markdown: str) -> None:
        """Put the answer at the top of the notebook, although it is known only at the end."""
        self._answer.update(_prose(markdown), raw=True, metadata={"answer": True})

    def save(self, table: pd.DataFrame | pd.Series, name: str, digits: int = 3) -> None:
        """Write the table as CSV and, if it could fit in a document, as LaTeX."""
        frame = as_columns(table)
        self.path(f"{name}.csv").write_text(to_csv(frame), encoding="utf-8", newline="")
        if frame.size <= _MAX_LATEX_CELLS:
            self.path(f"{name}.tex").write_text(to_latex(frame, digits), encoding="utf-8")

    def table(
        self,
        table: pd.DataFrame | pd.Series,
        name: str | None = None,
        caption: str = "",
        rows: int = 30,
        digits: int = 3,
    ) -> None:
        """Show the first `rows` rows under a Markdown caption, and save all if `name` is given."""
        if name:
            self.save(table, name, digits)
        frame = as_columns(table)
        part = frame.iloc[:rows, :_MAX_COLUMNS]
        cuts = [
            f"The first {kept} of {whole:,} {what} are shown."
            for kept, whole, what in zip(part.shape, frame.shape, ("rows", "columns"), strict=True)
            if kept < whole
        ]
        self._caption(" ".join([caption, *cuts]), name and f"{name}.csv")
        display({"text/html": _html(part, digits)}, raw=True)

    def figure(self, fig: Figure, name: str, caption: str = "") -> None:
        """Show the figure above a Markdown caption, and save it as PNG and PDF."""
        png = self.path(f"{name}.png")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            fig.savefig(png, metadata={"Software": None})
            fig.set_layout_engine("none")  # the layout is settled, and is slow to repeat
            fig.savefig(self.path(f"{name}.pdf"), metadata={"CreationDate": None})
        size = {"image/png": {"width": round(fig.get_figwidth() * 100)}}
        display({"image/png": png.read_bytes(), "text/plain": name}, raw=True, metadata=size)
        self._caption(caption, png.name)

    def versions(self) -> None:
        used = [
            name.replace("sklearn", "scikit-learn") for name in _LIBRARIES if name in sys.modules
        ]
        python = ".".join(platform.python_version_tuple()[:2])
        self._caption(f"Run with Python {python}, {', '.join(f'{n} {version(n)}' for n in used)}.")

    def _caption(self, markdown: str, file: str | None = None) -> None:
        text = f"{markdown} ({plain(file)})" if file else markdown
        if text.strip():
            display(_prose(text.strip()), raw=True, metadata={"caption": True})


def _prose(markdown: str) -> dict[str, str]:
    bundle = {"text/markdown": markdown}
    # JupyterLab reads even an escaped $ or \( as the start of an equation, unless told otherwise.
    if "\\$" in markdown or "\\\\" in markdown:
        from serank.report.markdown import render

        bundle["text/html"] = f'<div class="{_NOT_MATHS}">{render(markdown)}</div>'
    return bundle


def _html(frame: pd.DataFrame, digits: int) -> str:
    sides = ["right" if pd.api.types.is_numeric_dtype(kind) else "left" for kind in frame.dtypes]

    def row(cells: tuple, tag: str) -> str:
        return "".join(
            f'<{tag} style="text-align:{side}">{escape(shown(cell, digits))}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    header = row(tuple(frame.columns), "th").replace("_", "_<wbr>")
    body = "\n".join(f"<tr>{row(r, 'td')}</tr>" for r in frame.itertuples(index=False, name=None))
    return (
        f'<table class="{_NOT_MATHS}">\n'
        f"<thead><tr>{header}</tr></thead>\n"
        f"<tbody>\n{body}\n</tbody>\n</table>"
    )
