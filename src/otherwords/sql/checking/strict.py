"""Strict mode: a summary must say what the grammar's wording says, part by part and in order, and no more.

The grammar accounts for every clause, so it is the standard. The summary may change the words that only join
or frame, use another wording of an operation, and give a column or a table its full name.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from otherwords.sql.checking.alignment import first_misplaced
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.neighbours import strays
from otherwords.sql.checking.outline import LABELS, Part, Vocabulary, outline
from otherwords.sql.checking.reading import read_summary
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.tokens import ABOUT_EXTENT, BE, LISTING, Token, keys_in, tokens_of
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import pattern, stem
from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.meaning.statements import Select
from otherwords.sql.meaning.terms import Column, Junction, Sort
from otherwords.sql.wording.names import words

_DIRECTIONS = frozenset(["from", "to", "by"])
_GROUPING = frozenset(["(", ")", ",", "and", "either", "with", "whose", "where", "that", "who", *_DIRECTIONS])
_FRAME = pattern(
    r"here these this table list\w* show\w* display\w* following follows results? query finds? found"
)
# The answer is in the result, and not in one of the database's tables.
_ELSEWHERE = re.compile(r"\b(?:listed|shown|displayed) in (the (?!result|following)\w+(?: \w+)? table)\b")
_ALPHABETICAL = pattern("alphabetical a_to_z z_to_a")
_NAME_PARTS = frozenset(map(stem, ("first", "middle", "last", "given", "family", "surname")))
_CLAUSE_ENDS = frozenset([".", "!", ";", ":", "(", *LISTING])
_BEFORE_A_RESULT = frozenset(["", ".", ":", "(", *BE, "example", "about", "found"])


class Standard:
    """What a summary is held to. In the answer style, it must also state the values that the grammar does."""

    def __init__(self, wordings: Wordings, evidence: Evidence, style: str = "caption"):
        self._evidence, vocabulary = evidence, Vocabulary(evidence)
        self._vocabulary = vocabulary
        self._texts: list[str] = []
        self._caption, self._answer = (self._read(wordings.draft(each)) for each in ("caption", "answer"))
        self._outlines = [outline(tokens, evidence, vocabulary) for tokens in (self._caption, self._answer)]
        self._is_delicate = _is_nested(self._caption, evidence) or _has_roles(evidence, vocabulary)
        self._needs_cells = style == "answer" or evidence.n_rows == len(evidence.columns) == 1
        self._texts = self._texts[style == "answer" :]

    def _read(self, draft: Draft) -> list[Token]:
        """The trace tells which of two equal values is the query's."""
        text, trace = draft.traced()
        summary = read_summary(text, self._evidence)
        self._texts.append(summary.text)
        stated = {item.start for item in trace if item.kind != "literal"} if summary.text == text else set()
        for mention in summary.mentions:
            if mention.start in stated:
                mention.support -= {"literal", "wording"}
            elif "literal" in mention.support:
                mention.cells, mention.support = {}, {"literal"}
        return tokens_of(summary, self._evidence.written_stems)

    def problems(self, summary: Summary) -> list[Problem]:
        tokens = tokens_of(summary, self._evidence.written_stems)
        if tokens and summary.text in self._texts:
            return []
        outlines = self._outlines[: 1 + any(token.kind == "result" for token in tokens)]
        fewest = min((list(_against(tokens, parts)) for parts in outlines), key=len)
        fewest = fewest or [*self._strays(tokens), *self._shape(tokens), *self._listed_figures(tokens)]
        if (order := _ALPHABETICAL.search(summary.prose)) and not self._sorts_text():
            fewest.append(Problem("added", "Nothing in the query bears out {}.", summary.quote(order)))
        for place in _ELSEWHERE.findall(summary.text):
            fewest.append(Problem("misplaced", "{} is not where the result is.", place))
        return [*fewest, *self._extent(tokens), *self._cells(tokens), *self._places(tokens)]

    def _sorts_text(self) -> bool:
        columns = [sort.term for sort in self._evidence.of_type(Sort) if isinstance(sort.term, Column)]
        is_declared = any(column.declared and column.declared.kind == "text" for column in columns)
        is_name = any(not column.declared and keys_in(words(column.name)) & LABELS for column in columns)
        return is_declared or is_name or any(_ALPHABETICAL.search(token.text) for token in self._caption)

    def _strays(self, tokens: list[Token]) -> Iterator[Problem]:
        for token in strays(tokens, (self._caption, self._answer), self._vocabulary):
            yield Problem("misplaced", "{} says something else where it stands.", token.text)

    def _shape(self, tokens: list[Token]) -> Iterator[Problem]:
        if self._is_delicate and _skeleton(tokens) not in map(_skeleton, (self._caption, self._answer)):
            yield Problem("misplaced", "The summary does not group or relate things as the query does.")
        is_framed = any(t.cells or t.kind == "result" or _FRAME.search(t.text.lower()) for t in tokens)
        if not is_framed and not self._evidence.found_nothing:
            yield Problem(
                "omitted", "The summary neither gives a value of the result nor points to the rows."
            )

    def _extent(self, tokens: list[Token]) -> Iterator[Problem]:
        own, keys = {token.key for token in self._caption}, {token.key for token in tokens}
        is_partial = self._evidence.is_cut or "some" in own
        if is_partial and not keys & {"some", "cut"}:
            yield Problem("cut_result", "The summary does not say that these are only some of the rows.")
        if "found" in own and "found" not in keys:
            yield Problem("omitted", "The summary must say what the query found, not what there is.")
        may_have_more = is_partial or self._evidence.may_have_more
        for text in _afterthoughts(tokens) if may_have_more else ():
            if text not in (*_afterthoughts(self._caption), *_afterthoughts(self._answer)):
                yield Problem("cut_result", "{} may be taken to say that no rows are left out.", text)
        own_words = [token.text.lower() for token in (*self._caption, *self._answer)]
        for i, token in enumerate(tokens):
            if token.key == "all" and is_partial and _is_within_a_part(tokens, i):
                continue
            is_sweeping = token.key == "all" and not _names_something(tokens[i + 1 : i + 5])
            is_wrong = {
                "some": not is_partial,
                "all": is_partial or (may_have_more and (is_sweeping or "LIMIT" in own)),
                "cut": not self._is_true_cut(token.text),
            }.get(token.key, False)
            if is_wrong and (is_sweeping or token.text.lower() not in own_words):
                yield Problem("cut_result", "{} is not true of the rows that are given.", token.text)

    def _is_true_cut(self, text: str) -> bool:
        result, numbers = self._evidence.result, re.findall(r"\d+", text.replace(",", ""))
        if result is None or not result.truncated:
            return False
        shown = [str(len(result.rows))] * (len(result.rows) > 1)
        return numbers in (shown, [*shown, str(result.row_count)])

    def _cells(self, tokens: list[Token]) -> Iterator[Problem]:
        """None of the result's values, a few as examples, or all of them in order."""
        wanted = [token for token in self._answer if token.kind == "result" and token.cells]
        given = [token for token in tokens if token.cells]
        certain = [token for token in given if token.kind == "result"]
        is_sample = any(token.key == "example" for token in tokens) and self._evidence.n_rows > 1
        is_own = _follows(certain, [token for token in self._caption if token.cells])
        if self._needs_cells or (certain and not is_sample and not (is_own and self._evidence.n_rows > 9)):
            if not _follows(wanted, given):
                yield Problem("omitted", "The summary does not give all of the result's values, in order.")
            elif not _follows(certain, wanted):
                yield Problem("added", "The summary gives a value too often, or more rows than it should.")

    def _places(self, tokens: list[Token]) -> Iterator[Problem]:
        """A value from the result is a subject or a predicate, or follows its column's name."""
        usual = _BEFORE_A_RESULT | {
            before[-1].key for own in (self._caption, self._answer) for before, _ in _results(own) if before
        }
        for before, token in _results(tokens):
            last = before[-1] if before else Token("", "link", "")
            words = {word for column, _ in token.cells for word in self._evidence.columns[column].words}
            is_listed = any(earlier.is_result for earlier in before) and (
                last.key in LISTING or last.is_result
            )
            is_placed = last.key in usual or is_listed or not token.cells or stem(last.text.lower()) in words
            if not is_placed:
                yield Problem("misplaced", "{} is from the result, and stands where it cannot.", token.text)

    def _listed_figures(self, tokens: list[Token]) -> Iterator[Problem]:
        """`Peru (4)` is one row, `Peru and 4` is two things, and `Tern Malta` is one value."""
        for one, other in pairwise(tokens):
            if not one.kind == other.kind == "result":
                continue
            is_full_name = self._is_part_of_a_name(one) and self._is_part_of_a_name(other)
            is_own = any(a.cells and b.cells & other.cells for a, b in pairwise(self._answer))
            if not is_full_name and not is_own:
                yield Problem("misplaced", "{} runs on from the value before it.", other.text)
        for before, link, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if before.cells and link.key in LISTING and token.cells:
                own = {one.key for one, other in pairwise(self._answer) if other.cells & token.cells}
                if own == {"("}:
                    yield Problem("misplaced", "{} belongs to the value before it.", token.text)

    def _is_part_of_a_name(self, token: Token) -> bool:
        return any(_NAME_PARTS & self._evidence.columns[column].words for column, _ in token.cells)


