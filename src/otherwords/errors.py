"""The errors that users are meant to see. The command line prints them without a traceback."""

from os import PathLike


class OtherwordsError(Exception):
    """Something the user can put right. The message says what happened and what to do."""


class InputError(OtherwordsError, ValueError):
    """Bad input, with its place when that is known.

    >>> str(InputError("no tab. Put one between source and target.", "corpus.tsv", 3))
    'corpus.tsv:3: no tab. Put one between source and target.'
    """

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        if self.path is None:
            return self.message if self.line is None else f"line {self.line}: {self.message}"
        name = "standard input" if str(self.path) == "-" else str(self.path)
        return f"{name}: {self.message}" if self.line is None else f"{name}:{self.line}: {self.message}"


class ModelError(InputError):
    """A stored model is missing, damaged, or from a newer release."""
