"""Which varieties of a language a sentence and its variants are in."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from otherwords.answers.variation.edits import Edit
from otherwords.answers.variation.grammar import Grammar
from otherwords.answers.variation.lattice import Choice
from otherwords.answers.variation.sentence import Sentence


def find_marks(grammar: Grammar, sentence: Sentence) -> Iterator[tuple[str, range]]:
    """The words and constructions that only one variety uses, each with that variety."""
    for variety in grammar.varieties.values():
        for at, cell in enumerate(sentence.cells):
            if cell.readings[0].lexeme.lemma in variety.lemmas:
                yield variety.tag, range(at, at + 1)
        for sign in variety.signs:
            for spans in sign.find(sentence):
                yield variety.tag, range(*spans[0])


class Mixing:
    """Tells whether a set of choices mixes varieties, among themselves or with what they leave unchanged."""

    def __init__(self, grammar: Grammar, sentence: Sentence, edits: Mapping[Choice, Edit], asked: str):
        self._grammar, self._edits, self._asked = grammar, edits, asked
        marks = list(find_marks(grammar, sentence))
        self._counts = Counter(variety for variety, _ in marks)
        self._marked = {cell for _, cells in marks for cell in cells}
        self._removed: dict[Choice, Counter[str]] = {}

    def __call__(self, choices: Sequence[Choice]) -> bool:
        written = {self._asked, *(choice.variety for choice in choices)} - {""}
        if len(written) != 1:
            return bool(written)
        return any(
            count > sum(self._removes(choice)[variety] for choice in choices)
            for variety, count in self._counts.items()
            if variety not in written
        )

    def _removes(self, choice: Choice) -> Counter[str]:
        """How many marks of each variety this choice does away with."""
        if choice not in self._removed:
            left = self._counts
            if not self._marked.isdisjoint(self._edits[choice].cells()):
                changed = self._grammar.analyse("", choice.text)
                left = Counter(variety for variety, _ in find_marks(self._grammar, changed))
            self._removed[choice] = self._counts - left
        return self._removed[choice]
