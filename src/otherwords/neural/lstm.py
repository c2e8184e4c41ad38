"""An LSTM with a bidirectional first encoder layer and attention (Luong et al. 2015).

It departs from Luong in not feeding the attention back into the decoder, so that each layer runs over a
whole sentence in one call. Layers above the first are residual.
"""

import math

import torch
from torch import Tensor, nn

from otherwords.neural.network import State, TiedNetwork
from otherwords.neural.rows import Rows
from otherwords.neural.shape import Shape


class Lstm(TiedNetwork):
    def __init__(self, shape: Shape):
        super().__init__(shape)
        width = shape.width
        self.rightward, self.leftward = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))
        self.encoder, self.decoder = (
            nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(n_layers))
            for n_layers in (shape.encoder_layers - 1, shape.decoder_layers)
        )
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.bridge = nn.Linear(width, width)
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)

    def start(self, source: Rows) -> State:
        """The encoded source and its padding; then the hidden and cell vectors of each decoder layer."""
        x, real = self.dropout(self.embed(source.ids)), source.owners > 0
        lengths = real.sum(1, keepdim=True)
        # Each sentence is reversed in place, so that its padding still comes last.
        mirror = ((lengths - 1 - torch.arange(x.shape[1], device=x.device)) % x.shape[1])[:, :, None]
        leftward = self.leftward(x.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        x = torch.cat([self.rightward(x)[0], leftward], dim=2)
        for layer in self.encoder:
            x = x + layer(self.dropout(x))[0]
        encoded = self.encoder_norm(x)
        summary = self.bridge((encoded * real[:, :, None]).sum(1) / lengths).tanh()
        return [encoded, ~real[:, None], *[summary] * (2 * len(self.decoder))]

    def _decode(self, state: State, previous_ids: Tensor) -> tuple[Tensor, State]:
        encoded, padding = after = state[:2]
        x = self.embed(previous_ids)
        for index, layer in enumerate(self.decoder):
            memory = tuple(part[None].contiguous() for part in state[2 + 2 * index : 4 + 2 * index])
            output, memory = layer(self.dropout(x), memory)
            x = x + output if index else output
            after += [part[0] for part in memory]
        x = self.decoder_norm(x)
        scores = (self.query(x) @ encoded.mT * self.shape.width**-0.5).masked_fill(padding, -math.inf)
        attended = self.combine(torch.cat([x, scores.softmax(-1) @ encoded], dim=2))
        return self.dropout(attended.tanh()), after

    def forward(self, source: Rows, target: Rows) -> Tensor:
        return self._decode(self.start(source), target.previous_ids)[0]

    def step(self, state: State, previous_ids: Tensor) -> tuple[Tensor, State]:
        hidden, after = self._decode(state, previous_ids[:, None])
        return hidden[:, 0], after
