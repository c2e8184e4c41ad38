"""Paraphrase rules from outside the training sets: a phrase table and a thesaurus.

Two translations of one source phrase paraphrase each other (Bannard and Callison-Burch 2005). We do not sum
over the pivots: each rule keeps its pivot as a condition, so it fires only in the sense that the prompt has.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, permutations

from otherwords.answers.changes import PARAPHRASE, words_of
from otherwords.answers.variation import Substitution
from otherwords.answers.variation.substitutions import shared_ends
from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_lines

MOST_RULES = 30_000  # from each file, so that the model opens quickly
_MOST_WORDS = 2
_LEAST_PROBABILITY = 0.02
_LEAST_LEXICAL_LOGP = -5.0
_MOST_TRANSLATIONS = 6
_MOST_SYNONYMS = 4


def pivot_rules(model: StrPath, source: str, target: str) -> list[Substitution]:
    from otherwords.models import load
    from otherwords.phrase.translator import PhraseTranslator

    translator = load(model, source=source, target=target)
    if not isinstance(translator, PhraseTranslator):
        raise InputError("has no phrase table. Pass --pivot a folder from `train phrase`.", model)
    pairs = translator.model.phrase_pairs(_MOST_WORDS, _LEAST_PROBABILITY)
    priors: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for pivot, entries in groupby(pairs, lambda pair: pair.source):
        if not all(map(str.isalpha, pivot)):
            continue
        options = [
            (math.exp((entry.logps[0] + entry.logps[2]) / 2), entry.target)
            for entry in entries
            if all(word.replace("-", "").isalpha() for word in entry.target)
            and min(entry.logps[1], entry.logps[3]) > _LEAST_LEXICAL_LOGP
        ]
        for (p_old, old), (p_new, new) in permutations(heapq.nlargest(_MOST_TRANSLATIONS, options), 2):
            if shared_ends(old, new) == (0, 0):  # else a shorter phrase has this rule, or it is noise
                priors[" ".join(old), " ".join(new)][" ".join(pivot)] = math.sqrt(p_new * math.sqrt(p_old))
    # More pivots mean commoner words, and a paraphrase that is no accident of one alignment.
    best = heapq.nlargest(MOST_RULES, priors.items(), key=lambda item: sum(item[1].values()))
    return [_rule(old, new, max(pivots.values()), tuple(pivots)) for (old, new), pivots in best]


def thesaurus_rules(path: StrPath, sentences: Sequence[str]) -> list[Substitution]:
    """Rules from lines of `word TAB synonym TAB ...`, one sense a line. Words in `sentences` come first."""
    synonyms: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for word, *others in _senses(path):
        synonyms[word].update(dict.fromkeys(other for other in others if other != word))
    if not synonyms:
        raise InputError(
            "has no synonyms. Write a word and its synonyms on each line, with tabs between.", path
        )
    uses = Counter(word for sentence in sentences for word in set(words_of(sentence)))
    listed = Counter(other for others in synonyms.values() for other in others)
    rules: list[Substitution] = []
    for word in sorted(synonyms, key=lambda word: (-uses[word], -listed[word])):
        ranked = sorted(
            synonyms[word], key=lambda other: (other not in uses, word not in synonyms.get(other, ()))
        )
        rules += [
            _rule(word, other, (0.2 if other in uses else 0.1) / rank)
            for rank, other in enumerate(ranked[:_MOST_SYNONYMS], 1)
        ]
        if len(rules) >= MOST_RULES:
            break
    return rules


def _senses(path: StrPath) -> Iterator[list[str]]:
    for line in read_lines(path):
        entries = [entry.split() for entry in line.lower().replace('"', "").split("\t") if entry.strip()]
        plain = [" ".join(words) for words in entries if "".join(words).replace("-", "").isalpha()]
        if len(plain) > 1 and plain[0] == " ".join(entries[0]):
            yield plain


def _rule(old: str, new: str, prior: float, prompt_words: tuple[str, ...] = ()) -> Substitution:
    return Substitution(old, new, max(round(prior, 2), 0.01), 0, prompt_words, PARAPHRASE)
