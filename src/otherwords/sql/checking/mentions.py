"""Finding the values that a summary states, and the cells and literals that have them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from otherwords.sql.checking.cells import NUMERAL, as_number, fold, keys_of
from otherwords.sql.checking.dates import find_dates
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.lexicon import other_names
from otherwords.sql.checking.names import find_partial_names
from otherwords.sql.checking.quantities import Quantity, find_quantities
from otherwords.sql.checking.summary import QUOTED, Mention, Summary
from otherwords.sql.checking.vocabulary import COMMON_WORDS, FUNCTION_WORDS, pattern, stem
from otherwords.sql.checking.weekdays import find_weekdays

_MAX_PHRASE_WORDS = 24
_MIN_INFLECTED_LETTERS = 5
_FALL = pattern(
    r"loss\w* lost down drop\w* f[ae]ll\w* decreas\w+ declin\w+ negative minus deficit below less lower"
)


def find_mentions(summary: Summary, evidence: Evidence) -> None:
    """Longer and more specific forms go first, since a name may have a date or a number in it."""
    _find_phrases(summary, evidence)
    _find_quotations(summary, evidence)
    for start, end, date in find_dates(summary.remaining(), summary.text):
        if (
            summary.is_free(start, end)
            and stem(summary.text[start:end].lower()) not in evidence.written_stems
        ):
            cells = {
                i: rows for i, column in enumerate(evidence.columns) if (rows := column.rows_dated(date))
            }
            support = {"literal"} if any(map(date.match, evidence.dates)) else set()
            summary.add(Mention(start, end, cells, support, date=date))
    for mention in [*find_partial_names(summary, evidence), *find_weekdays(summary, evidence)]:
        if summary.is_free(mention.start, mention.end):
            summary.add(mention)
    prose = summary.remaining()
    for start, end, quantity in find_quantities(prose):
        is_fall = bool(_FALL.search(prose, max(0, start - 30), end + 20))
        summary.add(_number(Mention(start, end, quantity=quantity), quantity, is_fall, evidence))
    for mention in summary.mentions:
        for i in [i for i in mention.cells if evidence.columns[i].is_private]:
            del mention.cells[i]
            mention.support.add("private")
    summary.mentions.sort(key=lambda mention: mention.start)


def _phrases(text: str) -> Iterator[tuple[int, int, str]]:
    """Every run of words that could be a value, with its key. A number is never cut in two."""
    tokens = list(re.finditer(r"(?:[^\W_]|(?<=\d)[.,:/-](?=\d))+", text))
    keys = keys_of(token[0] for token in tokens)
    for i, first in enumerate(tokens):
        key = ""
        for last, part in zip(
            tokens[i : i + _MAX_PHRASE_WORDS], keys[i : i + _MAX_PHRASE_WORDS], strict=True
        ):
            key += "." * (key[-1:].isdigit() and part[:1].isdigit()) + part
            yield first.start(), last.end(), key


def _stored_forms(key: str, evidence: Evidence) -> set[str]:
    """How a cell may have what the summary calls "agencies" or "Japan"."""
    if len(key) < _MIN_INFLECTED_LETTERS or key in COMMON_WORDS or stem(key) in evidence.name_stems:
        return set()
    codes = {name for name in other_names(key) if len(name) <= 3}
    return codes | ({key[:-1], re.sub("ies$", "y", key)} if key.endswith("s") else set())


def _find_phrases(summary: Summary, evidence: Evidence) -> None:
    phrases = list(_phrases(summary.text))
    wanted = {key for _, _, key in phrases}
    forms = {form: key for key in sorted(wanted) for form in _stored_forms(key, evidence)}
    cells = [column.rows_named(wanted | forms.keys()) for column in evidence.columns]
    for found in cells:
        found |= {
            forms[form]: rows
            for form, rows in found.items()
            if form not in wanted and forms[form] not in found
        }
    mask = evidence.inputs.mask
    others = {
        "literal": set(keys_of(evidence.strings)),
        "private": set(keys_of(mask.literals if mask else ())),
        "wording": set(keys_of(name for name in evidence.names if re.search(r"\d", name))),
    }
    known = set().union(*cells, *others.values()) - {""}
    for start, end, key in sorted((p for p in phrases if p[2] in known), key=lambda p: p[0] - p[1]):
        rows = {i: found[key] for i, found in enumerate(cells) if key in found}
        if summary.is_free(start, end) and _is_value(summary.text, start, end, rows, evidence):
            support = {kind for kind, keys in others.items() if key in keys}
            summary.add(Mention(start, _with_closing_marks(summary.text, end, rows, evidence), rows, support))


def _with_closing_marks(text: str, end: int, rows: dict[int, set[int]], evidence: Evidence) -> int:
    """A value's own "!" or ")" ends no sentence. Its own full stop may, unless a small letter follows."""
    for i, found in rows.items():
        marks = re.search(r"[!?).]*$", evidence.columns[i].texts.get(min(found), "")[-9:])
        if marks and text.startswith(marks[0], end) and not re.match(r"\.( [A-Z]|\n|$)", text[end : end + 3]):
            return end + len(marks[0])
    return end


