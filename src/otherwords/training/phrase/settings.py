"""The settings of phrase-based training."""

from dataclasses import dataclass
from typing import Literal

from otherwords.errors import InputError
from otherwords.lm.ngrams import MAX_ORDER
from otherwords.phrase.table import MAX_PHRASE_LENGTH

Objective = Literal["bleu", "f1"]


@dataclass(frozen=True)
class Settings:
    order: int = 5
    operation_order: int = 5  # 0 for no operation-sequence model
    max_phrase_length: int = 7
    draws_per_set: int = 16
    objective: Objective = "bleu"
    rounds: int = 6  # 0 keeps the untuned weights
    clean: bool = True
    class_order: int = 6  # 0 for no language model of word classes

    def __post_init__(self) -> None:
        for name, low, high in (
            ("order", 1, MAX_ORDER),
            ("operation_order", 0, MAX_ORDER),
            ("class_order", 0, MAX_ORDER),
            ("max_phrase_length", 1, MAX_PHRASE_LENGTH),
            ("draws_per_set", 1, 1000),
            ("rounds", 0, 100),
        ):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"the {name.replace('_', ' ')} must be from {low} to {high:,}.")
        if self.objective not in ("bleu", "f1"):
            raise InputError("the objective must be bleu or f1.")
