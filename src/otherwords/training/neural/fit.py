"""From pairs in memory to a model folder."""

import hashlib
import json
import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable
from otherwords.models import kind_of
from otherwords.neural.search import TorchEngine
from otherwords.neural.weights import Weights, average
from otherwords.training.neural.batches import Examples
from otherwords.training.neural.curves import draw_curves
from otherwords.training.neural.devices import open_devices
from otherwords.training.neural.examples import DevSet, Material, as_examples
from otherwords.training.neural.loop import Run
from otherwords.training.neural.settings import Settings, choose_settings
from otherwords.training.neural.starts import OwnStart, Start

log = logging.getLogger(__name__)


def fit(
    material: Material,
    output: StrPath,
    given: Mapping[str, Any],
    *,
    base: StrPath | None = None,
    device: str = "auto",
    threads: int | None = None,
    start: Start | None = None,
    is_final: bool = True,
) -> None:
    """Train a new model, or fine-tune `base`. `given` overrides the settings that suit the data.

    `start` is for a model that is no translator, and writes a kind of its own. A model that is not
    final is only a step to another, so its path is not logged.
    """
    check_replaceable(output)
    start = start or _start(base)
    settings = _settings(material, given, start)
    with open_devices(device, threads) as devices:
        network, pairs = start.prepare(material, settings)
        examples = as_examples(pairs, material.weights, settings.max_tokens)
        dev = DevSet(material.dev, start.codec, settings.max_tokens)
        del pairs
        folder = _work_folder(output, examples, [asdict(settings), start.identity, material.dev])
        engine = TorchEngine([network], start.growth)
        run = Run(network, examples, settings, devices, folder, lambda: dev.measure(engine))
        if devices.leads:
            size = f"{sum(weight.numel() for weight in network.parameters()):,} weights"
            if material.source != material.target:
                size = f"{material.source} to {material.target}, {size},"
            log.info("Training %s for %d steps on %s.", size, settings.steps, devices.device)
        run.train()
    if devices.leads:
        _finish(run, start, material, output, base)
        if is_final:
            log.info("Wrote %s.", output)


def _start(base: StrPath | None) -> Start:
    if base is None or kind_of(base) != "hub":
        return OwnStart(base)
    from otherwords.neural.hub.folder import require_converter

    require_converter(f"fine-tuning {base}")
    from otherwords.training.neural.hub_start import HubStart

    return HubStart(base)


def _settings(material: Material, given: Mapping[str, Any], start: Start) -> Settings:
    for name, value in start.fixed.items():
        if given.get(name, value) != value:
            raise InputError(f"{name} cannot be changed when fine-tuning this model. Leave that setting out.")
    # Characters stand in for words where a script has no spaces.
    words = [max(len(target.split()), len(target.encode()) / 8) for _, target in material.pairs]
    n_pairs, n_words = sum(material.weights), float(np.dot(words, material.weights))
    return choose_settings({**given, **start.fixed}, n_pairs, n_words, start.defaults)


def _work_folder(output: StrPath, examples: Examples, rest: Any) -> Path:
    """Named after all that decides the result, so that a changed run neither resumes nor loses an old one."""
    digest = hashlib.sha256(json.dumps(rest).encode())
    for array in (*examples.source, *examples.target, examples.weights):
        digest.update(array.data)
    final = Path(output).resolve()
    return final.with_name(f"{final.name}.training") / digest.hexdigest()[:16]


def _finish(run: Run, start: Start, material: Material, output: StrPath, base: StrPath | None) -> None:
    members, chosen = _choose(run)
    with start.writing(output, members) as writer:
        history = [{**asdict(result), "perplexity": result.perplexity} for result in run.history]
        writer.manifest.update(
            settings=asdict(run.settings),
            base=base and Path(base).name,
            data=material.provenance,
            chosen_steps=chosen,
            history=history,
        )
        draw_curves(run.history, writer.file("curves.png"))
    shutil.rmtree(run.folder)
    with suppress(OSError):  # other unfinished runs stay
        run.folder.parent.rmdir()


def _choose(run: Run) -> tuple[list[Weights], list[int]]:
    """The ensemble of the best checkpoints; or the best one or an average of the best few, by BLEU."""
    best = run.best()
    steps = [result.step for result in best]
    checkpoints: list[Weights] = [run.checkpoint(step) for step in steps]
    if run.settings.combine == "ensemble":
        return checkpoints, steps
    scores = {1: (best[0].bleu, -best[0].cross_entropy)}
    for n in {min(2, len(best)), len(best)} - {1}:
        cross_entropy, bleu = run.measure(average(checkpoints[:n]))
        scores[n] = bleu, -cross_entropy
    n = max(scores, key=scores.__getitem__)
    chosen = ("the average of steps " if n > 1 else "step ") + ", ".join(map(str, sorted(steps[:n])))
    log.info("Chose %s: BLEU %.1f.", chosen, scores[n][0])
    return [average(checkpoints[:n])], steps[:n]
