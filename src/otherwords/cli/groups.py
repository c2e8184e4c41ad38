"""Command groups whose commands are the modules of a package, imported only when they are needed."""

import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup


def command(help: str | None = None, **options: Any) -> typer.Typer:
    """The `app` of a command's module."""
    return typer.Typer(
        help=help, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options
    )


def group(package: str, help: str) -> typer.Typer:
    """An `app` with one subcommand for each module of `package`."""

    class ModuleGroup(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return [module.name for module in pkgutil.iter_modules(import_module(package).__path__)]

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name not in self.list_commands(ctx):
                return None
            found = typer.main.get_command(import_module(f"{package}.{cmd_name}").app)
            found.name = cmd_name
            return found

    app = command(help, cls=ModuleGroup, no_args_is_help=True)
    app.callback()(lambda: None)
    return app
