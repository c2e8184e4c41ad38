"""What the Portuguese pack proposes before any ranking, from the heaviest sentence of each gold set.

    python benchmarks/pack_coverage.py DATA

The rules were written by reading four in five of the training sets; every fifth set was left unread.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean

from otherwords.answers.variation import Pack, load_pack
from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.staple import gold_weights, staple_key

VARIANTS = 300
LIKELY = 0.7


def report(name: str, pack: Pack, sets: list[WeightedSet]) -> None:
    alone, reached, counts, hits, seconds = [], [], [], [], 0.0
    for block in sets:
        gold, reference = gold_weights(block.translations), block.heaviest(1)[0][0]
        started = time.process_time()
        lattice = pack.lattice(block.prompt, reference)
        texts = [variant.text for variant in lattice.search(VARIANTS)]
        seconds += time.process_time() - started
        total = sum(gold.values())
        alone.append(gold[staple_key(reference)] / total)
        reached.append(sum(gold.get(key, 0) for key in set(map(staple_key, texts))) / total)
        counts.append(len(texts))
        hits += [staple_key(choice.text) in gold for choice in lattice.choices if choice.prior >= LIKELY]
    print(
        f"{name:18} {len(sets):4} sets  weight: reference {fmean(alone):.3f}, variants {fmean(reached):.3f}  "
        f"{fmean(counts):.0f} variants  likely choices in gold {fmean(hits):.3f}  "
        f"{1000 * seconds / len(sets):.1f} ms of CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "staple"
    pack, training = load_pack("pt"), list(read_staple(folder / "en_pt.train.gold.txt.gz"))
    report("training, read", pack, [block for index, block in enumerate(training) if index % 5 != 4])
    report("training, unread", pack, training[4::5])
    report("development", pack, list(read_staple(folder / "en_pt.dev.gold.txt.gz")))


if __name__ == "__main__":
    main()
