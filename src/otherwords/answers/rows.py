"""One row of a course: what the author says about a prompt."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from otherwords.answers.brackets import MAX_EXPANSIONS
from otherwords.answers.cells import clean, kinds_settled_by_notes, read_answers, read_list
from otherwords.answers.keys import answer_key, has_phrase, prompt_id
from otherwords.errors import InputError

Texts = str | Iterable[str]


@dataclass
class Entry:
    """The cells of one row as they were written, by role, and its other columns."""

    place: str
    line: int
    cells: Mapping[str, Sequence[str]]
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class CourseRow:
    """A prompt with its references. All texts are plain: their brackets have been expanded.

    `keep` has the words or phrases that the drill is about, and `wrong` the answers never to accept.
    `without` names the kinds of variation that are turned off, and `settled` those that a note such as
    `(formal)` turns off if the language has them. `translations` has, for each file of outside translations,
    its name and its candidates for this prompt, best first.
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
    settled: frozenset[str] = frozenset()

    def error(self, message: str) -> InputError:
        """An error that points at this row."""
        return InputError(message, self.path, self.line)


def make_row(
    prompt: str,
    references: Texts = (),
    *,
    id: str | None = None,
    keep: Texts = (),
    wrong: Texts = (),
    without: Texts = (),
    translations: Mapping[str, Texts] | None = None,
    columns: Mapping[str, Any] | None = None,
) -> CourseRow:
    """A row from texts as an author types them. `keep`, `wrong` and `without` go into `columns` too.

    >>> make_row("I will speak.", "[Eu/] falarei.", keep="falarei").references
    ('Eu falarei.', 'Falarei.')
    """
    prompt, references = clean(prompt), _each(references)
    if not prompt:
        raise InputError("the prompt is empty. Give the sentence to be translated.")
    groups = [group for cell in _each(wrong) for group in read_answers(cell, prompt, always_a_list=True)]
    never = tuple(dict.fromkeys(text for group in groups for text in group))
    right = _references([group for cell in references for group in read_answers(cell, prompt)], never)
    kept = _kept([item for cell in _each(keep) for item in read_list(cell)], right)
    kinds = kind_names(without)
    limits = {"keep": kept, "wrong": never, "without": sorted(kinds)}
    return CourseRow(
        id=" ".join(clean("" if id is None else str(id)).split()) or prompt_id(prompt),
        prompt=prompt.replace("\n", " "),
        references=right,
        keep=kept,
        wrong=never,
        without=kinds,
        settled=frozenset(kinds_settled_by_notes(" ".join([prompt, *references]))),
        columns={**(columns or {}), **{name: list(items) for name, items in limits.items() if items}},
        translations={name: plain_texts(texts) for name, texts in (translations or {}).items()},
    )


def kind_names(cells: Texts) -> frozenset[str]:
    return frozenset(
        kind for cell in _each(cells) for item in read_list(cell) for kind in item.lower().split()
    )


def plain_texts(texts: Texts) -> tuple[str, ...]:
    """Distinct texts that a program wrote, in which brackets and slashes mean nothing."""
    return tuple(dict.fromkeys(filter(None, (clean(text).replace("\n", " ") for text in _each(texts)))))


def _each(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _references(groups: list[list[str]], wrong: tuple[str, ...]) -> tuple[str, ...]:
    """A wrong answer may take one combination out of a reference's brackets, but not a whole reference."""
    if sum(map(len, groups)) > MAX_EXPANSIONS:
        raise InputError(f"there are over {MAX_EXPANSIONS:,} references. Leave some out: the rules add more.")
    wrong_keys = set(map(answer_key, wrong))
    by_key: dict[str, str] = {}
    for group in groups:
        allowed = [(key, text) for text in group if (key := answer_key(text)) not in wrong_keys]
        if group and not allowed:
            raise InputError(f"{group[0]!r} is both a reference and a wrong answer. Take it out of one.")
        for key, text in allowed:
            if not key:
                raise InputError(
                    f"the reference {text!r} has no words. Write a translation, or leave it out."
                )
            by_key.setdefault(key, text)
    return tuple(by_key.values())


def _kept(phrases: list[str], references: tuple[str, ...]) -> tuple[str, ...]:
    """The phrases to keep; one whose words stand apart in the references is kept word by word."""

    def occurs(phrase: str) -> bool:
        return any(has_phrase(text, phrase) for text in references)

    kept: list[str] = []
    for phrase in phrases:
        parts = [phrase] if not references or occurs(phrase) else answer_key(phrase).split()
        if references and not (parts and all(map(occurs, parts))):
            raise InputError(
                f"keep has {phrase!r}, which no reference has. Spell it as in {references[0]!r}."
            )
        kept += parts
    return tuple(dict.fromkeys(kept))
