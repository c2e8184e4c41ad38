"""Cleaning and selection against OpusFilter, and our memory at ten times the data.

Both read two aligned plain files, which is OpusFilter's form. Repeats of the corpus carry a number, so that
they are not duplicates. Both drop duplicates; only otherwords also looks for untranslated copies.
"""

import json
import random
from functools import partial
from itertools import islice

import numpy as np
from harness import Comparison, Result

from otherwords.files.corpus import Pair, read_pairs

LANGUAGES = ("en", "pt")
LENGTH_FILTERS = [
    {"LengthFilter": {"unit": "word", "min_length": 1, "max_length": 100}},
    {"LengthRatioFilter": {"unit": "char", "threshold": 3}},
]
LANGUAGE_FILTER = {"LanguageIDFilter": {"languages": LANGUAGES, "thresholds": [0, 0]}}
# OpusFilter's models of characters (its default) and of words. By default it skips unknown tokens, which
# makes it select junk; counting them is its better setting.
SEGMENTATIONS = {"characters": {}, "words": {"segmentation": {"type": "none"}, "wb": ""}}


def clean(bench):
    warm_up(bench)
    folder = bench.prepared("corpus-3m", partial(write_repeats, bench, 3_000_000))
    yield compare_cleaning(bench, folder, LENGTH_FILTERS, ["--any-language"], "by length and ratio", kept)
    folder = bench.prepared("corpus-planted", partial(write_planted, bench))
    yield compare_cleaning(
        bench, folder, [*LENGTH_FILTERS, LANGUAGE_FILTER], [], "with languages", sorted_out
    )


def compare_cleaning(bench, folder, filters, options, title, quality):
    usage = ours(bench, folder, "clean", *options)
    result, peers = Result("otherwords", usage, quality(folder)), []
    if bench.found("opusfilter"):
        step = {
            "inputs": sides("all"),
            "outputs": sides("passed"),
            "filters": filters,
            "n_jobs": bench.threads,
        }
        steps = [
            ("filter", step),
            ("remove_duplicates", {"inputs": sides("passed"), "outputs": sides("out")}),
        ]
        peers.append(Result("OpusFilter", opusfilter(bench, folder, steps), quality(folder)))
    return Comparison(f"Cleaning {len(lines(folder / 'all.pt')):,} pairs {title}", result, peers)


def select(bench):
    warm_up(bench)
    folder = bench.prepared("corpus-hidden", partial(write_hidden, bench))
    n_hidden, scores = len(lines(folder / "hidden.pt")), folder / "scores"
    options = "--in-domain", aligned(folder, "domain"), "--count", n_hidden, "--scores", scores
    usage = ours(bench, folder, "select", *options)
    result, peers = Result("otherwords", usage, found(folder, np.loadtxt(scores))), []
    for name, settings in SEGMENTATIONS.items() if bench.found("opusfilter") else ():
        usage = opusfilter(bench, folder, selection_steps(settings, bench.threads))
        theirs = [
            sum(json.loads(line)["CrossEntropyDifferenceFilter"]) for line in lines(folder / "scores.jsonl")
        ]
        peers.append(Result(f"OF, {name}", usage, found(folder, theirs)))
    yield Comparison(f"Finding {n_hidden:,} Tatoeba pairs among {len(lines(scores)):,}", result, peers)


def selection_steps(settings, threads):
    training = [
        ("train_ngram", {"data": text, "model": f"{text}.arpa", "parameters": settings})
        for text in sides("domain") + sides("sample")
    ]
    domain, sample = (
        [{"filename": f"{text}.arpa", "include_unks": True, **settings} for text in sides(name)]
        for name in ("domain", "sample")
    )
    filters = [{"CrossEntropyDifferenceFilter": {"id_lm_params": domain, "nd_lm_params": sample}}]
    scoring = {"inputs": sides("all"), "output": "scores.jsonl", "filters": filters, "n_jobs": threads}
    return [*training, ("score", scoring)]


def scale(bench):
    warm_up(bench)
    domain = bench.data / "staple/en_pt.train.top1.tsv"
    for command, *options in [["clean"], ["select", "--in-domain", domain]]:
        for name, n_pairs in {"corpus-300k": 300_000, "corpus-3m": 3_000_000}.items():
            folder = bench.prepared(name, partial(write_repeats, bench, n_pairs))
            result = Result("otherwords", ours(bench, folder, command, *options), kept(folder))
            yield Comparison(f"corpus {command}, {len(lines(folder / 'all.pt')):,} pairs", result)