def _is_within_a_part(tokens: list[Token], i: int) -> bool:
    """Whether the `all` at `i` names the whole that a part is given of: `part of the list of all ships`."""
    first = next((n for n, token in enumerate(tokens) if token.kind not in ("idle", "link")), i)
    is_part = first < i and tokens[first].key == "some" and tokens[first].text.lower() != "some"
    between = [token.key for token in tokens[first + 1 : i]]
    is_owner = between[-1:] in (["of"], ["for"], ["about"]) and _CLAUSE_ENDS.intersection(between) <= {
        *LISTING
    }
    return is_part and is_owner and _names_something(tokens[i + 1 : i + 5])


def _names_something(following: list[Token]) -> bool:
    """Whether an `all` with these words after it is about a table, and not about the rows given."""
    head = next((token for token in following if token.key not in ("of", "the")), None)
    return head is not None and head.kind not in ("idle", "link") and head.key != "some"


def _afterthoughts(tokens: list[Token]) -> Iterator[str]:
    """Clauses such as `that is it`, which follow the matter and have none of their own."""
    has_begun = False
    for _, group in groupby(tokens, lambda token: token.key in _CLAUSE_ENDS):
        clause = list(group)
        if any(token.kind not in ("idle", "link") for token in clause):
            has_begun = True
        elif has_begun and any(token.key in (*BE, "'s") for token in clause[:-1]):
            yield " ".join(token.text for token in clause)


