"""One colour-blind-safe look for every figure."""

from typing import Any

import matplotlib as mpl
from matplotlib import font_manager, ticker
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours: blue, vermilion, green, orange, purple, sky blue, grey, yellow.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#666666", "#F0E442"]

# Tried in turn for any character that the first lacks.
_FONTS = [
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial Unicode MS",
]


def apply() -> None:
    installed = set(font_manager.fontManager.get_font_names())
    settings: Any = {
        "axes.axisbelow": True,
        "axes.edgecolor": "#555555",
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10.5,
        "font.family": [font for font in _FONTS if font in installed],
        "font.size": 10,
        "grid.color": "#E5E5E5",
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "savefig.dpi": 150,
        "text.parse_math": False,  # a name such as a_b$ is text
    }
    mpl.rcParams.update(settings)


def figure(width: float = 7, height: float = 4, *grid: int, **options: Any) -> tuple[Figure, Any]:
    """A themed figure, sized in inches, and its axes; the rest goes to `Figure.subplots`."""
    apply()
    fig = Figure(figsize=(width, height), layout="constrained")
    return fig, fig.subplots(*grid, **options)


def label(name: object, width: int = 30) -> str:
    """A name on one line, shortened in the middle because similar names differ at the end."""
    text = " ".join(str(name).split())
    tail = width // 3
    return text if len(text) <= width else f"{text[: width - tail - 1]}…{text[-tail:]}"


def log_axis(axis: Axis) -> None:
    """Put an axis on a log scale, with plain numbers where matplotlib would use mathtext."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]

    def number(value: float, _: int | None = None) -> str:
        return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.3g}"

    def minor_number(value: float, _: int | None) -> str:
        low, high = sorted(axis.get_view_interval())
        digits = "23456789" if high / low < 4 else "25" if high / low < 150 else ""
        return number(value) if f"{value:e}"[0] in digits or high / low < 2 else ""

    axis.set_major_formatter(ticker.FuncFormatter(number))
    axis.set_minor_formatter(ticker.FuncFormatter(minor_number))