def warm_up(bench):
    tiny = bench.data / "eval/flores200.devtest.tsv"
    bench.ours("corpus", "clean", "-i", f"{tiny},{tiny}", "--from", "en", "--max-drop", 1)
    bench.ours("corpus", "select", "-i", tiny, "--in-domain", tiny)


def ours(bench, folder, command, *options):
    files = "-i", aligned(folder, "all"), "-o", folder / "out.en", "-o", folder / "out.pt"
    return bench.ours(
        "corpus", command, *files, "--from", "en", "--to", "pt", "--threads", bench.threads, *options
    )


def opusfilter(bench, folder, steps):
    steps = [{"type": kind, "parameters": parameters} for kind, parameters in steps]
    (folder / "steps.yaml").write_text(
        json.dumps({"common": {"output_directory": str(folder)}, "steps": steps})
    )
    # Its jobs are processes, which crawl if each also runs a pool of BLAS threads.
    return bench.run("env", "OMP_NUM_THREADS=1", "opusfilter", "--overwrite", folder / "steps.yaml")


def sides(name):
    return [f"{name}.{language}" for language in LANGUAGES]


def aligned(folder, name):
    return ",".join(str(folder / side) for side in sides(name))


def lines(path):
    return path.read_bytes().split(b"\n")[:-1]


def kept(folder):
    return f"kept {len(lines(folder / 'out.pt')) / len(lines(folder / 'all.pt')):.1%}"


def sorted_out(folder):
    every, planted, out = (
        set(zip(*(lines(folder / side) for side in sides(name)), strict=True))
        for name in ("all", "planted", "out")
    )
    good = every - planted
    return (
        f"kept {len(out & good) / len(good):.1%} of good, {len(out & planted) / len(planted):.1%} of French"
    )


def found(folder, scores):
    hidden, pool = set(lines(folder / "hidden.pt")), lines(folder / "all.pt")
    best = np.argsort(scores, kind="stable")[: len(lines(folder / "hidden.pt"))]
    return f"{np.mean([pool[i] in hidden for i in best]):.1%} of those chosen are the hidden pairs"


def shuffled(bench, *names):
    pairs = (pair for name in names for pair in read_pairs(bench.data / name))
    distinct = list(dict.fromkeys(Pair(*(" ".join(side.split()) for side in pair)) for pair in pairs))
    random.Random(0).shuffle(distinct)
    return distinct[:: 20 if bench.small else 1]


def write_sides(folder, name, pairs):
    folder.mkdir(exist_ok=True)
    source, target = (folder / side for side in sides(name))
    with source.open("w", encoding="utf-8") as left, target.open("w", encoding="utf-8") as right:
        for pair in pairs:
            left.write(pair[0] + "\n")
            right.write(pair[1] + "\n")


def write_repeats(bench, n_pairs, folder):
    pairs = shuffled(bench, "conversational", "general")
    repeats = ((f"{source} {n}", f"{target} {n}") for n in range(100) for source, target in pairs)
    write_sides(folder, "all", islice(repeats, n_pairs // 20 if bench.small else n_pairs))


def write_planted(bench, folder):
    """The conversational corpora, with one English-French pair for each twenty."""
    pairs = shuffled(bench, "conversational")
    planted = shuffled(bench, "en_fr")[: len(pairs) // 20]
    write_sides(folder, "planted", planted)
    write_sides(folder, "all", random.Random(1).sample(pairs + planted, len(pairs) + len(planted)))


def write_hidden(bench, folder):
    """Other Tatoeba pairs are the in-domain text. OpusFilter's general sample is drawn outside its time."""
    tatoeba, general = shuffled(bench, "conversational/tatoeba.tsv.gz"), shuffled(bench, "general")
    domain, hidden = tatoeba[::4], tatoeba[1::4]
    pool = random.Random(1).sample(general + hidden, len(general) + len(hidden))
    for name, pairs in {
        "all": pool,
        "domain": domain,
        "hidden": hidden,
        "sample": pool[: len(domain)],
    }.items():
        write_sides(folder, name, pairs)


CASES = {"clean": clean, "select": select, "corpus-scale": scale}
