"""The prompt, as words that a rule's `if` and `unless` can test."""

from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from operator import or_

from otherwords.answers.variation.forms import exact
from otherwords.answers.variation.patterns import Pattern, Test
from otherwords.answers.variation.tokens import ANY, END, PUNCT, START, TOKEN, is_word


@dataclass
class PromptForms:
    """How the prompt's language inflects: just enough to find `buy` in "bought" and `not` in "don't"."""

    stems: dict[str, list[str]] = field(default_factory=dict)  # a form, or `*ending` -> its stems
    splits: dict[str, list[str]] = field(default_factory=dict)

    def words(self, form: str) -> list[str]:
        for cut in range(len(form) if "'" in form else 1):
            if words := self.splits.get(f"*{form[cut:]}" if cut else form):
                return list(filter(None, (word.replace("*", form[:cut]) for word in words))) or [form]
        return [form]

    def tags(self, form: str) -> list[str]:
        tags = [form, exact(form)]
        if form in self.stems:
            return tags + self.stems[form]
        for cut in range(max(2, len(form) - 5), len(form)):
            tags += [stem.replace("*", form[:cut]) for stem in self.stems.get(f"*{form[cut:]}", ())]
        return tags


class Prompt:
    def __init__(self, text: str, forms: PromptForms):
        self._forms = forms
        tokens = TOKEN.findall(text.replace("’", "'"))
        self.capitals = {forms.words(token.lower())[0] for token in tokens if token[0].isupper()}
        self.inner_capitals = {
            forms.words(token.lower())[0]
            for before, token in pairwise(tokens)
            if token[0].isupper() and is_word(before)
        }
        words = [word for token in tokens for word in forms.words(token.lower())]
        self.size = len(words) + 2
        self.masks = {START: 1, END: 1 << self.size - 1}
        for position, word in enumerate(words, 1):
            kinds = [ANY] if is_word(word) else [PUNCT, END] if word[0] in ".!?" else [PUNCT, ANY]
            for tag in (*kinds, *forms.tags(word)):
                self.masks[tag] = self.masks.get(tag, 0) | 1 << position
        self._found: dict[Pattern, bool] = {}

    def where(self, test: Test) -> int:
        return test.select(self.masks, (1 << self.size) - 1)

    def has(self, pattern: Pattern) -> bool:
        if pattern not in self._found:
            self._found[pattern] = pattern.occurs(self)
        return self._found[pattern]

    def has_words(self, words: list[str]) -> bool:
        """Whether these words stand in a row."""
        missing = (~(self.masks.get(word, 0) >> offset) for offset, word in enumerate(words))
        return bool(~reduce(or_, missing, 0))

    def has_phrase(self, phrase: str) -> bool:
        return self.has_words([word for form in phrase.split() for word in self._forms.words(form)])
