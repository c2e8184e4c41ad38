"""What the ranker knows about a single change: its shape, and how changes like it have fared.

Rates back off from the particular to the general, down to the rule's own prior, so a rule that training never
met starts from what its writer said of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from otherwords.answers.changes import MINED, PARAPHRASE, UNLABELLED, Change, Words
from otherwords.answers.forest import ABSENT, Features, Floats, logit
from otherwords.answers.hit_rates import MINOR, HitRates, Traits
from otherwords.answers.variation.substitutions import shared_ends

# Each trait, and the one whose rate it backs off to, in the order of `_traits`.
_BACK_OFF = {
    "kind": "prior",
    "rule": "prior",
    "endings": "rule",
    "stems": "rule",
    "old": "rule",
    "new": "rule",
    "rule_left": "rule",
    "rule_right": "rule",
    "pair": "stems",
    "pair_left": "pair",
    "pair_right": "pair",
    "pair_left_ending": "pair",
    "pair_right_ending": "pair",
    "pair_opening": "pair",
    "pair_closing": "pair",
    "pair_opening_left": "pair_opening",
    "left_join": "rule",
    "right_join": "rule",
    "left_endings_join": "rule",
    "right_endings_join": "rule",
    "seam": "rule",
    "tear": "rule",
    "shape": "rule",
    "beginnings": "rule",
}
_NAMES = tuple(_BACK_OFF)
_WITH_RATIO = (
    "kind",
    "rule",
    "endings",
    "stems",
    "old",
    "new",
    "pair",
    "pair_left",
    "pair_right",
    "beginnings",
)
_WITH_PROMPT = ("rule", "old", "new", "pair")  # also counted beside each word of the prompt
_WITH_PROMPT_AT = [_NAMES.index(name) for name in _WITH_PROMPT]
_PRIOR_TRIES = 2.0
_LEARNED_PRIOR = 0.25
_STEM_LETTERS = 4
_SHORT_WORD = 3
_MOST_PROMPT_WORDS = 40

_ODDS = (
    *(f"{name}_odds" for name in ("prior", "reverse", *_NAMES)),
    *(f"{name}_prompt_{figure}" for name in _WITH_PROMPT for figure in ("most", "least", "sum")),
)
_RATIOS = tuple(f"{name}_ratio" for name in _WITH_RATIO)
LINEAR = (*_ODDS, *_RATIOS, "reverse_ratio", "written", "paraphrase")
RISING = frozenset([*_ODDS, *_RATIOS, "prior", "written", "paraphrase"])


class ChangeTraits(NamedTuple):
    own: Traits  # (changes, traits)
    with_prompt: Traits  # (changes, traits, prompt words)
    reverse: Traits  # (changes,): the pair of the change that would undo this one


def change_traits(changes: Sequence[Change], prompt: Words) -> ChangeTraits:
    opening = prompt[0] if prompt else ""
    hashed = _hash([trait for change in changes for trait in _traits(change, opening)]).reshape(
        -1, len(_NAMES) + 1
    )
    prompt_words = _hash(list(dict.fromkeys(prompt))[:_MOST_PROMPT_WORDS] or [""])
    crossed = hashed[:, _WITH_PROMPT_AT, None] * np.uint32(0x9E3779B1) ^ prompt_words
    return ChangeTraits(hashed[:, :-1], crossed | MINOR, hashed[:, -1])


def _hash(texts: list[str]) -> Traits:
    return np.fromiter(map(xxh32_intdigest, map(str.encode, texts)), np.uint32, len(texts)) & ~MINOR


def _traits(change: Change, opening: str) -> tuple[str, ...]:
    """Stored tables are keyed on these texts: add traits, but never reword one."""
    offer, left, right = change.offers[0], change.left, change.right
    before, after = change.own_words()
    old, new = " ".join(before), " ".join(after)
    stems = " ".join([word[:_STEM_LETTERS] for word in (*before, ">", *after)])
    shared = shared_ends(old, new)[0]
    endings = f"{old[shared:]}>{new[shared:]}" if shared else f"{old[-2:]}|{new[-2:]}"
    kept = shared_ends(old[::-1], new[::-1])[0]
    # Learned rules are nearly all single pairs, so they pool by shape.
    rule = f"{offer.kind} {len(before)} {len(after)} {shared > 1}" if offer.kind in UNLABELLED else offer.rule
    pair = f"{old}>{new}"
    if len(before) > 1 and sorted(before) == sorted(after):
        outline = _outline(*before, ">", *after)
        rule, pair = offer.rule, " ".join(outline)
        stems = " ".join([word if word[0] != "*" else "*" for word in outline])
        endings = f"{stems} {left == '^'} {right == '$'}"
        turn = before.index(after[0])
        seam, tear = (before[-1], before[0]), (before[turn - 1], before[turn])
    else:
        seam = (after[0], after[1]) if len(after) > 1 else (left, right)
        tear = (before[0], right) if before else (left, right)
    first, last = (change.new[0], change.new[-1]) if change.new else (right, left)
    return (
        f"kind {offer.kind}",
        f"rule {rule}",
        f"endings {endings}",
        f"stems {stems}",
        f"old {old}" if old else f"old {right}<",
        f"new {new}" if new else f"new {right}<",
        f"rule_left {rule}|{left}",
        f"rule_right {rule}|{right}",
        f"pair {pair}",
        f"pair_left {pair}|{left}",
        f"pair_right {pair}|{right}",
        f"pair_left_ending {pair}|{left[-2:]}",
        f"pair_right_ending {pair}|{right[-2:]}",
        f"pair_opening {pair}|{opening}",
        f"pair_closing {pair}|{change.key[-2:]}",
        f"pair_opening_left {pair}|{opening} {left}",
        f"join {left} {first}",
        f"join {last} {right}",
        f"endings_join {left[-2:]} {first[-2:]}",
        f"endings_join {last[-2:]} {right[-2:]}",
        f"seam {offer.kind} {' '.join(_outline(*seam))}",
        f"tear {offer.kind} {' '.join(_outline(*tear))}",
        f"shape {' '.join(_outline(left, *before[:1], '>', *after[:1], right))}",
        f"beginnings {old[: len(old) - kept]}>{new[: len(new) - kept]}",
        f"pair {new}>{old}",
    )


def _outline(*words: str) -> list[str]:
    """The short words, which carry the grammar, and the last letters of the others."""
    return [word if len(word) <= _SHORT_WORD else f"*{word[-1]}" for word in words]


def change_features(changes: Sequence[Change], words: Words, prompt: Words, hit_rates: HitRates) -> Features:
    """Features of the changes open to the sentence `words`. There must be at least one."""
    features = dict(zip(_SHAPE, np.array([_shape(c, words, prompt) for c in changes]).T, strict=True))
    traits = change_traits(changes, prompt)
    rates = {"prior": np.where(features["prior"] == ABSENT, _LEARNED_PRIOR, features["prior"])}
    for name, (tries, hits, log_ratios) in zip(
        _NAMES, hit_rates.look_up(traits.own).transpose(1, 2, 0), strict=True
    ):
        rates[name] = _smooth(hits, tries, rates[_BACK_OFF[name]])
        features |= {
            f"{name}_odds": logit(rates[name]),
            f"{name}_hits": hits,
            f"{name}_tries": np.rint(tries),
        }
        if name in _WITH_RATIO:
            features[f"{name}_ratio"] = (log_ratios - 1) / (hits + 1)
    tries, hits, log_ratios = hit_rates.look_up(traits.reverse).T
    features["reverse_odds"] = logit(_smooth(hits, tries, rates["pair"]))
    features["prior_odds"] = logit(rates["prior"])
    features["reverse_ratio"] = log_ratios / (hits + 1)
    features["rivals"] = _rivals(features["start"], features["end"], rates["pair"])
    with_prompt = hit_rates.look_up(traits.with_prompt).transpose(1, 3, 0, 2)
    for name, (tries, hits, _) in zip(_WITH_PROMPT, with_prompt, strict=True):
        usual = rates[name][:, None]
        shift = (
            logit(_smooth(hits, tries, usual)) - features[f"{name}_odds"][:, None]
        )  # (changes, prompt words)
        features[f"{name}_prompt_most"] = shift.max(axis=1) + features[f"{name}_odds"]
        features[f"{name}_prompt_least"] = shift.min(axis=1) + features[f"{name}_odds"]
        features[f"{name}_prompt_sum"] = shift.sum(axis=1)
    return features


def _smooth(hits: Floats, tries: Floats, prior: Floats) -> Floats:
    return (hits + _PRIOR_TRIES * prior) / (tries + _PRIOR_TRIES)


def _rivals(start: Floats, end: Floats, rate: Floats) -> Floats:
    """How many other changes to the same words are expected to be right."""
    _, place = np.unique(start * (end.max() + 1) + end, return_inverse=True)
    return np.bincount(place, rate)[place] - rate


_SHAPE = (
    "prior",
    "written",
    "paraphrase",
    "mined",
    "variety",
    "start",
    "end",
    "words_after",
    "old_words",
    "new_words",
    "moved",
    "added_letters",
    "old_letters",
    "repeats",
    "old_in_prompt",
    "new_in_prompt",
    "words",
    "words_over_prompt",
)


def _shape(change: Change, words: Words, prompt: Words) -> tuple[float, ...]:
    written = [offer for offer in change.offers if offer.kind not in UNLABELLED]
    come = [word for word in change.new if word not in change.old]
    old_letters = sum(map(len, change.old))
    return (
        written[0].prior if written else ABSENT,
        bool(written),
        max([offer.prior for offer in change.offers if offer.kind == PARAPHRASE], default=0),
        sum([offer.kind == MINED for offer in change.offers]),
        bool(change.offers[0].variety),
        change.start,
        change.end,
        len(words) - change.end,
        len(change.old),
        len(change.new),
        len(change.new) - len(come),
        sum(map(len, change.new)) - old_letters,
        old_letters,
        any(word in words for word in come),
        any(len(word) > 2 and word in prompt for word in change.old),
        any(len(word) > 2 and word in prompt for word in come),
        len(words),
        len(words) + len(change.new) - len(change.old) - len(prompt),
    )
