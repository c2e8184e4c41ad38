"""Neural training and beam search against JoeyNMT, whose Python is `joeynmt-python` on PATH.

Training: one pass over the same pairs with the same Transformer (3+3 layers, width 256, 8,000 subwords) in
batches of 128 sentences. JoeyNMT gets them sorted by length, its faster setting, and already cut into
subwords; our time includes learning the subwords and exporting the model.

Decoding: both run the weights of `builtin`, with a beam of 5 and no length penalty. Again JoeyNMT's text is
prepared, sorted and restored outside its time.
"""

import json
import random
import re
from functools import partial
from itertools import chain

import sacrebleu
from harness import Comparison, Result

from otherwords.files.corpus import read_pairs
from otherwords.files.lines import read_lines
from otherwords.parallel import batched

BATCH = 128
SHAPE = {
    "vocabulary": 8000,
    "width": 256,
    "encoder_layers": 3,
    "decoder_layers": 3,
    "heads": 4,
    "feed_forward": 1024,
}
JOEY = "joeynmt-python", "-m", "joeynmt"
# Our names for weights, and JoeyNMT's, within a layer of its encoder and of its decoder.
PARTS = {"query": "q_layer", "key": "k_layer", "value": "v_layer", "output": "output_layer"}
FEED_FORWARD = {
    "norm": "feed_forward.layer_norm",
    "expand": "feed_forward.pwff_layer.0",
    "contract": "feed_forward.pwff_layer.3",
}
ATTENTION = {
    "encoder": {"attention": ("layer_norm", "src_src_att")},
    "decoder": {"attention": ("x_layer_norm", "trg_trg_att"), "cross": ("dec_layer_norm", "src_trg_att")},
}


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def as_words(ids):
    return " ".join(f"t{token}" for token in ids)


def write_config(folder, shape, training, data):
    """JoeyNMT reads each of our subwords as a word, and its ids equal ours but for padding and unknown."""
    write_lines(folder / "vocabulary", (f"t{token}" for token in range(4, shape["vocabulary"])))
    side = {"level": "word", "voc_file": str(folder / "vocabulary")}
    stack = {
        "type": "transformer",
        "num_heads": shape["heads"],
        "hidden_size": shape["width"],
        "ff_size": shape["feed_forward"],
        "dropout": 0.1,
        "layer_norm": "pre",
        "embeddings": {"embedding_dim": shape["width"], "scale": True},
    }
    config = {
        "name": "peer",
        "model_dir": str(folder / "joey"),
        "use_cuda": False,
        "data": {
            "dataset_type": "plain",
            "src": {"lang": "en", **side},
            "trg": {"lang": "pt", **side},
            **data,
        },
        "training": {"batch_size": BATCH, "overwrite": True, **training},
        "testing": {"beam_size": 5, "batch_size": 64, "max_output_length": 40, "eval_metrics": ["bleu"]},
        "model": {
            "initializer": "xavier_uniform",
            "embed_initializer": "xavier_uniform",
            "tied_embeddings": True,
            "tied_softmax": True,
            "encoder": {**stack, "num_layers": shape["encoder_layers"]},
            "decoder": {**stack, "num_layers": shape["decoder_layers"]},
        },
    }
    (folder / "config.yaml").write_text(json.dumps(config))


def write_training_data(bench, steps, folder):
    from otherwords.text.subwords import Subwords

    folder.mkdir()
    pairs = read_pairs(bench.data / "conversational/tatoeba.tsv.gz")
    pairs = list({s.lower(): (s.lower(), t.lower()) for s, t in pairs if len(s + t) < 200}.values())
    random.Random(0).shuffle(pairs)
    parts = {"dev": pairs[:100], "train": pairs[100 : 100 + steps * BATCH]}
    subwords = Subwords.learn(chain.from_iterable(parts["train"]), SHAPE["vocabulary"])
    for name, part in parts.items():
        write_lines(folder / f"{name}.tsv", map("\t".join, part))
        encoded = sorted(
            ([subwords.encode(side) for side in pair] for pair in part), key=lambda p: len(p[0] + p[1])
        )
        batches = list(batched(encoded, BATCH))
        random.Random(0).shuffle(batches)
        for side, language in enumerate(("en", "pt")):
            write_lines(folder / f"{name}.{language}", (as_words(pair[side]) for pair in chain(*batches)))
    training = {
        "updates": steps,
        "validation_freq": steps,
        "logging_freq": steps // 2,
        "shuffle": False,
        "normalization": "tokens",
        "label_smoothing": 0.1,
        "learning_rate": 0.001,
        "scheduling": "warmupinversesquareroot",
        "learning_rate_warmup": steps // 4,
        "learning_rate_min": 0.0,
        "adam_betas": [0.9, 0.98],
        "early_stopping_metric": "loss",
    }
    data = {name: str(folder / name) for name in parts}
    write_config(folder, {**SHAPE, "vocabulary": len(subwords)}, training, data)


