"""A log of learners' answers: grading it, and what it teaches about the sets."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from otherwords.answers.decisions.book import Book
from otherwords.answers.grading.lexicon import Lexicon
from otherwords.answers.grading.verdicts import Grade
from otherwords.answers.keys import answer_key
from otherwords.errors import InputError
from otherwords.files.delimited import without_formula_guard
from otherwords.files.jsonl import Record, parse_jsonl
from otherwords.files.language_names import plain_name
from otherwords.files.lines import StrPath, decode
from otherwords.files.sheet import cell_text
from otherwords.files.table import only_table, parse_sheets, read_whole

# For each role, its headers, best first: beside a `response`, an `answer` is the right one, and beside a
# `prompt_id`, an `id` numbers the attempt.
_HEADERS = {
    "id": "prompt_id question_id exercise_id id",
    "prompt": "prompt question pergunta enunciado",
    "answer": "learner_answer student_answer resposta_do_aluno response answer resposta text",
    "learner": "learner_id student_id user_id learner student user username aluno estudante",
    "count": "count frequency contagem frequencia",
}
_REMEDY = "Give each answer an `id` (or `prompt`) and an `answer`."
_REMEMBERED = 1 << 16


class Attempt(NamedTuple):
    """`id` may be a prompt, or empty beside one. `n_times` is above 1 in a log that has been summed."""

    id: str
    answer: str
    learner: str = ""
    n_times: int = 1
    line: int | None = None
    prompt: str = ""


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


def read_attempts(path: StrPath) -> list[Attempt]:
    """The rows of a CSV, TSV, XLSX or JSONL file."""
    data = read_whole(path)
    rows: Iterable[tuple[int, Iterable[tuple[str, Any]]]]
    if re.match(rb"(\xef\xbb\xbf)?\s*\[?\s*\{", data):
        records = parse_jsonl(decode(data, path).split("\n"), path)
        rows = ((line, record.items()) for line, record in records)
    else:
        table = only_table(parse_sheets(data, path, _is_header), path, _is_header)
        if not _is_header(table.names):
            raise InputError(f"has no header that we know. {_REMEDY}", path, table.header.line)
        cells = (
            (row.line, map(without_formula_guard, row.texts))
            for row in table.rows
            if row.texts != table.names
        )
        rows = ((line, zip(table.names, texts, strict=True)) for line, texts in cells)
    return [_attempt(named, path, line) for line, named in rows]


def _by_role(named: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(named)
    return {role: values[name] for role, name in _roles(tuple(values)).items()}


@lru_cache(8)
def _roles(names: tuple[str, ...]) -> dict[str, str]:
    """The name that fills each role."""
    given = {plain_name(name): name for name in names}
    return {
        role: given[name] for role, own in _HEADERS.items() for name in own.split()[::-1] if name in given
    }


def _is_header(names: list[str]) -> bool:
    return _is_enough(_roles(tuple(names)))


def _is_enough(roles: Container[str]) -> bool:
    return "answer" in roles and ("id" in roles or "prompt" in roles)


def _attempt(named: Iterable[tuple[str, Any]], path: StrPath, line: int) -> Attempt:
    values = _by_role(named)
    if not _is_enough(values) or any(isinstance(v, list | dict) for v in values.values()):
        raise InputError(f"is not a learner's answer. {_REMEDY}", path, line)
    id, prompt, answer, learner, count = (cell_text(values.get(role)) for role in _HEADERS)
    count = count.removesuffix(".0")  # as pandas writes a column with gaps
    if not re.fullmatch(r"\d{0,12}", count):
        raise InputError(f"the count is {count!r}. Write a whole number, in digits alone.", path, line)
    return Attempt(id, answer, learner, int(count or 1), line, prompt)


@dataclass
class LogGrader:
    """Grades attempts, and counts them. A learner who repeats an answer counts once."""

    book: Book
    lexicon: Lexicon | None = None
    verdicts: Counter[str] = field(default_factory=Counter)
    _passed: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _failed: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _counted: set[tuple[str, str, str]] = field(default_factory=set)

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
            yield Graded(attempt._replace(id=id), grade, error)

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
        key = answer_key(grade.closest if grade.passed and grade.closest else attempt.answer)
        if not key or not attempt.n_times or (id, key, attempt.learner) in self._counted:
            return
        if attempt.learner:
            self._counted.add((id, key, attempt.learner))
        n_learners = 1 if attempt.learner else attempt.n_times
        if grade.passed and grade.closest:
            self._passed[id][grade.closest] += n_learners
        elif grade.matches != "reject":
            self._failed[id, key][" ".join(attempt.answer.split())] += n_learners

    def suggestions(self, least: int) -> list[Suggestion]:
        """Answers that `least` learners or more failed with, commonest first, bar those listed as wrong."""
        found = [
            Suggestion(spellings.total(), id, spellings.most_common(1)[0][0])
            for (id, _), spellings in self._failed.items()
            if spellings.total() >= least
        ]
        return sorted(found, key=lambda suggestion: -suggestion.n_learners)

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
