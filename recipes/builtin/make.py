"""Train `builtin`:  python recipes/builtin/make.py DATA WORK

DATA holds the corpora that src/otherwords/neural/builtin/README.md lists. Run it again to resume.
"""

import argparse
import logging
import random
from pathlib import Path

from corpora import CORPORA, new_cleaner, public_pairs
from drills import drill_pairs
from monolingual import TEXTS, back_translated
from substitution import HERE, Pair, enclosed, glossary_pairs, read_names, renamed

from otherwords.corpus.clean import Cleaner
from otherwords.files.corpus import read_pairs
from otherwords.training.neural.examples import Material
from otherwords.training.neural.fit import fit

SHARED = {
    "max_tokens": 48,
    "batch_tokens": 2500,
    "learning_rate": 0.003,
    "validate_every": 200,
    "patience": 0,
}
STAGES = {
    "corpora": {"steps": 1400, "schedule": "constant", "warmup": 100, "checkpoints": 2},
    "glossary": {"steps": 1200, "schedule": "constant", "warmup": 30, "validate_every": 1200, "seed": 2},
    "decay": {"steps": 1400, "schedule": "linear", "validate_every": 140, "warmup": 30, "seed": 3},
    "final": {"steps": 2600, "schedule": "linear", "learning_rate": 0.002, "dropout": 0.15, "seed": 4},
}
_CLEAN_WEIGHT = 0.7  # above this, a pair is a direct, Brazilian translation


def with_own_examples(public: dict[Pair, float], cleaner: Cleaner, seed: int) -> dict[Pair, float]:
    rng, names = random.Random(seed), read_names()
    weights = {renamed(pair, names, rng): weight for pair, weight in public.items()}
    frames = [pair for pair, weight in weights.items() if weight > _CLEAN_WEIGHT]
    sentences = list(read_pairs(HERE / "sentences.tsv"))
    for pairs, weight in (
        (sentences, 4.0),
        (list(read_pairs(HERE / "phrasebook.tsv")), 6.0),
        (list(enclosed(frames, rng)), 0.7),
        (list(drill_pairs(rng)), 0.6),
        (list(glossary_pairs(frames, rng)), 0.7),
    ):
        weights |= {
            (pair[0], pair[1]): weight
            for pair, kept in zip(pairs, cleaner.accepts(pairs), strict=True)
            if kept
        }
    return weights


def material(stage: str, data: Path, work: Path) -> Material:
    cleaner = new_cleaner(data)
    weights, held_out = public_pairs(data, cleaner)
    provenance = {name: licence for name, (_, licence) in CORPORA.items()}
    if stage != "corpora":
        weights = with_own_examples(weights, cleaner, STAGES[stage]["seed"])
        provenance["recipes/builtin"] = "MIT (model-written for this project)"
    if stage == "final":
        weights = back_translated(list(weights), data, work, cleaner) | weights
        provenance |= {name: licence for name, (_, licence) in TEXTS.items()}
    return Material("en", "pt", list(weights), list(weights.values()), list(held_out.items()), provenance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    base = None
    for stage, settings in STAGES.items():
        output = arguments.work / stage
        if not output.exists():
            fit(
                material(stage, arguments.data, arguments.work),
                output,
                SHARED | settings,
                base=base,
                threads=arguments.threads,
            )
        base = output


if __name__ == "__main__":
    main()
