"""Training settings: presets, and defaults that suit the size of the data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from otherwords.errors import InputError

CHOICES = {
    "architecture": ("transformer", "lstm"),
    "optimiser": ("muon", "adam"),
    "schedule": ("linear", "constant", "inverse-sqrt", "luong10"),
    "precision": ("auto", "float32", "bfloat16"),
    "combine": ("average", "ensemble"),
    "text": ("prose", "verbatim", "words"),
}
SHAPE_SETTINGS = (
    "architecture",
    "vocabulary",
    "width",
    "encoder_layers",
    "decoder_layers",
    "heads",
    "feed_forward",
)
_MAY_BE_ZERO = {"dropout", "label_smoothing", "weight_decay", "warmup", "batch_sentences", "patience", "seed"}
_UPPER_LIMITS = {"dropout": 0.9, "label_smoothing": 0.9, "learning_rate": 1, "max_tokens": 500, "seed": 2**32}


@dataclass(frozen=True)
class Settings:
    """docs/neural.md explains each."""

    architecture: str = "transformer"
    vocabulary: int = 6000
    width: int = 256
    encoder_layers: int = 4
    decoder_layers: int = 2
    heads: int = 4
    feed_forward: int = 768
    text: str = "prose"
    max_tokens: int = 100
    dropout: float = 0.1
    label_smoothing: float = 0.1
    optimiser: str = "muon"
    learning_rate: float = 0.003
    weight_decay: float = 0.1
    schedule: str = "linear"
    warmup: int = 100
    steps: int = 5000
    batch_tokens: int = 2500
    batch_sentences: int = 0
    validate_every: int = 500
    patience: int = 5
    checkpoints: int = 4
    combine: str = "average"
    precision: str = "auto"
    seed: int = 1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in CHOICES:
                if value not in CHOICES[name]:
                    raise InputError(f"{name} is {value!r}. Choose one of {', '.join(CHOICES[name])}.")
            elif not (0 < value <= _UPPER_LIMITS.get(name, 1e9) or (value == 0 and name in _MAY_BE_ZERO)):
                lowest = "from 0" if name in _MAY_BE_ZERO else "above 0"
                limit = _UPPER_LIMITS.get(name, 10**9)
                raise InputError(f"{name} is {value}. Give a number {lowest}, up to {limit:,}.")
        if self.width % 2 or (self.architecture == "transformer" and self.width % self.heads):
            raise InputError(f"width is {self.width}. Make it even, and a multiple of heads ({self.heads}).")

    def rate_at(self, step: int) -> float:
        """The learning rate of step `step`, from 1.

        >>> luong = Settings(schedule="luong10", learning_rate=1, steps=200, warmup=0)
        >>> [luong.rate_at(step) for step in (100, 110, 200)]
        [1.0, 0.5, 0.0009765625]
        """
        if step < self.warmup:
            return self.learning_rate * step / self.warmup
        decays = {
            "constant": 1.0,
            "linear": (self.steps + 1 - step) / max(1, self.steps + 1 - self.warmup),
            "inverse-sqrt": math.sqrt(max(1, self.warmup) / step),
            "luong10": 0.5 ** max(0, 20 * step // self.steps - 10),
        }
        return self.learning_rate * decays[self.schedule]


PRESETS: dict[str, dict[str, Any]] = {
    "auto": {},
    "adapt": {
        "vocabulary": 32000,
        "width": 512,
        "encoder_layers": 6,
        "decoder_layers": 6,
        "heads": 8,
        "feed_forward": 2048,
        "dropout": 0.1,
        "optimiser": "adam",
        "learning_rate": 0.0003,
        "weight_decay": 0.0,
        "schedule": "inverse-sqrt",
        "warmup": 8000,
        "batch_sentences": 64,
    },
    "lstm": {
        "architecture": "lstm",
        "width": 512,
        "encoder_layers": 4,
        "decoder_layers": 4,
        "max_tokens": 60,
        "dropout": 0.4,
        "label_smoothing": 0.0,
        "optimiser": "adam",
        "learning_rate": 0.001,
        "weight_decay": 0.0,
        "schedule": "luong10",
        "warmup": 0,
        "steps": 12000,
        "batch_sentences": 128,
    },
}

# By the number of target words, up to the first figure: the network, its dropout and batch, and the epochs.
_SIZES: tuple[tuple[float, dict[str, int], float, int, int], ...] = (
    (
        30_000,
        {"vocabulary": 1000, "width": 128, "encoder_layers": 2, "decoder_layers": 1, "feed_forward": 384},
        0.2,
        800,
        40,
    ),
    (250_000, {"vocabulary": 3000, "width": 192, "encoder_layers": 3, "feed_forward": 576}, 0.2, 1500, 25),
    (5_000_000, {}, 0.1, 2500, 15),
    (
        math.inf,
        {"vocabulary": 16000, "width": 512, "encoder_layers": 6, "heads": 8, "feed_forward": 2048},
        0.1,
        12000,
        8,
    ),
)
_TOKENS_PER_WORD = 1.6


def given_settings(preset: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A preset with `changes`, whose values may be text, checked and in their proper types.

    >>> given_settings("auto", {"batch-tokens": "500"})
    {'batch_tokens': 500}
    """
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}. Choose one of {', '.join(PRESETS)}.")
    types: dict[str, Any] = {field.name: field.type for field in fields(Settings)}
    parsed = dict(PRESETS[preset])
    for given, value in changes.items():
        name = given.replace("-", "_")
        if name not in types:
            raise InputError(f"there is no setting {given!r}. The settings are {', '.join(types)}.")
        try:
            parsed[name] = types[name](str(value))
        except ValueError:
            kind = "a whole number" if types[name] is int else "a number"
            raise InputError(f"{name} is {value!r}. Give {kind}.") from None
    return parsed


def choose_settings(
    given: Mapping[str, Any], n_pairs: float, n_words: float, tuning: Mapping[str, Any]
) -> Settings:
    """The defaults for this much data, overridden by `given`. `tuning` has further ones, when fine-tuning."""
    _, shape, dropout, batch_tokens, epochs = next(size for size in _SIZES if n_words <= size[0])
    defaults: dict[str, Any] = {**shape, "dropout": dropout, "batch_tokens": batch_tokens}
    if tuning:
        defaults, epochs = defaults | {"dropout": 0.1, **tuning}, 4
    settings = Settings(**{**defaults, **given})
    if settings.batch_sentences:
        per_epoch = n_pairs / settings.batch_sentences
    else:
        per_epoch = n_words * _TOKENS_PER_WORD / settings.batch_tokens
    steps = given.get("steps", max(30 if tuning else 300, round(epochs * per_epoch)))
    paced = {"steps": steps, "warmup": min(steps // 20, 2000), "validate_every": min(-(-steps // 10), 5000)}
    return replace(settings, **{**paced, **given})
