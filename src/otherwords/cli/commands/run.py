import json
from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Threads, repeatable

app = command()


@app.command()
def run(
    recipe: Annotated[str, typer.Argument(metavar="RECIPE.toml", help="The stages of an experiment.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="WORK", help="The work folder. [default: runs/RECIPE-SIZE]"),
    ] = None,
    size: Annotated[
        str | None,
        typer.Option("--size", metavar="SIZE", help="Such as tiny or full. [default: quick, if it has one]"),
    ] = None,
    data: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where the data lies. [default: as the recipe says]")
    ] = None,
    changes: Annotated[list[str] | None, repeatable("--set", "STAGE.KEY=VALUE", "Change a setting.")] = None,
    until: Annotated[
        list[str] | None, repeatable("--until", "STAGE", "Run only this and what it needs.")
    ] = None,
    reuse: Annotated[
        list[str] | None,
        repeatable("--reuse", "PATTERN", "Do not rerun stages of this name or kind for new code alone."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what is cached, what would run and why.")
    ] = False,
    format: Annotated[Literal["text", "json"], typer.Option(help="The form of what is printed.")] = "text",
    prune: Annotated[
        bool, typer.Option("--prune", help="Afterwards, delete the outputs that this run did not use.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send shards to this Dask scheduler's workers.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Run a whole experiment, and print its report's path. Run it again to resume."""
    from otherwords.recipes.recipe import read_recipe
    from otherwords.recipes.runner import Runner, format_plan

    runner = Runner(read_recipe(recipe, size, changes or (), data), output, until or (), reuse or ())
    if not dry_run:
        report = runner.run(threads, scheduler, prune)
        print(json.dumps({"report": str(report)}) if format == "json" else report)
    elif format == "json":
        print(json.dumps([planned._asdict() for planned in runner.plan()]))
    else:
        print(format_plan(list(runner.plan())))
