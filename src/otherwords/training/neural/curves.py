"""The picture of a run's learning curves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from otherwords.training.neural.loop import Validation


def draw_curves(history: Sequence[Validation], path: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    entropy, bleu = figure.subplots(1, 2)
    steps = [result.step for result in history]
    entropy.plot(steps, [result.cross_entropy for result in history], ".-", label="development")
    entropy.plot(steps, [result.training_cross_entropy for result in history], ".--", label="training")
    entropy.set(title="Cross-entropy", xlabel="step", ylabel="nats a token")
    entropy.legend(frameon=False)
    bleu.plot(steps, [result.bleu for result in history], ".-")
    bleu.set(title="Development BLEU, greedy search", xlabel="step")
    for axes in (entropy, bleu):
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
