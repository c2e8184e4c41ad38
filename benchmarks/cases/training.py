"""From a raw corpus to a tuned phrase-based model, against Moses with eflomal and lmplz.

Moses runs through its own scripts, which are looked for beside the `bin` folder that holds `moses`. Both
systems have phrases of up to 7 words, Kneser-Ney phrase scores, 8 reordering scores, an operation-sequence
model, a 5-gram model, and 6 rounds of batch MIRA against 5 references. Symmetrising eflomal's links is not
counted in Moses's time.
"""

import shlex
import shutil
from pathlib import Path

from harness import Comparison, Result, Usage
from phrase_corpus import N_REFERENCES, TEST_SETS, phrase_corpus, write_lines

from cases.alignment import symmetrize
from otherwords.files.lines import read_lines
from otherwords.files.staple import read_staple
from otherwords.metrics.score import paired_bootstrap
from otherwords.metrics.translation_files import Settings, score_translations

PREAMBLE = """
tokenize() {
    "$scripts/tokenizer/tokenizer.perl" -q -l $1 -threads $threads | "$scripts/tokenizer/lowercase.perl"
}
search="-threads $threads -search-algorithm 1 -cube-pruning-pop-limit 1000 -s 1000 -distortion-limit 12"
"""
STAGES = {
    "tokenising": f"""
        cut -f1 "$corpus/train.tsv" | tokenize en > all.en
        cut -f2 "$corpus/train.tsv" | tokenize pt > all.pt
        "$scripts/training/clean-corpus-n.perl" all en pt train 1 100
        tokenize en < "$corpus/tune.en" > tune.en
        for n in $(seq 0 {N_REFERENCES - 1}); do tokenize pt < "$corpus/tune.ref$n" > tune.ref$n; done
        ln -s train.en source; ln -s train.pt target; mkdir model
    """,
    "alignment": "eflomal-align -s source -t target -f forward -r reverse",
    "language model": """
        lmplz -o 5 -S 1G -T . --discount_fallback < train.pt > lm.arpa
        build_binary lm.arpa lm.bin
    """,
    "operation model": """
        "$scripts/OSM/OSM-Train.perl" --corpus-f "$PWD/train.en" --corpus-e "$PWD/train.pt" --order 5 \
            --alignment "$PWD/model/aligned.grow-diag-final-and" --out-dir "$PWD/osm" \
            --moses-src-dir "$scripts/.." --lmplz "lmplz -S 1G --discount_fallback"
    """,
    "tables": """
        "$scripts/training/train-model.perl" --root-dir . --corpus train --f en --e pt --first-step 4 \
            --alignment grow-diag-final-and --max-phrase-length 7 --score-options=--KneserNey \
            --reordering wbe-mslr-bidirectional-fe --lm "0:5:$PWD/lm.bin:8" \
            --osm-model "$PWD/osm/operationLM.bin" --distortion-limit 12 --cores $threads \
            --sort-parallel $threads --sort-buffer-size 1G $([ $threads = 1 ] || echo --parallel)
    """,
    "tuning": """
        "$scripts/training/mert-moses.pl" "$PWD/tune.en" "$PWD/tune.ref" "$(command -v moses)" \
            "$PWD/model/moses.ini" --mertdir "$scripts/../bin" --working-dir "$PWD/tuning" --batch-mira \
            --maximum-iterations 6 --return-best-dev --decoder-flags "$search"
    """,
}
TRANSLATE = """
    tokenize en < prompts > test.en
    "$scripts/training/filter-model-given-input.pl" filtered tuning/moses.ini test.en
    moses -f filtered/moses.ini $search < test.en | "$scripts/tokenizer/detokenizer.perl" -q -l pt > moses.txt
"""


def compare(bench):
    corpus, folder = phrase_corpus(bench), bench.fresh_folder("train")
    write_lines(folder / "prompts", (one.prompt for one in read_staple(bench.data / TEST_SETS)))
    pairs = list(read_lines(corpus / "train.tsv"))
    write_lines(folder / "warm.tsv", pairs[:500])
    options = "--dev", corpus / "tune.staple", "--threads", bench.threads, "-o", folder / "ours"
    bench.ours("train", "phrase", "-i", folder / "warm.tsv", "--rounds", 1, *options)
    usage = bench.ours("train", "phrase", "-i", corpus / "train.tsv", *options)
    bench.ours("translate", "--model", folder / "ours", stdin=folder / "prompts", stdout=folder / "ours.txt")
    our_bleu, peers = bleu(bench, folder / "ours.txt"), []
    if bench.found("moses", "eflomal-align", "lmplz", "build_binary", "perl"):
        stages = train_moses(bench, corpus, folder)
        their_bleu = bleu(bench, folder / "moses.txt")
        times = ", ".join(f"{name} {stage.wall_seconds:.0f}" for name, stage in stages.items())
        quality = f"BLEU {their_bleu.value:.1f} (p = {paired_bootstrap(our_bleu, their_bleu).p_value:.2f})"
        peers.append(Result("Moses", sum(stages.values(), Usage()), f"{quality}; seconds: {times}"))
    yield Comparison(
        f"{len(pairs):,} pairs", Result("otherwords", usage, f"BLEU {our_bleu.value:.1f}"), peers
    )


def train_moses(bench, corpus, folder):
    scripts = Path(shutil.which("moses")).resolve().parent.parent / "scripts"
    variables = {"scripts": scripts, "corpus": corpus, "threads": bench.threads}
    preamble = "".join(f"{name}={shlex.quote(str(value))}\n" for name, value in variables.items()) + PREAMBLE
    stages = {}
    for name, script in STAGES.items():
        stages[name] = bench.shell(preamble + script, folder)
        if name == "alignment":
            symmetrize(folder, folder / "model/aligned.grow-diag-final-and")
    bench.shell(preamble + TRANSLATE, folder)
    return stages


def bleu(bench, path):
    """Lower-cased, against each development prompt's heaviest translation."""
    [report] = score_translations([str(bench.data / TEST_SETS)], [path], Settings(lowercase=True))
    return report.scores["bleu"]


CASES = {"train": compare}
