"""From raw files to a paraphraser: a phrase-based or neural model whose two languages are the same."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np

from otherwords import progress
from otherwords.corpus.clean import Cleaner
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.corpus import Pair, find_corpora, pairs_of, read_corpus, read_sentences
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable
from otherwords.files.staple import WeightedSet
from otherwords.neural.extras import require_train_extra
from otherwords.text.languages import language_tag
from otherwords.training.data import LENIENT, Data, clean_sets, input_files, sentences_of
from otherwords.training.neural.settings import given_settings
from otherwords.training.neural.train import fit_neural
from otherwords.training.paraphraser.pairs import table_pairs, variant_pairs
from otherwords.training.paraphraser.reading import read_paraphrases
from otherwords.training.phrase.settings import Settings as PhraseSettings
from otherwords.training.phrase.train import fit_phrase

logger = logging.getLogger(__name__)

Kind = Literal["phrase", "neural"]

COUNTS = "variant_pairs", "identity_copies", "table_pairs"  # in model.json, under `data`

_MAX_VARIANTS = {"phrase": 30, "neural": 75}  # the paper's
_MAX_PAIRS = {"phrase": 1_000_000, "neural": 200_000}
_MAX_TABLE_PAIRS = {"phrase": 200_000, "neural": 20_000}
_HELD_OUT_SETS, _HELD_OUT_SHARE = 100, 10
_FEWEST_TO_TUNE = 25
_SOURCES_A_SET = 2


@dataclass(frozen=True)
class Settings:
    """A limit of None is the usual one for the kind. `max_pairs` and `max_table_pairs` may be 0, for none."""

    kind: Kind = "phrase"
    max_variants: int | None = None
    max_pairs: int | None = None
    max_table_pairs: int | None = None
    base: StrPath | None = None
    preset: str = "auto"
    neural: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.kind not in _MAX_VARIANTS:
            raise InputError(f"there is no kind {self.kind!r}. Choose phrase or neural.")
        if self.kind == "phrase" and (self.base or self.neural or self.preset != "auto"):
            raise InputError("--base, --preset, --steps and --set are for a neural model. Add --kind neural.")
        if not 2 <= self.limits["max_variants"] <= 1000:
            raise InputError("the most variants of a set must be from 2 to 1,000.")
        if min(self.limits.values()) < 0:
            raise InputError("a limit on pairs cannot be negative. Give 0 for no limit.")

    @property
    def limits(self) -> dict[str, int]:
        usual = {"max_variants": _MAX_VARIANTS, "max_pairs": _MAX_PAIRS, "max_table_pairs": _MAX_TABLE_PAIRS}
        given = asdict(self)
        return {name: usual[name][self.kind] if given[name] is None else given[name] for name in usual}


def train_paraphraser(
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    language: str = "pt",
    source: str = "en",
    identity: Sequence[StrPath] = (),
    dev: StrPath | None = None,
    exclude: Sequence[StrPath] = (),
    settings: Settings | None = None,
    licence: str | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> None:
    """Write a model folder at `output`. Called again after an interruption, it goes on where it was.

    `source` is the language of any prompts in the files, and `identity` has more sentences to copy.
    """
    language, source, settings = language_tag(language), language_tag(source), settings or Settings()
    given = given_settings(settings.preset, settings.neural)
    if settings.kind == "neural":
        require_train_extra("training a neural paraphraser", "matplotlib")
    files = input_files([*inputs, *identity, dev, *exclude], source, language)
    refuse_overwriting(output, [*files, settings.base])
    check_replaceable(output)
    with progress.step("Pairing the variants"):
        data = _read(inputs, identity, dev, exclude, (source, language), settings)
    languages = language, language
    if settings.kind == "phrase":
        phrase = PhraseSettings(clean=False) if data.dev else PhraseSettings(clean=False, rounds=0)
        fit_phrase(data, output, languages, phrase, licence=licence, threads=threads)
    else:
        options: dict[str, Any] = {"licence": licence, "device": device, "threads": threads}
        fit_neural(data, output, languages, given, base=settings.base, **options)


def _read(
    inputs: Sequence[StrPath],
    identity: Sequence[StrPath],
    dev: StrPath | None,
    exclude: Sequence[StrPath],
    languages: tuple[str, str],
    settings: Settings,
) -> Data:
    found, limits = read_paraphrases(inputs, *languages), settings.limits
    excluded = [sentence for name in exclude for sentence in read_sentences(name, *languages)]
    sets = clean_sets(found.sets, Cleaner(LENIENT, excluded))
    held_out = _read_dev(dev, languages) if dev else _choose_dev(sets, settings.kind)
    cleaner = Cleaner(LENIENT, [*excluded, *sentences_of(held_out)])
    variants, copies = variant_pairs(clean_sets(sets, cleaner), limits["max_variants"], limits["max_pairs"])
    copies += [pair.target for pair in cleaner.filter(_read_identity(identity, languages))]
    table = table_pairs(cleaner.filter(chain(*found.tables)), copies, limits["max_table_pairs"])
    if not variants and not table:
        raise InputError(
            "there is nothing to learn from: no sentence has a paraphrase. "
            "Give sets with two or more variants, or a paraphrase table."
        )
    # A word that only the table knows could otherwise never be left as it is.
    copies = list(dict.fromkeys([*copies, *(pair.source for pair in table)]))
    counts = dict(zip(COUNTS, (len(variants), len(copies), len(table)), strict=True))
    logger.info("Training on %s.", ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items()))
    corpora = [*found.corpora, *({"name": Path(name).name, "form": "sentences"} for name in identity)]
    summary = {"corpora": corpora, **limits, **counts}
    return Data([*variants, *map(Pair, copies, copies), *table], [], paraphrasing_tasks(held_out), summary)


def _read_identity(names: Sequence[StrPath], languages: tuple[str, str]) -> Iterable[Pair]:
    for corpus in find_corpora(names, *languages):
        yield from pairs_of(read_corpus(corpus, plain_lines=True))


def _read_dev(name: StrPath, languages: tuple[str, str]) -> list[WeightedSet]:
    if sets := [one for one in read_paraphrases([name], *languages).sets if len(one.translations) > 1]:
        return sets
    raise InputError("has no sentence with a paraphrase. Give --dev sets with two or more variants.", name)


def _choose_dev(sets: list[WeightedSet], kind: Kind) -> list[WeightedSet]:
    """Sets with weights, if there are enough of them: they show what the model is for."""
    varied = [one for one in sets if len(one.translations) > 1]
    weighted = [one for one in varied if one.weighted]
    pool = weighted if len(weighted) >= _FEWEST_TO_TUNE * _HELD_OUT_SHARE else varied
    n = min(_HELD_OUT_SETS, len(pool) // _HELD_OUT_SHARE)
    if kind == "phrase" and n < _FEWEST_TO_TUNE:
        logger.info("Too few sets to hold some out for tuning: using the untuned weights.")
        return []
    if not n:
        raise InputError("there are too few sets to hold some out for validation. Add more, or pass --dev.")
    return [pool[at] for at in sorted(np.random.default_rng(0).permutation(len(pool))[:n])]


def paraphrasing_tasks(sets: Iterable[WeightedSet]) -> list[WeightedSet]:
    """Each set's heaviest variants as prompts. A copy is not among the answers, or copying would score best.

    >>> tasks = paraphrasing_tasks([WeightedSet("", "Hi", [("Oi", 2), ("Olá", 1)])])
    >>> [(one.prompt, one.translations) for one in tasks]
    [('Oi', [('Olá', 1)]), ('Olá', [('Oi', 2)])]
    """
    return [
        replace(one, prompt=text, translations=[other for other in one.translations if other[0] != text])
        for one in sets
        for text, _ in one.heaviest(_SOURCES_A_SET)
    ]
