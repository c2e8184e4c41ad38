"""One self-contained HTML page for a run."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import jinja2
from markupsafe import Markup

from otherwords.files.atomic import write_text
from otherwords.recipes.blocks import Estimate
from otherwords.recipes.clock import duration
from otherwords.recipes.plots import draw
from otherwords.recipes.recipe import Recipe
from otherwords.recipes.store import Record


def _is_figure(cell: object) -> bool:
    return isinstance(cell, int | float | Estimate)


def _figure(value: float) -> str:
    """
    >>> [_figure(value) for value in (12000, 12000.5, 25.34, 0.4712)]
    ['12,000', '12,000.50', '25.34', '0.471']
    """
    return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}" if abs(value) < 1 else f"{value:,.2f}"


def write_report(recipe: Recipe, records: Mapping[str, Record], path: Path) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "duration": duration,
        "figure": _figure,
        "shown_as": format,
        "drawn": lambda block: Markup(draw(block)),
    }
    environment.tests |= {"figure": _is_figure, "estimate": lambda cell: isinstance(cell, Estimate)}
    page = environment.get_template("report.html").render(
        recipe=recipe,
        stages=[(recipe.steps[name], record) for name, record in records.items()],
        records=list(records.values()),
        release=version("otherwords"),
    )
    with write_text(path) as stream:
        stream.write(page)
