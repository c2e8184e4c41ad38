"""Measure answer sets: weighted F1, the precision of `accept`, calibration, and CPU time.

    python benchmarks/answer_ranking.py DATA [--phrase MODEL] [--plot FILE] [--only PART]...

DATA holds staple/ and paraphrase/. Portuguese is scored on the development prompts, which nothing is fitted
on. The other languages have training sets only, so their figures are `train answers`' cross-validation.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from otherwords.answers import AnswerBuilder, AnswerSet, train_answers
from otherwords.answers.learning.ablation import ablate
from otherwords.answers.learning.episodes import HEAVIEST
from otherwords.answers.learning.report import format_figures
from otherwords.answers.rows import CourseRow
from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.staple import gold_weights, staple_key, weighted_f1

PARTS = ["pack", "trained", "paraphrases", "prompt", "both", "ablation", "hu", "vi", "ko"]
N_BINS = 10

Curve = list[tuple[float, float]]


def with_reference(gold: WeightedSet) -> CourseRow:
    return CourseRow(gold.id, gold.prompt, (gold.heaviest(1)[0][0],))


def report(name: str, gold: Sequence[WeightedSet], rows: list[CourseRow], found: list[AnswerSet]) -> Curve:
    """Print one line of figures. Returns mean confidence and share right, for each bin of confidence."""
    alone, f1, with_accepted, judged = [], [], [], []
    for truth, row, answers in zip(gold, rows, found, strict=True):
        weights = gold_weights(truth.translations)
        alone.append(weighted_f1(weights, [*row.references, *(t[0] for t in row.translations.values())]))
        f1.append(weighted_f1(weights, answers.texts()))
        others = [answer for answer in answers if answer.text not in row.references]
        with_accepted.append(any(answer.status == "accept" for answer in others))
        judged += [(a.confidence, staple_key(a.text) in weights, a.status == "accept") for a in others]
    confidence, right, accepted = np.array(judged).T
    precision = right @ accepted / max(accepted.sum(), 1)
    print(
        f"{name:40} alone {np.mean(alone):.3f}  F1 {np.mean(f1):.3f}"
        f"  answers {np.mean([*map(len, found)]):5.1f}"
        f"  accepted {accepted.sum() / len(gold):4.2f}, {precision:.1%} right,"
        f" for {np.mean(with_accepted):.0%} of prompts",
        flush=True,
    )
    bins = [np.minimum(confidence * N_BINS, N_BINS - 1).astype(int) == at for at in range(N_BINS)]
    return [(confidence[held].mean(), right[held].mean()) for held in bins if held.sum() >= 30]


def measure(name: str, gold: Sequence[WeightedSet], rows: list[CourseRow], *models: Path | str) -> Curve:
    builder = AnswerBuilder(models=models, threads=1)
    start = time.process_time()
    found = list(builder.build(rows))
    print(f"{1000 * (time.process_time() - start) / len(rows):5.1f} ms a prompt", end="  ")
    return report(name, gold, rows, found)


def portuguese(options: argparse.Namespace, work: Path) -> dict[str, Curve]:
    staple = options.data / "staple"
    gold = list(read_staple(staple / "en_pt.dev.gold.txt.gz"))
    amazon = {block.id: block.translations[0][0] for block in read_staple(staple / "en_pt.dev.aws.pred.txt")}
    bare = [CourseRow(block.id, block.prompt) for block in gold]
    referenced = list(map(with_reference, gold))
    translated = [replace(row, translations={"amazon": (amazon[row.id],)}) for row in bare]
    runs: dict[str, tuple] = {}
    if "pack" in options.only:
        runs |= {"reference": (referenced,), "Amazon": (translated,)}
    if "trained" in options.only:
        model = options.trained or work / "pt"
        if not model.exists():
            train_answers([staple / "en_pt.train.gold.txt.gz"], model, threads=options.threads)
        runs |= {"reference, trained": (referenced, model), "Amazon, trained": (translated, model)}
    if "paraphrases" in options.only and options.phrase:
        sources = {"pivots": [options.phrase], "thesauri": [options.data / "paraphrase/mythes_pt_br.tsv.gz"]}
        sets, model = staple / "en_pt.train.gold.txt.gz", work / "paraphrases"
        train_answers([sets], model, mining=False, threads=options.threads, **sources)
        runs["reference, --pivot and --thesaurus"] = (referenced, model)
    if "prompt" in options.only:
        runs |= {"builtin": (bare, options.neural), "reference and builtin": (referenced, options.neural)}
    both = options.neural, options.phrase
    if "both" in options.only and options.phrase:
        runs |= {
            "phrase": (bare, options.phrase),
            "both": (bare, *both),
            "both and Amazon": (translated, *both),
            "reference and phrase": (referenced, options.phrase),
            "reference and both": (referenced, *both),
        }
    curves = {name: measure(name, gold, *run) for name, run in runs.items()}
    if "ablation" in options.only and options.phrase:
        for name, found in ablate(bare, both, threads=1):
            report(name, gold, bare, found)
    return curves


def cross_validate(language: str, options: argparse.Namespace, work: Path) -> None:
    sets = options.data / f"staple/en_{language}.train.gold.txt.gz"
    figures = train_answers([sets], work / language, target=language, threads=options.threads)
    print(format_figures({language: figures[HEAVIEST]}), flush=True)


def plot(curves: dict[str, Curve], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.8, 4.8), layout="constrained")
    axes = figure.add_subplot(xlabel="Confidence", ylabel="Share in the gold set", xlim=(0, 1), ylim=(0, 1))
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", linewidth=1)
    for name in ("reference", "reference, trained", "Amazon", "builtin", "phrase", "reference and both"):
        if name in curves:
            axes.plot(*zip(*curves[name], strict=True), marker="o", markersize=4, label=name)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--phrase", help="a phrase model trained without the prompts of either set")
    parser.add_argument("--neural", default="builtin")
    parser.add_argument(
        "--trained", type=Path, help="where to keep the trained Portuguese model between runs"
    )
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    options.only = options.only or PARTS
    with tempfile.TemporaryDirectory() as work:
        curves = portuguese(options, Path(work))
        if options.plot:
            plot(curves, options.plot)
        for language in ("hu", "vi", "ko"):
            if language in options.only:
                cross_validate(language, options, Path(work))


if __name__ == "__main__":
    main()
