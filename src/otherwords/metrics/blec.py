"""BLEC (Shu et al. 2021): the share of sentences that have a word for each operator and value of their query.

As in the original, words are found as substrings of the lower-cased sentence, so "another" counts as "not".
The original looks each query up in a table made for Spider; here it is read from its SQL tokens.
"""

from collections.abc import Iterator

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token

SIGNATURE = "blec|match:substring|case:lc"

_FUNCTIONS = {
    "count": "number, how many, more, most, one, only, at least, fewer than",
    "avg": "average, mean",
    "max": "maximum, largest, longest, oldest, highest, latest, top, best, most, predominantly, "
    "larger than any, lowest rank",
    "min": "minimum, smallest, shortest, youngest, lowest, earliest, worst, least, any, highest rank",
}
_OPERATORS = {
    TokenType.ASC: "ascending, least, fewest, smallest, lowest, alphabetical order, lexicographical order",
    TokenType.DESC: "descending, most, greatest, largest, highest, reverse alphabetical order, "
    "reversed lexicographical order",
    TokenType.GT: "more, greater, above, over, after, at least, older than, bigger than, larger than, "
    "higher than",
    TokenType.LT: "less, below, under, before, shorter, lighter, fewer than, younger than, smaller than, "
    "lower than",
}
_SPELLED = {"2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}
_NEGATIVE_WORDS, _NEGATIVE_SQL = ("not", "n't", "without"), ("!=", "! =", "<>", "not", "except")


def passes_blec(query: str, sentence: str, dialect: str | None = None) -> bool:
    """`dialect` is sqlglot's name for one. An empty sentence fails, as does a query with an unclosed quote.

    >>> query = "SELECT avg(age) FROM cat WHERE age > 2"
    >>> passes_blec(query, "Cats over two average 7."), passes_blec(query, "Cats under two average 7.")
    (True, False)
    """
    dialect = dialect or "sqlite"
    try:
        tokens = tokenize(query, dialect)
    except TokenError:
        return False
    sentence = sentence.lower()
    if not sentence.strip() or _adds_something(query.lower(), sentence):
        return False
    needs = _needs(tokens, query, quotes_are_strings=dialect == "sqlite")
    return all(any(word in sentence for word in choices) for choices in needs)


def _adds_something(query: str, sentence: str) -> bool:
    if any(word in sentence for word in _NEGATIVE_WORDS) and not any(sql in query for sql in _NEGATIVE_SQL):
        return True
    return any(word in sentence and digit not in query for digit, word in _SPELLED.items())


def _needs(tokens: list[Token], query: str, quotes_are_strings: bool) -> Iterator[list[str]]:
    """For each thing that must be said, the ways to say it."""
    for index, token in enumerate(tokens):
        kind, text = token.token_type, token.text.lower()
        following = [later.token_type for later in tokens[index + 1 : index + 2]]
        is_quoted_string = quotes_are_strings and kind is TokenType.IDENTIFIER and query[token.start] == '"'
        if kind is TokenType.VAR and text in _FUNCTIONS and following == [TokenType.L_PAREN]:
            yield _FUNCTIONS[text].split(", ")
        elif kind in _OPERATORS and following != [TokenType.EQ]:  # Spider's tools write `> =`
            yield _OPERATORS[kind].split(", ")
        elif kind in (TokenType.NUMBER, TokenType.STRING) or is_quoted_string:
            value = text.replace("%", "")
            if value not in ("1", "t"):
                yield [value, _SPELLED.get(value, value)]
