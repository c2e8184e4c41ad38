"""Reading a log of learners' answers: a row for each answer, or Moodle's row for each attempt at a quiz."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from otherwords.errors import InputError
from otherwords.files.delimited import without_formula_guard
from otherwords.files.jsonl import parse_jsonl
from otherwords.files.language_names import plain_name
from otherwords.files.lines import StrPath, decode
from otherwords.files.sheet import cell_text
from otherwords.files.table import Table, only_table, parse_sheets, read_whole

# For each role, its headers, best first: beside a `response`, an `answer` is the right one, and beside a
# `prompt_id`, an `id` numbers the attempt.
_HEADERS = {
    "id": "prompt_id question_id exercise_id id",
    "prompt": "prompt question pergunta enunciado questao",
    "answer": "learner_answer student_answer resposta_do_aluno response answer resposta text",
    "learner": "learner_id student_id user_id learner student user username aluno estudante "
    "email_address email e_mail endereco_de_email endereco_de_e_mail",
    "count": "count frequency contagem frequencia",
}
_REMEDY = "Give each answer an `id` (or `prompt`) and an `answer`."
_NUMBERED = re.compile(r"(.+)_(\d+)")
_UNANSWERED = ("", "-")


class Attempt(NamedTuple):
    """`id` may be a prompt, or empty beside one. `n_times` is above 1 in a log that has been summed."""

    id: str
    answer: str
    learner: str = ""
    n_times: int = 1
    line: int | None = None
    prompt: str = ""


def read_attempts(path: StrPath) -> list[Attempt]:
    """The answers in a CSV, TSV, XLSX or JSONL file."""
    data = read_whole(path)
    if re.match(rb"(\xef\xbb\xbf)?\s*\[?\s*\{", data):
        records = parse_jsonl(decode(data, path).split("\n"), path)
        return [_attempt(record.items(), path, line) for line, record in records]
    table = only_table(parse_sheets(data, path, _is_header), path, _is_header)
    if _is_enough(_roles(tuple(table.names))):
        return [_attempt(zip(table.names, texts, strict=True), path, line) for line, texts in _rows(table)]
    return list(_quiz_attempts(table, path))


def _rows(table: Table) -> Iterator[tuple[int, list[str]]]:
    names = table.names
    for row in table.rows:
        if (texts := row.texts) != names:
            yield row.line, list(map(without_formula_guard, texts))


@lru_cache(8)
def _roles(names: tuple[str, ...]) -> dict[str, str]:
    """The name that fills each role."""
    given = {plain_name(name): name for name in names}
    return {
        role: given[name] for role, own in _HEADERS.items() for name in own.split()[::-1] if name in given
    }


def _is_header(names: list[str]) -> bool:
    return _is_enough(_roles(tuple(names))) or bool(_questions(names))


def _is_enough(roles: Container[str]) -> bool:
    return "answer" in roles and ("id" in roles or "prompt" in roles)


def _attempt(named: Iterable[tuple[str, Any]], path: StrPath, line: int) -> Attempt:
    cells = dict(named)
    values = {role: cells[name] for role, name in _roles(tuple(cells)).items()}
    if not _is_enough(values) or any(isinstance(v, list | dict) for v in values.values()):
        raise InputError(f"is not a learner's answer. {_REMEDY}", path, line)
    id, prompt, answer, learner, count = (cell_text(values.get(role)) for role in _HEADERS)
    count = count.removesuffix(".0")  # as pandas writes a column with gaps
    if not re.fullmatch(r"\d{0,12}", count):
        raise InputError(f"the count is {count!r}. Write a whole number, in digits alone.", path, line)
    return Attempt(id, answer, learner, int(count or 1), line, prompt)


def _questions(names: list[str]) -> list[dict[str, int]]:
    """For headers such as `Question 1` and `Response 1`: each question's columns, by role."""
    by_number: dict[str, dict[str, int]] = {}
    for at, name in enumerate(names):
        if numbered := _NUMBERED.fullmatch(plain_name(name)):
            by_number.setdefault(numbered[2], {})[numbered[1]] = at
    questions = (
        {role: columns[name] for role, name in _roles(tuple(columns)).items()}
        for columns in by_number.values()
    )
    return [question for question in questions if "answer" in question]


def _quiz_attempts(table: Table, path: StrPath) -> Iterator[Attempt]:
    names, questions = table.names, _questions(table.names)
    if not questions:
        raise InputError(f"has no header that we know. {_REMEDY}", path, table.header.line)
    if not all("prompt" in question for question in questions):
        problem = 'has responses, but not their questions. In Moodle\'s report, tick "question text".'
        raise InputError(problem, path, table.header.line)
    learner = _roles(tuple(names)).get("learner")
    for line, texts in _rows(table):
        who = texts[names.index(learner)] if learner else ""
        for question in questions:
            if (answer := texts[question["answer"]]) not in _UNANSWERED:
                yield Attempt("", answer, who, line=line, prompt=texts[question["prompt"]])
