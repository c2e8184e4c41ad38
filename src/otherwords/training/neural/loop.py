"""The training loop. Each step's batch and random numbers follow from the seed and the step's number, and the
optimiser is saved whole, so a run that is killed and resumed ends with the same weights."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from otherwords import progress
from otherwords.errors import OtherwordsError
from otherwords.files.atomic import write_bytes
from otherwords.neural.network import Network
from otherwords.training.neural.batches import Examples, Indices, batch_rows, epoch_batches
from otherwords.training.neural.devices import Devices
from otherwords.training.neural.optimiser import Optimiser
from otherwords.training.neural.settings import Settings

log = logging.getLogger(__name__)

_SAVE_SECONDS = 120


@dataclass(frozen=True)
class Validation:
    step: int
    training_cross_entropy: float  # nats a token, since the last validation
    cross_entropy: float
    bleu: float

    @property
    def perplexity(self) -> float:
        return float(np.exp(min(self.cross_entropy, 50)))


class Run:
    """Trains `network`, keeping its progress in `folder`. `validate` gives cross-entropy and BLEU."""

    def __init__(
        self,
        network: Network,
        examples: Examples,
        settings: Settings,
        devices: Devices,
        folder: Path,
        validate: Callable[[], tuple[float, float]],
    ):
        self.network, self.settings, self.devices, self.folder = network, settings, devices, folder
        self._examples, self._validate = examples, validate
        network.to(devices.device).dropout.rate = settings.dropout
        self.optimiser = Optimiser(
            network,
            devices.dtype(settings),
            muon=settings.optimiser == "muon",
            weight_decay=settings.weight_decay,
        )
        self.step = 0
        self.history: list[Validation] = []
        self._totals = torch.zeros(2, dtype=torch.float64, device=devices.device)  # loss and tokens
        self._state_file = folder / "state.safetensors"
        if self._state_file.exists():
            self._restore()

    def train(self) -> None:
        saved_at = time.monotonic()
        with progress.step("Training", self.settings.steps) as advance:
            advance(self.step)
            for batch in islice(self.batches(), self.step, self.settings.steps):
                if self._out_of_patience():
                    log.info("Stopped at step %d: cross-entropy is no longer falling.", self.step)
                    break
                self.learn(batch)
                advance(1)
                due = self.step % self.settings.validate_every == 0 or self.step == self.settings.steps
                if due:
                    self._record()
                if self.devices.leads and (due or time.monotonic() - saved_at > _SAVE_SECONDS):
                    self._save()
                    saved_at = time.monotonic()

    def batches(self) -> Iterator[Indices]:
        for epoch in count():
            yield from epoch_batches(
                self._examples,
                np.random.default_rng([self.settings.seed, epoch]),
                tokens=self.settings.batch_tokens,
                sentences=self.settings.batch_sentences,
                by_length=not self.network.packs_rows,
            )

    def learn(self, batch: Indices) -> None:
        self.step += 1
        seeds = np.random.SeedSequence([self.settings.seed, self.step, self.devices.rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        offsets = self._examples.target.offsets
        lengths = offsets[batch + 1] - offsets[batch]
        mine, loss = slice(self.devices.rank, None, self.devices.count), None
        if len(batch[mine]):
            rows = batch_rows(self._examples, batch[mine], self.network.packs_rows, self.devices.device)
            loss = self.network.loss(*rows, self.settings.label_smoothing)
            self._totals[0] += loss.detach()
            self._totals[1] += int(lengths[mine].sum())
            loss = loss / int(lengths.sum())
        self.optimiser.step(loss, self.settings.rate_at(self.step))

    def _record(self) -> None:
        scores = self.devices.from_leader(self._validate, 2)
        result = Validation(self.step, float(self._totals[0] / self._totals[1]), *scores)
        if not np.isfinite(result.cross_entropy):
            raise OtherwordsError(f"training diverged by step {self.step}. Lower learning_rate.")
        self._totals.zero_()
        self.history.append(result)
        if self.devices.leads:
            _save_tensors(self._checkpoint_file(self.step), self.optimiser.weights, {})
            log.info(
                "Step %d of %d: cross-entropy %.3f (training %.3f), perplexity %.1f, BLEU %.1f",
                *(self.step, self.settings.steps, result.cross_entropy, result.training_cross_entropy),
                *(result.perplexity, result.bleu),
            )

    def _out_of_patience(self) -> bool:
        if not self.history or not self.settings.patience:
            return False
        best = np.argmin([result.cross_entropy for result in self.history])
        return bool(len(self.history) - 1 - best >= self.settings.patience)

    def best(self) -> list[Validation]:
        """The validations whose checkpoints are kept: best BLEU first, then lowest cross-entropy."""
        ranked = sorted(self.history, key=lambda result: (-result.bleu, result.cross_entropy))
        return ranked[: self.settings.checkpoints]

    def measure(self, weights: Mapping[str, Tensor]) -> tuple[float, float]:
        """Validate other weights. They replace the network's, so this is for after training."""
        self.network.load_state_dict(weights, strict=False)
        return self._validate()

    def checkpoint(self, step: int) -> dict[str, Tensor]:
        return safetensors.torch.load_file(self._checkpoint_file(step))

    def _checkpoint_file(self, step: int) -> Path:
        return self.folder / f"step-{step}.safetensors"

    def _save(self) -> None:
        history = [asdict(result) for result in self.history]
        position = json.dumps({"step": self.step, "history": history, "totals": self._totals.tolist()})
        _save_tensors(self._state_file, self.optimiser.state(), {"position": position})
        for result in set(self.history) - set(self.best()):
            self._checkpoint_file(result.step).unlink(missing_ok=True)

    def _restore(self) -> None:
        with safetensors.safe_open(self._state_file, "pt") as stored:
            position = json.loads(stored.metadata()["position"])
        self.optimiser.restore(safetensors.torch.load_file(self._state_file))
        self.step, self.history = position["step"], [Validation(**result) for result in position["history"]]
        self._totals += self._totals.new_tensor(position["totals"])
        if self.devices.leads:
            log.info("Resuming after step %d.", self.step)


def _save_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    with write_bytes(path) as stream:
        stream.write(safetensors.torch.save(tensors, metadata or None))
