# ruff: noqa: E402
import itertools
import math
from collections import Counter

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from otherwords.neural.engine import length_limit
from otherwords.neural.export import export_transformer
from otherwords.neural.int8 import Int8Engine, Tokens
from otherwords.neural.loss import output_loss
from otherwords.neural.rows import as_sentences
from otherwords.neural.search import TorchEngine
from otherwords.neural.shape import Shape
from otherwords.neural.weights import new_network
from otherwords.text.subwords import END
from otherwords.training.neural.batches import Examples, batch_rows, epoch_batches
from otherwords.training.neural.optimiser import orthogonalise

KINDS = [["transformer"], ["lstm"], ["transformer", "lstm", "transformer"]]
VOCABULARY = 7


def random_networks(kinds):
    torch.manual_seed(3)
    networks = [new_network(Shape(kind, VOCABULARY, 16, 2, 2, 2, 32)) for kind in kinds]
    for network in networks:
        network.embedding.data *= 0.25  # flat predictions, so that hypotheses end
    return networks


def random_sentences(rng, n, longest=7):
    return [rng.integers(END + 1, VOCABULARY, rng.integers(1, longest + 1)).tolist() for _ in range(n)]


@pytest.mark.parametrize("kinds", KINDS)
def test_search_and_samples_score_as_forced_decoding_does(kinds, rng):
    engine, sources = TorchEngine(random_networks(kinds), 2), random_sentences(rng, 8)
    for lists in (engine.search(sources, 30), engine.sample(sources, 0.8, seed=1)):
        pairs = [(source, one) for source, found in zip(sources, lists, strict=True) for one in found]
        assert len(pairs) >= 6
        forced = engine.score([source for source, _ in pairs], [one.ids for _, one in pairs])
        assert [one.logp for _, one in pairs] == pytest.approx(forced, abs=1e-4)


@pytest.mark.parametrize("kinds", KINDS)
def test_a_wide_beam_finds_what_enumeration_finds(kinds):
    engine = TorchEngine(random_networks(kinds), 2)
    targets = [
        list(ids) for n in range(1, 6) for ids in itertools.product(range(END + 1, VOCABULARY), repeat=n)
    ]
    scores = engine.score([[4, 5, 6]] * len(targets), targets)
    best = [targets[index] for index in np.argsort(scores)[::-1][:10]]
    assert [one.ids for one in engine.search([[4, 5, 6]], 100)[0][:10]] == best


@pytest.mark.parametrize("kinds", KINDS)
def test_batching_changes_nothing(kinds, rng):
    networks, sources = random_networks(kinds), random_sentences(rng, 10, longest=12)
    together, alone = (TorchEngine(networks, 2, tokens).search(sources, 4) for tokens in (4096, 1))
    for a, b in zip(itertools.chain(*together), itertools.chain(*alone), strict=True):
        assert a.ids == b.ids
        assert a.logp == pytest.approx(b.logp, abs=1e-4)


def test_an_ensemble_averages_probabilities():
    networks = random_networks(["transformer", "lstm"])
    each = [TorchEngine([network], 2).score([[4, 5]], [[]])[0] for network in networks]
    assert TorchEngine(networks, 2).score([[4, 5]], [[]])[0] == pytest.approx(math.log(np.exp(each).mean()))


def test_samples_follow_the_model():
    engine = TorchEngine(random_networks(["transformer"]), 2)
    drawn = Counter(tuple(one.ids) for found in engine.sample([[4]] * 3000, 1.0, seed=0) for one in found)
    short = [[4], [5], [6]]
    p = np.exp(engine.score([[4]] * 3, short))
    counts = np.array([drawn[tuple(ids)] for ids in short])
    assert counts / counts.sum() == pytest.approx(p / p.sum(), abs=0.08)


@pytest.fixture
def exported(tmp_path):
    def export(network):
        export_transformer(network, tmp_path / "float", quantization="float32")
        names = [str(token) for token in range(VOCABULARY)]
        return Int8Engine(tmp_path / "float", Tokens(names, names[END], names[:END]), 2, threads=1)

    return export


def test_the_exported_network_is_the_same_function(exported, rng):
    (network,), sources, targets = random_networks(["transformer"]), *(random_sentences(rng, 9) for _ in "st")
    expected = TorchEngine([network], 2).score(sources, targets)
    assert exported(network).score(sources, targets) == pytest.approx(expected, abs=1e-3)


def test_a_hypothesis_that_never_ends_is_left_out_not_cut(exported):
    (network,) = random_networks(["transformer"])
    network.decoder_norm.weight.data.zero_()
    network.decoder_norm.bias.data = 100 * (network.embedding[4] - network.embedding[END]).detach()
    assert length_limit([4], 2) < 20
    for engine in (TorchEngine([network], 2), exported(network)):
        assert engine.search([[4]], 1) == engine.sample([[4]], 1.0, seed=0) == [[]]


def test_packed_rows_give_the_loss_of_separate_sentences(rng):
    (network,), sources, targets = (
        random_networks(["transformer"]),
        *(random_sentences(rng, 60) for _ in "st"),
    )
    examples = Examples(as_sentences(sources), as_sentences(targets), np.ones(60))
    source, target = batch_rows(examples, np.arange(60), True, torch.device("cpu"))
    assert len(target.ids) < 10
    assert (target.owners > 0).float().mean() > 0.85
    expected = -sum(TorchEngine([network], 2).score(sources, targets))
    assert network.loss(source, target, 0.1).item() == pytest.approx(expected, rel=1e-5)


def test_the_fused_loss_has_the_gradient_of_torchs():
    torch.manual_seed(0)
    hidden, embedding = torch.randn(700, 8, requires_grad=True), torch.randn(11, 8, requires_grad=True)
    ids = torch.randint(11, (700,))
    theirs = torch.nn.functional.cross_entropy(hidden @ embedding.T, ids, label_smoothing=0.1)
    ours = output_loss(hidden, embedding, ids, 0.1) / 700
    torch.testing.assert_close(*(torch.autograd.grad(loss, [hidden, embedding]) for loss in (ours, theirs)))


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_orthogonalising_evens_the_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalise(torch.randn(shape) * torch.rand(shape[1])))
    assert 0.6 < values.min() < values.max() < 1.3


@pytest.mark.parametrize("by_length", [False, True])
@pytest.mark.parametrize("sentences", [None, 16])
def test_an_epoch_uses_each_pair_as_often_as_its_weight_says(by_length, sentences, rng):
    ids, weights = as_sentences(random_sentences(rng, 300)), np.resize([1, 2, 0.25], 300)
    batches = epoch_batches(
        Examples(ids, ids, weights), rng, tokens=80, sentences=sentences, by_length=by_length
    )
    uses = np.bincount(np.concatenate(batches), minlength=300)
    assert set(uses[0::3]) == {1}
    assert set(uses[1::3]) == {2}
    assert 10 < uses[2::3].sum() < 40
    assert max(ids.lengths[batch].sum() for batch in batches) < 140