def _is_value(text: str, start: int, end: int, rows: dict[int, set[int]], evidence: Evidence) -> bool:
    """An everyday word that is also a value is taken as one only if it is written just so."""
    written = text[start:end]
    if NUMERAL.fullmatch(written) or (re.fullmatch(r"\d{4}-\d\d(-\d\d)?", written) and not rows):
        return False
    if text[start - 1 : start] in ('"', "'") and text[end : end + 1] == text[start - 1 : start] and start:
        return True
    parts = written.lower().split()
    if not all(part in COMMON_WORDS or stem(part) in evidence.name_stems for part in parts) or re.search(
        r"\d", written
    ):
        return len(written) > 1 or text[start - 1 : start] != "'"
    spellings = [
        *evidence.strings,
        *(evidence.columns[i].texts.get(min(found), "") for i, found in rows.items()),
    ]
    opens_sentence = re.search(r"(^|[.!?] |\n)$", text[max(0, start - 2) : start])
    is_function_word = all(part in FUNCTION_WORDS for part in parts)
    return written in spellings and not (is_function_word and (opens_sentence or written.islower()))


def _find_quotations(summary: Summary, evidence: Evidence) -> None:
    """Quoted text that is part of a value, as a long one that is cut short is."""
    for match in QUOTED.finditer(summary.text):
        start, end = match.span(match.lastindex or 0)
        inner = " ".join(fold(summary.text[start:end]).rstrip(".,…").split())
        if as_number(inner) is not None or not re.search(r"\w", inner):
            continue
        parts = [mention for mention in summary.mentions if start <= mention.start and mention.end <= end]
        if len(parts) == 1 and not re.search(
            r"\w", summary.text[start : parts[0].start] + summary.text[parts[0].end : end]
        ):
            continue
        inside = re.compile(r"\s+".join(map(re.escape, inner.split())))

        overlaps = any(m.start < start < m.end or m.start < end < m.end for m in summary.mentions)
        if not overlaps and any(map(inside.search, evidence.texts)):
            summary.mentions = [mention for mention in summary.mentions if mention not in parts]
            summary.add(Mention(start, end, support={"wording"}))


def _number(mention: Mention, quantity: Quantity, is_fall: bool, evidence: Evidence) -> Mention:
    readings = [quantity, *([quantity.times(-2)] if quantity.is_percent else [])]
    is_unit = len(quantity.scale) == 1 and not quantity.is_money  # 5m may be five metres
    if quantity.scale and (is_unit or quantity.scale in evidence.query_text or quantity.scale == "mm"):
        readings.append(quantity.unscaled())
    readings += [reading.times(0, -1) for reading in readings if is_fall]
    is_year = quantity.is_plain and 1000 <= quantity.value < 3000
    year = re.compile(f"{quantity.value}-")
    for i, column in enumerate(evidence.columns):
        rows = set().union(*(column.rows_near(reading) for reading in readings))
        if rows := rows | (column.rows_dated(year) if is_year and column.is_dated else set()):
            mention.cells[i] = rows
    exact = {
        i: found
        for i in mention.cells
        if (found := evidence.columns[i].rows_near(Quantity(quantity.value, Decimal(0))))
    }
    if exact and quantity.is_plain and not quantity.scale:
        mention.cells = exact
    if any(r.value in evidence.numbers for r in readings) or (
        is_year and any(map(year.match, evidence.dates))
    ):
        mention.support.add("literal")
    if (mask := evidence.inputs.mask) and quantity.value in map(as_number, mask.literals):
        mention.support.add("private")
    return mention
