"""The Transformer (Vaswani et al. 2017), with normalisation before each sublayer and no linear biases.

A row may hold several sentences, which masks keep apart, so training spends almost nothing on padding.
"""

import torch
from torch import Tensor, nn

from otherwords.neural.network import Dropout, State, TiedNetwork
from otherwords.neural.rows import Rows
from otherwords.neural.shape import MAX_POSITIONS, Shape

# Finite, since a padding position may have nothing to attend to.
_HIDDEN = -30000.0


def _linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.normal_(layer.weight, std=gain * inputs**-0.5)
    return layer


def _sinusoids(width: int) -> Tensor:
    angles = torch.outer(torch.arange(MAX_POSITIONS), 10000 ** -torch.linspace(0, 1, width // 2))
    return torch.cat([angles.sin(), angles.cos()], dim=1)


class Attention(nn.Module):
    def __init__(self, shape: Shape):
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.width)
        self.query, self.key, self.value = (_linear(shape.width, shape.width, 0.7) for _ in range(3))
        self.output = _linear(shape.width, shape.width, 0.3)

    def _split(self, x: Tensor) -> Tensor:
        """(rows, heads, length, width / heads)"""
        return torch.unflatten(x, 2, (self.heads, -1)).transpose(1, 2).contiguous()

    def memory(self, x: Tensor) -> State:
        return [self._split(self.key(x)), self._split(self.value(x))]

    def forward(self, x: Tensor, memory: State, mask: Tensor | None) -> Tensor:
        # Written out: on a CPU, the backward pass of torch's fused attention is several times slower.
        keys, values = memory
        scores = self._split(self.query(x)) @ keys.mT
        scale = keys.shape[-1] ** -0.5
        scores = scores * scale if mask is None else mask.add(scores, alpha=scale)
        return self.output((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, shape: Shape, dropout: Dropout):
        super().__init__()
        self.dropout = dropout
        self.attention = Attention(shape)
        self.norm = nn.LayerNorm(shape.width)
        self.expand = _linear(shape.width, shape.feed_forward)
        self.contract = _linear(shape.feed_forward, shape.width, 0.3)

    def attend(self, x: Tensor, mask: Tensor | None, past: State | None = None) -> tuple[Tensor, State]:
        normed = self.attention.norm(x)
        memory = self.attention.memory(normed)
        if past:
            memory = [torch.cat(pair, dim=2) for pair in zip(past, memory, strict=True)]
        return self.dropout(self.attention(normed, memory, mask), x), memory

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.dropout(self.contract(self.expand(self.norm(x)).relu()), x)


class DecoderLayer(Layer):
    def __init__(self, shape: Shape, dropout: Dropout):
        super().__init__(shape, dropout)
        self.cross = Attention(shape)

    def read_source(self, x: Tensor, memory: State, mask: Tensor) -> Tensor:
        return self.dropout(self.cross(self.cross.norm(x), memory, mask), x)


class Transformer(TiedNetwork):
    packs_rows = True
    sinusoids: Tensor

    def __init__(self, shape: Shape):
        super().__init__(shape)
        self.encoder = [Layer(shape, self.dropout) for _ in range(shape.encoder_layers)]
        self.decoder = [DecoderLayer(shape, self.dropout) for _ in range(shape.decoder_layers)]
        self.layers = nn.ModuleList(self.encoder + self.decoder)
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.register_buffer("sinusoids", _sinusoids(shape.width), persistent=False)

    def _input(self, ids: Tensor, positions: Tensor) -> Tensor:
        return self.dropout(self.embed(ids) + nn.functional.embedding(positions, self.sinusoids))

    def _mask(self, visible: Tensor) -> Tensor:
        return (~visible[:, None]).to(self.embedding.dtype) * _HIDDEN  # (rows, 1, queries, keys)

    def _encode(self, source: Rows) -> Tensor:
        x, mask = self._input(source.ids, source.positions), self._mask(_same_sentence(source, source))
        for layer in self.encoder:
            x = layer.feed_forward(layer.attend(x, mask)[0])
        return self.encoder_norm(x)

    def forward(self, source: Rows, target: Rows) -> Tensor:
        encoded, x = self._encode(source), self._input(target.previous_ids, target.positions)
        mask = self._mask(_same_sentence(target, target).tril())
        source_mask = self._mask(_same_sentence(target, source))
        for layer in self.decoder:
            x = layer.read_source(layer.attend(x, mask)[0], layer.cross.memory(encoded), source_mask)
            x = layer.feed_forward(x)
        return self.decoder_norm(x)

    def start(self, source: Rows) -> State:
        """The source mask; then, for each layer, the source's keys and values and the target's so far."""
        encoded = self._encode(source)
        state = [self._mask(source.owners[:, None] > 0)]
        for layer in self.decoder:
            memory = layer.cross.memory(encoded)
            state += [*memory, *(part[:, :, :0] for part in memory)]
        return state

    def step(self, state: State, previous_ids: Tensor) -> tuple[Tensor, State]:
        ids = previous_ids[:, None]
        x, after = self._input(ids, torch.full_like(ids, state[-1].shape[2])), state[:1]
        for layer, at in zip(self.decoder, range(1, len(state), 4), strict=True):
            memory = state[at : at + 2]
            x, past = layer.attend(x, None, state[at + 2 : at + 4])
            x = layer.feed_forward(layer.read_source(x, memory, state[0]))
            after += memory + past
        return self.decoder_norm(x[:, 0]), after


def _same_sentence(queries: Rows, keys: Rows) -> Tensor:
    return queries.owners[:, :, None] == keys.owners[:, None, :]
