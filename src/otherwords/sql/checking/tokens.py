"""A text as what it says, in order: values, operations and names, without the words that only join them."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from otherwords.sql.checking.cells import as_number, fold, keys_of
from otherwords.sql.checking.summary import BLANK, Mention, Summary
from otherwords.sql.checking.vocabulary import any_of, stem
from otherwords.sql.wording.english import is_plural, singular

_MAX_ROWS = 50
_MORE, _LESS = "(?:more|greater|higher|larger|bigger|later)", "(?:less|fewer|lower|smaller|earlier)"
_HIGHEST, _LOWEST = (
    "(?:highest|largest|greatest|biggest|maximum|max|most)",
    "(?:lowest|smallest|minimum|min|least|fewest)",
)
_AMOUNT = "(?:_(?:number|count)_of|(?:(?<=most)|(?<=least))_amount_of)?"
_LETTER = r"""_(?:the_)?letter(?=_["']?[¤\w](?![¤\w]))"""
_SORTED = "(?:(?:sorted|ordered|listed|arranged)_)?(?:in_(?:the_|an?_)?)?"

# Each has its wordings. The first that matches wins.
_OPERATIONS = {
    "": r"""(?:shown|listed|table|are)_(?:below|above) in_total as_follows (?<!or_)equal_to(?!_or)
        (?:table|list)_(?:(?:that|which)_)?contain(?:s|ing)
        (?:belong(?:s|ing)?|correspond(?:s|ing)?|according|related)_to""",
    "and": "along_with together_with as_well_as",
    "cut": r"""(?:the_)?first_(?:¤+_)?of_¤+(?:_rows|_results)? (?:the_)?first_¤+_(?:rows|results)
        cut_off(?:_after_the_first(?:_¤+)?_rows?;_there_are_more|;_no_rows_are_shown) ¤+_rows?,_not_shown""",
    "some": "some(?:_of)? part_of(?=_(?:the|a)_(?:result_)?(?:table|list)) partial(?=_(?:table|list)_of)",
    "example": "for_example for_instance one_of_(?:them|which) including such_as",
    "at least": rf"""at_least no_{_LESS}_than not_{_LESS}_than {_MORE}_than_or_equal_to [oi]n_or_after
        (?<=¤_)or_(?:{_MORE}|above|after)(?!_than|_¤)""",
    "at most": rf"""at_most no_{_MORE}_than not_{_MORE}_than {_LESS}_than_or_equal_to [oi]n_or_before
        (?<=¤_)or_(?:{_LESS}|below|before)(?!_than|_¤)""",
    "more than": rf"{_MORE}_than above over after exceed(?:s|ing)?",
    "less than": rf"{_LESS}_than below under before",
    "age+more than": "older_than",
    "age+less than": "younger_than",
    "length+more than": "longer_than",
    "length+less than": "shorter_than",
    "weight+more than": "heavier_than",
    "weight+less than": "lighter_than",
    "height+more than": "taller_than",
    "than all": "(?<=than_)(?:all|every)(?!_other)",
    "than any": "(?<=than_)any",
    "latest": "most_recent",
    "commonest": "most_(?:common|frequent|popular)",
    "rarest": "least_(?:common|frequent|popular)",
    "highest": _HIGHEST + _AMOUNT,
    "lowest": _LOWEST + _AMOUNT,
    "count": "(?:numbers?|counts?)_of how_many",
    "average": "averages? mean avg",
    "total": "totals? sums?",
    "distinct": "distinct different(?!_from|_than) unique",
    "ascending": _SORTED
    + "(?:ascending|increasing|alphabetical)(?:_order)? (?:sorted|ordered)(?=_by) a_to_z",
    "descending": _SORTED + "(?:descending|decreasing)(?:_order)? z_to_a",
    "except": "except excluding but_not",
    "not": r"not no without never other_than \w+n't",
    "or": "or",
    "each": "each every per",
    "found": "finds? found",
    "name": "named called",
    "title": "titled entitled",
    "contain": f"contain(?:s|ing)?(?:_the_substring|{_LETTER})?",
    "start": f"(?:start|begin)(?:s|n?ing)?_with(?:{_LETTER})?",
    "end": f"end(?:s|ing)?_with(?:{_LETTER})?",
}
_KEYS = list(_OPERATIONS)
_TOKEN = re.compile(
    "|".join(f"({any_of(wordings)})" for wordings in _OPERATIONS.values())
    + rf"|({BLANK}+|'s\b|[^\W_]+|[^\w\s\"'…-])"
)
ABOUT_EXTENT = frozenset(["cut", "some", "example", "found"])
LISTING = ("and", ",")
BE = ("is", "are", "was", "were")
COMPARISONS = ("more than", "less than", "at least", "at most")

_KINDS = {
    "": "idle",
    "and": "link",
} | dict.fromkeys(["age", "length", "weight", "height", "name", "title"], "name")
_LINKS = """with whose who whom which that where when in on at by for from to among as have has had having
    of and , . ; : ( ) ! ?"""
_IDLE = """a an the about is are was were be been being do does did there here this these those it its they
    them their his her 's all any either also such list lists listed table result results query show shows
    shown showing display displays displayed following below corresponding respective respectively
    associated belong belongs located record records entry entries row rows value values data database
    according we our us you your i me see can sure ok okay hello hi present presented related
    exactly"""
_EMPTY_WORDS = dict.fromkeys(_LINKS.split(), "link") | dict.fromkeys(_IDLE.split(), "idle")


class Token(NamedTuple):
    key: str
    kind: str
    """`literal`, `result`, `operation`, `name`; or `link` and `idle`, for words that say nothing alone."""
    text: str
    is_result: bool = False
    """A literal may be in the result too."""
    cells: frozenset[tuple[int, int]] = frozenset()  # by column and row

    @property
    def is_suffix(self) -> bool:
        """Whether it is a comparison that follows its value: `5 or more`."""
        return self.text.lower().startswith("or ")


def tokens_of(summary: Summary, names: set[str]) -> list[Token]:
    """`names` are the stems of what the query names, which count even if they are everyday words."""
    return list(_with_counts(_with_kinds_of_extreme(list(_tokens(summary, names)))))


def joined(earlier: str, later: str) -> str:
    """The link that two in a row amount to, as `and with` does to `and`."""
    return earlier if earlier in LISTING and later not in ("from", "to", "by") else later


def leading_noun(tokens: Iterable[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.kind == "name", tokens))


def keys_in(name: str) -> set[str]:
    """The keys of the words in a table's or a column's name."""
    return {token.key for token in tokens_of(Summary(name), set()) if token.kind in ("name", "operation")}


def _tokens(summary: Summary, names: set[str]) -> Iterator[Token]:
    for match in _TOKEN.finditer(summary.prose):
        word, text = match[0], summary.quote(match)
        if (group := match.lastindex or 0) <= len(_KEYS):
            for key in _KEYS[group - 1].split("+"):
                kind = _KINDS.get(key, "operation")
                yield Token(name_key(key) if kind == "name" else key, kind, text)
        elif word[0] == BLANK:
            for mention in summary.within(range(*match.span())):
                yield _value(mention, summary.quote(mention))
        elif word in _EMPTY_WORDS and (
            _EMPTY_WORDS[word] == "link" or len(word) < 4 or stem(word) not in names
        ):
            yield Token(word, _EMPTY_WORDS[word], text)
        else:
            yield Token(name_key(word), "name", text)


def name_key(word: str) -> str:
    """The same for a noun, its plural and its participle, and in a form that no operation has.

    >>> name_key("people") == name_key("person")
    True
    """
    root = singular(fold(word)) if word.isalpha() else word
    return stem(re.sub(r"(?<=percent)age$|(?<=\w{3}e)d$", "", root)).upper()


def value_key(value: object) -> str:
    number = as_number(value)
    return f"={keys_of([str(value)])[0] if number is None else Decimal(number).normalize()}"


def _value(mention: Mention, text: str) -> Token:
    key = value_key(mention.quantity.value if mention.quantity else text)
    cells = frozenset(
        (column, row) for column, rows in mention.cells.items() for row in sorted(rows)[:_MAX_ROWS]
    )
    is_result = bool(cells or mention.support & {"count", "derived"})
    is_literal = bool(mention.support & {"literal", "wording"}) or not is_result
    return Token(key, "literal" if is_literal else "result", text, is_result, cells)


def _with_counts(tokens: list[Token]) -> Iterator[Token]:
    """`4 singers` says `the number of singers`."""
    for i, token in enumerate(tokens):
        following = tokens[i + 1] if i + 1 < len(tokens) else token
        is_counted = following.kind == "name" or following.key in ("distinct", "total")
        is_compared = token.kind == "literal" and i and tokens[i - 1].kind != "idle"
        if token.key == "count" and i and tokens[i - 1].kind == "name":  # the phone number of
            yield from (Token(name_key(token.text.split()[0]), "name", token.text), Token("of", "link", "of"))
            continue
        yield token
        if token.cells and as_number(token.text) is not None and is_counted and not is_compared:
            yield Token("count", "operation", f"{token.text} {following.text}")


def _with_kinds_of_extreme(tokens: list[Token]) -> list[Token]:
    """`the highest price` is no count, and `the highest number of votes` is `the most votes`."""
    for i, token in enumerate(tokens):
        if token.key in ("highest", "lowest"):
            end = i + 1
            while end < len(tokens) and (tokens[end].kind == "name" or tokens[end].key == "distinct"):
                end += 1
            is_counted = token.text.lower().endswith(("number of", "count of", "most", "fewest", "least"))
            if is_counted and (end == i + 1 or is_plural(tokens[end - 1].text.lower())):
                tokens[i] = token._replace(key="most" if token.key == "highest" else "fewest")
    return tokens