def train(bench):
    steps = 4 if bench.small else 100
    folder = bench.prepared("neural-train", partial(write_training_data, bench, steps))
    n_tokens = sum(len(line.split()) + 1 for line in read_lines(folder / "train.pt"))
    settings = {
        **SHAPE,
        "dropout": 0.1,
        "batch_sentences": BATCH,
        "validate_every": steps,
        "text": "verbatim",
    }
    usage = bench.ours(
        *(
            "train",
            "neural",
            "-i",
            folder / "train.tsv",
            "--dev",
            folder / "dev.tsv",
            "--no-clean",
            "--steps",
            steps,
        ),
        *("-o", bench.fresh_folder("neural-model"), "--device", "cpu", "--threads", bench.threads),
        *(f"--set={name}={value}" for name, value in settings.items()),
    )
    perplexity = json.loads((bench.work / "neural-model/model.json").read_text())["history"][-1]["perplexity"]

    def result(system, usage, perplexity):
        return Result(
            system, usage, f"{n_tokens / usage.wall_seconds:,.0f} tokens/s, perplexity {perplexity:.0f}"
        )

    ours, peers = result("otherwords", usage, perplexity), []
    if bench.found(JOEY[0]):
        usage = bench.run(*JOEY, "train", folder / "config.yaml", "--skip-test")
        peers.append(result("JoeyNMT", usage, joey_perplexity(folder)))
    yield Comparison(f"Training a Transformer on {n_tokens:,} target tokens", ours, peers)


def joey_perplexity(folder):
    """The one in its log is of the smoothed loss."""
    import math

    import torch

    from otherwords.neural.search import TorchEngine
    from otherwords.neural.shape import Shape
    from otherwords.neural.transformer import Transformer

    theirs = torch.load(folder / "joey/best.ckpt", weights_only=True)["model_state"]
    embedding = theirs["src_embed.lut.weight"]
    network = Transformer(Shape("transformer", **{**SHAPE, "vocabulary": len(embedding)}))
    for name, module in joey_modules(network).items():
        module.weight.data, module.bias = theirs[f"{name}.weight"], torch.nn.Parameter(theirs[f"{name}.bias"])
    network.embedding.data, network.sinusoids = embedding, theirs["encoder.pe.pe"][0]
    sources, targets = (
        [to_ids(line) for line in read_lines(folder / f"dev.{side}")] for side in ("en", "pt")
    )
    return math.exp(
        -sum(TorchEngine([network], 2).score(sources, targets)) / sum(len(t) + 1 for t in targets)
    )


def to_ids(line):
    return [int(token) for token in re.findall(r"t(\d+)", line)]


def joey_modules(network):
    """Our linear layers and norms, by JoeyNMT's names for them."""
    modules = {"encoder.layer_norm": network.encoder_norm, "decoder.layer_norm": network.decoder_norm}
    for stack, attentions in ATTENTION.items():
        for number, layer in enumerate(getattr(network, stack)):
            names = dict(FEED_FORWARD)
            for ours, (norm, attention) in attentions.items():
                names[f"{ours}.norm"] = norm
                names |= {f"{ours}.{part}": f"{attention}.{theirs}" for part, theirs in PARTS.items()}
            modules |= {
                f"{stack}.layers.{number}.{name}": layer.get_submodule(ours) for ours, name in names.items()
            }
    return modules


def write_joey_model(folder):
    import torch

    from otherwords.neural.folder import open_folder
    from otherwords.neural.weights import read_networks

    model = open_folder("builtin")
    network, state = read_networks(model)[0].requires_grad_(False), {}
    for name, module in joey_modules(network).items():
        state[f"{name}.weight"] = module.weight
        state[f"{name}.bias"] = torch.zeros(len(module.weight)) if module.bias is None else module.bias
    for name in ("src_embed.lut", "trg_embed.lut", "decoder.output_layer"):
        state[f"{name}.weight"] = network.embedding
    positions = torch.nn.functional.pad(network.sinusoids, (0, 0, 0, 5000 - len(network.sinusoids)))
    state["encoder.pe.pe"] = state["decoder.pe.pe"] = positions[None]
    (folder / "joey").mkdir(parents=True)
    torch.save({"model_state": state}, folder / "joey/best.ckpt")
    write_config(folder, model.manifest["shape"], {}, {"test": str(folder / "subwords")})


def decode(bench):
    from otherwords.neural.folder import open_folder, read_codec

    pairs = list(read_pairs(bench.data / "staple/en_pt.train.top1.tsv"))[: 100 if bench.small else 3000]
    codec = read_codec(open_folder("builtin"))
    folder = bench.fresh_folder("neural-decode")
    write_lines(folder / "prompts", (pair.source for pair in pairs))

    def bleu(outputs, pairs):
        references = [pair.target for pair in pairs]
        return f"BLEU {sacrebleu.corpus_bleu(outputs, [references], lowercase=True).score:.1f}"

    def ours(system, *options):
        usage = bench.ours(
            "translate", "-i", folder / "prompts", "--threads", bench.threads, *options, stdout=output
        )
        return Result(system, usage, bleu(list(read_lines(output)), pairs))

    output = folder / "output"
    int8, peers = ours("otherwords"), [ours("ours, --exact", "--exact")]
    if bench.found(JOEY[0]):
        write_joey_model(folder)
        pairs.sort(key=lambda pair: len(codec.source(pair.source).ids))
        sources = [codec.source(pair.source) for pair in pairs]
        write_lines(folder / "subwords", (as_words(source.ids) for source in sources))
        usage = bench.run(
            *JOEY, "translate", folder / "config.yaml", stdin=folder / "subwords", stdout=output
        )
        outputs = [
            codec.decode(to_ids(line), s) or "" for line, s in zip(read_lines(output), sources, strict=True)
        ]
        peers.append(Result("JoeyNMT", usage, bleu(outputs, pairs)))
    yield Comparison(f"Beam search over {len(pairs):,} prompts", int8, peers)


CASES = {"neural-train": train, "neural-decode": decode}
