"""Parallel corpora: TSV, two aligned files, TMX or STAPLE, each gzipped or not, read as a stream.

An empty line or an empty side keeps its place, so the nth pair is the nth line.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from string import whitespace
from typing import Literal, NamedTuple

from otherwords.errors import InputError
from otherwords.files.aligned import aligned_blocks
from otherwords.files.lines import StrPath, decode, open_bytes, read_byte_blocks
from otherwords.files.staple import WeightedSet, looks_like_staple, parse_staple
from otherwords.files.tmx import parse_tmx

CORPUS_HELP = "A TSV, TMX or STAPLE file, two aligned files as SOURCE,TARGET, or a folder of corpora."

Form = Literal["lines", "staple", "tmx"]

_ENDING = re.compile(r"(\.txt)?(\.gz)?$", re.IGNORECASE)
_CORPUS_NAME = re.compile(r".*\.(tsv|tab|tmx|txt)(\.gz)?", re.IGNORECASE)
_NOT_DATA = re.compile(r"(\.|readme|licen[cs]e).*|.*\.md", re.IGNORECASE)
_QUOTED_ROW = re.compile(r'".*"\t".*"')
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|tmx|!DOCTYPE tmx)")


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
    """The corpora that users mean by files, folders and `SOURCE,TARGET` pairs of aligned files.

    Files whose names differ only in ending with the two languages (`news.en`, `news.pt`) are one corpus.
    """
    groups: list[tuple[str, ...]] = []
    for name in map(str, names):
        groups += _in_folder(name, source, target) if Path(name).is_dir() else [_split_name(name)]
    return [Corpus(paths, source, target) for paths in _pair_up(groups, source, target)]


def _split_name(name: str) -> tuple[str, ...]:
    if name == "-" or Path(name).exists():
        return (name,)
    splits = [(name[: comma.start()], name[comma.end() :]) for comma in re.finditer(",", name)]
    for paths in splits:
        if all(path and Path(path).exists() for path in paths):
            return paths
    missing = next((second for first, second in splits if first and Path(first).exists()), name)
    raise InputError("cannot be read: No such file or directory. Check the path.", missing)


def _in_folder(folder: str, source: str | None, target: str | None) -> list[tuple[str, ...]]:
    names = sorted(file.name for file in Path(folder).iterdir() if file.is_file())
    names = [name for name in names if not _NOT_DATA.fullmatch(name)]
    found = [
        name for name in names if _CORPUS_NAME.fullmatch(name) or _stem(name, source) or _stem(name, target)
    ]
    if not found:
        raise InputError(
            "holds no corpus (.tsv, .tmx or .txt, or aligned files that end with their languages). "
            "Name the files themselves.",
            folder,
        )
    if left_out := [name for name in names if name not in found]:
        _warn_once(f"Left out of {folder}, since they are not named as corpora: {', '.join(left_out[:5])}")
    return [(str(Path(folder, name)),) for name in found]


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


def _stem(path: str, language: str | None) -> str | None:
    """`news` for `news.pt.gz`, if the language is Portuguese."""
    stem, _, ending = _ENDING.sub("", path).rpartition(".")
    tag = (language or "").lower()
    return stem if tag and ending.lower().replace("_", "-") in (tag, tag.partition("-")[0]) else None


def _pair_up(groups: list[tuple[str, ...]], source: str | None, target: str | None) -> list[tuple[str, ...]]:
    targets = {_stem(paths[0], target): paths for paths in groups if len(paths) == 1}
    partners = {
        paths: targets[stem]
        for paths in groups
        if len(paths) == 1 and (stem := _stem(paths[0], source)) and targets.get(stem, paths) != paths
    }
    return [paths + partners.get(paths, ()) for paths in groups if paths not in partners.values()]


def read_corpus(corpus: Corpus, plain_lines: bool = False) -> Iterator[Pair | WeightedSet]:
    """The pairs of a corpus or, from a STAPLE file, its weighted sets.

    With `plain_lines`, for callers that use one side, a line with no tab stands for both sides.
    """
    if len(corpus.paths) == 2:
        return parse_tsv(_pasted(*corpus.paths), corpus)
    form, blocks = open_corpus(corpus.name)
    if plain_lines and form == "lines":
        lines = _lines(blocks, corpus.name)
        return parse_tsv((line if "\t" in line else f"{line}\t{line}" for line in lines), corpus)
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
    first_line = 1
    for block in blocks:
        lines = decode(block, path, first_line).split("\n")[:-1]
        first_line += len(lines)
        yield from lines


def parse_tsv(lines: Iterable[str], corpus: Corpus, first_line: int = 1) -> Iterator[Pair]:
    """A first line that names the columns (`source`, `target`, or the two languages) is skipped."""
    for number, line in enumerate(lines, first_line):
        fields = line.split("\t")
        if len(fields) != 2:
            fields = _two_fields(fields, corpus.name, number)
        pair = Pair(fields[0].strip(whitespace), fields[1].strip(whitespace))
        if number > 1 or not _is_header(pair, corpus):
            yield pair


def _two_fields(fields: list[str], path: str, number: int) -> list[str]:
    if len(fields) == 1 and fields[0].strip():
        raise InputError(
            "has no tab. Put one between source and target, or name two aligned files as SOURCE,TARGET.",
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
            "Put one tab between source and target, and none inside them.",
            path,
            number,
        )
    return [*fields, ""]


def _is_header(pair: Pair, corpus: Corpus) -> bool:
    names = pair.source.lower(), pair.target.lower()
    languages = (corpus.source or "source").lower(), (corpus.target or "target").lower()
    if names == languages[::-1] != languages:
        raise InputError(
            f"has the columns {pair.source} and {pair.target}. Swap them, or swap --from and --to.",
            corpus.name,
            1,
        )
    return names in (("source", "target"), ("src", "tgt"), languages)
