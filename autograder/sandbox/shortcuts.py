"""Quicker ways to the same results, for the two things on which IPython spends most time."""

import re
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.pylabtools import print_figure

_MAY_BE_IPYTHON = re.compile(r"^\s*[%!,;/]|=\s*[%!]|\?", re.MULTILINE)


class QuickTransformer(TransformerManager):
    """Splits a cell into tokens only if it may hold a magic, a shell command or a call for help."""

    def do_token_transforms(self, lines: list[str]) -> list[str]:
        if _MAY_BE_IPYTHON.search("".join(lines)):
            return super().do_token_transforms(lines)
        return lines


def as_png(figure: Any) -> Any:
    """Matplotlib draws a figure once to measure it and again to save it. Plain axes need one."""
    import matplotlib

    margins: Any = "tight"
    is_plain = all(axes.name == "rectilinear" for axes in figure.axes)
    if figure.axes and is_plain and figure.get_layout_engine() is None:
        margins = figure.get_tightbbox().padded(matplotlib.rcParams["savefig.pad_inches"])
    return print_figure(figure, "png", bbox_inches=margins, base64=True)


def draw_figures_once(shell: Any) -> None:
    from matplotlib.figure import Figure
    from matplotlib_inline.backend_inline import flush_figures

    # After a cell, pyplot draws each open figure for no screen. So show and close them first.
    shell.events.callbacks["post_execute"].sort(key=lambda callback: callback is not flush_figures)
    shell.display_formatter.formatters["image/png"].for_type(Figure, as_png)
