"""Parallel corpora: TSV, two aligned files, TMX or STAPLE, each gzipped or not, read as a stream.

An empty line or an empty side keeps its place, so the nth pair is the nth line.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from string import whitespace
from typing import Literal, NamedTuple

from otherwords.errors import InputError
from otherwords.files.aligned import aligned_blocks
from otherwords.files.corpus_names import corpus_paths
from otherwords.files.language_names import LANGUAGE_NAMES, language_called
from otherwords.files.lines import StrPath, decode, decode_blocks, open_bytes, read_byte_blocks
from otherwords.files.staple import WeightedSet, looks_like_staple, parse_staple
from otherwords.files.tmx import parse_tmx

logger = logging.getLogger(__name__)

CORPUS_HELP = "A TSV, TMX or STAPLE file, two aligned files as SOURCE,TARGET, or a folder of corpora."

HEADING_LINES = 6  # a header row is looked for this far down

Form = Literal["lines", "staple", "tmx"]

_ROLES = re.compile(
    r"(source|src|original|prompt)([ _]text)?\t(target|tgt|trg|translation|reference)([ _]text)?"
)
_NOT_TEXT = re.compile(r".*\.(csv|jsonl?|xlsx)(\.gz)?", re.IGNORECASE)
_QUOTED_ROW = re.compile(r'"[^\t]*"\t".*"')
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|tmx|!DOCTYPE tmx)")


class NoTabError(InputError):
    """A line of one side alone, where a pair was expected."""


class Pair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True)
class Corpus:
    """One file, or two aligned ones, with the languages to take from it."""

    paths: tuple[str, ...]
    source: str | None = None
    target: str | None = None

    @property
    def name(self) -> str:
        return ",".join(self.paths)


def find_corpora(
    names: Iterable[StrPath], source: str | None = None, target: str | None = None
) -> list[Corpus]:
    """The corpora that users mean by files, folders and `SOURCE,TARGET` pairs of aligned files."""
    return [Corpus(paths, source, target) for paths in corpus_paths(names, source, target)]


def read_corpus(corpus: Corpus, plain_lines: bool = False) -> Iterator[Pair | WeightedSet]:
    """The pairs of a corpus or, from a STAPLE file, its weighted sets.

    With `plain_lines`, for callers that use one side, a line with no tab stands for both sides.
    """
    if len(corpus.paths) == 2:
        return parse_tsv(_pasted(*corpus.paths), corpus)
    form, blocks = open_corpus(corpus.name)
    if plain_lines and form == "lines":
        top = list(islice(lines := _lines(blocks, corpus.name), HEADING_LINES))
        n_skipped = heading_length(top, corpus)  # first, or a title would pass for a pair
        doubled = (line if "\t" in line else f"{line}\t{line}" for line in chain(top[n_skipped:], lines))
        return parse_tsv(doubled, corpus, 1 + n_skipped)
    return parse_corpus(corpus, form, blocks)


def read_pairs(
    corpus: Corpus | StrPath, source: str | None = None, target: str | None = None
) -> Iterator[Pair]:
    """Every pair of a corpus, or of the corpora that a name stands for."""
    corpora = [corpus] if isinstance(corpus, Corpus) else find_corpora([corpus], source, target)
    return pairs_of(chain.from_iterable(map(read_corpus, corpora)))


def pairs_of(entries: Iterable[Pair | WeightedSet]) -> Iterator[Pair]:
    """A weighted set gives one pair for each translation."""
    for entry in entries:
        if isinstance(entry, Pair):
            yield entry
        else:
            yield from (Pair(entry.prompt, text) for text, _ in entry.translations or [("", 0.0)])


def read_sentences(name: StrPath, source: str | None = None, target: str | None = None) -> Iterator[str]:
    """Every sentence, on either side, of a corpus or of a file of plain lines, for excluding them."""
    for path in chain.from_iterable(corpus.paths for corpus in find_corpora([name], source, target)):
        if _NOT_TEXT.fullmatch(path):
            raise InputError(
                "is not a form that can be excluded. Save it as TSV, or with one sentence a line as .txt.",
                path,
            )
        form, blocks = open_corpus(path)
        rows: Iterable[Iterable[str]]
        if form == "lines":
            rows = map(_possible_sentences, _lines(blocks, path))
        else:
            rows = pairs_of(parse_corpus(Corpus((path,), source, target), form, blocks))
        yield from filter(str.strip, chain.from_iterable(rows))


def _possible_sentences(line: str) -> list[str]:
    """A list of `id|prompt` lines cannot be told from sentences with a bar, so it is read both ways."""
    return [*line.split("\t"), *line.split("|")] if "|" in line else line.split("\t")


def warn_if_parallel(path: StrPath) -> None:
    """For a file that should have the sentences of one language. A pipe cannot be looked at first."""
    if not Path(path).is_file():
        return
    lines = decode(next(read_byte_blocks(path, 1 << 14), b""), path).split("\n")[:-1]
    if has_columns(lines) or looks_like_staple(lines):
        logger.warning(
            "%s looks like a parallel corpus, but each whole line is taken as a sentence. "
            "Give one side alone, as from `cut -f1`.",
            path,
        )


def has_columns(lines: Iterable[str]) -> bool:
    filled = list(filter(None, map(str.strip, lines)))
    return 2 * sum("\t" in line for line in filled) > len(filled)


def open_corpus(path: str) -> tuple[Form, Iterator[bytes]]:
    """A file's form and its bytes, in one pass, since it may be a pipe."""
    if path.lower().endswith((".tmx", ".tmx.gz")):
        return "tmx", _raw_blocks(path)
    rest = read_byte_blocks(path)
    first = next(rest, b"")
    blocks = chain([first] if first else [], rest)
    if _XML_START.match(first):
        return "tmx", blocks
    lines = decode(first, path).split("\n", 50)[:-1]
    if len(lines) > 3 and all(map(_QUOTED_ROW.fullmatch, lines)):
        raise InputError("has quotation marks around every field. Export it again without quoting.", path)
    return "staple" if looks_like_staple(lines) else "lines", blocks


