"""Words for Thai, Lao, Khmer and Burmese, which are written without spaces between them.

There is no dictionary: SentencePiece's unigram model finds the strings of syllables that recur in a corpus,
and text is cut at the longest of those. Single letters, as for Chinese, would say too little.
"""

import io
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import regex

_LETTER = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
_RUN = regex.compile(rf"({_LETTER}+)", regex.V1)
# A vowel written first, a letter with its marks, Khmer's stacked letters, and vowels written after.
_CLUSTERS = regex.compile(r"[เ-ไເ-ໄ]?\X(?:(?<=\u17d2)\X)*[ะาๅๆະາ]*").findall
WORD_BREAK = "\u200b"  # some writers put this invisible mark between words, but never all

_LINES_SAMPLED = 50_000
_LONGEST_WORD = 5  # clusters
_CLUSTERS_PER_NEW_WORD, _MOST_WORDS = 40, 16_000
_SPACED_RUN = 4  # clusters; where runs are no longer on average, words have been spaced already
_PRIVATE_USE = 0xF0000


def learn_words(lines: Sequence[str]) -> list[str]:
    """The words to cut at; none if the text is not mainly in these scripts, or has spaces between words."""
    start = "".join(lines[:: 1 + len(lines) // 200])
    if 4 * sum(map(len, _RUN.findall(start))) <= len(start):
        return []
    text = "\n".join(lines[:: 1 + len(lines) // _LINES_SAMPLED]).replace(WORD_BREAK, "")
    runs = list(map(_CLUSTERS, _RUN.findall(text)))
    n_clusters = sum(map(len, runs))
    if n_clusters <= _SPACED_RUN * len(runs):
        return []
    return sorted(_recurring(runs, min(1 + n_clusters // _CLUSTERS_PER_NEW_WORD, _MOST_WORDS)))


def _recurring(runs: list[list[str]], n_words: int) -> Iterator[str]:
    """Each cluster is shown to SentencePiece as one character, so that it never cuts inside one."""
    import sentencepiece

    clusters = list(dict.fromkeys(chain.from_iterable(runs)))
    codes = {cluster: chr(_PRIVATE_USE + number) for number, cluster in enumerate(clusters)}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=("".join(map(codes.__getitem__, run[:1000])) for run in runs),
        model_writer=(model := io.BytesIO()),
        vocab_size=1 + len(clusters) + n_words,
        hard_vocab_limit=False,
        max_sentencepiece_length=_LONGEST_WORD,
        character_coverage=1,
        add_dummy_prefix=False,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    for piece in map(processor.id_to_piece, range(1, len(processor))):
        yield "".join(clusters[ord(code) - _PRIVATE_USE] for code in piece)


def is_unspaced(token: str) -> bool:
    return _RUN.fullmatch(token) is not None


def segment(text: str, words: Collection[str]) -> Iterator[str]:
    """Parts that add up to `text`. What is in other scripts stays whole.

    >>> list(segment("ฉันมีแมว3ตัว", {"ฉัน", "แมว", "ตัว"}))
    ['ฉัน', 'มี', 'แมว', '3', 'ตัว']
    """
    for part in filter(None, _RUN.split(text)):
        clusters, start = _CLUSTERS(part) if is_unspaced(part) else [part], 0
        while start < len(clusters):
            ends = range(start + _LONGEST_WORD, start + 1, -1)
            end = next((end for end in ends if "".join(clusters[start:end]) in words), start + 1)
            yield "".join(clusters[start:end])
            start = end
