"""The forms of the glossary's English words."""

import re

_PLURALS = {
    "man": "men", "woman": "women", "wife": "wives", "knife": "knives", "leaf": "leaves", "wolf": "wolves",
    "shelf": "shelves", "scarf": "scarves", "thief": "thieves", "mouse": "mice", "tooth": "teeth",
    "tomato": "tomatoes", "potato": "potatoes", "hero": "heroes", "volcano": "volcanoes",
    "mosquito": "mosquitoes", "stomach": "stomachs", "fish": "fish", "sheep": "sheep", "shrimp": "shrimp",
    "trout": "trout", "series": "series", "species": "species", "ox": "oxen",
}  # fmt: skip
_DOUBLING = {"get", "put", "set", "cut", "run", "swim", "win", "dig", "begin", "forget"}


def with_s(word: str) -> str:
    if re.search(r"(s|x|z|ch|sh|^[dg]o)$", word):
        return word + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def noun_forms(noun: str) -> dict[str, str]:
    irregular = re.sub(r"(?<=[a-z]{4})man$", "men", noun).replace("-in-", "s-in-")
    irregular = _PLURALS.get(noun, re.sub("sis$", "ses", irregular))
    return {"singular": noun, "plural": irregular if irregular != noun or noun in _PLURALS else with_s(noun)}


def verb_forms(verb: str) -> dict[str, str]:
    """`verb` is `walk`, or `eat/ate/eaten`."""
    base, *given = verb.split("/")
    past, participle = given or [re.sub(r"(?<=[^aeiou])y$", "i", base).removesuffix("e") + "ed"] * 2
    if base in _DOUBLING or past == f"{base}{base[-1]}ed":
        stem = base + base[-1]
    else:
        stem = base[:-2] + "y" if base.endswith("ie") else re.sub(r"(?<!e)e$", "", base)
    third = "has" if base == "have" else with_s(base)
    return {"base": base, "s": third, "ing": stem + "ing", "past": past, "participle": participle}


def fix_article(before: str, word: str) -> str:
    """The text before `word`, with a final `a` or `an` that suits it."""
    vowel = re.match(r"(?!uni[^n]|use|eu)[aeiou]|honest", word.lower())
    return re.sub(r"\b([Aa])n? $", r"\1n " if vowel else r"\1 ", before)
