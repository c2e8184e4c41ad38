"""Teaching the glossary's words in context, by putting them in the place of like words in real pairs.

Where a pair has a glossary word on both sides, any other of its kind fits there, in the same form. The
results are grammatical more often than they are sensible, which is enough to learn a word from.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import english
import portuguese

from otherwords.files.lines import read_lines

HERE = Path(__file__).parent
_WORD = re.compile(r"[\w'’-]+")
_DETERMINER = re.compile(
    r"\b(the|an?|my|your|his|her|our|their|this|that|these|those|some|many|two|three|no|of) $", re.I
)
# What may follow a noun that is not the first half of a compound.
_PHRASE_END = re.compile(
    r"[.,?!]| (is|are|was|were|has|have|had|do|does|did|will|can|would|in|on|at|to|for|from|with|and|or"
    r"|that|here|there|today|yesterday|\w+ed|\w+n't|likes|wants"
    r"|lives|works|speaks|loves|reads|eats|came|went|gave|told)\b"
)
_FEMININE_CUE = re.compile(r"\b(she|mary|mother|sister|wife|daughter)\b", re.I)
_MOST_WORDS = 9
# A word that the corpus has this often needs no help; one that it lacks gets this many pairs.
_ENOUGH = 32
_NOUNS = ("masculine", "feminine", "man", "woman", "masculine-mass", "feminine-mass")
_FRAMES_A_WORD = 25

Pair = tuple[str, str]


class Entry(NamedTuple):
    kind: str
    english: str
    portuguese: str

    def forms(self) -> dict[Pair, Pair]:
        """The English and Portuguese words, by the names of their forms."""
        if self.kind in _NOUNS:
            forms = {("singular", "singular"): (self.english, self.portuguese)}
            if not self.kind.endswith("mass"):
                plurals = english.noun_forms(self.english)["plural"], portuguese.plural(self.portuguese)
                forms["plural", "plural"] = plurals
            return forms
        if self.kind == "adjective":
            left, right = {"plain": self.english}, portuguese.adjective_forms(self.portuguese)
        else:
            left, right = english.verb_forms(self.english), portuguese.verb_forms(self.portuguese)
        return {(a, b): (left[a], right[b]) for a in left for b in right}


class Frame(NamedTuple):
    """A pair, cut around one word on each side, and every form that this word could be."""

    source: Pair
    target: Pair
    words: Pair
    forms: list[Pair]

    def filled(self, source_word: str, target_word: str) -> Pair:
        before = english.fix_article(self.source[0], source_word)
        return before + source_word + self.source[1], target_word.join(self.target)


def read_glossary() -> list[Entry]:
    return [Entry(*line.split("\t")) for line in read_lines(HERE / "glossary.tsv")]


def _around(text: str, word: str) -> Pair:
    match = next(match for match in _WORD.finditer(text) if match[0] == word)
    return text[: match.start()], text[match.end() :]


def find_frames(pairs: Iterable[Pair], glossary: list[Entry]) -> dict[str, list[Frame]]:
    """By kind. No one word gives many, so that they vary."""
    index: dict[str, dict[tuple[Entry, str], list[Pair]]] = defaultdict(lambda: defaultdict(list))
    for entry in glossary:
        for form, (source_word, target_word) in entry.forms().items():
            index[source_word][entry, target_word].append(form)
    frames, given = defaultdict(list), Counter[Entry]()
    for source, target in pairs:
        left, right = _WORD.findall(source), Counter(_WORD.findall(target))
        for word in left if len(left) <= _MOST_WORDS else ():
            for (entry, target_word), forms in index.get(word, {}).items():
                if right[target_word] == left.count(word) == 1 and given[entry] < _FRAMES_A_WORD:
                    frame = Frame(
                        _around(source, word), _around(target, target_word), (word, target_word), forms
                    )
                    if _suits(entry.kind, frame):
                        frames[entry.kind].append(frame)
                        given[entry] += 1
    return frames


def _suits(kind: str, frame: Frame) -> bool:
    if kind == "adjective":  # it must show the gender, and follow its noun
        return len(frame.forms) == 1 and not re.search(r"\b(uma?|[oa]s?|que) $", frame.target[0], re.I)
    if kind == "transitive":
        return not re.match(r" (up|out|off|down|to|for|of|about|with|that)\b", frame.source[1])
    return kind not in _NOUNS or bool(
        _DETERMINER.search(frame.source[0]) and _PHRASE_END.match(frame.source[1])
    )


def glossary_pairs(pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
    glossary = [entry for entry in read_glossary() if entry.kind != "phrase"]
    # A word such as `estudante` does not show the gender of its frame.
    uses = Counter((entry.english, entry.portuguese) for entry in glossary)
    frames = find_frames(rng.sample(pairs, len(pairs)), [entry for entry in glossary if uses[entry[1:]] == 1])
    # `The lawyer` is masculine by default, so its feminine goes only where the English calls for it.
    either_gender = {entry.english for entry in glossary if entry.kind == "man"}
    cued = [frame for frame in frames["woman"] if _FEMININE_CUE.search(frame.source[0])]
    seen = Counter(
        word for source in {source.lower() for source, _ in pairs} for word in _WORD.findall(source)
    )
    for entry in glossary:
        forms = entry.forms()
        known = 0 if " " in entry.english else seen[entry.english.split("/")[0].lower()]
        wanted = max(_ENOUGH - known, 4) * (1.5 if entry.kind.endswith("transitive") else 1)
        needs_cue = entry.kind == "woman" and entry.english in either_gender
        for frame in rng.choices(cued, k=6) if needs_cue else rng.choices(frames[entry.kind], k=int(wanted)):
            # An ambiguous frame is used only where the new word is ambiguous in the same way.
            if len(words := {forms[form] for form in frame.forms}) == 1:
                yield frame.filled(*words.pop())
    yield from _symbol_pairs(frames["masculine"] + frames["feminine"], rng)


def _symbol_pairs(frames: list[Frame], rng: random.Random) -> Iterator[Pair]:
    """Symbols in the place of a word, around one, and at the ends. Being rare, they train placeholders."""
    for frame in rng.sample(frames, 3500):
        a, b, c, d = (chr(code) for code in rng.sample(range(0x1F300, 0x1F650), 4))
        middle = rng.choice(["{}", "{} " + a, a + " {}", a + "{}" + b, a + "{}" + b, a, f"{a} {b}"])
        middle = rng.choice(["({})", '"{}"', "“{}”", "'{}'"]) if rng.random() < 0.3 else middle
        ends = rng.choice(["{}", "{}", "{}", c + " {}", "{} " + c, c + "{}" + d])
        source, target = frame.filled(*(middle.format(word) for word in frame.words))
        yield ends.format(source), ends.format(target)


def enclosed(pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
    """Sentences in brackets or quotation marks, alone or after another."""
    short = [pair for pair in pairs if len(pair[0].split()) < 7 and '"' not in pair[0] + pair[1]]
    for _ in range(2000):
        first, second = rng.sample(short, 2)
        form = rng.choice(["({1})", '"{1}"', "“{1}”", "{0} ({1})"])
        source, target = (
            form.format(a.rstrip("."), b.rstrip(".")) for a, b in zip(first, second, strict=True)
        )
        yield source, target


def renamed(pair: Pair, names: dict[str, list[str]], rng: random.Random) -> Pair:
    """Tatoeba calls nearly everyone Tom or Mary."""
    for old, translated, kind in (("Tom", "Tom", "man"), ("Mary", "Mary|Maria", "woman")):
        if re.search(rf"\b{old}\b", pair[0]) and re.search(rf"\b({translated})\b", pair[1]):
            new = rng.choice(names[kind]) if rng.random() < 0.6 else old
            pair = re.sub(rf"\b{old}\b", new, pair[0]), re.sub(rf"\b({translated})\b", new, pair[1])
    return pair


def read_names() -> dict[str, list[str]]:
    rows = (line.split("\t") for line in read_lines(HERE / "names.tsv"))
    return {kind: names.split() for kind, names in rows}
