"""What a summary says that the rows are: the noun after a count, and the words that narrow it."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.lexicon import like_things
from otherwords.sql.checking.spelling import is_variant
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import COMMON_WORDS, FUNCTION_WORDS, stem
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Column, Comparison

_NOUN_PHRASE = re.compile(r"(?: [\w¤-]+){1,5}")
_RATE = re.compile(r"\b([a-z]+) (?:rate|share|percentage|ratio)s?\b")
_HARMLESS = frozenset(["unique", "distinct", "different", "matching", "following", "individual", "separate"])


def _counted(summary: Summary, mention: Mention) -> str | None:
    """The plural after a number, as in "14 overdue invoices"."""
    phrase = _NOUN_PHRASE.match(summary.after(mention.end))
    for word in phrase[0].split() if phrase else ():
        if word in FUNCTION_WORDS:
            break
        if re.search(r"[^su]s$|^people$", word):
            return word
    return None


def _other_nouns(summary: Summary, evidence: Evidence) -> Iterator[tuple[Mention, str, set[str]]]:
    """Each lone count, with a noun that is not the query's, and the stems that are."""
    term = evidence.columns[0].term if evidence.is_one_count else None
    if not isinstance(term, Aggregate) or any(source.step for source in evidence.of_type(Source)):
        return
    meant = evidence.table_stems
    if term.argument is not None:
        own = evidence.words_for(term.argument) - {"id"}
        meant = own if term.distinct and isinstance(term.argument, Column) and own else meant | own
    for mention in summary.mentions:
        noun = _counted(summary, mention) if mention.is_cell else None
        if noun and stem(noun) not in meant | like_things(meant):
            yield mention, noun, meant


def _is_another_thing(noun: str, meant: set[str], evidence: Evidence) -> bool:
    """Not for the rows of a join, which may each stand for a thing that no table is named after."""
    if len(evidence.of_type(Source)) > 1 and not getattr(evidence.columns[0].term, "distinct", False):
        return False
    is_known = like_things({stem(noun)}) or stem(noun) in evidence.table_stems
    return bool(is_known and like_things(meant))


def wrong_subjects(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for mention, noun, meant in _other_nouns(summary, evidence):
        if _is_another_thing(noun, meant, evidence):
            text = f"{{}} is given as a number of {noun}, but the query counts something else."
            yield Problem("wrong_aggregate", text, summary.quote(mention))


def wrong_rates(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """ "The return rate", for the share of rows with another of the glossary's values."""
    tests = [a.only for a in evidence.of_type(Aggregate) if isinstance(a.only, Comparison)]
    labels = [
        label
        for test in tests
        if not test.negated and test.operator in ("=", "in")
        for label in evidence.entry(test.left).values.values()
    ]
    others = [label.lower() for label in labels if label not in evidence.strings]
    for match in _RATE.finditer(summary.prose) if others else ():
        if stem(match[1]) not in evidence.written_stems and any(is_variant(match[1], o) for o in others):
            yield Problem(
                "wrong_aggregate",
                "The summary says {}, but the query counts another value.",
                summary.quote(match),
            )


def unknown_subjects(summary: Summary, evidence: Evidence) -> list[str]:
    return [
        noun
        for _, noun, meant in _other_nouns(summary, evidence)
        if not _is_another_thing(noun, meant, evidence)
        and stem(noun) not in ("row", "record", "result", "entr")
    ]


def unknown_qualifiers(summary: Summary, evidence: Evidence) -> list[str]:
    """Words before a table's noun that the query has no word for: "overdue" in "14 overdue invoices"."""
    tables = evidence.table_stems
    nouns, known = tables | like_things(tables), evidence.name_stems | stems(" ".join(evidence.strings))
    return [
        word
        for word, noun in re.findall(
            r"(?<![\w'-])(?<!have )(?<!s )(?<!most )([a-z]{3,}) (?:¤+[\w-]* )?(?=([a-z]+))", summary.prose
        )
        if stem(noun) in nouns and not (word in COMMON_WORDS or word in _HARMLESS or word.endswith("s"))
        if not any(is_variant(word, other) or other == stem(word) for other in known)
    ]
