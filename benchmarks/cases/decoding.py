"""Decoding against Moses and Moses2: one model, one set of weights and the same limits, so scores compare.

The model is ours, without its operation-sequence and word-class models. The peers get it cut down to the
phrases of the input, with the language model built again by lmplz, and their input already tokenised.
"""

import random
from functools import partial

import numpy as np
from harness import Comparison, Result
from moses_export import Exporter, moses_text
from phrase_corpus import phrase_corpus, write_lines

from otherwords.files.corpus import read_pairs
from otherwords.files.lines import read_lines
from otherwords.phrase.model import load_model
from otherwords.phrase.zones import find_zones
from otherwords.text.tokens import Tokenizer
from otherwords.training.data import LENIENT, read_data

POP_LIMIT, DISTORTION_LIMIT = 1000, 12
SCORE_TOLERANCE = 0.01
# Sentences, by length, decoder and list size: enough to take the peer over 20 seconds on two cores.
SIZES = {
    "short": {"moses": {1: 3600, 100: 3200}, "moses2": {1: 10000, 100: 5500}},
    "long": {"moses": {1: 250, 100: 250}, "moses2": {1: 1200, 100: 800}},
}
PROGRAMS = {"moses": ("lmplz", "build_binary"), "moses2": ("lmplz", "build_binary", "CreateProbingPT")}


def compare(length, bench):
    model = bench.prepared("decode-model", partial(train, bench))
    sentences = list(read_lines(bench.prepared(f"decode-{length}.txt", partial(write_input, bench, length))))
    bench.ours("translate", "--model", model, "--nbest", 2, stdin=phrase_corpus(bench) / "tune.en")
    exporter = Exporter(load_model(model), sentences)
    for decoder, sizes in SIZES[length].items():
        found = bench.found(decoder, *PROGRAMS[decoder])
        for n_best, size in sizes.items():
            lines = sentences[: 20 if bench.small else size]
            usage, ours = run_ours(bench, model, lines, n_best)
            peers = []
            if found:
                make = partial(export, bench, exporter, decoder, len(lines))
                folder = bench.prepared(f"decode-{length}-{len(lines)}-{decoder}", make)
                peers.append(run_peer(bench, decoder, folder, n_best, ours))
            n_words = sum(len(line.split()) for line in lines)
            title = f"{len(lines):,} sentences, {n_words:,} words, {n_best}-best"
            yield Comparison(title, Result("otherwords", usage, summary(ours)), peers)


def train(bench, path):
    corpus = phrase_corpus(bench)
    options = (
        "--dev",
        corpus / "tune.staple",
        "--no-clean",
        "--operation-order",
        0,
        "--class-order",
        0,
        "--threads",
        bench.threads,
    )
    bench.ours("train", "phrase", "-i", corpus / "train.tsv", "-o", path, *options)


def write_input(bench, length, path):
    """Distinct sentences that the model has not seen: short from Tatoeba, long from FLORES and NTREX."""
    seen = {pair.source.lower() for pair in read_pairs(phrase_corpus(bench) / "train.tsv")}
    tokenize = Tokenizer("en").tokenize
    names = ["en_fr"] if length == "short" else ["eval/flores200.devtest.tsv", "eval/ntrex.pt_br.tsv"]
    lines = sorted({pair.source.lower() for name in names for pair in read_pairs(bench.data / name)} - seen)
    # We keep brackets and quotations whole and the peers do not, so there the searches would differ.
    lines = [line for line in lines if not len(find_zones(tokenize(line)))]
    random.Random(1).shuffle(lines)
    write_lines(path, lines[: max(sizes[1] for sizes in SIZES[length].values())])


def run_ours(bench, model, lines, n_best):
    folder = bench.fresh_folder("decode")
    write_lines(folder / "input", lines)
    limits = "--pop-limit", POP_LIMIT, "--distortion-limit", DISTORTION_LIMIT, "--threads", bench.threads
    options = "--model", model, "--nbest", n_best, "--format", "moses"
    usage = bench.ours("translate", *options, *limits, stdin=folder / "input", stdout=folder / "nbest")
    return usage, read_scores(folder / "nbest")


def run_peer(bench, decoder, folder, n_best, our_scores):
    command = (
        f"{decoder} -f {decoder}.ini -v 0 -threads {bench.threads} -search-algorithm 1 -s {POP_LIMIT} "
        f"-cube-pruning-pop-limit {POP_LIMIT} -distortion-limit {DISTORTION_LIMIT}"
    )
    loading = bench.shell(command, folder).wall_seconds
    if n_best == 1:  # a list of one would make Moses keep its arcs
        usage = bench.shell(f"{command} -i input -output-hypo-score true > best", folder)
        scores = [[float(line.split()[0])] for line in read_lines(folder / "best")]
    else:
        usage = bench.shell(f"{command} -i input -n-best-list nbest {n_best} distinct > best", folder)
        scores = read_scores(folder / "nbest")
    quality = f"{summary(scores)}; {contest(our_scores, scores)}; loads in {loading:.1f} s"
    return Result(decoder.title(), usage, quality)


def export(bench, exporter, decoder, n_sentences, folder):
    language_model = bench.prepared("decode-lm", partial(build_language_model, bench, exporter.model))
    folder.mkdir()
    exporter.write(decoder, n_sentences, folder)
    (folder / "lm.bin").symlink_to(language_model / "lm.bin")
    if decoder == "moses2":
        options = "--num-scores 5 --num-lex-scores 8 --log-prob"
        bench.shell(f"CreateProbingPT {options} --input-pt phrases --output-dir probing", folder)


def build_language_model(bench, model, folder):
    folder.mkdir()
    corpus, tokenize = phrase_corpus(bench), model.lexicon.target_tokenizer.tokenize
    data = read_data([corpus / "train.tsv"], "en", "pt", corpus / "tune.staple", rules=LENIENT)
    write_lines(folder / "text", (moses_text(tokenize(pair.target)) for pair in data.pairs))
    bench.shell("lmplz -o 5 -S 1G -T . --discount_fallback < text > arpa; build_binary arpa lm.bin", folder)


def read_scores(path):
    """Each sentence's model scores, from an n-best list in Moses's format."""
    scores = {}
    for line in read_lines(path):
        number, _, _, score = line.split("|||")[:4]
        scores.setdefault(int(number), []).append(float(score))
    return list(scores.values())


def summary(scores):
    text = f"mean best score {np.mean([own[0] for own in scores]):.4f}"
    listed = np.mean(list(map(len, scores)))
    return text if listed == 1 else f"{text}, {listed:.0f} a list"


def contest(ours, theirs):
    lead = np.array([a[0] - b[0] for a, b in zip(ours, theirs, strict=True)])
    return f"ours higher on {np.sum(lead > SCORE_TOLERANCE)}, lower on {np.sum(lead < -SCORE_TOLERANCE)}"


CASES = {f"decode-{length}": partial(compare, length) for length in SIZES}
