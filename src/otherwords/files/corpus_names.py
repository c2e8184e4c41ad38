"""The files that users mean by a corpus's name: one file, a folder, or two aligned files."""

import logging
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_byte_blocks

Paths = tuple[str, ...]  # one file, or a source and a target file

_ENDING = re.compile(r"(\.txt)?(\.gz)?$", re.IGNORECASE)
_CORPUS_NAME = re.compile(r".*\.(tsv|tab|tmx|txt)(\.gz)?", re.IGNORECASE)
_NOT_DATA = re.compile(r"(\.|readme|licen[cs]e).*|.*\.md", re.IGNORECASE)
_SIDE_NAME = re.compile(r"(.*)\.([a-z]{2}(?:[-_][a-z]{2,4})?|src|tgt|trg|source|target)", re.IGNORECASE)


def corpus_paths(names: Iterable[StrPath], source: str | None, target: str | None) -> list[Paths]:
    """Files whose names differ only in ending with a language (`news.en`, `news.pt`) are one corpus."""
    groups: list[Paths] = []
    for name in (listed := list(map(str, names))):
        groups += _in_folder(name, source, target) if Path(name).is_dir() else [_split_name(name)]
    return _pair_neighbours(_pair_up(groups, source, target), listed, source, target)


def _split_name(name: str) -> Paths:
    if name == "-" or Path(name).exists():
        return (name,)
    splits = [(name[: comma.start()], name[comma.end() :]) for comma in re.finditer(",", name)]
    for paths in splits:
        if all(path and Path(path).exists() for path in paths):
            return paths
    missing = next((second for first, second in splits if first and Path(first).exists()), name)
    raise InputError("cannot be read: No such file or directory. Check the path.", missing)


def _in_folder(folder: str, source: str | None, target: str | None) -> list[Paths]:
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


def _pair_up(groups: list[Paths], source: str | None, target: str | None) -> list[Paths]:
    targets = {_stem(paths[0], target): paths for paths in groups if len(paths) == 1}
    partners: dict[Paths, Paths] = {
        paths: targets[stem]
        for paths in groups
        if len(paths) == 1 and (stem := _stem(paths[0], source)) and targets.get(stem, paths) != paths
    }
    return [paths + partners.get(paths, ()) for paths in groups if paths not in partners.values()]


def _pair_neighbours(
    groups: list[Paths], listed: list[str], source: str | None, target: str | None
) -> list[Paths]:
    """Sides in other languages than the two named, source first. A folder has no order, so only `listed`."""
    paired: list[Paths] = []
    for paths in groups:
        both = (*paired[-1], *paths) if paired else ()
        in_turn = len(both) == 2 and not (_stem(both[0], target) or _stem(both[1], source))
        if in_turn and {*both} <= {*listed} and _are_sides(*both):
            paired[-1] = both
        else:
            paired.append(paths)
    return paired


def _are_sides(first: str, second: str) -> bool:
    one, other = (_SIDE_NAME.fullmatch(_ENDING.sub("", path)) for path in (first, second))
    if not (one and other and one[1] == other[1] and one[2] != other[2]):
        return False
    # `split` names the parts of a TSV file `.aa` and `.ab`.
    return all(Path(path).is_file() and not _starts_with_pairs(path) for path in (first, second))


def _starts_with_pairs(path: str) -> bool:
    block = next(read_byte_blocks(path, 1 << 14), b"")
    return 2 * block.count(b"\t") > block.count(b"\n")
