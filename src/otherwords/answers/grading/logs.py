"""Grading a log of learners' answers, and what it teaches about the sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from otherwords.answers.decisions.book import Book
from otherwords.answers.grading.attempts import Attempt
from otherwords.answers.grading.lexicon import Lexicon, lexicon_of
from otherwords.answers.grading.slips import without_accents, words_of
from otherwords.answers.grading.verdicts import Grade
from otherwords.answers.keys import answer_key
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath

_REMEMBERED = 1 << 16


class Graded(NamedTuple):
    """Has a `grade`, or else an `error`."""

    attempt: Attempt
    grade: Grade | None = None
    error: str = ""

    def to_dict(self) -> Record:
        learner = {"learner": self.attempt.learner} if self.attempt.learner else {}
        failure = {"answer": self.attempt.answer, "error": self.error}
        return {"id": self.attempt.id, **learner, **(failure if self.grade is None else self.grade.to_dict())}


class Suggestion(NamedTuple):
    n_learners: int
    id: str
    answer: str


@dataclass
class LogGrader:
    """Grades attempts, and counts them. A learner who repeats an answer counts once."""

    book: Book
    lexicon: Lexicon | None = None
    verdicts: Counter[str] = field(default_factory=Counter)
    _passed: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _failed: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _counted: set[tuple[str, str, bool, str]] = field(default_factory=set)

    def grade(self, attempts: Iterable[Attempt]) -> Iterator[Graded]:
        known: dict[tuple[str, str, str], tuple[str, Grade | None, str]] = {}
        for attempt in attempts:
            if len(known) > _REMEMBERED:
                known.clear()
            if (asked := (attempt.id, attempt.prompt, attempt.answer)) not in known:
                known[asked] = self._grade(*asked)
            id, grade, error = known[asked]
            self.verdicts["error" if grade is None else grade.verdict] += attempt.n_times
            if grade is not None:
                self._count(id, attempt, grade)
            prompt = attempt.prompt if grade is None else self.book[id].prompt
            yield Graded(attempt._replace(id=id, prompt=prompt), grade, error)

    def _grade(self, id: str, prompt: str, answer: str) -> tuple[str, Grade | None, str]:
        # Where the two disagree, the id is the log's own, or is from before the rows were renumbered.
        ids = self.book.built.ids_of_prompt(prompt) if prompt else []
        name = prompt if not id or (ids and id not in ids) else id
        try:
            found = self.book.find(name)
            return found.id, found.grade(answer, self.lexicon), ""
        except InputError as error:
            if error.path is not None:  # the fault is in the sets, not in this row
                raise
            return name, None, error.message

    def _count(self, id: str, attempt: Attempt, grade: Grade) -> None:
        # Learners who type one answer often differ in its accents.
        own = without_accents(answer_key(attempt.answer))
        key = answer_key(grade.closest) if grade.passed and grade.closest else own
        mark = id, key, grade.passed, attempt.learner
        if not key or not attempt.n_times or mark in self._counted:
            return
        if attempt.learner:
            self._counted.add(mark)
        n_learners = 1 if attempt.learner else attempt.n_times
        if grade.passed and grade.closest:
            self._passed[id][grade.closest] += n_learners
        elif grade.matches != "reject":
            self._failed[id, key][" ".join(attempt.answer.split())] += n_learners

    def suggestions(self, least: int) -> list[Suggestion]:
        """Answers that `least` learners or more failed with, commonest first, bar those listed as wrong."""
        found = [
            Suggestion(spellings.total(), id, self._best_spelling(id, spellings))
            for (id, _), spellings in self._failed.items()
            if spellings.total() >= least
        ]
        return sorted(found, key=lambda suggestion: -suggestion.n_learners)

    def _best_spelling(self, id: str, spellings: Counter[str]) -> str:
        """The commonest of those with the fewest misspelt words."""
        lexicon = self.lexicon or lexicon_of(self.book[id].target)

        def faults(text: str) -> tuple[int, int]:
            return sum(word not in lexicon for word in words_of(answer_key(text))), -spellings[text]

        return min(spellings, key=faults)

    def learn(self, log: StrPath, least: int) -> None:
        """Keep the counts with the decisions. They replace those of an earlier log of this name."""
        counts = defaultdict(dict, {id: dict(passed) for id, passed in self._passed.items()})
        for n_learners, id, answer in self.suggestions(least):
            counts[id][answer] = n_learners
        name = PurePath(log).name
        self.book.write(
            (id, {"action": "count", "log": name, "counts": typed})
            for id, typed in counts.items()
            if self.book.decided(id).logs.get(name) != typed
        )
        self.book.refresh()
