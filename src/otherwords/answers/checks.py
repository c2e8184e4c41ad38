"""Checks on a whole course before any answer is built."""

import logging
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

from otherwords.answers.cells import without_notes
from otherwords.answers.keys import answer_key
from otherwords.answers.rows import CourseRow
from otherwords.answers.variation import has_pack, load_pack
from otherwords.errors import InputError
from otherwords.text.identify import MARGIN, identifier, labels_of, other_language
from otherwords.text.languages import base_language

_POOLED_ROWS = 200
_OVERRIDE = "If it is right as it is, pass --no-language-check."

log = logging.getLogger(__name__)


def check_kinds(kinds: Iterable[str], known: Collection[str], row: CourseRow | None = None) -> None:
    """Refuse a kind of variation that the rules do not have, since turning it off would do nothing."""
    for kind in sorted(set(kinds).difference(known)):
        close = get_close_matches(kind, list(known), 1)
        fix = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known) or 'none'}."
        raise (row.error if row else InputError)(f"there is no kind of variation named {kind!r}. {fix}")


def check_languages(rows: Sequence[CourseRow], source: str, target: str) -> None:
    """Refuse references that clearly are not in `target`. Short lines that could be either always pass."""
    # A name or a borrowed phrase is the same in both languages, and says nothing about either.
    pairs = [
        row for row in rows if row.references and answer_key(row.references[0]) != answer_key(row.prompt)
    ]
    # The identifier takes as long to load as all the rest of one prompt's work.
    if not pairs or (has_pack(target) and all(_has_only_known_words(row, target) for row in pairs)):
        return
    sample = pairs[:: len(pairs) // _POOLED_ROWS + 1]
    if _are_swapped(sample, source, target):
        raise pairs[0].error(
            f"the prompts are in {target} and the references in {source}. "
            f"Swap them{_how_to_swap(pairs[0])}, or pass --from {target} --to {source}."
        )
    if language := _language_of_references(sample, target):
        example = next((row for row in sample if other_language(row.references[:1], target)), sample[0])
        raise example.error(
            f"the reference {example.references[0]!r} seems to be in {language}, not {target}. "
            f"Pass --to {language}, or give references in {target}. {_OVERRIDE}"
        )
    for row in pairs:
        _check_row(row, source, target)


def _has_only_known_words(row: CourseRow, target: str) -> bool:
    known = load_pack(target).morphology.known
    words = answer_key(row.references[0]).split()
    return all(map(known, words)) and not all(map(known, answer_key(row.prompt).split()))


def note_varieties(target: str) -> None:
    """Say so if a course is being built for every variety of its language at once."""
    if has_pack(target) and len((pack := load_pack(target)).varieties) > 1 and not pack.variety:
        options = " or ".join(f"--to {variety}" for variety in pack.varieties)
        log.info(f"Forms of every variety of {target} are accepted. To keep to one, pass {options}.")


def _language_of_references(rows: Sequence[CourseRow], target: str) -> str | None:
    """A short text needs less evidence against it when the language's pack knows few of its words."""
    texts = [row.references[0] for row in rows]
    if language := other_language(texts, target):
        return language
    if has_pack(target) and (language := other_language(texts, target, MARGIN)):
        prompts = set(answer_key(" ".join(row.prompt for row in rows)).split())
        words = [word for word in answer_key(" ".join(texts)).split() if word not in prompts]
        known = load_pack(target).morphology.known
        if sum(not known(word) for word in words) > max(1, len(words) / 2):
            return language
    return None


def _how_to_swap(row: CourseRow) -> str:
    return " with --prompt-column and --reference-column" if row.path else ""


def _check_row(row: CourseRow, source: str, target: str) -> None:
    """One row gives little evidence, so it is refused only when both of its cells point the same way."""
    if _are_swapped([row], source, target):
        raise row.error(f"the prompt is in {target} and the reference in {source}. Swap them. {_OVERRIDE}")
    if language := other_language(row.references[:1], target):
        log.warning("%s", row.error(f"{row.references[0]!r} looks like {language}, not {target}."))


def _are_swapped(rows: Sequence[CourseRow], source: str, target: str) -> bool:
    if base_language(source) == base_language(target) or not (labels_of(source) and labels_of(target)):
        return False
    prompts = _preference([without_notes(row.prompt) for row in rows], target, over=source)
    references = _preference([row.references[0] for row in rows], source, over=target)
    return min(prompts, references) > 0 and prompts + references > MARGIN


def _preference(texts: list[str], language: str, *, over: str) -> float:
    """How much likelier the texts are in one language than in the other, in natural log-probability."""
    scores = dict(identifier().rank(" ".join(texts)))
    return max(scores[label] for label in labels_of(language)) - max(
        scores[label] for label in labels_of(over)
    )
