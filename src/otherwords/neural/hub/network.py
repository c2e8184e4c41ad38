"""A transformers model as a Network, so that the one trainer can fine-tune it."""

import math
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from otherwords.neural.hub.codec import SHIFT
from otherwords.neural.hub.convert import reading
from otherwords.neural.network import Network, State
from otherwords.neural.rows import Rows
from otherwords.text.subwords import END, START


class HubNetwork(Network):
    """Its vectors are logits. It keeps the model's own dropout, and no cache of keys: it searches only
    to validate."""

    own_ids: Tensor

    def __init__(self, original: Path, name: str):
        super().__init__()
        with reading(name):
            self.model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                original, dtype=torch.float32
            )
        config = self.model.config
        special = [config.pad_token_id] * SHIFT
        special[START], special[END] = config.decoder_start_token_id, config.eos_token_id
        self.register_buffer("own_ids", torch.tensor([*special, *range(config.vocab_size)]), persistent=False)

    def start(self, source: Rows) -> State:
        self.model.train(torch.is_grad_enabled())
        mask = (source.owners > 0).long()
        encoded = self.model.get_encoder()(input_ids=self.own_ids[source.ids], attention_mask=mask)[0]
        return [encoded, mask, source.ids[:, :0]]

    def _hidden(self, state: State, previous_ids: Tensor) -> Tensor:
        inputs = self.own_ids[previous_ids]
        return self.model(
            encoder_outputs=(state[0],), attention_mask=state[1], decoder_input_ids=inputs, use_cache=False
        ).logits

    def forward(self, source: Rows, target: Rows) -> Tensor:
        return self._hidden(self.start(source), target.previous_ids)

    def step(self, state: State, previous_ids: Tensor) -> tuple[Tensor, State]:
        so_far = torch.cat([state[2], previous_ids[:, None]], dim=1)
        return self._hidden(state, so_far)[:, -1], [*state[:2], so_far]

    def logp(self, hidden: Tensor) -> Tensor:
        logp = hidden.float().log_softmax(-1)[..., self.own_ids]
        logp[..., SHIFT + self.model.config.eos_token_id] = -math.inf  # it is END here
        return logp

    def loss(self, source: Rows, target: Rows, smoothing: float) -> Tensor:
        real = target.owners > 0
        logits, wanted = self(source, target)[real].float(), self.own_ids[target.ids[real]]
        return nn.functional.cross_entropy(logits, wanted, reduction="sum", label_smoothing=smoothing)
