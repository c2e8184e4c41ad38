"""Runs of function words that change what a strict summary says, though each of its other words is right.

A slip is a pattern over the classes of a text's words. Its group is the word to blame.
"""

import re
from collections.abc import Iterator, Sequence

from otherwords.sql.checking.tokens import BE, COMPARISONS, Token, name_key
from otherwords.sql.wording.english import is_plural

_CLASSES = {
    "is": BE,
    "has": ("has", "have", "had", "having"),
    "do": ("do", "does", "did"),
    "that": ("that", "who", "which"),
    "a": ("a", "an"),
    "their": ("their", "its", "his", "her"),
    "THAN": COMPARISONS,
    "EXTREME": ("highest", "lowest"),
    "MOST": ("most", "fewest"),
    "AMOUNT": (name_key("amount"),),
}
_CLASS_OF = {key: name for name, keys in _CLASSES.items() for key in keys}
_QUALITY = re.compile(r"(?:\w{2}ed|born| than)$")
_NAME = "(?:NAMES?|AMOUNT)"
_OPENER = "(?:that|whose|with|where|has)"

# With a false wording that each catches. `~` is any run of words within a sentence.
_SLIPS = {
    f"(?:that|do not|has not|don't) (?:the )?({_NAME}|QUALITY|VALUE)": "sailors who mentor Ines",
    f"that is (?:not )?(?:the |a )?({_NAME}|VALUE)": "sailors who are the mentor of Ines",
    f"(whose) (?:{_NAME} )+(?:with|\\.)": "ships whose cargo with tonnage 9",
    "(whose) (?:(?!that |whose )[^ .]+ )*(?:and|or) (?:is|has)": "ships whose port is in Peru and is new",
    "of (?:the )?(MOST)": "the port of the most ships",
    f"{_OPENER} (?:the )?EXTREME AMOUNT of (NAMES)": "the sale with the largest amount of sales",
    f"{_OPENER} the (EXTREME) (?:{_NAME} )+(?:is )?THAN": "the port with the lowest crew above 9",
    "THAN (their) (?:average|total|EXTREME)": "ships in Hull with a crew above their average crew",
    f"THAN ~(these|this) {_NAME}": "ships in Hull with a crew above the average crew of these ships",
    "THAN (?:the |a )?(average) VALUE": "ports with a crew above the average 9",
    "(NAMES) of THAN VALUE": "ports with ships of at least 5",
    "whose (NAMES) is": "ports whose ships are older than 9",
    "is in (distinct)": "all ships are in different ports",
    "(not|don't) has ~and(?! that| whose)": "ships that do not have a flag and crew above 9",
    f"{_NAME} (not) VALUE": "ships in the port not Hull",
    f"has ~and is ({_NAME})": "ports that have a crane K2 and are idle",
    f"THAN VALUE ({_NAME})": "ships with more than Tern crew",
    "RESULT (has) the": "Tern has the oldest ship",
    "VALUE (?:(?!VALUE )[^ .]+ )*and (their)(?! ~VALUE)": "ships with flag Peru and their cargoes",
    f"(?:{_OPENER}|{_NAME}(?: is)?|they) (all)": "ports whose ships are all older than 9",
    ", (that|whose|with|they) ~VALUE": "8 ships, which have a crew above 9",
    ", and (their) ~VALUE": "8 ships, and their crew is above 9",
    f"{_NAME} (?:(?!{_NAME} )[^ .]+ )*\\. ~(VALUE)(?! of)": "8 ships. They have a crew above 9",
    "is (?:about )?RESULT (?:in|with|for|at|on) ~(VALUE)": "the average crew is 21 with flag Malta",
    "(following) (?:the )?VALUE": "voyages dated following 2020",
    f"(?:average|total) ~of (each|any) {_NAME}": "the average crew of each ship for each flag",
}
_PATTERNS = [re.compile(f"(?<![^ ]){slip.replace('~', '(?:[^ .]+ )*?')} ") for slip in _SLIPS]


def slips(tokens: list[Token], standards: Sequence[list[Token]]) -> Iterator[Token]:
    """A slip that a standard has too, with the same word, is none."""
    own = {(pattern, token.key) for standard in standards for pattern, token in _matches(standard)}
    return (token for pattern, token in _matches(tokens) if (pattern, token.key) not in own)


def _matches(tokens: list[Token]) -> Iterator[tuple[re.Pattern[str], Token]]:
    classes = "".join(f"{_class(token)} " for token in tokens)
    for pattern in _PATTERNS:
        for match in pattern.finditer(classes):
            yield pattern, tokens[classes.count(" ", 0, match.start(1))]


def _class(token: Token) -> str:
    word = token.text.lower()
    if token.kind in ("literal", "result"):
        return "RESULT" if token.kind == "result" else "VALUE"
    if token.key in _CLASS_OF:
        return _CLASS_OF[token.key]
    if token.kind == "name":
        return "QUALITY" if _QUALITY.search(word) else "NAMES" if is_plural(word) else "NAME"
    if token.key == "not":
        return "don't" if re.match("d.*n.t", word) else "other" if word == "other than" else "not"
    return token.key.replace(" ", "-") or "-"
