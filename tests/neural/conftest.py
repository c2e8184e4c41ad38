import random

import pytest

WORDS = {
    "cat": "gato", "dog": "cão", "bird": "pássaro", "horse": "cavalo", "fish": "peixe", "wolf": "lobo",
    "sees": "vê", "likes": "adora", "follows": "segue", "big": "grande", "small": "pequeno", "old": "velho",
}  # fmt: skip
TINY = {
    "vocabulary": 400, "width": 32, "encoder_layers": 1, "decoder_layers": 1, "heads": 2, "feed_forward": 64,
    "batch_tokens": 300, "precision": "float32", "dropout": 0.05, "learning_rate": 0.01,
}  # fmt: skip


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    """A language with one rule to learn: adjectives follow their nouns."""
    rng, words = random.Random(0), list(WORDS)
    lines = set()
    while len(lines) < 300:
        one, other, verb, adjective = *rng.sample(words[:6], 2), rng.choice(words[6:9]), rng.choice(words[9:])
        a, b, v, j = (WORDS[word] for word in (one, other, verb, adjective))
        lines.add(f"The {adjective} {one} {verb} the {other}.\tO {a} {j} {v} o {b}.\n")
        lines.add(f"The {one} {verb} the {adjective} {other}.\tO {a} {v} o {b} {j}.\n")
    path = tmp_path_factory.mktemp("toy") / "corpus.tsv"
    path.write_text("".join(sorted(lines)), "utf-8")
    return path


@pytest.fixture(scope="session")
def tiny_options():
    return [f"--set={name}={value}" for name, value in TINY.items()] + ["--threads", "1"]


@pytest.fixture(scope="session")
def train_tiny(toy_corpus):
    pytest.importorskip("torch")
    from otherwords.training.neural.train import train_neural

    def train(output, base=None, **settings):
        given = {"batch_tokens": 300, "precision": "float32"} if base else TINY
        train_neural([toy_corpus], output, base=base, settings=given | settings, threads=1)
        return output

    return train


@pytest.fixture(scope="session")
def toy_model(train_tiny, tmp_path_factory):
    return train_tiny(tmp_path_factory.mktemp("models") / "toy", steps=300, validate_every=100)
