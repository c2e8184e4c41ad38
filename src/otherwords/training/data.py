"""The data that a translator is trained and tuned on: read, cleaned, and kept apart."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from otherwords import progress
from otherwords.corpus.clean import MAX_DROP, Cleaner, Report, Rules
from otherwords.errors import InputError
from otherwords.files.corpus import Corpus, Pair, find_corpora, pairs_of, read_corpus, read_sentences
from otherwords.files.lines import StrPath
from otherwords.files.staple import WeightedSet
from otherwords.parallel import batched
from otherwords.training.direction import is_reversed, swapped

logger = logging.getLogger(__name__)

LENIENT = Rules(max_words=200, max_ratio=float("inf"), duplicates=False, copies=False)
_HELD_OUT_SHARE = 10  # at most one in this many
_HELD_OUT_WORDS = 3, 30
_DRAWS_FROM_REVERSED_SET = 8
_VISIBLE = re.compile(r"[^\s\x00-\x1f]")


@dataclass(frozen=True)
class Data:
    pairs: list[Pair]
    sets: list[WeightedSet]  # from STAPLE files; see `sample_by_weight`
    dev: list[WeightedSet]
    summary: dict[str, Any]  # for model.json
    excluded: Sequence[str] = ()  # the sentences that were kept out


def listed(names: StrPath | Sequence[StrPath]) -> list[StrPath]:
    """One name is as good as a list of one."""
    return [names] if isinstance(names, str | PathLike) else list(names)


def input_files(names: Iterable[StrPath | None], source: str, target: str) -> list[str]:
    """The files behind corpus names, which may be folders or pairs of files."""
    return [path for corpus in find_corpora(filter(None, names), source, target) for path in corpus.paths]


def read_data(
    inputs: Sequence[StrPath],
    source: str,
    target: str,
    dev: StrPath | None = None,
    exclude: Sequence[StrPath] = (),
    rules: Rules | None = None,
) -> Data:
    """Read and clean `inputs`, dropping each pair that shares a side with `dev` or an `exclude` file."""
    dev_sets = _read_dev(dev, source, target) if dev else []
    excluded = [
        *sentences_of(dev_sets),
        *chain.from_iterable(read_sentences(n, source, target) for n in exclude),
    ]
    cleaner = Cleaner(rules, excluded)
    # A set's heaviest translation must stay in it, even when another corpus has that pair too.
    set_cleaner = Cleaner(replace(cleaner.rules, duplicates=False), excluded)
    report = set_cleaner.report = cleaner.report
    pairs: list[Pair] = []
    sets: list[WeightedSet] = []
    corpora = []
    with progress.step("Reading and cleaning"):
        for corpus in find_corpora(inputs, source, target):
            kept_before, n_pairs, n_sets = report.kept, len(pairs), len(sets)
            for entries in batched(read_corpus(corpus), 8192):
                pairs += cleaner.filter(entry for entry in entries if isinstance(entry, Pair))
                sets += clean_sets(
                    [entry for entry in entries if isinstance(entry, WeightedSet)], set_cleaner
                )
            name = ",".join(Path(path).name for path in corpus.paths)
            pairs[n_pairs:], sets[n_sets:] = _oriented(pairs[n_pairs:], sets[n_sets:], corpus)
            corpora.append({"name": name, "pairs": report.kept - kept_before})
    _check(report, lenient=rules == LENIENT)
    logger.info(report.summary())
    summary = {"corpora": corpora, "read": report.read, "dropped": dict(report.dropped)}
    return Data(pairs, sets, dev_sets, summary, excluded)


def _oriented(
    pairs: list[Pair], sets: list[WeightedSet], corpus: Corpus
) -> tuple[list[Pair], list[WeightedSet]]:
    if not is_reversed(pairs + [Pair(one.prompt, one.translations[0][0]) for one in sets], corpus):
        return pairs, sets
    return swapped([*pairs, *dict.fromkeys(sample_by_weight(sets, _DRAWS_FROM_REVERSED_SET))]), []


def _check(report: Report, lenient: bool) -> None:
    if not report.kept:
        raise InputError(f"there is nothing to train on. {report.summary(examples=True)}")
    faulty = sum(report.dropped[reason] for reason in ("length", "ratio", "copy"))
    if faulty > MAX_DROP * (faulty + report.kept) and not lenient:
        raise InputError(
            f"cleaning would drop over {MAX_DROP:.0%} of the pairs. Check that the sides are aligned, "
            f"or pass --no-clean. {report.summary(examples=True)}"
        )


def _read_dev(name: StrPath, source: str, target: str) -> list[WeightedSet]:
    pairs: list[Pair] = []
    sets: list[WeightedSet] = []
    for corpus in find_corpora([name], source, target):
        entries = list(read_corpus(corpus))
        own_pairs, own_sets = _oriented(
            [entry for entry in entries if isinstance(entry, Pair)],
            [entry for entry in entries if isinstance(entry, WeightedSet) and entry.translations],
            corpus,
        )
        pairs, sets = pairs + own_pairs, sets + own_sets
    sets += _grouped(pair for pair in pairs if pair.target.strip())
    sets = [one for one in sets if _VISIBLE.search(one.prompt)]
    if not sets:
        raise InputError("has no pairs to tune on. Give --dev a parallel corpus or a STAPLE gold file.", name)
    return sets


def _grouped(pairs: Iterable[Pair]) -> list[WeightedSet]:
    """Pairs with one source become one sentence with several references."""
    sets: dict[str, WeightedSet] = {}
    for source, target in pairs:
        sets.setdefault(source, WeightedSet(str(len(sets) + 1), source)).translations.append((target, 1.0))
    return list(sets.values())


def sentences_of(sets: Iterable[WeightedSet]) -> list[str]:
    return [text for one in sets for text in (one.prompt, *(text for text, _ in one.translations))]


def clean_sets(sets: list[WeightedSet], cleaner: Cleaner) -> list[WeightedSet]:
    sets = [one for one in sets if one.translations]
    verdicts = iter(cleaner.accepts(list(pairs_of(sets))).tolist())
    cleaned = [replace(one, translations=[t for t in one.translations if next(verdicts)]) for one in sets]
    return [one for one in cleaned if one.translations]


def hold_out(data: Data, n_sentences: int, n_sets: int, seed: int = 0) -> Data:
    """Move a random slice to `dev`, and drop what overlaps it.

    Where there are weighted sets enough, the slice is `n_sets` of them: they show what the model is for.
    """
    rng = np.random.default_rng(seed)
    if len(data.sets) >= 2 * n_sets or len(data.sets) * _HELD_OUT_SHARE > len(data.pairs):
        chosen = rng.permutation(len(data.sets))[: min(n_sets, len(data.sets) // 2)]
        dev = [data.sets[i] for i in sorted(chosen)]
    else:
        low, high = _HELD_OUT_WORDS
        sources = [data.pairs[i].source for i in rng.permutation(len(data.pairs))[: 20 * n_sentences]]
        sources.sort(key=lambda text: not low <= len(text.split()) <= high)
        wanted = set(sources[: min(n_sentences, len(data.pairs) // _HELD_OUT_SHARE)])
        dev = _grouped(pair for pair in data.pairs if pair.source in wanted)
    held = sentences_of(dev)
    cleaner = Cleaner(LENIENT, held)
    pairs = list(compress(data.pairs, cleaner.accepts(data.pairs).tolist()))
    return Data(pairs, clean_sets(data.sets, cleaner), dev, data.summary, [*data.excluded, *held])


def sample_by_weight(sets: Iterable[WeightedSet], n_draws: int, offset: float = 0.5) -> list[Pair]:
    """At most `n_draws` pairs for each set, however many translations it has, in proportion to their weights.

    The draws are evenly spaced, from `offset` (0 to 1) within the first interval.

    >>> one = WeightedSet("a", "Hi", [("Oi", 0.7), ("Olá", 0.2), ("Opa", 0.06), ("Alô", 0.04)])
    >>> [pair.target for pair in sample_by_weight([one], 4)]
    ['Oi', 'Oi', 'Oi', 'Olá']
    """
    pairs = []
    for one in sets:
        texts, weights = zip(*one.heaviest(), strict=True)
        cumulative = np.cumsum(weights if any(weights) else np.ones(len(weights)))
        n = n_draws if one.weighted else min(n_draws, len(texts))
        draws = np.searchsorted(cumulative, (np.arange(n) + offset) / n * cumulative[-1])
        pairs += [Pair(one.prompt, texts[i]) for i in draws.tolist()]
    return pairs
