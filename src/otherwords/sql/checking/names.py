"""Names that are not in the query or the result. A name is a capitalised or a quoted word."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.cells import fold, keys_of
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.spelling import abbreviates, is_said, is_variant
from otherwords.sql.checking.summary import QUOTED, Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import COMMON_WORDS, any_of, stem

_COMMON_STEMS = frozenset(map(stem, COMMON_WORDS))
_WORD = re.compile(r"[^\W\d_][^\W_]*")
_OPENS = re.compile(r"(^|[:|(—–-]) ?[^\w¤]*$")
_VERBS = r"""and is was has had have are were with leads? led came comes tops? ranks? follows? sold made spent
    brought takes? took holds? averages \w+ed"""
# What follows the first word of a sentence, if that word is its subject or a row's label.
_AS_SUBJECT = re.compile(rf" ?[:(|,–—-]|'s | {any_of(_VERBS)}| [A-Z]|\.? *(\n|$)")
_LABEL = re.compile(r"\W*(?:and |followed by )?([a-z]+)(?: (?:had|has|with|at) |: | \()")
_IDENTIFIER = re.compile(r"(?<![\w.@])[a-z][a-z\d]+(?:[._@][a-z][a-z\d]+)+")
_UNITS = frozenset(["kb", "mb", "gb", "tb", "kg", "km", "kw", "kwh", "mw", "mph", "mpg", "hp"])
_MAX_ROWS_SEARCHED = 10_000
_MAX_CHARACTERS_SEARCHED = 20_000


def find_partial_names(summary: Summary, evidence: Evidence) -> Iterator[Mention]:
    """A surname or a first word, where it stands for a cell."""
    columns = dict(enumerate(evidence.columns)) if evidence.n_rows <= _MAX_ROWS_SEARCHED else {}
    for match in _WORD.finditer(summary.text):
        word = fold(match[0])
        if not match[0][0].isupper() or not summary.is_free(*match.span()) or _is_ordinary(word, evidence):
            continue
        whole = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        cells = {
            i: {row for row, text in column.texts.items() if whole.search(fold(text))}
            for i, column in columns.items()
            if not column.is_dated and whole.search(column.blob)
        }
        if cells:
            yield Mention(*match.span(), cells, {"literal"} if whole.search(evidence.query_text) else set())


def _is_ordinary(word: str, evidence: Evidence) -> bool:
    return stem(word) in _COMMON_STEMS or stem(word) in evidence.name_stems


def unsupported_names(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    quoted = {position for match in QUOTED.finditer(summary.text) for position in range(*match.span())}
    spans: list[tuple[int, int]] = []
    known: dict[str, bool] = {}
    for match in _WORD.finditer(summary.text) if evidence.result else ():
        start, end = match.span()
        stands_out = len(match[0]) > 1 and (match[0][0].isupper() or start in quoted)
        if not stands_out or not summary.is_free(start, end) or _is_ordinary(fold(match[0]), evidence):
            continue
        if not _is_used_as_name(summary, match, evidence):
            continue
        if match[0] not in known:
            known[match[0]] = _is_known(summary, match, evidence)
        if not known[match[0]]:
            goes_on = spans and summary.text[spans[-1][1] : start] in (" ", "-")
            spans.append((spans.pop()[0] if goes_on else start, end))
    for start, end in spans:
        yield _unsupported(summary.text[start:end], evidence)


def unsupported_labels(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """Where the rows' names are in lower case, a strange word that is given an unnamed row's number."""
    named = [m for m in summary.mentions if m.is_name and m.is_cell]
    if not any(summary.quote(mention).islower() for mention in named):
        return
    stated = set().union(*(mention.rows for mention in named))
    for mention in summary.mentions:
        clause = summary.clause(mention.start)
        label = _LABEL.fullmatch(summary.prose, clause.start, mention.start)
        if not (label and mention.quantity and mention.is_cell) or mention.rows & stated:
            continue
        is_known = any(
            is_said(line, [label[1]])
            for c in evidence.columns
            for line in map(c.texts.get, mention.rows)
            if line
        )
        if not is_known and not _is_ordinary(label[1], evidence):
            yield _unsupported(label[1], evidence)


def unsupported_identifiers(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """Addresses, domains and codes, which have no capital to mark them as names."""
    for match in _IDENTIFIER.finditer(summary.prose) if evidence.result else ():
        parts = re.split(r"[._@]", fold(match[0]))
        if not all(any(stem(part) in text for text in evidence.texts) for part in parts):
            yield _unsupported(summary.quote(match), evidence)


def _unsupported(name: str, evidence: Evidence) -> Problem:
    return Problem("unsupported_name", f"{{}} is not in the query or {evidence.scope}.", name)


def _is_used_as_name(summary: Summary, match: re.Match[str], evidence: Evidence) -> bool:
    """A capital proves nothing in a heading, or at the start of a sentence."""
    sentence = summary.sentence(match.start())
    is_unit = match[0].lower() in _UNITS and summary.before(match.start()).rstrip().endswith("¤")
    if is_unit or _is_heading(summary, sentence):
        return False
    if not _OPENS.search(summary.before(match.start())) or summary.text[: match.start()].endswith(('"', "'")):
        return True
    following = summary.text[match.end() : match.end() + 30]
    if re.search(r"(ly|ing|ed)$", match[0]) and not re.match(r" (has|had|is|was|leads)\b|:| \|", following):
        return False
    return bool(_AS_SUBJECT.match(following)) and _lacks_a_name(summary, sentence, evidence)


def _is_heading(summary: Summary, sentence: range) -> bool:
    line = summary.text[sentence.start : sentence.stop]
    is_title = len(line.split()) > 2 and not re.search(r"\b[a-z]{4}|\d|\. *$", line)
    return is_title and "\n" in summary.text.strip() and not any(m.cells for m in summary.within(sentence))


def _lacks_a_name(summary: Summary, sentence: range, evidence: Evidence) -> bool:
    """Whether there is a name that the first word of a sentence could have taken the place of."""
    named = [i for i, c in enumerate(evidence.columns) if c.texts and not c.is_dated and not c.numbers]
    mentions = summary.within(sentence) if evidence.n_rows > 1 else []
    if named and any(mention.quantity and mention.is_cell for mention in mentions):
        return not any(m.cells and not m.quantity for m in summary.within(summary.clause(sentence.start + 1)))
    if mentions and mentions[0].support & {"derived", "count"}:
        return False
    n_stated = [len({row for m in summary.mentions for row in m.cells.get(i, ())}) for i in named]
    return evidence.n_rows == 0 or any(n < evidence.n_rows for n in n_stated)


def _is_known(summary: Summary, match: re.Match[str], evidence: Evidence) -> bool:
    word = fold(match[0])
    inflected = re.compile(rf"(?<![^\W\d_]){re.escape(stem(word))}(?:ies|[ey]s|[sey])?(?![^\W\d_])")
    if any(stem(word) in text and inflected.search(text) for text in evidence.texts):
        return True
    values = [line for text in evidence.texts for line in text[:_MAX_CHARACTERS_SEARCHED].split("\n")]
    run = _capitalised_run(summary.text, match)
    for value, key in zip(values, keys_of(values), strict=True):
        words = _WORD.findall(value)
        is_acronym = match[0].isupper() and len(words) > 1 and abbreviates(word, words)
        forms = [key, *(other for other in words if other[0] == word[0] or len(words) == 1)]
        if (
            is_acronym
            or abbreviates(key, run)
            or any(is_variant(a, b) for a in {word, "".join(run)} for b in forms)
        ):
            return True
    return False


def _capitalised_run(text: str, match: re.Match[str]) -> list[str]:
    lead = re.search(r"(?:\b[A-Z]\w* (?:of )?)*$", text[max(0, match.start() - 60) : match.start()])
    tail = re.match(r"\w*(?: (?:of )?[A-Z]\w*)*", text[match.start() : match.end() + 60])
    return [
        word for word in fold((lead[0] if lead else "") + (tail[0] if tail else "")).split() if word != "the"
    ]
