"""The public corpora behind `builtin`, and how much each pair counts."""

import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from otherwords.corpus.clean import Cleaner, Rules
from otherwords.files.corpus import read_pairs, read_sentences
from otherwords.files.staple import read_staple

# Name: weight and licence. Pairs that were joined through a third language are noisier.
CORPORA = {
    "tatoeba": (1.0, "CC BY 2.0 FR (Tatoeba)"),
    "tatoeba_more": (1.0, "CC BY 2.0 FR (Tatoeba)"),
    "tatoeba_pivot": (0.7, "CC BY 2.0 FR (Tatoeba)"),
    "tatoeba_pivot_more": (0.7, "CC BY 2.0 FR (Tatoeba)"),
    "storybooks": (0.7, "CC BY (African Storybook, Storybooks Canada, LIDA, Pratham Books)"),
    "mintaka": (0.7, "CC BY 4.0 (Amazon Mintaka)"),
}
# Signs of European or archaic Portuguese. The courses are mostly Brazilian.
_NOT_BRAZILIAN = re.compile(
    r"\b(tu|vós|vos|voss[oa]s?|teus?|tuas?|contigo|convosco|és|sois|estás|estais|tens|tendes|queres|podes|sabes"
    r"|vais|gostas|fazes|\w+[aei]stes|\w+-te|(est\w+) a \w+[aei]r|comboio|autocarro|telemóvel|rapariga|facto"
    r"|pequeno-almoço|casa de banho)\b",
    re.IGNORECASE,
)


def evaluation_prompts(data: Path) -> list[str]:
    """The prompts of STAPLE's sets, read only to be kept out: rankers are fitted and scored on them."""
    prompts = []
    for name in ("train", "dev"):
        prompts += [block.prompt for block in read_staple(data / f"staple/en_pt.{name}.gold.txt.gz")]
    return prompts + list(read_sentences(data / "eval/flores200.devtest.tsv"))


def is_held_out(source: str) -> bool:
    return zlib.crc32(re.sub(r"\W", "", source.lower()).encode()) % 150 == 0


def style_weight(target: str) -> float:
    return 0.4 if _NOT_BRAZILIAN.search(target) else 1


def public_pairs(data: Path, cleaner: Cleaner) -> tuple[dict[tuple[str, str], float], dict[str, list[str]]]:
    """The weighted training pairs, and a held-out slice of Tatoeba with its references."""
    weights, held_out = {}, defaultdict(list)
    for name, (weight, _) in CORPORA.items():
        for source, target in cleaner.filter(read_pairs(data / f"conversational/{name}.tsv.gz")):
            if not is_held_out(source):
                weights[source, target] = weight * style_weight(target)
            elif name in ("tatoeba", "tatoeba_more"):
                held_out[source].append(target)
    # A sentence with twenty translations is not twenty times as useful.
    n_translations = Counter(source for source, _ in weights)
    return {pair: weight * n_translations[pair[0]] ** -0.3 for pair, weight in weights.items()}, held_out


def new_cleaner(data: Path) -> Cleaner:
    return Cleaner(Rules(max_words=30, max_ratio=2.2), excluded=evaluation_prompts(data))
