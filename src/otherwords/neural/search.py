"""Beam search, sampling and forced scoring in torch, for one network or an ensemble of any kinds.

Scores are plain sums of log-probabilities, so a hypothesis only loses as it grows, and a sentence is done
once no open hypothesis can beat its finished ones.
"""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from otherwords.neural.engine import Hypothesis, Ids, by_length, length_limit
from otherwords.neural.network import Network
from otherwords.neural.rows import Rows, as_sentences, lay_out
from otherwords.text.subwords import END, START

_BATCH_TOKENS = 4096


class _Decoding:
    """The open hypotheses of a batch, with each network's state for them."""

    def __init__(self, networks: Sequence[Network], source: Rows):
        self._networks = networks
        self._states = [network.start(source) for network in networks]
        self.ids = source.ids.new_full((len(source.ids), 1), START)

    def next_logp(self) -> Tensor:
        """(hypotheses, vocabulary), with the tokens that may not come next at minus infinity."""
        each = []
        for index, network in enumerate(self._networks):
            hidden, self._states[index] = network.step(self._states[index], self.ids[:, -1])
            each.append(network.logp(hidden))
        logp = _mix(each)
        logp[:, : END + (self.ids.shape[1] == 1)] = -math.inf  # special tokens, and an empty translation
        return logp

    def extend(self, parents: Tensor, tokens: Tensor) -> None:
        self._states = [[part.index_select(0, parents) for part in state] for state in self._states]
        self.ids = torch.cat([self.ids[parents], tokens[:, None]], dim=1)

    def finished(self, row: int, logp: float) -> Hypothesis:
        return Hypothesis(self.ids[row, 1:].tolist(), logp)


def _mix(logps: list[Tensor]) -> Tensor:
    """The log of the mean probability."""
    return logps[0] if len(logps) == 1 else torch.stack(logps).logsumexp(0) - math.log(len(logps))


def _beam_search(decoding: _Decoding, limits: Tensor, beam: int) -> list[list[Hypothesis]]:
    found: list[list[Hypothesis]] = [[] for _ in limits]
    sentences = torch.arange(len(limits), device=limits.device)  # those still open
    to_beat = torch.full_like(limits, -math.inf, dtype=torch.float32)
    scores = torch.zeros_like(to_beat)[:, None]  # (open sentences, hypotheses of each)
    while len(sentences):
        width, logp = scores.shape[1], decoding.next_logp()
        totals = (scores.view(-1, 1) + logp).view(len(sentences), -1)
        # Each hypothesis can end in one way, so at least `beam` of these stay open.
        best, places = totals.topk(min(beam + width, totals.shape[1]))
        parents = places // logp.shape[1] + width * torch.arange(len(best), device=best.device)[:, None]
        tokens = places % logp.shape[1]
        for row, rank in ((tokens == END) & best.isfinite())[:, :beam].nonzero().tolist():
            ended = found[sentences[row]]
            ended.append(decoding.finished(int(parents[row, rank]), float(best[row, rank])))
            ended.sort(key=lambda hypothesis: -hypothesis.logp)
            del ended[beam:]
            if len(ended) == beam:
                to_beat[sentences[row]] = ended[-1].logp
        scores, kept = best.masked_fill(tokens == END, -math.inf).topk(min(beam, best.shape[1]))
        go_on = (scores[:, 0] > to_beat[sentences]) & (decoding.ids.shape[1] <= limits[sentences])
        decoding.extend(parents.gather(1, kept)[go_on].flatten(), tokens.gather(1, kept)[go_on].flatten())
        sentences, scores = sentences[go_on], scores[go_on]
    return found


def _sample(
    decoding: _Decoding, limits: Tensor, temperature: float, generator: torch.Generator
) -> list[list[Hypothesis]]:
    found: list[list[Hypothesis]] = [[] for _ in limits]
    sentences = torch.arange(len(limits), device=limits.device)
    scores = torch.zeros_like(limits, dtype=torch.float32)
    while len(sentences):
        logp = decoding.next_logp()
        tokens = torch.multinomial((logp / temperature).softmax(-1), 1, generator=generator)
        scores, tokens = scores + logp.gather(1, tokens)[:, 0], tokens[:, 0]
        for row in (tokens == END).nonzero()[:, 0].tolist():
            found[sentences[row]].append(decoding.finished(row, float(scores[row])))
        rows = ((tokens != END) & (decoding.ids.shape[1] <= limits[sentences])).nonzero()[:, 0]
        decoding.extend(rows, tokens[rows])
        sentences, scores = sentences[rows], scores[rows]
    return found


class TorchEngine:
    """The networks must share one vocabulary."""

    def __init__(self, networks: Sequence[Network], growth: float, batch_tokens: int = _BATCH_TOKENS):
        self._networks, self._growth, self._batch_tokens = networks, growth, batch_tokens
        self._device = networks[0].device

    def _rows(self, sentences: Sequence[Ids], batch: list[int]) -> Rows:
        return lay_out(as_sentences([sentences[index] for index in batch]), self._device)

    @torch.no_grad()
    def _decode(
        self, sources: Sequence[Ids], width: int, run: Callable[[_Decoding, Tensor], list[list[Hypothesis]]]
    ) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for batch in by_length(sources, self._batch_tokens // width):
            limits = torch.tensor(
                [length_limit(sources[i], self._growth) for i in batch], device=self._device
            )
            decoding = _Decoding(self._networks, self._rows(sources, batch))
            found.update(zip(batch, run(decoding, limits), strict=True))
        return [found[index] for index in range(len(sources))]

    def search(self, sources: Sequence[Ids], beam: int) -> list[list[Hypothesis]]:
        return self._decode(sources, beam, lambda decoding, limits: _beam_search(decoding, limits, beam))

    def sample(self, sources: Sequence[Ids], temperature: float, seed: int) -> list[list[Hypothesis]]:
        generator = torch.Generator(self._device).manual_seed(seed)
        return self._decode(
            sources, 1, lambda decoding, limits: _sample(decoding, limits, temperature, generator)
        )

    @torch.no_grad()
    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        scores: dict[int, float] = {}
        longer = [max(pair, key=len) for pair in zip(sources, targets, strict=True)]
        for batch in by_length(longer, self._batch_tokens // 4):
            source, target = self._rows(sources, batch), self._rows(targets, batch)
            wanted = target.ids[:, :, None]
            logp = _mix([net.logp(net(source, target)).gather(2, wanted)[:, :, 0] for net in self._networks])
            scores.update(zip(batch, logp.masked_fill(target.owners == 0, 0).sum(1).tolist(), strict=True))
        return [scores[index] for index in range(len(sources))]
