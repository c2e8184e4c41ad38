import re

from hypothesis import given
from hypothesis import strategies as st

from otherwords.answers.variation.patterns import PatternParser


class Letters:
    def __init__(self, text):
        self.size = len(text)
        self.masks = {letter: sum(1 << i for i, c in enumerate(text) if c == letter) for letter in text}

    def where(self, test):
        return test.select(self.masks, (1 << self.size) - 1)


# Each piece of a pattern, and the regular expression that means the same.
ATOMS = {"a": "a", "b": "b", "a|c": "[ac]", "!a": "[^a]", "!a.!b": "[^ab]", "(a b / c)": "(?:ab|c)"}
items = st.tuples(st.sampled_from(list(ATOMS)), st.sampled_from(["", "", "?", "*", "+", "*?"]), st.booleans())


@given(st.lists(items, max_size=4), st.lists(st.text("abc", min_size=1, max_size=9), min_size=5, max_size=10))
def test_patterns_match_as_regular_expressions_do(pieces, texts):
    pieces = [("a|c", "", True), *pieces]
    source = " ".join(f"[{atom}]{repeat}" if group else atom + repeat for atom, repeat, group in pieces)
    regex = re.compile("".join(f"({'' if group else '?:'}{ATOMS[a]}{repeat})" for a, repeat, group in pieces))
    pattern = PatternParser(lambda tag: None).pattern(source)
    for text in texts:
        matches = filter(None, (regex.match(text, start) for start in range(len(text))))
        assert pattern.find(Letters(text)) == [match.regs[1:] for match in matches]
