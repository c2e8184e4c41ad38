"""Grammar rules: a pattern, conditions on the prompt, and what to make of each match."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from otherwords.answers.variation.edits import AFTER, BEFORE, WORD, Edit, Piece, Word
from otherwords.answers.variation.forms import Lexeme, Morphology, Values
from otherwords.answers.variation.lattice import Choice
from otherwords.answers.variation.patterns import Pattern, Span
from otherwords.answers.variation.sentence import Sentence
from otherwords.errors import InputError

Proposal = tuple[Choice, Edit]

VERBATIM, MOVE, REPLACE, FOLLOW, NEW = "=", "^", "@", "~", ""
_OWN_WORD = "_"

_GROUP = re.compile(r"([$=^])(\d{1,3})((?:\.[^.]+)*)")
_NEW_WORD = re.compile(r'(?:"([^"]+)"|([^.@~$^="]+))((?:\.[^.@~]+)*)(?:([@~])(\d{1,3}))?')


@dataclass
class Condition:
    """A pattern, with what the prompt must have (`if`) or lack (`unless`), and the sentence (`except`)."""

    pattern: Pattern
    clauses: dict[str, list[Pattern]] = field(default_factory=dict)

    def matches(self, sentence: Sentence) -> list[tuple[Span, ...]]:
        for keyword, patterns in self.clauses.items():
            if keyword != "except":
                for pattern in patterns:
                    if sentence.prompt.has(pattern) != (keyword == "if"):
                        return []
        found = self.pattern.find(sentence)
        return [] if found and any(p.occurs(sentence) for p in self.clauses.get("except", ())) else found


class Step(NamedTuple):
    """One item of an output: what to do, with which group (from 0), word and grammar."""

    action: str
    group: int
    values: Values
    text: str = ""
    lexeme: Lexeme | None = None


class Output(NamedTuple):
    name: str
    steps: list[Step]
    prior: float
    variety: str


def parse_step(text: str, n_groups: int, morphology: Morphology) -> Step:
    if match := _GROUP.fullmatch(text):
        action, number, dotted, word = *match.groups(), ""
    elif match := _NEW_WORD.fullmatch(text):
        word, dotted, action, number = match[1] or match[2], match[3], match[4] or NEW, match[5] or "1"
    else:
        raise InputError(f"cannot read {text!r} in an output. Write $1, =1, ^1, a word, word@1 or word~1.")
    if not 1 <= int(number) <= n_groups:
        raise InputError(f"{text!r} needs [group] {number}, which the pattern lacks. Put brackets round it.")
    tags = dotted.split(".")[1:]
    if unknown := [tag for tag in tags if tag not in morphology.feature_of and tag not in morphology.parts]:
        raise InputError(f"{unknown[0]!r} in {text!r} is not a value of any `feature`. Check its spelling.")
    lexeme = morphology.lexeme(word.lower(), tags) if word and (tags or action != NEW) else None
    if word not in ("", _OWN_WORD) and tags and lexeme is None:
        raise InputError(f"{word!r} cannot be inflected. Declare it first, in a `words` line.")
    return Step(action, int(number) - 1, morphology.values(tags), word, lexeme)


@dataclass
class Rule:
    kind: str
    condition: Condition
    outputs: list[Output]
    authored: bool

    def propose(self, sentence: Sentence) -> Iterator[Proposal]:
        for spans in self.condition.matches(sentence):
            groups = [range(*span) for span in spans]
            for output in self.outputs:
                if edit := _edit(sentence, groups, output.steps, self.kind):
                    edit.changes.add((id(self), spans[-1]))
                    yield (
                        Choice(output.name, self.kind, output.prior, output.variety, authored=self.authored),
                        edit,
                    )


def _edit(sentence: Sentence, groups: list[range], steps: list[Step], kind: str) -> Edit | None:
    edit = Edit(sentence)
    replaced_whole: Container[int] = ()
    if steps and all(step.action == NEW for step in steps) and groups[0]:
        edit.reword(groups[0], tuple(_word(step, None) for step in steps))
        used = {0}
        replaced_whole = groups[0] if len(groups[0]) > 1 else ()
    else:
        used = {step.group for step in steps if step.action not in (NEW, FOLLOW)}
        if not _arrange(edit, groups, steps, kind):
            return None
    edit.delete(cell for number, group in enumerate(groups) if number not in used for cell in group)
    reworded = (cell for cell in edit.words if cell not in replaced_whole)
    return None if any((cell, WORD) in sentence.fixed for cell in reworded) else edit


def _arrange(edit: Edit, groups: list[range], steps: list[Step], kind: str) -> bool:
    """New and moved words go before the next group that keeps its place, or else after the last."""
    waiting: list[Piece] = []
    last = None
    for step in steps:
        cells = groups[step.group]
        if step.action == NEW:
            waiting.append(_word(step, None))
        elif not cells:
            if step.text:
                return False
        elif step.action == FOLLOW:
            waiting.append(_word(step, cells[0]))
            # Two rules may each put this word on a side of their own: `me esqueci`, `esqueci-me`.
            edit.changes.add((cells[0], "follower", step.text))
        elif step.action == MOVE:
            edit.set(cells[0], step.values)
            waiting += cells
        else:
            _stay(edit, cells, step)
            if step.action != REPLACE and (len(steps) > 1 or step.action == VERBATIM or not step.values):
                # A change of grammar alone outlives the word that it was matched on.
                edit.keep(cells, verbatim=step.action == VERBATIM)
            if waiting:
                edit.insert(cells[0], BEFORE, waiting, kind)
            waiting, last = [], cells[-1]
    if waiting and last is not None:
        edit.insert(last, AFTER, waiting, kind)
    return not waiting or last is not None


def _stay(edit: Edit, cells: range, step: Step) -> None:
    if step.action == REPLACE:
        own = edit.sentence.cells[cells[0]].readings[0].lexeme
        word = Word("", own, cells[0], step.values) if step.text == _OWN_WORD else _word(step, cells[0])
        edit.reword(cells, (word,))
        edit.changes.update((cells[0], feature) for feature in step.values)
    else:
        edit.set(cells[0], step.values)


def _word(step: Step, like: int | None) -> Word:
    return Word(step.text, step.lexeme, like, step.values)
