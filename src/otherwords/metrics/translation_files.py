"""Scoring translations by BLEU and chrF, against references in any of the forms that users keep them in."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from otherwords.errors import InputError
from otherwords.files.corpus import (
    Corpus,
    find_corpora,
    has_columns,
    open_corpus,
    pairs_of,
    parse_corpus,
    parse_tsv,
    read_pairs,
)
from otherwords.files.jsonl import parse_jsonl
from otherwords.files.lines import StrPath, decode, read_lines
from otherwords.files.nbest import looks_like_moses, parse_moses
from otherwords.files.staple import looks_like_staple, parse_staple
from otherwords.metrics.bleu import bleu, chrf
from otherwords.metrics.pairing import by_id, by_line, need_items, without_blank_end
from otherwords.metrics.report import Report
from otherwords.metrics.staple_files import checked_gold
from otherwords.plurals import counted

_log = logging.getLogger(__name__)
_TABLE_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


class Settings(NamedTuple):
    lowercase: bool | None = None  # by default, only for STAPLE gold in lower case
    tokenize: str | None = None  # by default, what suits the references' script
    heaviest: int = 1  # references taken from each STAPLE set
    languages: tuple[str, str] = ("en", "pt")  # for TMX files and header rows


class _Gold(NamedTuple):
    references: list[list[str]]
    ids: list[str] | None = None  # STAPLE's


def score_translations(
    gold_names: Sequence[str], systems: Sequence[StrPath], settings: Settings
) -> list[Report]:
    """A report for each file in `systems`. Every gold file adds references for the same sentences."""
    gold = _read_gold(gold_names[0], settings)
    need_items(sum(map(len, gold.references)), gold_names[0])
    for name in gold_names[1:]:
        more = _read_gold(name, settings).references
        if len(more) < len(gold.references) or any(more[len(gold.references) :]):
            raise InputError(
                f"has {counted(len(more), 'line')}, but {gold_names[0]} has {len(gold.references):,}. "
                "Give each sentence a line, blank where it has no further reference.",
                name,
            )
        for references, others in zip(gold.references, more, strict=False):
            references += others
    if settings.lowercase is None:
        lower = gold.ids is not None and all(text == text.lower() for own in gold.references for text in own)
        settings = settings._replace(lowercase=lower)
    return [_report(gold, gold_names[0], path, settings) for path in systems]


def _report(gold: _Gold, gold_name: str, path: StrPath, settings: Settings) -> Report:
    lines = list(read_lines(path))
    references = [own or [""] for own in gold.references]
    names_a_prompt = any(line.startswith(f"{id}|") for line in lines[:1] for id in gold.ids or ())
    if names_a_prompt or looks_like_staple(lines[:50]):
        firsts = {
            block.id: "".join(text for text, _ in block.heaviest(1)) for block in parse_staple(lines, path)
        }
        lines = by_id(firsts, path, gold.ids, "") if gold.ids else list(firsts.values())
    elif lines and lines[0].startswith('{"'):
        lines = _texts(lines, path)
    elif looks_like_moses(lines):
        best = {str(at): text for _, at, text in reversed(list(parse_moses(lines, path)))}
        lines = by_id(best, path, [str(at) for at in range(len(references))], "")
    elif has_columns(lines):
        raise InputError("has columns. Give the translations alone, and name the gold file first.", path)
    references = references[: len(without_blank_end(["".join(own) for own in references], keep=len(lines)))]
    predicted = by_line(lines, path, len(references), gold_name)
    lowercase = bool(settings.lowercase)
    scores = {
        "bleu": bleu(references, predicted, lowercase, settings.tokenize or _tokenizer_for(references)),
        "chrf": chrf(references, predicted, lowercase),
    }
    return Report(scores, "bleu", {"sentences": len(predicted)})


def _tokenizer_for(references: list[list[str]]) -> str:
    """13a would take a sentence without spaces for one word, and score nearly anything 0."""
    text = "".join(own[0] for own in references[:1000])
    n_unspaced = len(_UNSPACED.findall(text))
    if 4 * n_unspaced <= len(text):
        return "13a"
    return "zh" if len(_HAN.findall(text)) > 0.9 * n_unspaced else "char"


def _texts(lines: list[str], path: StrPath) -> list[str]:
    """The best translations in the output of `translate --format jsonl`."""
    texts = []
    for number, record in parse_jsonl(lines, path):
        if not isinstance(record.get("text"), str):
            raise InputError("the record has no 'text'. Put the translation in that field.", path, number)
        texts.append(record["text"])
    return texts


def _read_gold(name: str, settings: Settings) -> _Gold:
    corpus, *others = find_corpora([name], *settings.languages)
    if others:
        raise InputError("holds several corpora. Name the one with the references.", name)
    if len(corpus.paths) == 2:
        return _one_each([pair.target for pair in read_pairs(corpus)])
    form, blocks = open_corpus(corpus.name)
    if form == "tmx":
        return _one_each([pair.target for pair in pairs_of(parse_corpus(corpus, form, blocks))])

    lines = decode(b"".join(blocks), name).split("\n")[:-1]
    if form == "staple":
        sets = checked_gold(parse_staple(lines, name), name)
        references = [[text for text, _ in block.heaviest(settings.heaviest)] for block in sets]
        return _Gold(references, [block.id for block in sets])
    if has_columns(lines):
        return _columns(lines, corpus)
    if any(lines) and (_TABLE_NAME.search(name) or lines[0].startswith('{"')):
        raise InputError(
            "is neither plain lines nor tab-separated. Put a tab between source and reference, "
            "or give the references alone, one a line, in a .txt file.",
            name,
        )
    return _one_each(lines)


def _one_each(texts: list[str]) -> _Gold:
    return _Gold([[text] if text.strip() else [] for text in texts])


def _columns(lines: list[str], corpus: Corpus) -> _Gold:
    """A source, then one or more references."""
    _log.info("%s has tabs, so its first column is taken as the source, not as a reference.", corpus.name)
    rows = [line.split("\t") for line in lines]
    # The corpus reader checks the first two columns, and skips a heading.
    n_pairs = sum(1 for _ in parse_tsv(("\t".join(row[:2]) for row in rows), corpus))
    return _Gold([list(filter(str.strip, row[1:])) for row in rows[len(rows) - n_pairs :]])
