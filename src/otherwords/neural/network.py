"""What the search and the trainer need from a network."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from otherwords.neural.loss import output_loss
from otherwords.neural.rows import Rows
from otherwords.neural.shape import Shape

# Tensors whose first dimension is the hypothesis, so that the search can reorder them.
State = list[Tensor]

_WINDOWS = 1 << 20


class Dropout:
    """Dropout whose masks are windows on one long random mask: on a CPU, drawing new bits for each
    activation costs about as much as the layer's multiplication."""

    def __init__(self) -> None:
        self.rate = 0.0
        self._mask = torch.empty(0)

    def __call__(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        if not self.rate or not torch.is_grad_enabled():
            return x if residual is None else residual + x
        size = x.numel()
        # The mask's start does not depend on its length, so a resumed run sees the same windows.
        if len(self._mask) < size + _WINDOWS:
            kept = torch.rand(2 * size + _WINDOWS, generator=torch.Generator().manual_seed(0)) >= self.rate
            self._mask = (kept / (1 - self.rate)).to(x)
        start = int(torch.randint(_WINDOWS, ()))
        mask = self._mask[start : start + size].view(x.shape)
        return x * mask if residual is None else residual + x * mask


class Network(nn.Module, ABC):
    packs_rows = False  # whether a row may hold several sentences

    def __init__(self) -> None:
        super().__init__()
        self.dropout = Dropout()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def forward(self, source: Rows, target: Rows) -> Tensor:
        """The vectors, (rows, length, width), that predict `target.ids`."""

    @abstractmethod
    def start(self, source: Rows) -> State:
        """The state before the first target token; `source` has one sentence a row."""

    @abstractmethod
    def step(self, state: State, previous_ids: Tensor) -> tuple[Tensor, State]:
        """The vectors, (hypotheses, width), that predict the next token, and the state after this one."""

    @abstractmethod
    def logp(self, hidden: Tensor) -> Tensor:
        """The log-probability of each token, in float32, from those vectors."""

    @abstractmethod
    def loss(self, source: Rows, target: Rows, smoothing: float) -> Tensor:
        """The summed cross-entropy of the target tokens."""


class TiedNetwork(Network):
    """One embedding serves the source, the target and the output."""

    def __init__(self, shape: Shape):
        super().__init__()
        self.shape = shape
        self.embedding = nn.Parameter(torch.randn(shape.vocabulary, shape.width) * shape.width**-0.5)

    def embed(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.embedding) * self.shape.width**0.5

    def logp(self, hidden: Tensor) -> Tensor:
        return nn.functional.linear(hidden, self.embedding).float().log_softmax(-1)

    def loss(self, source: Rows, target: Rows, smoothing: float) -> Tensor:
        real = target.owners.flatten().nonzero()[:, 0]
        hidden = self(source, target).flatten(0, 1).index_select(0, real)
        return output_loss(hidden, self.embedding, target.ids.flatten()[real], smoothing)
