"""How often the language check is right, and how fast sets are folded.

python benchmarks/course_reading.py DATA/mt
"""

import logging
import sys
import time
from pathlib import Path

from otherwords.answers.checks import check_languages
from otherwords.answers.folding import fold
from otherwords.answers.rows import CourseRow
from otherwords.errors import InputError
from otherwords.files.lines import read_lines
from otherwords.files.staple import read_staple


def refused(prompt: str, reference: str) -> bool:
    try:
        check_languages([CourseRow("id", prompt, (reference,))], "en", "pt")
    except InputError:
        return True
    return False


def main(data: Path) -> None:
    logging.disable(logging.WARNING)
    pairs = [line.split("\t") for line in read_lines(data / "staple/en_pt.train.top1.tsv")]
    print(f"{len(pairs)} pairs, each checked alone")
    print("  refused as they are:", sum(refused(english, portuguese) for english, portuguese in pairs))
    print("  refused when swapped:", sum(refused(portuguese, english) for english, portuguese in pairs))

    gold = read_staple(data / "staple/en_pt.train.gold.txt.gz")
    sets = [[text for text, _ in block.translations] for block in gold]
    seconds, n_lines = [], 0
    for texts in sets:
        start = time.process_time()
        n_lines += len(fold(texts))
        seconds.append(time.process_time() - start)
    print(f"{len(sets)} gold sets of {sum(map(len, sets)) / len(sets):.0f} answers on average")
    print(f"  fold to {n_lines / len(sets):.1f} lines on average")
    print(f"  in {1000 * sum(seconds) / len(sets):.1f} ms of CPU on average")
    print(f"  and {1000 * max(seconds):.0f} ms at most")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
