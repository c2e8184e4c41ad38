"""Choosing among a model's wordings: of those that pass a strict check, the one most like all the others.

That is minimum Bayes risk, with the linear approximation to BLEU of Tromble et al. (2008).
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.judging import find_problems
from otherwords.sql.checking.reading import read_summary
from otherwords.sql.checking.strict import Standard
from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.rewording.caveats import has_remarks, with_caveats
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.prompts import Prompt
from otherwords.sql.wording.english import capitalised, is_plural
from otherwords.sql.wording.voice import MARK, Mention

# Chosen on held-out training databases.
_SHARPNESS = 0.2
_WORD_COST = 5.0
_LOGP_GAIN = 2.0
_GAINS = (1, 2, 3, 5)  # of a matched word, pair of words, and so on

# A stand-in does not show whether its number is 1.
_DISAGREEING = re.compile(
    r"\b(?:[Tt]here are (?:1|number of) |[Tt]here is (?!1 )\d|(?<![\d.,])1 (?!is|has|was)[a-z]+s\b)"
)

Ngram = tuple[str | int, ...]


class Candidate(NamedTuple):
    text: str  # with stand-ins
    logp: float


def choose(
    candidates: Sequence[Candidate], prompt: Prompt, wordings: Wordings, style: str, house: HouseStyle
) -> Draft | None:
    evidence = Evidence(wordings.inputs)
    standard = Standard(wordings, evidence, style)
    prompt = prompt if house.separators else _without_separators(prompt, evidence)
    excused = set(_DISAGREEING.findall(wordings.draft(style).traced()[0]))
    has_caveats = evidence.may_have_more or has_remarks(wordings.draft(style))
    for body, whole in _ranked(candidates, prompt, wordings, style, house, has_caveats):
        text = body.traced()[0]
        if set(_DISAGREEING.findall(text)) <= excused and not any(
            find_problems(read_summary(text, evidence), evidence, standard)
        ):
            return whole
    return None


def _ranked(
    candidates: Sequence[Candidate],
    prompt: Prompt,
    wordings: Wordings,
    style: str,
    house: HouseStyle,
    has_caveats: bool,
) -> Iterator[tuple[Draft, Draft]]:
    """Each possible response, without and with its set phrases, the most promising first."""
    expected: defaultdict[Ngram, float] = defaultdict(float)
    options: dict[tuple[Draft, Draft], float] = {}
    total = sum(math.exp(_SHARPNESS * (c.logp - candidates[0].logp)) for c in candidates)
    for candidate in candidates:
        opening, text, closing = house.split(candidate.text)
        if has_caveats:  # a set phrase might gainsay them
            opening = closing = ""
        if (draft := prompt.restore(text)) is None:
            continue
        draft = _tidied(_agreeing(draft, wordings.draft(style)), opening, closing)
        weight = math.exp(_SHARPNESS * (candidate.logp - candidates[0].logp)) / total
        for ngram in _ngrams(replace(draft, lead=opening + draft.lead + closing)):
            expected[ngram] += weight
        if prompt.has_literals(draft):
            for body in with_caveats(draft, wordings, style):
                options.setdefault((body, replace(body, lead=opening + body.lead + closing)), candidate.logp)
    yield from sorted(options, key=lambda pair: -_gain(pair[1], expected) - _LOGP_GAIN * options[pair])


def _agreeing(draft: Draft, grammar: Draft) -> Draft:
    """Mends the slips of grammar that a model learns from people."""
    lead = re.sub(r"(?<=ere is the )((?:result )?table) (?=shows)", r"\1 that ", draft.lead)
    if one := re.match(r"Here is (the \w+\b|\ue000)", grammar.lead):
        lead = re.sub(rf"(?<=ere )are (?={one[1]})", "is ", lead)
    subject = re.match(r"Here are the ((?:\w+ ){1,4}?)(?:of|for|about)\b", lead)
    if subject and not any(word in ("and", "some") or is_plural(word.lower()) for word in subject[1].split()):
        lead = lead.replace("are", "is", 1)
    lead = re.sub(r"(?<=here )is (no (\w+))", lambda m: f"{'are' if is_plural(m[2]) else 'is'} {m[1]}", lead)
    return replace(draft, lead=re.sub(r"([,.;:])\1+", r"\1", lead))


def _tidied(draft: Draft, opening: str, closing: str) -> Draft:
    lead = draft.lead if opening else capitalised(draft.lead)
    lead = re.sub(r" (?=[.,;:])", "", lead) + "." * (
        (not closing and lead[-1].isalnum()) or lead[-1] in '\ue001")'
    )
    return replace(draft, lead=lead)


def _without_separators(prompt: Prompt, evidence: Evidence) -> Prompt:
    """Text that only looks like a number is left as it is."""

    def plain(mention: Mention) -> Mention:
        result, (text, kind, row, column) = evidence.result, mention
        is_text = text in evidence.strings or (
            result and kind == "cell" and isinstance(result.rows[row or 0][column or 0], str)
        )
        is_number = not is_text and re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", text)
        return mention._replace(text=text.replace(",", "")) if is_number else mention

    slots = {word: replace(slot, mention=plain(slot.mention)) for word, slot in prompt.slots.items()}
    return Prompt(prompt.text, slots, tuple(map(plain, prompt.mentions)))


def _ngrams(draft: Draft) -> list[Ngram]:
    """A repeated n-gram is numbered, so that it matches only where it is repeated too."""
    words = re.findall(rf"{MARK.pattern.replace('(', '(?:')}|\w+|\S", draft.lead.lower())
    seen: Counter[tuple[str, ...]] = Counter()
    found: list[Ngram] = []
    for n in range(1, len(_GAINS) + 1):
        for start in range(len(words) - n + 1):
            seen[ngram := tuple(words[start : start + n])] += 1
            found.append((seen[ngram], *ngram))
    return found


def _gain(draft: Draft, expected: defaultdict[Ngram, float]) -> float:
    return sum(_GAINS[len(g) - 2] * expected[g] - _WORD_COST * (len(g) == 2) for g in _ngrams(draft))
