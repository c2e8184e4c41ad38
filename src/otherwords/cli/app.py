"""The `otherwords` command: messages, exit codes and the top-level options."""

import logging
import os
import sys
from typing import Annotated

import typer

from otherwords import progress
from otherwords.cli.groups import group
from otherwords.errors import OtherwordsError
from otherwords.files.atomic import NO_ROOM

BAD_INPUT = 2

app = group("otherwords.cli.commands", "Answer sets for language courses, SQL responses, and translation.")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"otherwords {version('otherwords')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show only warnings and errors.")] = False,
) -> None:
    logging.getLogger("otherwords").setLevel(logging.WARNING if quiet else logging.INFO)


class _StandardError(logging.Handler):
    """Looks `sys.stderr` up for each message, since progress bars replace it while they are drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    if "OMP_WAIT_POLICY" not in os.environ:
        # torch's threads would spin for milliseconds between operations, which is ruinous on shared cores.
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    logger, handler = logging.getLogger("otherwords"), _StandardError()
    logger.addHandler(handler)
    try:
        with progress.bars():
            app(arguments, prog_name="otherwords")
    except OtherwordsError as error:
        _fail(str(error))
    except OSError as error:
        _fail(_system_message(error))
    except MemoryError:
        _fail("out of memory. Use less data at a time, fewer threads, or a larger machine.")
    finally:
        logger.removeHandler(handler)


def _system_message(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno in NO_ROOM:  # every named output says so itself
        return f"{error.strerror}, for standard output or temporary files. Make room, or set TMPDIR."
    return str(error.strerror or error)


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(BAD_INPUT)
