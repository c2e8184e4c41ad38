"""Updating float32 weights from the gradients of a working copy that may be bfloat16.

Adam updates every weight, or only the embedding and the norms while Muon (Jordan et al. 2024) updates the
other matrices. Muon orthogonalises each matrix's momentum, and needs far fewer steps. Unlike torch's, this
one works in the network's precision, since bfloat16 is very slow on processors that lack it.
"""

import torch
from torch import Tensor, distributed, nn

from otherwords.neural.network import Network

_MOMENTUM = 0.95
_BETAS = (0.9, 0.98)
_MAX_NORM = 1.0


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring the singular values near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimiser:
    """Takes over `network`, which it casts to `dtype`. `weights` keeps the exact values."""

    def __init__(self, network: Network, dtype: torch.dtype, *, muon: bool, weight_decay: float):
        self.weights = {name: w.detach().clone() for name, w in network.named_parameters() if w.requires_grad}
        self._working = [network.to(dtype).get_parameter(name) for name in self.weights]
        self._weight_decay = weight_decay
        sizes = [weight.numel() for weight in self._working]
        self._gradient = torch.zeros(sum(sizes), device=network.device)
        for weight, part in zip(self.weights.values(), torch.split(self._gradient, sizes), strict=True):
            weight.grad = part.view_as(weight)
        tables = {
            f"{name}.weight" for name, part in network.named_modules() if isinstance(part, nn.Embedding)
        }
        self._momenta = {
            name: torch.zeros_like(weight)
            for name, weight in self.weights.items()
            if muon and weight.ndim == 2 and name not in {"embedding", *tables}
        }
        rest = [weight for name, weight in self.weights.items() if name not in self._momenta]
        groups = [
            {"params": [weight for weight in rest if weight.ndim == 2], "weight_decay": weight_decay},
            {"params": [weight for weight in rest if weight.ndim != 2], "weight_decay": 0.0},
        ]
        self._adam = torch.optim.AdamW(groups, betas=_BETAS, eps=1e-9, fused=True)

    def step(self, loss: Tensor | None, learning_rate: float) -> None:
        """Descend the sum of every process's `loss`; it is None in a process that had no sentences."""
        if loss is None:
            self._gradient.zero_()
        else:
            gradients = torch.autograd.grad(loss, self._working)
            for weight, gradient in zip(self.weights.values(), gradients, strict=True):
                assert weight.grad is not None
                weight.grad.copy_(gradient)
        if distributed.is_initialized():
            distributed.all_reduce(self._gradient)
        self._gradient *= (_MAX_NORM / self._gradient.dot(self._gradient).sqrt()).clamp(max=1)
        for group in self._adam.param_groups:
            group["lr"] = learning_rate
        self._adam.step()
        for name, momentum in self._momenta.items():
            self._muon_step(self.weights[name], momentum, learning_rate)
        self._refresh()

    def _muon_step(self, weight: Tensor, momentum: Tensor, learning_rate: float) -> None:
        assert weight.grad is not None
        momentum.lerp_(weight.grad, 1 - _MOMENTUM)
        update = orthogonalise(weight.grad.lerp_(momentum, _MOMENTUM).to(self._working[0].dtype))
        # Scaled to the size of Adam's updates (Liu et al. 2025), so that one learning rate serves both.
        weight.mul_(1 - learning_rate * self._weight_decay)
        weight.add_(update.float(), alpha=-learning_rate * 0.2 * max(weight.shape) ** 0.5)

    @torch.no_grad()
    def _refresh(self) -> None:
        for working, weight in zip(self._working, self.weights.values(), strict=True):
            working.copy_(weight)

    def state(self) -> dict[str, Tensor]:
        state = {f"weight/{name}": weight for name, weight in self.weights.items()}
        state |= {f"muon/{name}": momentum for name, momentum in self._momenta.items()}
        for name, weight in self.weights.items():
            state |= {f"{key}/{name}": value for key, value in self._adam.state.get(weight, {}).items()}
        return state

    def restore(self, state: dict[str, Tensor]) -> None:
        for key, value in state.items():
            kind, name = key.split("/")
            weight = self.weights[name]
            if kind == "weight":
                weight.copy_(value)
            elif kind == "muon":
                self._momenta[name].copy_(value)
            else:
                self._adam.state[weight][kind] = value.to(weight.device, copy=True)
        self._refresh()
