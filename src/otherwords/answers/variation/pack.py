"""A language pack: the built-in rule files of a language, and any others, ready to vary sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from otherwords.answers.variation.edits import conflicts
from otherwords.answers.variation.grammar import Grammar
from otherwords.answers.variation.lattice import Choice, Lattice
from otherwords.answers.variation.read_rules import read_rule_file
from otherwords.answers.variation.render import Renderer
from otherwords.answers.variation.rules import Proposal
from otherwords.answers.variation.sentence import Sentence
from otherwords.answers.variation.substitutions import (
    BORROWED,
    DEFAULT_PRIOR,
    Substitution,
    Substitutions,
    shared_ends,
)
from otherwords.answers.variation.tokens import split_words
from otherwords.answers.variation.varieties import Mixing, find_marks
from otherwords.files.lines import StrPath
from otherwords.text.languages import base_language

PACKS = Path(__file__).parent.parent / "packs"

# Longer texts are not course sentences, and are left as they are.
MAX_CHARACTERS = 1000


def has_pack(language: str) -> bool:
    return (PACKS / base_language(language)).is_dir()


def load_pack(language: str, rules: Iterable[StrPath] = (), learned: Iterable[StrPath] = ()) -> "Pack":
    """The pack of a language (empty if it has none), with a model's `learned` files and an author's `rules`.

    A tag such as `pt-BR` keeps to that variety.

    >>> lattice = load_pack("pt-BR").lattice("I have a cat.", "Eu tenho um gato.", without=["synonym"])
    >>> [variant.text for variant in lattice.search(4)]
    ['Eu tenho um gato.', 'Tenho um gato.', 'Eu tenho uma gata.', 'Tenho uma gata.']
    """
    rules, learned = list(rules), list(learned)
    return _read_pack(language, rules, learned) if rules or learned else _built_in_pack(language)


@lru_cache(8)  # building, checking a course's language and grading each ask for it
def _built_in_pack(language: str) -> "Pack":
    return _read_pack(language, [], [])


def _read_pack(language: str, rules: list[StrPath], learned: list[StrPath]) -> "Pack":
    grammar = Grammar(language)
    for path in (*sorted((PACKS / grammar.language).glob("*.rules")), *learned):
        read_rule_file(grammar, path, authored=False)
    for path in rules:
        read_rule_file(grammar, path, authored=True)
    return Pack(grammar)


class Pack:
    def __init__(self, grammar: Grammar):
        self._grammar = grammar
        self.kinds, self.morphology = grammar.kinds, grammar.morphology
        self.varieties = list(grammar.varieties)
        self.variety = grammar.target if grammar.target in grammar.varieties else ""

    def lattice(
        self,
        prompt: str,
        sentence: str,
        keep: Iterable[str] = (),
        without: Iterable[str] = (),
        swaps: Iterable[Substitution] = (),
    ) -> Lattice:
        """The changes open to a translation of `prompt`, less the kinds in `without` and words in `keep`.

        `swaps` are further substitutions, for this sentence alone.
        """
        off = {self._grammar.check_kind(kind) for kind in without}
        if len(sentence) > MAX_CHARACTERS:
            return Lattice(sentence, [], [], lambda _: None)
        analysed = self._grammar.analyse(prompt[:MAX_CHARACTERS], sentence)
        proposals = list(self._propose(analysed, off, swaps))
        edits = [edit for _, edit in proposals]
        renderer = Renderer(analysed, edits, self._grammar.morphology, self._grammar.joins)
        write = _keeping(renderer.text, sentence, keep)
        useful = _describe([choice for choice, _ in proposals], sentence, write)
        choices, kept = [proposals[index][0] for index in useful], [edits[index] for index in useful]
        renderer.use(kept)
        mixes = Mixing(self._grammar, analysed, dict(zip(choices, kept, strict=True)), self.variety)
        return Lattice(sentence, choices, conflicts(kept), write, mixes)

    def _propose(
        self, sentence: Sentence, off: set[str], swaps: Iterable[Substitution]
    ) -> Iterator[Proposal]:
        grammar, further = self._grammar, Substitutions(self.morphology)
        for swap in swaps:
            further.add(swap, authored=False)
        by_rule = (rule.propose(sentence) for rule in grammar.rules.values() if rule.kind not in off)
        for choice, edit in chain(
            *by_rule,
            *(each.propose(sentence) for each in (grammar.thesaurus, grammar.substitutions, further)),
        ):
            # A rule's further outputs are named `rule>output`.
            names = (choice.rule, choice.rule.partition(">")[0])
            if choice.kind in off or not grammar.disabled.isdisjoint(names) or not edit.allowed:
                continue
            trusted = grammar.trusted.get(names[0], grammar.trusted.get(names[1]))
            if trusted is not None:
                choice.long_shot = not trusted
            if trusted:
                choice.prior, choice.authored = DEFAULT_PRIOR, True
            elif choice.variety and not self.variety:
                choice.prior *= grammar.varieties[choice.variety].share
            if not self.variety or choice.variety in ("", self.variety):
                yield choice, edit

    def wrong_variety(self, sentence: str) -> bool:
        """Whether a sentence has a word or construction that only another variety than the pack's uses."""
        if not self.variety:
            return False
        analysed = self._grammar.analyse("", sentence[:MAX_CHARACTERS])
        return any(variety != self.variety for variety, _ in find_marks(self._grammar, analysed))


def _keeping(
    write: Callable[[int], str | None], sentence: str, keep: Iterable[str]
) -> Callable[[int], str | None]:
    """`write`, refusing any text that has lost one of the pinned phrases."""
    pins = [words for words in map(split_words, keep) if words]

    def count(text: str) -> Counter[int]:
        words = split_words(text)
        return Counter(
            n for n, pin in enumerate(pins) for at in range(len(words)) if words[at : at + len(pin)] == pin
        )

    def write_keeping(chosen: int) -> str | None:
        text = write(chosen)
        return text if text is not None and count(text) >= wanted else None

    wanted = count(sentence)
    return write_keeping if wanted else write


def _describe(choices: list[Choice], sentence: str, write: Callable[[int], str | None]) -> list[int]:
    """Fill in what each choice does. Returns those that make a new sentence, the best rule for each."""
    old, unchanged = split_words(sentence), write(0)
    best: dict[str, int] = {}
    for index, choice in enumerate(choices):
        text = write(1 << index)
        if text is None or text == unchanged:
            continue
        new = split_words(text)
        lead, trail = shared_ends(old, new)
        choice.text, choice.span = text, (lead, len(old) - trail)
        choice.before, choice.after = (
            " ".join(old[lead : len(old) - trail]),
            " ".join(new[lead : len(new) - trail]),
        )
        first = choices[best.setdefault(text, index)]
        if first is not choice and choice.rule != first.rule and choice.kind != BORROWED:
            first.also += (choice,)
    return list(best.values())
