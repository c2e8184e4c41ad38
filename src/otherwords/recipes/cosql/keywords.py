"""The paper's keyword generalisation. It loses meaning: MAX and MIN become one word, as do AND and OR."""

from itertools import pairwise

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError

_BETWEEN_OPERANDS = {"SET": "UNION INTERSECT EXCEPT", "LOGIC": "AND OR"}
# These are keywords only before a bracket: a column may be called `count`.
_BEFORE_A_BRACKET = {"NEST": "EXISTS UNIQUE IN", "RANGE": "ANY ALL", "AGG": "AVG COUNT SUM MAX MIN"}

_GROUPS = {
    keyword: group
    for group, keywords in (_BETWEEN_OPERANDS | _BEFORE_A_BRACKET).items()
    for keyword in keywords.split()
}


def generalise(query: str) -> str:
    """Put each keyword's group in its place, and change nothing else.

    >>> generalise("SELECT max(count) FROM t WHERE band = 'Max and Min' or id IN (1, 2)")
    "SELECT AGG(count) FROM t WHERE band = 'Max and Min' LOGIC id NEST (1, 2)"
    """
    try:
        tokens = tokenize(query, "sqlite")
    except TokenError:  # an unclosed quote: there is no telling what is a string
        return query
    parts, done, stays = [], 0, False
    for token, following in pairwise(tokens):
        # As written, a string or a quoted name still has its quotes, and so is no keyword.
        group = None if stays else _GROUPS.get(query[token.start : token.end + 1].upper())
        if group and (group in _BETWEEN_OPERANDS or following.token_type is TokenType.L_PAREN):
            parts += [query[done : token.start], group]
            done = token.end + 1
        # After SET, ALL only keeps duplicates.
        stays = group == "SET" or token.token_type in (TokenType.DOT, TokenType.COLON, TokenType.PARAMETER)
    return "".join(parts) + query[done:]
