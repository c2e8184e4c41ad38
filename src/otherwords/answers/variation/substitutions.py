"""Literal substitutions, which need no grammar: the rules that training learns, in any language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from otherwords.answers.variation.edits import AFTER, BEFORE, Edit, Piece, Word
from otherwords.answers.variation.forms import Morphology
from otherwords.answers.variation.lattice import Choice
from otherwords.answers.variation.rules import Proposal
from otherwords.answers.variation.sentence import CAPITAL, Sentence, Written
from otherwords.answers.variation.tokens import END, START
from otherwords.errors import InputError

FORMAT_VERSION = 1
LEARNED, BORROWED = "learned", "borrowed"

_FIRST, _LAST, _WILD = "^", "$", "*"
_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_LINE = re.compile(
    rf"{_QUOTED}\s*>\s*{_QUOTED}(?:\s+([\d.e-]+))?(?:\s+seen (\d{{1,18}}))?(?:\s+kind (\S+))?(?:\s+if (.+))?"
)
DEFAULT_PRIOR = 0.95


class Substitution(NamedTuple):
    """Lower-case words, and what they may become.

    Words that both sides start or end with are context. `^` and `$` are the edges of a sentence, `*` is any
    one word, and `*ing` or `un*` any word that ends or starts so. If there are `prompt_words`, the prompt
    must have one.
    """

    before: str
    after: str
    prior: float = DEFAULT_PRIOR
    seen: int = 0
    prompt_words: tuple[str, ...] = ()
    kind: str = LEARNED

    @property
    def rule(self) -> str:
        """The name that its choices carry."""
        return f"{self.kind}:{self.before}>{self.after}"


def write_substitutions(substitutions: Iterable[Substitution], language: str, stream: TextIO) -> None:
    """Write a rule file.

    >>> import sys
    >>> write_substitutions([Substitution("^ tenho", "^ eu tenho", 0.75, 12, ("i",))], "pt", sys.stdout)
    version 1
    language pt
    swap "^ tenho" > "^ eu tenho" 0.75 seen 12 if "i"
    """
    stream.write(f"version {FORMAT_VERSION}\nlanguage {language}\n")
    for swap in substitutions:
        kind = "" if swap.kind == LEARNED else f" kind {swap.kind}"
        cues = f" if {' '.join(map(_quote, swap.prompt_words))}" if swap.prompt_words else ""
        sides = f"{_quote(swap.before)} > {_quote(swap.after)}"
        stream.write(f"swap {sides} {max(swap.prior, 1e-4):.4g} seen {swap.seen}{kind}{cues}\n")


def _quote(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", " ".join(text.split())) + '"'


def _unquote(text: str) -> str:
    return (re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).strip()


def parse_prior(text: str) -> float:
    try:
        prior = float(text)
    except ValueError:
        prior = 0.0
    if not 0 < prior <= 1:
        raise InputError(f"{text!r} is not a probability. Give a number above 0 and up to 1, such as 0.8.")
    return prior


def parse_substitution(text: str) -> Substitution:
    match = _LINE.fullmatch(text)
    cues = re.findall(_QUOTED, match[6] or "") if match else []
    if match is None or not match[1].strip() or (match[6] and not cues):
        raise InputError('cannot read this swap. Write it as: swap "old words" > "new words" 0.9 if "word"')
    before, after = _unquote(match[1]).lower(), _unquote(match[2])
    if before.count(_WILD) > 1 or after.count(_WILD) > before.count(_WILD):
        raise InputError("a swap can have one * on its left, and only then one on its right. Remove a *.")
    prior = parse_prior(match[3]) if match[3] else DEFAULT_PRIOR
    prompt_words = tuple(_unquote(cue).lower() for cue in cues)
    return Substitution(before, after, prior, int(match[4] or 0), prompt_words, match[5] or LEARNED)


@dataclass
class Substitutions:
    """Substitutions by their left side. A sentence looks its phrases up, so their number is no cost."""

    morphology: Morphology
    _by_words: dict[str, list[tuple[Substitution, bool]]] = field(default_factory=dict)
    _longest: int = 0
    _longest_wild: int = 0

    def add(self, swap: Substitution, authored: bool) -> None:
        words = swap.before.split()
        self._by_words.setdefault(" ".join(words), []).append((swap, authored))
        self._longest = max(self._longest, len(words))
        if _WILD in swap.before:
            self._longest_wild = max(self._longest_wild, len(words))

    def propose(self, sentence: Sentence) -> Iterator[Proposal]:
        for words in _sentences(sentence) if self._by_words else ():
            for start in range(len(words)):
                for end in range(start + 1, min(start + self._longest, len(words)) + 1):
                    yield from self._propose_at(sentence, words[start:end])

    def _keys(self, forms: list[str]) -> Iterator[tuple[str, str]]:
        """Each left side that these words fit, and what its `*` stands for."""
        yield " ".join(forms), ""
        for index, form in enumerate(forms if len(forms) <= self._longest_wild else ()):
            for cut in range(1, len(form) + 1) if form not in (_FIRST, _LAST) else ():
                left, right = forms[:index], forms[index + 1 :]
                yield " ".join([*left, _WILD + form[cut:], *right]), form[:cut]
                if cut < len(form):
                    yield " ".join([*left, form[:cut] + _WILD, *right]), form[cut:]

    def _propose_at(self, sentence: Sentence, words: list[Written]) -> Iterator[Proposal]:
        for key, stem in self._keys([word.form for word in words]):
            for swap, authored in self._by_words.get(key, ()):
                if swap.prompt_words and not any(map(sentence.prompt.has_phrase, swap.prompt_words)):
                    continue
                if edit := self._edit(sentence, words, swap.after.replace(_WILD, stem).split()):
                    yield Choice(swap.rule, swap.kind, swap.prior, seen=swap.seen, authored=authored), edit

    def _edit(self, sentence: Sentence, old: list[Written], new: list[str]) -> Edit | None:
        lead, trail = shared_ends([word.form for word in old], new)
        changed, new = old[lead : len(old) - trail], new[lead : len(new) - trail]
        if {_FIRST, _LAST} & {*new, *(word.form for word in changed)} or not (changed or new):
            return None
        edit = Edit(sentence)
        everything = range(old[0].span[0], old[-1].span[1])
        edit.hold(everything, set(self.morphology.feature_of.values()))
        words = tuple(self._words(sentence, new))
        if changed:
            cells = range(changed[0].span[0], changed[-1].span[1])
            if len(cells) != sum(end - start for _, (start, end) in changed):
                return None  # punctuation stands among them
            edit.reword(cells, words) if words else edit.delete(cells)
        else:
            cell, side = (old[lead - 1].span[1] - 1, AFTER) if lead else (old[0].span[0], BEFORE)
            edit.insert(cell, side, list[Piece](words), LEARNED)
            edit.changes.add((cell + side, "gap"))
        edit.keep(cell for cell in everything if cell not in edit.words)
        return edit

    def _words(self, sentence: Sentence, forms: list[str]) -> Iterator[Word]:
        names = {cell.text.lower(): cell.text for cell in sentence.cells if CAPITAL in cell.labels}
        return (Word(names.get(form, form)) for form in forms)


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many words two lists share at the start and then at the end.

    >>> shared_ends(["a", "b", "c"], ["a", "c"])
    (1, 1)
    """
    shortest, lead, trail = min(len(old), len(new)), 0, 0
    while lead < shortest and old[lead] == new[lead]:
        lead += 1
    while lead + trail < shortest and old[-1 - trail] == new[-1 - trail]:
        trail += 1
    return lead, trail


def _sentences(sentence: Sentence) -> Iterator[list[Written]]:
    """The words of each sentence in the text, between `^` and `$`."""
    words: list[Written] = []
    starting = {word.span[0]: word for word in sentence.written}
    for position, cell in enumerate(sentence.cells):
        if START in cell.labels:
            words = [Written(_FIRST, (position, position + 1))]
        elif END in cell.labels:
            yield [*words, Written(_LAST, (position, position + 1))]
        elif position in starting:
            words.append(starting[position])
