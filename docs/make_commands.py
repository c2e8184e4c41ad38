"""Print docs/commands.md, from the commands' own help. `make docs` saves it."""

from collections.abc import Iterator

import typer

from otherwords.cli.app import app

INTRODUCTION = """# Commands

This page is each command's `--help`; `make docs` rewrites it. [formats.md](formats.md) lists the files.

- `-i` and `-o` default to standard input and output, and an `-o` that names an input is refused.
- Results go to standard output; messages and progress bars to standard error. `otherwords -q` hides messages.
- The exit code is 0 on success, 1 when a check or a record failed, and 2 on bad input or usage.
- `M` is a model folder, a Hugging Face model name, or `builtin`.
"""


def helps(context: typer.Context) -> Iterator[tuple[str, str]]:
    command = context.command
    if not hasattr(command, "list_commands"):
        yield context.command_path.removeprefix("otherwords "), context.get_help()
        return
    for name in command.list_commands(context):
        yield from helps(typer.Context(command.get_command(context, name), context, name))


def page() -> str:
    root = typer.Context(typer.main.get_command(app), info_name="otherwords", terminal_width=110)
    found = dict(helps(root))
    contents = " · ".join(f"[`{name}`](#{name.replace(' ', '-')})" for name in found)
    sections = (f"## {name}\n\n```text\n{text}\n```\n" for name, text in found.items())
    return "\n".join([INTRODUCTION, contents + "\n", *sections])


if __name__ == "__main__":
    print(page(), end="")
