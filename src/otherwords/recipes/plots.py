"""The report's plots, as SVG."""

import io
import warnings
from typing import TYPE_CHECKING, Any

from otherwords.recipes.blocks import Bars, Lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLE: Any = {
    "svg.fonttype": "none",  # the browser has fonts for every script
    "svg.hashsalt": "otherwords",  # the same page for the same run
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}
_WIDTH_INCHES = 6.4
_LONGEST_NAME = 48


def draw(block: Lines | Bars) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of glyphs that matplotlib's font lacks, and of empty axes
        height = 0.7 + 0.26 * len(block.bars) if isinstance(block, Bars) else 2.8
        figure = Figure(figsize=(_WIDTH_INCHES, height), layout="constrained")
        axes = figure.subplots()
        _draw_bars(axes, block) if isinstance(block, Bars) else _draw_lines(axes, block)
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(stream := io.StringIO(), format="svg", metadata=no_metadata)
    return "<svg" + stream.getvalue().partition("<svg")[2]


def _brief(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _draw_bars(axes: "Axes", block: Bars) -> None:
    places = range(len(block.bars))
    axes.barh(places, [bar.value for bar in block.bars.values()], height=0.65, color="#6f9fd0")
    for place, bar in enumerate(block.bars.values()):
        if bar.interval:
            axes.plot(bar.interval, [place, place], "|-", color="#1c2733", linewidth=1)
    axes.set_yticks(places, map(_brief, block.bars))
    axes.set(xlabel=block.axis, ylim=(len(places) - 0.4, -0.6))
    axes.grid(axis="x", alpha=0.3)


def _draw_lines(axes: "Axes", block: Lines) -> None:
    lines = [
        axes.plot([x for x, _ in points], [y for _, y in points], marker=".")[0]
        for points in block.series.values()
    ]
    axes.set(xlabel=block.x, ylabel=block.y, xscale="log" if block.log_x else "linear")
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.grid(alpha=0.3)
    if len(lines) > 1:
        axes.legend(lines, map(_brief, block.series), frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
