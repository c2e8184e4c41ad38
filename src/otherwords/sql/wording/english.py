"""Plurals, articles and lists."""

import re
from collections.abc import Sequence

_IRREGULAR = {
    "person": "people",
    "child": "children",
    "man": "men",
    "woman": "women",
    "salesman": "salesmen",
    "salesperson": "salespeople",
    "foot": "feet",
    "tooth": "teeth",
    "mouse": "mice",
    "life": "lives",
    "wife": "wives",
    "shelf": "shelves",
    "half": "halves",
    "leaf": "leaves",
    "criterion": "criteria",
    "alumnus": "alumni",
    "quiz": "quizzes",
    **{
        word: f"{word}es"
        for word in ("hero", "superhero", "potato", "tomato", "status", "campus", "bus", "bonus")
    },
    **{word: f"{word}es" for word in ("alias", "gas", "virus", "census", "lens", "canvas")},
    **{f"{stem}is": f"{stem}es" for stem in ("analys", "diagnos", "thes", "cris", "ax")},
    **{
        word: f"{word}s"
        for word in ("movie", "cookie", "calorie", "tie", "cache", "niche", "tech", "epoch", "menu")
    },
    **{word: word for word in ("series", "species", "aircraft", "news", "sheep", "fish", "headquarters")},
}
_SINGULAR = {many: one for one, many in _IRREGULAR.items()}
_MASS = {"data", "information", "info", "staff", "equipment", "software", "feedback", "inventory", "history"}
_MASS |= {"weather", "music", "furniture", "stock", "media", "metadata", "personnel", "research", "money"}
_PREPOSITIONS = {"of", "in", "on", "at", "by", "to", "from", "for", "with", "per"}
_SPANS = {"years", "months", "weeks", "days", "hours", "minutes"}
_PARTICIPLE = re.compile(
    r".{2,}[^e]ed|sold|paid|built|born|won|lost|sent|made|held|taken|given|written|spent|due"
)


def _head(words: list[str]) -> int:
    """The noun that takes the plural: `date of birth`, `date created`, `address line 1`."""
    if words[0] in ("date", "time") and any(map(_PARTICIPLE.fullmatch, words[1:])):
        return 0
    if len(words) > 1 and words[-2] in _SPANS and words[-1].endswith("ing"):
        return len(words) - 2
    end = next((i for i, word in enumerate(words) if i and word.lower() in _PREPOSITIONS), len(words))
    while end > 1 and (_PARTICIPLE.fullmatch(words[end - 1]) or words[end - 1].startswith("(")):
        end -= 1
    return end - 1


def is_plural(noun: str) -> bool:
    words = noun.split() or [""]
    word = words[_head(words)]
    if word in _IRREGULAR or word in _SINGULAR:
        return word not in _IRREGULAR
    return len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


def is_countable(noun: str) -> bool:
    """Whether `3 nouns` would read well."""
    words = noun.split() or [""]
    word = words[_head(words)]
    if words[-1] in _PREPOSITIONS:
        return False
    return (
        word.isalpha()
        and word[-1].isascii()
        and len(word) > 1
        and word not in _MASS
        and not _PARTICIPLE.fullmatch(word)
    )


def plural(noun: str) -> str:
    """
    >>> [plural(noun) for noun in ("city", "date of birth", "person", "sales", "address", "date created")]
    ['cities', 'dates of birth', 'people', 'sales', 'addresses', 'dates created']
    """
    if is_plural(noun) or not is_countable(noun):
        return noun
    words = noun.split()
    word = words[i := _head(words)]
    if word in _IRREGULAR:
        words[i] = _IRREGULAR[word]
    elif re.search(r"[^aeiou]y$", word):
        words[i] = f"{word[:-1]}ies"
    else:
        words[i] = word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return " ".join(words)


def is_invariant(noun: str) -> bool:
    """Whether the plural is the singular: `aircraft`."""
    last = noun.rpartition(" ")[2]
    return _IRREGULAR.get(last) == last


def singular(noun: str) -> str:
    """
    >>> [singular(noun) for noun in ("cities", "movies", "people", "status", "classes", "courses")]
    ['city', 'movie', 'person', 'status', 'class', 'course']
    """
    if not is_plural(noun):
        return noun
    words = noun.split()
    word = words[i := _head(words)]
    words[i] = _SINGULAR.get(word) or re.sub(
        r"(?:(?<=ss)|(?<=x)|(?<=[cs]h))es$|s$", "", re.sub(r"ies$", "y", word)
    )
    return " ".join(words)


def indefinite(noun: str) -> str:
    """
    >>> [indefinite(noun) for noun in ("age", "user", "hour", "ID", "SKU", "sales")]
    ['an age', 'a user', 'an hour', 'an ID', 'an SKU', 'sales']
    """
    words = noun.split() or [""]
    if is_plural(noun) or words[_head(words)] in _MASS:
        return noun
    if noun.startswith("other "):
        return f"an{noun}"
    has_vowel_sound = re.match(
        r'"?(?:(?!u[nst][aeiu]|eu|one\b|u\b)[aeiou]|hour|hon|[AEFHILMNORSX][A-Z]|[fhlmnrsx]\b)', noun
    )
    return f"{'an' if has_vowel_sound else 'a'} {noun}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"]), listed(["a and b", "c"], "or")
    ('a, b and c', 'a and b, or c')
    """
    if len(items) < 2:
        return "".join(items)
    needs_comma = any(" and " in item or " or " in item for item in items[:-1])
    return f"{', '.join(items[:-1])}{',' * needs_comma} {conjunction} {items[-1]}"


def enumerated(clauses: Sequence[str]) -> str:
    """Long clauses that all hold."""
    return "; and ".join(filter(None, ("; ".join(clauses[:-1]), *clauses[-1:])))


def bare(phrase: str) -> str:
    return phrase.removeprefix("the ")


def capitalised(text: str) -> str:
    start = len(text) - len(text.lstrip("("))
    return text[: start + 1].upper() + text[start + 1 :]


def possessive(noun: str) -> str:
    return f"{noun}'" if is_plural(noun) else f"{noun}'s"


def n_words(*texts: str) -> int:
    return sum(text.count(" ") + 1 for text in texts if text)


def spaced(*parts: str) -> str:
    return " ".join(part for part in parts if part)
