"""Letter case, kept out of the network's way.

The source is read in lower case, so a prompt translates the same however it is typed. The target is in
lower case too, with a mark after each word that has capitals. The first letter's case follows the source.
"""

import re

TITLE, UPPER = "\ue000", "\ue001"

_WORD = re.compile(r"[^\W\d_]+")
_MARKED_WORD = re.compile(rf"([^\W\d_]+)([{TITLE}{UPPER}]?)")
_FIRST_WORD = re.compile(r"[^\w\ue010-\ue01f]*([^\W\d_]+)")
_UNMARK = str.maketrans("", "", TITLE + UPPER)


def fold(text: str) -> str:
    return text.lower().replace("’", "'")


def first_word_start(text: str) -> int:
    """Where the word that opens `text` starts; -1 if it opens with a number or a placeholder."""
    first = _FIRST_WORD.match(text)
    return first.start(1) if first else -1


def mark_case(text: str) -> str:
    """
    >>> mark_case("Vi Ana na ONU.") == f"vi ana{TITLE} na onu{UPPER}."
    True
    """
    first = first_word_start(text)

    def marked(match: re.Match[str]) -> str:
        word = match[0]
        if len(word) > 1 and word.isupper():
            return word + UPPER
        return word + TITLE if word[0].isupper() and match.start() != first else word

    return fold(_WORD.sub(marked, text))


def restore_case(marked: str, source: str) -> str:
    """Undo `mark_case`. A name that was copied from `source` is spelled as it is there.

    >>> restore_case(f"vi o iphone de ana{TITLE}.", "I saw Ana's iPhone.")
    'Vi o iPhone de Ana.'
    """
    words = _WORD.findall(source)
    if len(words) > 1 and source.isupper():
        return marked.translate(_UNMARK).upper()
    names = {
        word.lower(): word
        for index, word in enumerate(words)
        if len(word) > 2 and not (word[1:] if index == 0 else word).islower()
    }
    first, source_first = first_word_start(marked), first_word_start(source)
    capital_first = source_first < 0 or not source[source_first].islower()

    def restored(match: re.Match[str]) -> str:
        word, mark = match.groups()
        if word in names:
            return names[word]
        if mark == UPPER:
            return word.upper()
        return word.capitalize() if mark or (capital_first and match.start() == first) else word

    return _MARKED_WORD.sub(restored, marked).translate(_UNMARK)
