"""The paper's rules for combining n-best lists (section 3.7), over any Translators.

Two sentences are the same if STAPLE's scorer takes them to be: the paper's systems wrote lower case.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from otherwords.metrics.staple import staple_key
from otherwords.translator import Translator

N_BEST = 12
OVERLAP = 0.2

Texts = list[str]


@dataclass(frozen=True)
class Systems:
    """In the paper: NEURAL-BEST, PB-BEST, and NEURAL-Generic with NEURAL-OpenSub."""

    best: Translator
    phrase: Translator
    others: Sequence[Translator]
    n: int = N_BEST

    def lists(self, prompts: Sequence[str]) -> list[tuple[Texts, ...]]:
        """For each prompt, a list from each system, in the order above."""
        translators = self.best, self.phrase, *self.others
        return list(zip(*(nbest_texts(each, prompts, self.n) for each in translators), strict=True))


def nbest_texts(translator: Translator, sentences: Sequence[str], n: int) -> list[Texts]:
    return [[candidate.text for candidate in found] for found in translator.nbest(sentences, n)]


def distinct(texts: Iterable[str]) -> Texts:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(staple_key(text), text)
    return list(first.values())


def voted(lists: Sequence[Texts], votes: int) -> Texts:
    """The sentences that at least `votes` of the lists have.

    >>> voted([["Oi!", "Olá!"], ["olá", "opa"], ["Alô?"]], 2)
    ['Olá!']
    """
    counts = Counter(key for texts in lists for key in set(map(staple_key, texts)))
    return distinct(text for texts in lists for text in texts if counts[staple_key(text)] >= votes)


def passes_screen(texts: Texts, combined: Texts, overlap: float) -> bool:
    """Whether `texts` have more than the share `overlap` of `combined`."""
    keys = set(map(staple_key, combined))
    return len(keys.intersection(map(staple_key, texts))) / len(keys) > overlap


def syscom(systems: Systems, prompts: Sequence[str]) -> list[Texts]:
    """The best system's list, each other system's first, and what most of the others list: two of three."""
    return [_syscom(*lists) for lists in systems.lists(prompts)]


def _syscom(best: Texts, *rest: Texts) -> Texts:
    return distinct([*best, *(texts[0] for texts in rest), *voted(rest, len(rest) // 2 + 1)])


def mono_sets(systems: Systems, prompts: Sequence[str], top: int) -> list[Texts]:
    """What is safe to paraphrase: the `top` of the best and phrase-based systems, and what all list."""
    return [
        distinct([*lists[0][:top], *lists[1][:top], *voted(lists, len(lists))])
        for lists in systems.lists(prompts)
    ]


def mmt(
    systems: Systems,
    paraphrasers: Sequence[Translator],
    prompts: Sequence[str],
    top: int,
    overlap: float = OVERLAP,
) -> list[Texts]:
    """SysCom + MMT-B`top`.

    A sentence of the mono-set adds the paraphrases that every paraphraser lists, if each of their lists
    passes the screen against SysCom's set.
    """
    sources = mono_sets(systems, prompts, top)
    sentences = list(dict.fromkeys(text for texts in sources for text in texts))
    found = zip(*(nbest_texts(each, sentences, systems.n) for each in paraphrasers), strict=True)
    paraphrases = dict(zip(sentences, found, strict=True))

    def extended(combined: Texts, mono_set: Texts) -> Texts:
        added = [
            text
            for lists in map(paraphrases.__getitem__, mono_set)
            if all(passes_screen(texts, combined, overlap) for texts in lists)
            for text in voted(lists, len(lists))
        ]
        return distinct([*combined, *added])

    return list(map(extended, syscom(systems, prompts), sources))


def with_reworded_prompts(
    systems: Systems,
    paraphraser: Translator,
    translator: Translator,
    prompts: Sequence[str],
    n_wordings: int,
    overlap: float = OVERLAP,
) -> list[Texts]:
    """SysCom, with translations of other wordings of the prompt, which the paper leaves for future work.

    The safeguards are MMT's: a wording's list must pass the screen, and two such lists must agree.
    """
    wordings = [
        distinct([prompt, *texts])[1 : 1 + n_wordings]
        for prompt, texts in zip(prompts, nbest_texts(paraphraser, prompts, n_wordings + 1), strict=True)
    ]
    found = iter(nbest_texts(translator, [text for texts in wordings for text in texts], systems.n))
    extended = []
    for combined, own in zip(syscom(systems, prompts), wordings, strict=True):
        lists = [next(found) for _ in own]
        screened = [texts for texts in lists if passes_screen(texts, combined, overlap)]
        extended.append(distinct([*combined, *voted(screened, 2)]))
    return extended
