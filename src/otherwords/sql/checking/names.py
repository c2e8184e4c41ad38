"""Names that are not in the query or the result. A name is a capitalised or a quoted word."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.cells import fold, keys_of
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import QUOTED, Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import COMMON_WORDS, OTHER_NAMES, stem

_COMMON_STEMS = frozenset(map(stem, COMMON_WORDS))
_WORD = re.compile(r"[^\W\d_][^\W_]*")
_OPENS = re.compile(r"(^|[:|(—–-]) ?\W*$")
# What follows the first word of a sentence, if that word is its subject or a row's label.
_AS_SUBJECT = re.compile(
    r" ?[:(|,–—-]|'s | (and|is|was|has|had|have|are|were|with|leads?|led|came|comes|tops?|ranks?|follows?|sold|made|"
    r"spent|brought|takes?|took|holds?|\w+ed)\b"
)
_MIN_SHARED_LETTERS = 4
_MAX_ROWS_SEARCHED = 10_000


def is_variant(word: str, other: str) -> bool:
    """Whether two folded words are forms of one name.

    >>> is_variant("italian", "italy"), is_variant("french", "france"), is_variant("austria", "australia")
    (True, True, False)
    """
    if stem(word) == stem(other) or any(
        {stem(word), stem(other)} <= set(map(stem, names)) for names in OTHER_NAMES
    ):
        return True
    one, two = (
        re.sub(r"(ians?|ans?|ese|ish|ing|ed|ers?|ors?|ia|al|land|[aeioys])$", "", w) for w in (word, other)
    )
    return len(one) >= _MIN_SHARED_LETTERS and one == two


def abbreviates(short: str, words: list[str]) -> bool:
    """Whether `short` is the initials of a run of `words`, or the start of one of them."""
    initials = "".join(word[0] for word in words if word not in ("of", "and", "the"))
    return len(short) > 1 and (short in initials or any(word.startswith(short) for word in words))


def find_partial_names(summary: Summary, evidence: Evidence) -> list[Mention]:
    """A surname or a first word, where it stands for a cell."""
    columns = [
        (i, c)
        for i, c in enumerate(evidence.columns)
        if not c.is_dated and len(c.texts) <= _MAX_ROWS_SEARCHED
    ]
    found = []
    for match in _WORD.finditer(summary.text):
        word = fold(match[0])
        if match[0][0].isupper() and summary.is_free(*match.span()) and not _is_ordinary(word, evidence):
            whole = re.compile(rf"(?<!\w){word}(?!\w)")
            cells = {
                i: {row for row, text in c.texts.items() if whole.search(fold(text))}
                for i, c in columns
                if whole.search(c.blob)
            }
            if cells:
                found.append(
                    Mention(*match.span(), cells, {"literal"} if whole.search(evidence.query_text) else set())
                )
    return found


def _is_ordinary(word: str, evidence: Evidence) -> bool:
    return word in COMMON_WORDS or stem(word) in _COMMON_STEMS or stem(word) in evidence.name_stems


def unsupported_names(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    quoted = {position for match in QUOTED.finditer(summary.text) for position in range(*match.span())}
    spans: list[tuple[int, int]] = []
    for match in _WORD.finditer(summary.text):
        start, end = match.span()
        if (
            len(match[0]) < 2
            or not summary.is_free(start, end)
            or not (match[0][0].isupper() or start in quoted)
        ):
            continue
        if (
            not _is_ordinary(fold(match[0]), evidence)
            and _is_used_as_name(summary, match, evidence)
            and not _is_known(summary, match, evidence)
        ):
            joins = spans and summary.text[spans[-1][1] : start] in (" ", "-")
            spans.append((spans.pop()[0] if joins else start, end))
    where = "the rows given" if evidence.is_cut else "the result"
    for start, end in spans:
        yield Problem("unsupported_name", f"{{}} is not in the query or {where}.", summary.text[start:end])


def _is_used_as_name(summary: Summary, match: re.Match[str], evidence: Evidence) -> bool:
    """A capital proves nothing in a heading, or at the start of a sentence."""
    sentence = summary.sentence(match.start())
    line = summary.text[sentence.start : sentence.stop]
    has_values = any(mention.cells for mention in summary.within(sentence))
    if (
        "\n" in summary.text.strip()
        and not has_values
        and not re.search(r"\b[a-z]{4}|\d|\. *$", line)
        and len(line.split()) > 2
    ):
        return False
    if not _OPENS.search(summary.before(match.start())) or summary.text[: match.start()].endswith(('"', "'")):
        return True
    following = summary.text[match.end() : match.end() + 30]
    if re.search(r"(ly|ing|ed)$", match[0]) and not re.match(r" (has|had|is|was|leads)\b|:| \|", following):
        return False
    is_subject = _AS_SUBJECT.match(following) or re.match(r" [A-Z]|\.? *(\n|$)", following)
    return bool(is_subject) and _lacks_a_name(summary, sentence, evidence)


def _lacks_a_name(summary: Summary, sentence: range, evidence: Evidence) -> bool:
    """Whether there is a name that the first word of a sentence could have taken the place of."""
    named = [
        i
        for i, column in enumerate(evidence.columns)
        if column.texts and not column.is_dated and not column.numbers
    ]
    mentions = summary.within(sentence)
    has_row_value = evidence.n_rows > 1 and any(m.cells and m.quantity and not m.support for m in mentions)
    if has_row_value and named:
        return not any(m.cells and not m.quantity for m in summary.within(summary.clause(sentence.start + 1)))
    if evidence.n_rows > 1 and any(m.support & {"derived", "count"} for m in mentions[:1]):
        return False
    return any(
        len(set().union(*(m.cells.get(i, ()) for m in summary.mentions))) < evidence.n_rows for i in named
    ) or (evidence.n_rows == 0 and evidence.result is not None)


def _is_known(summary: Summary, match: re.Match[str], evidence: Evidence) -> bool:
    word = fold(match[0])
    blobs = [evidence.query_text, *(column.blob for column in evidence.columns if not column.is_private)]
    if any(
        re.search(rf"(?<![^\W\d_]){re.escape(stem(word))}(?:ies|es|[sey])?(?![^\W\d_])", blob)
        for blob in blobs
    ):
        return True
    values = [line for blob in blobs for line in blob[:100_000].split("\n")]
    run = _capitalised_run(summary.text, match)
    wholes = {word, *keys_of([" ".join(run)])}
    for value, key in zip(values, keys_of(values), strict=True):
        words = _WORD.findall(value)
        if any(
            is_variant(one, other)
            for one in wholes
            for other in {key, *words}
            if one[:1] == other[:1] or len(words) < 5
        ):
            return True
        if (match[0].isupper() and len(words) > 1 and abbreviates(word, words)) or (
            key.isalpha() and len(key) <= 5 and abbreviates(key, run)
        ):
            return True
    return False


def _capitalised_run(text: str, match: re.Match[str]) -> list[str]:
    lead = re.search(r"(?:\b[A-Z]\w* (?:of )?)*$", text[max(0, match.start() - 60) : match.start()])
    tail = re.match(r"\w*(?: (?:of )?[A-Z]\w*)*", text[match.start() :])
    words = fold((lead[0] if lead else "") + (tail[0] if tail else "")).split()
    return [word for word in words if word != "the"]
