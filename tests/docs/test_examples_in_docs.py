"""The docs' examples, page by page, in a folder that has `examples/` and `recipes/`.

`console` blocks are run, and must print what they show (`...` stands for anything). `python` blocks are run.
`sh` and `py` blocks need the reader's own files, so only their options, or their syntax, are checked.
"""

import ast
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from otherwords.cli.app import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
ENDLESS = re.compile(r"\botherwords (review|serve|mcp)\b")
SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>"}
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return [block for block in BLOCK.findall(page.read_text()) if block[0] in languages]


def run_session(text):
    for command, shown in PROMPTED.findall(text):
        if ENDLESS.search(command):
            continue
        done = subprocess.run(
            command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        # A transcript may show a failed check. It need not show that kernels were compiled.
        assert done.returncode == 0 or shown.strip(), f"{command}\n{done.stdout}"
        printed = re.sub(r"(?m)^Compiling .*\n", "", done.stdout)
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), f"{command}\n{printed}"


def run_python(text, names):
    if not text.startswith(">>>"):
        exec(text, names)
        return
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed == 0
    names.update(test.globs)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console", "python")], ids=lambda p: p.name)
def test_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    for name in ("examples", "recipes"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "120")
    names = {"__name__": "example"}
    for language, text in blocks(page, "console", "python"):
        run_session(text) if language == "console" else run_python(text, names)


def command_lines(page):
    """The arguments of each `otherwords` in the page's shell blocks."""
    for language, text in blocks(page, "sh", "console"):
        lines = [line for line, _ in PROMPTED.findall(text)] if language == "console" else [text]
        for line in "\n".join(lines).replace("\\\n", " ").splitlines():
            if "otherwords " in line and "pip " not in line:
                words = shlex.split(line, comments=True)
                for start in (index + 1 for index, word in enumerate(words) if word == "otherwords"):
                    ends = (index for index in range(start, len(words)) if words[index] in SHELL_OPERATORS)
                    yield words[start : next(ends, None)]


@each_page
def test_commands_and_options_exist(page):
    for words in command_lines(page):
        command, options = typer.main.get_command(app), {"--help"}
        for word in words:
            options |= {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
            if re.match(r"--?[a-z][\w-]*(=|$)", word):
                assert word.split("=")[0] in options, words
            elif hasattr(command, "get_command"):
                command = command.get_command(None, word)
                assert command, words


@each_page
def test_fragments_are_python(page):
    for _, text in blocks(page, "py"):
        assert ast.parse(text).body


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
