"""Portuguese without a translation, which a phrase-based model back-translates."""

from collections import Counter
from pathlib import Path

import regex
from corpora import CORPORA, is_held_out, style_weight

from otherwords.corpus.clean import Cleaner
from otherwords.files.atomic import write_text
from otherwords.files.corpus import read_pairs, read_sentences
from otherwords.models import load
from otherwords.training.backtranslate import BackTranslator
from otherwords.training.phrase.train import train_phrase

TEXTS = {"tatoeba.pt": (0.8, "CC BY 2.0 FR (Tatoeba)"), "common_voice.pt": (0.4, "CC0 (Common Voice)")}
_SENTENCE = regex.compile(r"\p{Lu}[\p{L},-]*( [\p{L},-]+){1,13}[.?!]")
_WORD = regex.compile(r"\p{L}+")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def back_translated(
    pairs: list[tuple[str, str]], data: Path, work: Path, cleaner: Cleaner
) -> dict[tuple[str, str], float]:
    """Weighted pairs for the sentences that no corpus translates, and whose words `pairs` has."""
    reverse = work / "reverse"
    if not reverse.exists():
        with write_text(work / "pt-en.tsv") as file:
            file.writelines(f"{target}\t{source}\n" for source, target in pairs)
        train_phrase([work / "pt-en.tsv"], reverse, source="pt", target="en")
    translated = {
        pair.target for name in CORPORA for pair in read_pairs(data / f"conversational/{name}.tsv.gz")
    }
    known = Counter(word for _, target in pairs for word in _words(target))
    translator, weights = BackTranslator(load(reverse)), {}
    for name, (weight, _) in TEXTS.items():
        lines = [
            line
            for line in read_sentences(data / f"mono/{name}.txt.gz")
            if _SENTENCE.fullmatch(line) and line not in translated and all(map(known.get, _words(line)))
        ]
        for source, target in cleaner.filter(translator.pairs(lines)):
            if not is_held_out(source):
                weights[source, target] = weight * style_weight(target)
    return weights
