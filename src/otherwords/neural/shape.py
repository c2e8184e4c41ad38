"""The size and kind of a network."""

from dataclasses import dataclass

MAX_POSITIONS = 512


@dataclass(frozen=True)
class Shape:
    architecture: str  # "transformer" or "lstm"
    vocabulary: int
    width: int
    encoder_layers: int
    decoder_layers: int
    heads: int
    feed_forward: int