def parse_corpus(corpus: Corpus, form: Form, blocks: Iterable[bytes]) -> Iterator[Pair | WeightedSet]:
    path = corpus.name
    if form == "tmx":
        return map(Pair._make, parse_tmx(blocks, path, corpus.source, corpus.target))
    if form == "staple":
        return parse_staple(_lines(blocks, path), path)
    return parse_tsv(_lines(blocks, path), corpus)


def _pasted(source_path: str, target_path: str) -> Iterator[str]:
    for blocks in aligned_blocks(source_path, target_path):
        yield from map("\t".join, zip(*(block.decode().split("\n")[:-1] for block in blocks), strict=True))


def _raw_blocks(path: str) -> Iterator[bytes]:
    with open_bytes(path) as stream:  # XML names its own encoding, often UTF-16
        yield from iter(partial(stream.read, 1 << 16), b"")


def _lines(blocks: Iterable[bytes], path: str) -> Iterator[str]:
    return chain.from_iterable(decode_blocks(blocks, path))


def parse_tsv(lines: Iterable[str], corpus: Corpus, first_line: int = 1) -> Iterator[Pair]:
    """A header row is skipped, with any title above it."""
    if first_line == 1:
        top = list(islice(lines := iter(lines), HEADING_LINES))
        n_skipped = heading_length(top, corpus)
        lines, first_line = chain(top[n_skipped:], lines), 1 + n_skipped
    for number, line in enumerate(lines, first_line):
        fields = line.split("\t")
        if len(fields) != 2:
            fields = _two_fields(fields, corpus.name, number)
        yield Pair(fields[0].strip(whitespace), fields[1].strip(whitespace))


def _two_fields(fields: list[str], path: str, number: int) -> list[str]:
    if len(fields) == 1 and fields[0].strip():
        raise NoTabError(
            "has no tab. Put one between source and target, or name two aligned files as SOURCE,TARGET."
            + (" If this line is a title, delete it." if number == 1 else ""),
            path,
            number,
        )
    if any(field.strip() for field in fields[2:]):
        if "\r" in fields[1]:
            raise InputError(
                "has lines that end in CR alone. Save it with LF or CRLF line ends.", path, number
            )
        raise InputError(
            f"expected 2 fields, found {len(fields)}. "
            "Put one tab between source and target, and none inside them; `cut -f1,2` drops further columns.",
            path,
            number,
        )
    return [*fields, ""]


def heading_length(first_lines: Iterable[str], corpus: Corpus) -> int:
    """How many lines a header row and the title above it take; 0 if the first whole pair is no header."""
    for number, line in enumerate(first_lines, 1):
        cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
        if len(cells) > 1:
            return number if _is_header(Pair(*cells[:2]), corpus, number) else 0
    return 0


def _is_header(pair: Pair, corpus: Corpus, number: int) -> bool:
    if _ROLES.fullmatch("\t".join(pair).lower()):
        return True
    if _ROLES.fullmatch("\t".join(pair[::-1]).lower()):
        raise InputError(f"has the columns {pair.source} and {pair.target}. Swap them.", corpus.name, number)
    given = [_code(tag or "") for tag in (corpus.source, corpus.target)]
    codes = [_code(cell) for cell in pair]
    # Elsewhere two codes may well be words: `he`, `it`, `de`.
    if not all(codes) or not ({*codes} == {*given} or ("en" in codes and {*codes} <= {*LANGUAGE_NAMES})):
        codes = [language_called(cell) or "" for cell in pair]
        if not all(codes) or codes[0] == codes[1]:  # `English` translates as `inglês`
            return False
    if codes == given[::-1] != given:
        raise InputError(
            f"has the columns {pair.source} and {pair.target}. Swap them, or swap --from and --to.",
            corpus.name,
            number,
        )
    return codes[0] != codes[1] or codes == given


def _code(tag: str) -> str:
    return re.sub(r"[-_][a-z]{2,4}$", "", tag.lower())