def _is_nested(standard: list[Token], evidence: Evidence) -> bool:
    """Whether brackets, or AND together with OR, decide the meaning."""
    operators = {junction.operator for junction in evidence.of_type(Junction)}
    for select in evidence.of_type(Select):
        tests = [t for t in select.where if not any(isinstance(c, Column) for c in getattr(t, "right", ()))]
        operators |= {"and"} if len(tests) > 1 else set()
    return len(operators) > 1 or any(a.key == "(" and b.key != "cut" for a, b in pairwise(standard))


def _has_roles(evidence: Evidence, vocabulary: Vocabulary) -> bool:
    """Whether small words tell things apart: `port` from `port crane`, a self-join's sides, `from_port`."""
    if any(one < other for one in vocabulary.nouns for other in vocabulary.nouns):
        return True
    for select in evidence.of_type(Select):
        tables = [source.name.casefold() for source in select.sources if source.name]
        if len(set(tables)) < len(tables):
            return True
    return any(_DIRECTIONS.intersection(words(column.name).split()) for column in evidence.of_type(Column))


def _skeleton(tokens: list[Token]) -> list[str]:
    """The keys, without the words that have no effect on grouping."""
    kept = (t for t in tokens if t.kind != "result" and t.key not in ABOUT_EXTENT)
    keys = " ".join(t.key for t in kept if t.kind not in ("idle", "link") or t.key in _GROUPING)
    return keys.replace("( )", "").split()


def _results(tokens: list[Token]) -> Iterator[tuple[list[Token], Token]]:
    """Each value that can only be from the result, and counts nothing, with the few words before it."""
    for i, token in enumerate(tokens):
        if token.kind == "result" and [following.key for following in tokens[i + 1 : i + 2]] != ["count"]:
            yield tokens[max(0, i - 4) : i], token


def _follows(some: Sequence[Token], tokens: Sequence[Token]) -> bool:
    """Whether each of `some` cells is among `tokens`, in the same order."""
    rest = iter(tokens)
    return all(any(one.cells & other.cells for other in rest) for one in some)


def _against(tokens: list[Token], parts: Sequence[Part]) -> Iterator[Problem]:
    tokens = [token for token in tokens if token.key not in ABOUT_EXTENT]
    allowed = set().union(*(part.allowed for part in parts))
    said = {token.key for token in tokens}
    added = [t.text for t in tokens if t.kind in ("name", "operation") and t.key not in allowed]
    omitted = [text for part in parts for key, text in part.needed.items() if key not in said]
    for text in dict.fromkeys(added):
        yield Problem("added", "Nothing in the query bears out {}.", text)
    for text in dict.fromkeys(omitted):
        yield Problem("omitted", f'The summary leaves out "{text}".')
    if not (added or omitted) and (token := first_misplaced(tokens, parts)):
        yield Problem("misplaced", "From {} on, the summary does not follow the query's clauses.", token.text)
