"""Label-smoothed cross-entropy, fused with the output layer.

The logits are the largest tensor of a step. Here they exist only a block at a time, in the processor's
cache, and turn into their own gradient in place.
"""

from typing import Any

import torch
from torch import Tensor

_CPU_BLOCK = 512


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, hidden: Tensor, embedding: Tensor, ids: Tensor, smoothing: float) -> Tensor:
        block = _CPU_BLOCK if hidden.is_cpu else len(ids)
        loss = hidden.new_zeros((), dtype=torch.float32)
        d_hidden, d_embedding = torch.empty_like(hidden), torch.zeros_like(embedding)
        for x, wanted, d_x in zip(
            *(torch.split(part, block) for part in (hidden, ids, d_hidden)), strict=True
        ):
            d_logits = (x @ embedding.T).softmax(-1)
            at = torch.arange(len(x), device=x.device), wanted
            p_wanted = d_logits[at].float()
            loss -= p_wanted.clamp_min(1e-30).log().sum()
            d_logits[at] = (p_wanted - (1 - smoothing)).to(x.dtype)
            d_logits -= smoothing / len(embedding)
            torch.mm(d_logits, embedding, out=d_x)
            d_embedding.addmm_(d_logits.T, x)
        ctx.save_for_backward(d_hidden, d_embedding)
        return loss

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor, Tensor, None, None]:
        d_hidden, d_embedding = ctx.saved_tensors
        return d_hidden * d_loss, d_embedding * d_loss, None, None


def output_loss(hidden: Tensor, embedding: Tensor, ids: Tensor, smoothing: float) -> Tensor:
    """The summed cross-entropy of `ids`, in nats. Its gradient is that of the smoothed cross-entropy."""
    return _OutputLoss.apply(hidden, embedding, ids, smoothing)  # type: ignore[no-untyped-call]
