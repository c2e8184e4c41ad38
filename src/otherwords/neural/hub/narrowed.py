"""A T5 that is quick to fine-tune on a CPU for a narrow task."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from otherwords.errors import ModelError
from otherwords.neural.hub.codec import SHIFT
from otherwords.neural.hub.network import HubNetwork
from otherwords.neural.loss import output_loss
from otherwords.neural.network import Dropout, State
from otherwords.neural.rows import Rows
from otherwords.text.subwords import END


class _SharedDropout(nn.Module):
    def __init__(self, dropout: Dropout):
        super().__init__()
        self._dropout = dropout

    def forward(self, x: Tensor) -> Tensor:
        return self._dropout(x)


class NarrowedT5(HubNetwork):
    """It chooses among `tokens` alone, and its vectors are the decoder's.

    The embeddings and the output layer are frozen. Tokens that training never saw thus keep their places
    among the others, and the tuned model can still copy them.
    """

    tokens: Tensor
    places: Tensor
    output: Tensor

    def __init__(self, original: Path, name: str, tokens: Iterable[int]):
        super().__init__(original, name)
        config = self.model.config
        if config.model_type != "t5":
            raise ModelError("is not a T5 model. Pass one, such as google/flan-t5-small.", name)
        for table in (self.model.shared, self.model.encoder.embed_tokens, self.model.decoder.embed_tokens):
            table.requires_grad_(False)
        chosen = torch.tensor(sorted({END, *tokens}))
        places = torch.zeros(SHIFT + config.vocab_size, dtype=torch.int64)
        places[chosen] = torch.arange(len(chosen))
        is_scaled = getattr(config, "scale_decoder_outputs", config.tie_word_embeddings)
        weight = self.model.lm_head.requires_grad_(False).weight
        output = weight[self.own_ids[chosen]] * (config.d_model**-0.5 if is_scaled else 1)
        for key, value in {"tokens": chosen, "places": places, "output": output}.items():
            self.register_buffer(key, value, persistent=False)
        self._use_faster_parts()

    def _use_faster_parts(self) -> None:
        """The same functions as one operation each. Attention weights get no dropout."""
        for parent in list(self.model.modules()):
            if isinstance(getattr(parent, "dropout", None), float):
                parent.dropout = 0.0
            for name, part in list(parent.named_children()):
                if isinstance(part, nn.Dropout):
                    setattr(parent, name, _SharedDropout(self.dropout))
                elif type(part).__name__ == "NewGELUActivation":
                    setattr(parent, name, nn.GELU("tanh"))

    def _hidden(self, state: State, previous_ids: Tensor) -> Tensor:
        decoded: Any = self.model.decoder(
            input_ids=self.own_ids[previous_ids],
            encoder_hidden_states=state[0],
            encoder_attention_mask=state[1],
            use_cache=False,
        )
        return decoded[0]

    def logp(self, hidden: Tensor) -> Tensor:
        logp = hidden.new_full((*hidden.shape[:-1], len(self.places)), -math.inf, dtype=torch.float32)
        logp[..., self.tokens] = nn.functional.linear(hidden, self.output).float().log_softmax(-1)
        return logp

    def loss(self, source: Rows, target: Rows, smoothing: float) -> Tensor:
        real = target.owners > 0
        return output_loss(self(source, target)[real], self.output, self.places[target.ids[real]], smoothing)
