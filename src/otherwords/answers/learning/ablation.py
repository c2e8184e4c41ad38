"""What each part of the ranker adds: the same rows are built again and again, each time with one more."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otherwords.answers.builder import AnswerBuilder, Consultation
from otherwords.answers.evidence import Advice
from otherwords.answers.judges import FLUENCY, FORWARD, PHRASAL, REVERSE
from otherwords.answers.rows import CourseRow
from otherwords.answers.sets import AnswerSet
from otherwords.answers.systems import Model


class _Parts(NamedTuple):
    every_system: bool = False
    rules: bool = False
    borrowing: bool = False
    roles: tuple[str, ...] = ()
    paraphrases: bool = False

    def of(self, consulted: Consultation) -> Consultation:
        whole = consulted.advice or Advice()
        files = [listing for listing in consulted.listings if not listing.scored]
        advice = Advice(
            [judge for judge in whole.judges if judge.role in self.roles],
            tuple(whole.paraphrases) if self.paraphrases else (),
            self.rules,
            self.borrowing,
        )
        listings = consulted.listings if self.every_system else consulted.listings[: len(files) + 1]
        return consulted._replace(listings=listings, advice=advice)


_STEPS = {
    "The first system's list alone": _Parts(),
    "+ the other systems, and their agreement": _Parts(True),
    "+ the language pack": _Parts(True, True),
    "+ words borrowed from the lists": _Parts(True, True, True),
    "+ forward scores": _Parts(True, True, True, (FORWARD, PHRASAL)),
    "+ reverse scores": _Parts(True, True, True, (FORWARD, PHRASAL, REVERSE)),
    "+ language models": _Parts(True, True, True, (FORWARD, PHRASAL, REVERSE, FLUENCY)),
    "+ paraphrasers": _Parts(True, True, True, (FORWARD, PHRASAL, REVERSE, FLUENCY), True),
}


def ablate(
    rows: Sequence[CourseRow],
    models: Sequence[Model],
    *,
    source: str = "en",
    target: str = "pt",
    threads: int | None = None,
) -> Iterator[tuple[str, list[AnswerSet]]]:
    """The name of each step that `models` have something for, and its sets. The last is the whole system.

    The ranker is not refitted, since it was trained with parts left out. No model is asked anything twice.
    """
    builder = AnswerBuilder(source, target, models=models, threads=threads)
    consulted, before = builder.consult(rows), None
    for name, parts in _STEPS.items():
        narrowed = list(map(parts.of, consulted))
        if (given := [each[2:] for each in narrowed]) != before:
            yield name, list(map(builder.answer, narrowed))
        before = given
