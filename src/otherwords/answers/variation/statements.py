"""The outer shape of a rule file: statements that start at the margin, each with its indented lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_text

_COMMENT = re.compile(r'^((?:[^"#]|"(?:[^"\\]|\\.)*")*)#.*')


@dataclass
class Statement:
    keyword: str
    head: str
    path: StrPath
    line: int
    body: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        """All that follows the keyword, as one line."""
        return " ".join([self.head, *(text for _, text in self.body)])

    def halves(self, separator: str, example: str) -> tuple[str, str]:
        left, found, right = self.text.partition(separator)
        if not (found and left.strip() and right.strip()):
            raise InputError(f"cannot read this {self.keyword}. Write it like: {self.keyword} {example}")
        return left.strip(), right.strip()

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Give errors raised inside this statement's place."""
        try:
            yield
        except InputError as error:
            raise error if error.path else InputError(error.message, self.path, line or self.line) from None


def read_statements(path: StrPath) -> list[Statement]:
    statements: list[Statement] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        # Word processors curl the quotes that an author types.
        line = line.replace("“", '"').replace("”", '"') if '"' not in line else line
        text = (_COMMENT.sub(r"\1", line) if "#" in line else line).strip()
        if not text:
            continue
        if line[0].isspace() and statements:
            statements[-1].body.append((number, text))
        else:
            keyword, *head = text.split(maxsplit=1)
            statements.append(Statement(keyword.lower(), "".join(head), path, number))
    return statements
