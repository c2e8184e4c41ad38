"""Networks to and from a model folder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import safetensors.torch
import torch
from torch import Tensor

from otherwords.files.model_folder import ModelFolder, ModelWriter
from otherwords.neural.lstm import Lstm
from otherwords.neural.network import TiedNetwork
from otherwords.neural.shape import Shape
from otherwords.neural.transformer import Transformer

Weights = Mapping[str, Tensor]


def new_network(shape: Shape, weights: Weights | None = None) -> TiedNetwork:
    network = Transformer(shape) if shape.architecture == "transformer" else Lstm(shape)
    if weights is not None:
        network.load_state_dict(weights)
    return network


def average(checkpoints: Sequence[Weights]) -> dict[str, Tensor]:
    return {name: torch.stack([each[name] for each in checkpoints]).mean(0) for name in checkpoints[0]}


def read_networks(folder: ModelFolder) -> list[TiedNetwork]:
    shape = Shape(**folder.manifest["shape"])
    return [
        new_network(shape, safetensors.torch.load_file(folder.file(name)))
        for name in folder.manifest["members"]
    ]


def write_networks(writer: ModelWriter, shape: Shape, members: Sequence[Weights]) -> None:
    """Weights are stored in float16, which is far finer than the noise of training."""
    from otherwords.neural.export import export_transformer

    names = [f"weights-{number}.safetensors" for number in range(1, len(members) + 1)]
    writer.manifest.update(shape=asdict(shape), members=names)
    for name, weights in zip(names, members, strict=True):
        writer.file(name).write_bytes(safetensors.torch.save({key: w.half() for key, w in weights.items()}))
    if len(members) == 1 and isinstance(network := new_network(shape, members[0]), Transformer):
        export_transformer(network, writer.path / "int8")
