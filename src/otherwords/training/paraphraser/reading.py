"""What a paraphraser learns from: sets of sentences that mean the same, and tables of phrases that do."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from otherwords.errors import InputError
from otherwords.files.corpus import (
    HEADING_LINES,
    Corpus,
    Pair,
    find_corpora,
    heading_length,
    open_corpus,
    pairs_of,
    parse_corpus,
    read_corpus,
)
from otherwords.files.lines import StrPath, decode_blocks
from otherwords.files.staple import WeightedSet, parse_staple
from otherwords.text.identify import other_language
from otherwords.training.paraphraser.ppdb import SEPARATOR, parse_ppdb

logger = logging.getLogger(__name__)

Row = Sequence[str]

_ROWS_SAMPLED = 300
# Three words at most, with nothing that ends a sentence. A script with no spaces is judged by its bytes.
_ENTRY = re.compile(r"\S+( \S+){0,2}(?<![.!?…。！？])")
_ENTRY_BYTES = 24
_ENTRY_SHARE = 0.9
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*([eE][-+]?\d+)?\s*")  # a column of ids or scores
_QUOTED_BY_A_SPREADSHEET = re.compile(r'"[^"]*(""[^"]*)+"')


@dataclass
class Paraphrases:
    """A set with no prompt has its first sentence for one. Tables may be huge, so they are read on demand."""

    sets: list[WeightedSet] = field(default_factory=list)
    tables: list[Iterator[Pair]] = field(default_factory=list)
    corpora: list[dict[str, str]] = field(default_factory=list)  # for model.json


def read_paraphrases(names: Sequence[StrPath], source: str, language: str) -> Paraphrases:
    """Each file's form is told from its first lines. `source` is the language of any prompts."""
    found = Paraphrases()
    for corpus in find_corpora(names, source, language):
        form = _add(found, corpus)
        logger.info("Reading %s as %s.", corpus.name, form)
        found.corpora.append({"name": ",".join(Path(path).name for path in corpus.paths), "form": form})
    return found


def _add(found: Paraphrases, corpus: Corpus) -> str:
    if len(corpus.paths) == 2:
        return _add_rows(found, pairs_of(read_corpus(corpus)), corpus)
    form, blocks = open_corpus(corpus.name)
    if form == "tmx":
        return _add_rows(found, pairs_of(parse_corpus(corpus, form, blocks)), corpus)
    lines: Iterator[str] = chain.from_iterable(decode_blocks(blocks, corpus.name))
    if form == "staple":
        sets = [one for one in parse_staple(lines, corpus.name) if one.translations]
        _check_language([one.translations[0][0] for one in sets[:_ROWS_SAMPLED]], corpus)
        found.sets += sets
        return "STAPLE sets"
    top = list(islice(lines, _ROWS_SAMPLED))
    if len(top) == 1 and "\r" in top[0].strip():
        raise InputError("has lines that end in CR alone. Save it with LF or CRLF line ends.", corpus.name, 1)
    if sum(SEPARATOR in line for line in top) > sum("\t" in line.strip() for line in top):
        found.tables.append(parse_ppdb(chain(top, lines), corpus.name))
        return "PPDB rules"
    body = chain(top[heading_length(top[:HEADING_LINES], corpus) :], lines)
    return _add_rows(found, (line.split("\t") for line in body), corpus)


def _add_rows(found: Paraphrases, raw_rows: Iterable[Row], corpus: Corpus) -> str:
    tidied = ([_tidy(cell) for cell in row if not _NUMBER.fullmatch(cell)] for row in raw_rows)
    # The first cell keeps its place, so that a variant is not taken for a missing prompt.
    rows: Iterator[Row] = ([row[0], *filter(None, row[1:])] for row in tidied if any(row[1:]))
    sample = list(islice(rows, _ROWS_SAMPLED))
    if not sample:
        raise InputError(
            "has no paraphrases. Give STAPLE sets, PPDB rules, or lines of paraphrases with tabs between. "
            "Plain sentences go with --identity.",
            corpus.name,
        )
    rows = chain(sample, rows)
    is_thesaurus = _are_entries([cell for row in sample for cell in row if cell])
    if _starts_with_prompts(sample, corpus, is_thesaurus):
        found.sets += _by_prompt(rows)
        return "prompts and their translations"
    if is_thesaurus:
        found.tables.append(Pair(word, other) for word, *others in rows for other in others if word)
        return "a thesaurus"
    found.sets += [_as_set(row[0] or row[1], filter(None, row)) for row in rows]
    return "sentences and their paraphrases"


def _tidy(cell: str) -> str:
    """
    >>> _tidy(' "Diga ""sim""  agora." '), _tidy('"Sim" ou "não"')
    ('Diga "sim" agora.', '"Sim" ou "não"')
    """
    cell = " ".join(cell.split())
    return cell[1:-1].replace('""', '"') if _QUOTED_BY_A_SPREADSHEET.fullmatch(cell) else cell


def _are_entries(cells: list[str]) -> bool:
    n_entries = sum(len(cell.encode()) <= _ENTRY_BYTES and bool(_ENTRY.fullmatch(cell)) for cell in cells)
    return n_entries >= _ENTRY_SHARE * len(cells)


def _starts_with_prompts(sample: list[Row], corpus: Corpus, lone_words: bool) -> bool:
    """Whether the first column is in another language than the rest."""
    source, language = str(corpus.source), str(corpus.target)
    first, rest = [row[0] for row in sample], [row[1] for row in sample]
    if not other_language(first, source) and other_language(rest, source) and source != language:
        _check_language(rest, corpus)
        return True
    if lone_words:  # a list of words can pass for any related language
        return False
    of_first, of_rest = other_language(first, language), other_language(rest, language)
    if of_rest and not of_first:
        raise InputError(
            f"has a second column that looks like {of_rest}, not {language}. Put the prompts first, "
            "and name the paraphrases' language with --to.",
            corpus.name,
        )
    _check_language(rest, corpus)
    return of_first != of_rest


def _check_language(sentences: list[str], corpus: Corpus) -> None:
    if found := other_language(sentences, str(corpus.target)):
        logger.warning("%s looks like %s, not %s. Check --to.", corpus.name, found, corpus.target)


def _by_prompt(rows: Iterable[Row]) -> list[WeightedSet]:
    variants: dict[str, list[str]] = {}
    for prompt, *translations in rows:
        variants.setdefault(prompt or translations[0], []).extend(translations)
    return [_as_set(prompt, texts) for prompt, texts in variants.items()]


def _as_set(prompt: str, variants: Iterable[str]) -> WeightedSet:
    return WeightedSet("", prompt, [(text, 1.0) for text in dict.fromkeys(variants)])
