"""Writing a Transformer in CTranslate2's format, with 8-bit weights."""

from pathlib import Path
from typing import Any

import torch
from ctranslate2.specs import TransformerSpec
from torch import nn

from otherwords.neural.transformer import Attention, DecoderLayer, Layer, Transformer
from otherwords.text.subwords import END, START, UNKNOWN


@torch.no_grad()
def export_transformer(network: Transformer, folder: Path, quantization: str = "int8") -> None:
    """Tokens are named by their ids."""
    shape = network.shape
    spec = TransformerSpec.from_config((shape.encoder_layers, shape.decoder_layers), shape.heads)
    for part in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        part.weight = network.embedding.detach().numpy()
    sides = (
        (spec.encoder, network.encoder, network.encoder_norm),
        (spec.decoder, network.decoder, network.decoder_norm),
    )
    for side, layers, norm in sides:
        side.position_encodings.encodings = network.sinusoids.numpy()
        _set_norm(side.layer_norm, norm)
        for layer_spec, layer in zip(side.layer, layers, strict=True):
            _set_layer(layer_spec, layer)
    tokens = [str(token) for token in range(shape.vocabulary)]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.unk_token, spec.config.eos_token = str(UNKNOWN), str(END)
    spec.config.bos_token = spec.config.decoder_start_token = str(START)
    spec.config.layer_norm_epsilon = network.encoder_norm.eps
    spec.validate()
    spec.optimize(quantization=quantization)
    folder.mkdir()
    spec.save(str(folder))


def _set_layer(spec: Any, layer: Layer) -> None:
    own = layer.attention
    _set_attention(spec.self_attention, own, [own.query, own.key, own.value])
    if isinstance(layer, DecoderLayer):
        _set_attention(spec.attention, layer.cross, [layer.cross.query], [layer.cross.key, layer.cross.value])
    _set_norm(spec.ffn.layer_norm, layer.norm)
    spec.ffn.linear_0.weight = layer.expand.weight.detach().numpy()
    spec.ffn.linear_1.weight = layer.contract.weight.detach().numpy()


def _set_attention(spec: Any, attention: Attention, *fused: list[nn.Linear]) -> None:
    _set_norm(spec.layer_norm, attention.norm)
    for linear, parts in zip(spec.linear, [*fused, [attention.output]], strict=True):
        linear.weight = torch.cat([part.weight for part in parts]).numpy()


def _set_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = norm.weight.detach().numpy(), norm.bias.detach().numpy()
