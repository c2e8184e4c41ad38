"""Writing one of our phrase-based models in Moses's formats, so that its decoders search the same model."""

import math
from functools import cached_property

from phrase_corpus import write_lines

from otherwords.phrase.reordering import ORIENTATIONS

# Characters that Moses's formats reserve.
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in "&|[]<>{}"}

_REORDERING = "LexicalReordering name=Reordering num-features=8 type=wbe-mslr-bidirectional-fe-allff"
_WITH_REORDERING = "{} {} ||| ||| 1 1 1 ||| ||| {{{{LexRO {}}}}}"
_FACTORS = "input-factor=0 output-factor=0"
_TABLES = {
    "moses": [
        f"PhraseDictionaryMemory name=Table num-features=5 path=phrases {_FACTORS} table-limit=20",
        f"{_REORDERING} {_FACTORS} path=reordering",
    ],
    "moses2": [
        f"ProbingPT name=Table num-features=5 path=probing {_FACTORS} table-limit=20",
        f"{_REORDERING} {_FACTORS} property-index=0",
    ],
}


def moses_text(tokens):
    return " ".join(tokens).lower().translate(_ESCAPES)


class Exporter:
    """Writes only the entries that match in the input, as Moses's users filter their tables."""

    def __init__(self, model, lines):
        self.model = model
        self._sentences = list(map(model.lexicon.source_tokenizer.tokenize, lines))

    def write(self, decoder, n_sentences, folder):
        """The first sentences, their tables, and a configuration that expects `lm.bin` beside them."""
        sentences = self._sentences[:n_sentences]
        write_lines(folder / "input", map(moses_text, sentences))
        wanted = self._phrases(sentences)
        rows = sorted(row for source, row in self._rows if source in wanted)
        if decoder == "moses":
            write_lines(folder / "phrases", (f"{pair} {scores} ||| |||" for pair, scores, _ in rows))
            write_lines(folder / "reordering", (f"{pair} {reordering}" for pair, _, reordering in rows))
        else:
            write_lines(folder / "phrases", (_WITH_REORDERING.format(*row) for row in rows))
        _write_configuration(self.model, decoder, folder)

    def _phrases(self, sentences):
        lengths = range(1, self.model.arrays.max_length + 1)
        return {tuple(words[i : i + n]) for words in sentences for i in range(len(words)) for n in lengths}

    @cached_property
    def _rows(self):
        """Our decoder copies a word that has no entry. Here it gets one, and a fifth score counts it."""
        wanted = self._phrases(self._sentences)
        pairs = [pair for pair in self.model.phrase_pairs() if pair.source in wanted]
        rows = [self._row(*pair[:2], [*pair.logps, 0], pair.reordering) for pair in pairs]
        unknown = {phrase for phrase in wanted if len(phrase) == 1} - {pair.source for pair in pairs}
        return rows + [self._row(phrase, phrase, [0, 0, 0, 0, 1], 0) for phrase in unknown]

    def _row(self, source, target, logps, reordering):
        pair = f"{moses_text(source)} ||| {moses_text(target)} |||"
        orientations = self.model.arrays.table.reordering[reordering].tolist()
        return source, (pair, _probabilities(logps), _probabilities(orientations))


def _probabilities(logps):
    return " ".join(f"{math.exp(logp):.7g}" for logp in logps)


def _write_configuration(model, decoder, folder):
    weight = dict(zip(model.feature_names, model.weights.tolist(), strict=True))
    table = "phrase_inverse", "lexical_inverse", "phrase_direct", "lexical_direct", "unknown"
    weights = {
        "UnknownWordPenalty0": [1],
        "WordPenalty0": [-weight["words"]],  # Moses counts words and distances downwards
        "Distortion0": [-weight["distortion"]],
        "PhrasePenalty0": [weight["phrases"]],
        "Table": [weight[name] for name in table],
        "Reordering": [weight[f"{side}_{name}"] for side in ("before", "after") for name in ORIENTATIONS],
        "LM": [weight["lm"]],
    }
    lines = ["[input-factors]", "0", "[mapping]", "0 T 0", "[feature]"]
    lines += ["UnknownWordPenalty", "WordPenalty", "Distortion", "PhrasePenalty", *_TABLES[decoder]]
    lines += ["KENLM name=LM factor=0 path=lm.bin order=5", "[weight]"]
    lines += [f"{name}= {' '.join(map(str, values))}" for name, values in weights.items()]
    write_lines(folder / f"{decoder}.ini", lines)
