"""PPDB's files (Ganitkevitch et al. 2013), in which each line is a rule:

    [LABEL] ||| phrase ||| paraphrase ||| name=value ... ||| alignment

Version 2.0 adds the relation between the two as a sixth field.
"""

import re
from collections.abc import Iterable, Iterator

from otherwords.errors import InputError
from otherwords.files.corpus import Pair
from otherwords.files.lines import StrPath

SEPARATOR = "|||"

_LABEL = re.compile(r"\[\S+\]")
_GAP = re.compile(r"\[\S+,\d\]")
_NOT_PARAPHRASES = frozenset(["exclusion", "independent", "otherrelated"])
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}


def parse_ppdb(lines: Iterable[str], path: StrPath) -> Iterator[Pair]:
    """The rules that have no gap, less those marked as opposites or as unrelated in meaning.

    >>> rules = ["[NN] ||| carro ||| automóvel ||| p(e|f)=0.7 ||| 0-0",
    ...          "[NP] ||| o [NN,1] dele ||| seu [NN,1] ||| p(e|f)=1.2 ||| 0-0 1-1 2-0",
    ...          "[JJ] ||| quente ||| frio ||| PPDB2.0Score=3.1 ||| 0-0 ||| Exclusion"]
    >>> list(parse_ppdb(rules, "ppdb"))
    [Pair(source='carro', target='automóvel')]
    """
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = [field.strip() for field in line.split(SEPARATOR)]
        if not 3 <= len(fields) <= 6 or not _LABEL.fullmatch(fields[0]):
            raise InputError(
                "is not a PPDB rule. Write `[LABEL] ||| phrase ||| paraphrase ||| features ||| alignment`, "
                "or a phrase and its paraphrases with tabs between.",
                path,
                number,
            )
        if not _GAP.search(fields[1]) and not (len(fields) == 6 and fields[5].lower() in _NOT_PARAPHRASES):
            yield Pair(_plain(fields[1]), _plain(fields[2]))


def _plain(phrase: str) -> str:
    """The Penn Treebank's tokeniser gives brackets names."""
    return " ".join(_BRACKETS.get(token.lower(), token) for token in phrase.split())
