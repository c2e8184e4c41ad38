from pathlib import Path

import typer

from otherwords.cli.app import app

REFERENCE = Path(__file__).parents[2] / "docs/commands.md"


def leaves(command, *path):
    if not hasattr(command, "list_commands"):
        yield " ".join(path), command
        return
    for name in command.list_commands(None):
        yield from leaves(command.get_command(None, name), *path, name)


def squeezed(text):
    """Typer's layout changes between its releases, so only the words are compared."""
    return "".join(text.replace("\b", "").split())


def test_the_reference_has_every_command_and_option():
    sections = dict(part.split("\n", 1) for part in REFERENCE.read_text().split("\n## ")[1:])
    commands = dict(leaves(typer.main.get_command(app)))
    assert list(sections) == list(commands), "run `make docs`"
    for name, command in commands.items():
        shown = [each for each in command.params if not each.hidden]
        texts = [command.help, *(each.help or "" for each in shown)]
        texts += [option for each in shown for option in each.opts if option.startswith("-")]
        assert [text for text in texts if squeezed(text) not in squeezed(sections[name])] == [], (
            "run `make docs`"
        )
