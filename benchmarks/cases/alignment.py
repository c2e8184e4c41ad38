"""Word alignment against eflomal, on each gold set.

Both get the same lower-cased tokens: the gold pairs, then a training corpus where the data has one. eflomal
runs with its defaults. Its two directions are symmetrised by grow-diag-final-and, outside its time.
"""

from functools import partial
from itertools import chain, islice

import numpy as np
from harness import Comparison, Result

from otherwords.align.links import format_links
from otherwords.align.symmetrize import UNLINKED, Choices, grow_diag_final_and
from otherwords.files.corpus import read_pairs
from otherwords.files.lines import read_lines
from otherwords.metrics.alignment_files import score_alignment
from otherwords.text.tokens import GLUE, Tokenizer
from otherwords.text.vocabulary import offsets_of

GOLD_SETS = {
    "en_pt.xlwa.test": ("conversational", "en", "pt"),
    "en_fr.gold": ("en_fr", "en", "fr"),
    "ro_en.gold": (None, "ro", "en"),
}


def compare(bench):
    bench.ours("align", "-i", bench.data / "alignment/en_pt.xlwa.dev.tsv")
    for name in GOLD_SETS:
        gold = bench.data / f"alignment/{name}.tsv"
        folder = bench.prepared(f"align-{name}", partial(write_corpus, bench, gold, *GOLD_SETS[name]))
        source, target, links = folder / "source", folder / "target", folder / "links"
        usage = bench.ours("align", "-i", f"{source},{target}", "--threads", bench.threads, stdout=links)
        ours, peers = Result("otherwords", usage, quality(gold, links)), []
        if bench.found("eflomal-align"):
            usage = bench.shell("eflomal-align -s source -t target -f forward -r reverse --overwrite", folder)
            symmetrize(folder, links)
            peers.append(Result("eflomal", usage, quality(gold, links)))
        yield Comparison(f"{name}, in {sum(1 for _ in read_lines(source)):,} pairs", ours, peers)


def write_corpus(bench, gold, corpus, source, target, folder):
    folder.mkdir()
    pairs = list(islice(read_pairs(bench.data / corpus), 2000 if bench.small else None)) if corpus else []
    for side, (name, language) in enumerate({"source": source, "target": target}.items()):
        tokenizer = Tokenizer(language)
        lines = chain(
            (line.split("\t")[side] for line in read_lines(gold)),
            (" ".join(tokenizer.tokenize(pair[side])).replace(GLUE, "") for pair in pairs),
        )
        (folder / name).write_text("".join(" ".join(line.lower().split()) + "\n" for line in lines), "utf-8")


def symmetrize(folder, output):
    directions = []
    for side, (text, links) in enumerate([("source", "reverse"), ("target", "forward")]):
        offsets = offsets_of([len(line.split()) for line in read_lines(folder / text)])
        positions = np.full(offsets[-1], UNLINKED, np.int32)
        for start, line in zip(offsets[:-1].tolist(), read_lines(folder / links), strict=True):
            for link in line.split():
                ends = link.split("-")
                positions[start + int(ends[side])] = int(ends[1 - side])
        directions.append(Choices(positions, offsets))
    output.write_bytes(b"".join(format_links(grow_diag_final_and(*directions))))


def quality(gold, links):
    head = links.with_suffix(".head")
    head.write_text(
        "".join(f"{line}\n" for _, line in zip(read_lines(gold), read_lines(links), strict=False))
    )
    return f"AER {score_alignment(gold, [head])[0].scores['aer'].value:.3f}"


CASES = {"align": compare}
