"""A further language model, from raw text in the target language."""

from collections.abc import Iterable, Sequence
from itertools import chain

from otherwords import progress
from otherwords.corpus.clean import Cleaner
from otherwords.errors import InputError
from otherwords.files.corpus import Pair, warn_if_parallel
from otherwords.files.lines import StrPath, read_lines
from otherwords.lm.kneser_ney import estimate
from otherwords.lm.model import LanguageModel
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import lower_case
from otherwords.text.vocabulary import Vocabulary
from otherwords.training.data import LENIENT


def monolingual_model(
    paths: Sequence[StrPath],
    excluded: Iterable[str],
    tokenizer: Tokenizer,
    order: int,
    threads: int | None = None,
) -> LanguageModel:
    """One model of all the files, over the tokens that the decoder writes, without `excluded` sentences."""
    for path in paths:
        warn_if_parallel(path)
    lines = chain.from_iterable(map(read_lines, paths))
    kept = Cleaner(LENIENT, excluded).filter(Pair(line, line) for line in lines)
    with progress.step("Estimating the monolingual language model"):
        words = Vocabulary()
        text = tokenizer.encode((pair.target for pair in kept), words)
        if not text.n_sentences:
            raise InputError("has no sentences to learn from. Give text with one sentence a line.", paths[0])
        return estimate(*lower_case(text, words, tokenizer.language), order, threads)
