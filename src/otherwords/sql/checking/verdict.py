"""What `check` returns."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Problem:
    kind: str
    text: str
    quote: str | None = None
    """The words of the summary that are at fault. None for an omission, and wherever a mask applies."""


@dataclass(frozen=True)
class Verdict:
    """True if no problem was found. `unjudged` says what could be neither confirmed nor refuted."""

    problems: list[Problem]
    unjudged: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [f"{problem.kind}: {problem.text}" for problem in self.problems] or ["No problems found."]
        return "\n".join([*lines, *(f"Not judged: {what}" for what in self.unjudged)])

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "problems": list(map(asdict, self.problems)), "unjudged": self.unjudged}
