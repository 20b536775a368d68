"""Markdown with equations, as HTML that needs no script."""

from collections.abc import Mapping
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _mathml(latex: str, options: Mapping[str, Any]) -> str:
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    # latex2mathml sets these two as letters, with no space beside them.
    mathml = mathml.replace("<mi>&#x0007E;</mi>", "<mo>&#x223C;</mo>")
    return mathml.replace("<mi>log</mi>", '<mo lspace="0" rspace="0.17em">log</mo>')


# Raw HTML is off, so that whatever a user's text holds is shown and never run.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True)
    .use(anchors_plugin, min_level=2, max_level=3)
)


def render(markdown: str) -> str:
    return _MARKDOWN.render(markdown)
