"""One row of a course: what the author says about a prompt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from otherwords.errors import InputError


@dataclass(frozen=True, slots=True)
class CourseRow:
    """A prompt with its references. All texts are plain: their brackets have been expanded.

    `keep` has the words or phrases that the drill is about, and `wrong` the answers never to accept.
    `without` names the kinds of variation that are turned off. `translations` has, for each file of outside
    translations, its name and its candidates for this prompt, best first.
    """

    id: str
    prompt: str
    references: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    without: frozenset[str] = frozenset()
    columns: Mapping[str, Any] = field(default_factory=dict)
    translations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    path: str | None = None
    line: int | None = None

    def error(self, message: str) -> InputError:
        """An error that points at this row."""
        return InputError(message, self.path, self.line)
