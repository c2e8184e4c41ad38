"""Everything that a set of rule files declares."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from otherwords.answers.variation.forms import Morphology
from otherwords.answers.variation.joins import Joins
from otherwords.answers.variation.patterns import Pattern, PatternParser
from otherwords.answers.variation.prompt import Prompt, PromptForms
from otherwords.answers.variation.rules import Condition, Rule
from otherwords.answers.variation.sentence import BUILT_IN_TAGS, Sentence
from otherwords.answers.variation.substitutions import BORROWED, LEARNED, Substitutions
from otherwords.answers.variation.synonyms import Thesaurus
from otherwords.errors import InputError
from otherwords.text.languages import base_language, language_tag

_MOST_LISTED = 30
_FOR_VARIETY = re.compile(r"(.*\S)\s+\(([\w-]+)\)")


class Note(NamedTuple):
    """A `read`, `mark`, `agree` or `fix` statement. `apply` takes a sentence and the cells of each group."""

    condition: Condition
    apply: Callable[[Sentence, list[range]], None]

    def run(self, sentence: Sentence) -> None:
        for spans in self.condition.matches(sentence):
            self.apply(sentence, [range(*span) for span in spans])


@dataclass
class Variety:
    tag: str
    share: float  # scales the prior of its forms when no variety is asked for
    lemmas: set[str] = field(default_factory=set)
    signs: list[Pattern] = field(default_factory=list)


def suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1)
    if close:
        return f"Did you mean {close[0]}?"
    return f"Use one of: {', '.join(known)}." if 0 < len(known) <= _MOST_LISTED else "Check its spelling."


class Grammar:
    def __init__(self, target: str):
        self.target, self.language = language_tag(target), base_language(target)
        self.authored = False  # whether the file being read is an author's
        self.kinds = {
            LEARNED: "Substitutions learned by `train answers`, or listed with `swap`",
            BORROWED: "A few words taken from one of a model's sentences",
        }
        self.varieties: dict[str, Variety] = {}
        self.labels = set(BUILT_IN_TAGS)
        self.morphology = Morphology()
        self.joins = Joins()
        self.prompt_forms = PromptForms()
        self.patterns = PatternParser(self._check_tag)
        self.reads: list[Note] = []
        self.notes: list[Note] = []
        self.rules: dict[str, Rule] = {}
        self.disabled: set[str] = set()
        self.trusted: dict[str, bool] = {}  # by rule: True after `trust`, False after `review`
        self.thesaurus = Thesaurus(self.morphology, self.joins)
        self.substitutions = Substitutions(self.morphology)

    def _check_tag(self, tag: str) -> None:
        if tag not in self.labels and tag not in self.morphology.feature_of:
            known = sorted({*self.labels, *self.morphology.feature_of})
            raise InputError(f"{tag} is not a tag: words are in lower case. {suggestion(tag, known)}")

    def check_kind(self, kind: str) -> str:
        if kind not in self.kinds:
            raise InputError(f"{kind!r} is not a kind of variation. {suggestion(kind, list(self.kinds))}")
        return kind

    def variety(self, name: str) -> Variety:
        """A variety by its tag or its last part: `pt-BR` or `BR`."""
        for tag, variety in self.varieties.items():
            if name.lower() in (tag.lower(), tag.rpartition("-")[2].lower()):
                return variety
        raise InputError(f"{name!r} is not a variety. Declare it first: variety {self.language}-XX 1")

    def for_target(self, text: str) -> str:
        """A line without its closing `(VARIETY)`, or nothing if another variety is being written."""
        match = _FOR_VARIETY.fullmatch(text)
        if match is None:
            return text
        return match[1] if self.variety(match[2]).tag == self.target else ""

    def analyse(self, prompt: str, text: str) -> Sentence:
        sentence = Sentence(text, Prompt(prompt, self.prompt_forms), self.morphology, self.joins)
        for note in self.reads:
            note.run(sentence)
        sentence.settle()
        for note in self.notes:
            note.run(sentence)
        return sentence
