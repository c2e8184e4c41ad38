"""Tiny models that transformers saves here, with transformers itself as the oracle."""

# ruff: noqa: E402
import json

import pytest

pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import sentencepiece
import torch

from otherwords import InputError, load
from otherwords.neural.hub.codec import SHIFT
from otherwords.neural.hub.prompts import choose_prompt

SENTENCE, TRANSLATION = "The old wolf follows the bird.", "O lobo velho segue o pássaro."
LAYERS = {
    "d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2, "dropout": 0.0,
    "decoder_attention_heads": 2, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "init_std": 0.15,
    "max_position_embeddings": 128, "scale_embedding": True,
}  # fmt: skip


def marian(pieces, vocabulary, folder):
    (folder / "vocab.json").write_text(
        json.dumps(
            {t: i for i, t in enumerate(["</s>", "<unk>", ">>por<<", ">>pob<<", *vocabulary, "<pad>"])}
        )
    )
    tokenizer = transformers.MarianTokenizer(
        pieces, pieces, str(folder / "vocab.json"), source_lang="en", target_lang="pt"
    )
    pad = tokenizer.pad_token_id
    config = transformers.MarianConfig(
        vocab_size=len(tokenizer), pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **LAYERS
    )
    return tokenizer, transformers.MarianMTModel(config)


def m2m(pieces, vocabulary, folder):
    (folder / "vocab.json").write_text(
        json.dumps({t: i for i, t in enumerate(["<s>", "<pad>", "</s>", "<unk>", *vocabulary])})
    )
    tokenizer = transformers.M2M100Tokenizer(str(folder / "vocab.json"), pieces, src_lang="en", tgt_lang="pt")
    config = transformers.M2M100Config(
        vocab_size=len(vocabulary) + 4 + 108,
        encoder_layerdrop=0,
        decoder_layerdrop=0,
        attention_dropout=0,
        **LAYERS,
    )
    return tokenizer, transformers.M2M100ForConditionalGeneration(config)


def nllb(pieces, vocabulary, folder):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(token for token in vocabulary if len(token) == 1)]
    tokenizer = transformers.NllbTokenizer(
        vocab={t: i for i, t in enumerate(tokens)}, merges=[], src_lang="eng_Latn", tgt_lang="por_Latn"
    )
    return tokenizer, transformers.M2M100ForConditionalGeneration(
        transformers.M2M100Config(vocab_size=len(tokenizer), **LAYERS)
    )


def t5(pieces, vocabulary, folder):
    tokens = [(token, -1.0) for token in ["<pad>", "</s>", "<unk>", *vocabulary]]
    tokenizer = transformers.T5Tokenizer(vocab=tokens, extra_ids=0)
    tasks = {"translation_en_to_pt": {"prefix": "gato "}}
    config = transformers.T5Config(
        vocab_size=len(tokens),
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
        task_specific_params=tasks,
    )
    return tokenizer, transformers.T5ForConditionalGeneration(config)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("otherwords.neural.hub.folder.cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def saved(toy_corpus, tmp_path):
    def save(make):
        lines = toy_corpus.read_text("utf-8").replace("\t", "\n").splitlines()
        pieces = tmp_path / "pieces.model"
        with pieces.open("wb") as stream:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(lines),
                model_writer=stream,
                vocab_size=140,
                model_type="bpe",
                hard_vocab_limit=False,
                character_coverage=1.0,
                normalization_rule_name="identity",
                minloglevel=2,
            )
        processor = sentencepiece.SentencePieceProcessor(str(pieces))
        vocabulary = processor.id_to_piece(list(range(3, len(processor))))
        torch.manual_seed(0)
        tokenizer, model = make(str(pieces), vocabulary, tmp_path)
        for part in (tokenizer, model):
            part.save_pretrained(tmp_path / "saved")
        return tmp_path / "saved", tokenizer, model.eval()

    return save


@pytest.mark.parametrize(
    ("make", "prefix", "n_forced"), [(marian, ">>pob<< ", 0), (m2m, "", 1), (nllb, "", 1), (t5, "gato ", 0)]
)
def test_scores_match_transformers(saved, make, prefix, n_forced):
    folder, tokenizer, model = saved(make)
    batch = tokenizer([prefix + SENTENCE], text_target=[TRANSLATION], return_tensors="pt")
    logp = model(**batch).logits.log_softmax(-1)[0].gather(1, batch["labels"].T)[n_forced:].sum().item()
    translator = load(folder, source="en", target="pt-BR", threads=1)
    assert translator.score([SENTENCE], [TRANSLATION]) == pytest.approx([logp], rel=0.02)
    assert [token - SHIFT for token in translator.codec.source(SENTENCE).ids] == batch["input_ids"][
        0, :-1
    ].tolist()


@pytest.mark.parametrize("make", [marian, m2m])
def test_fine_tuning_gives_a_model_that_translates_and_can_be_tuned_again(saved, make, train_tiny, tmp_path):
    tuned = train_tiny(
        tmp_path / "tuned",
        base=saved(make)[0],
        steps=250,
        validate_every=250,
        learning_rate=0.008,
        optimiser="muon",
    )
    translator = load(tuned, threads=1)
    best = translator.nbest([SENTENCE], 3)[0][0]
    assert best.text == TRANSLATION
    assert translator.score([SENTENCE], [TRANSLATION]) == pytest.approx([best.score], abs=0.05)
    assert translator.translate([f"{SENTENCE} | 猫 <s>"]) == [f"{TRANSLATION} | 猫 <s>"]
    assert load(train_tiny(tmp_path / "again", base=tuned, steps=1)).translate([SENTENCE]) == [TRANSLATION]


def test_a_model_is_converted_once(saved, cli):
    folder = saved(marian)[0]
    first, second = (cli("translate", "--model", folder, stdin="") for _ in range(2))
    assert (first.code, second.code) == (0, 0)
    assert "Converting" in first.err and "Converting" not in second.err


def test_a_model_that_cannot_be_had_gets_advice(cli, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    run = cli("translate", "--model", "someone/some-model")
    assert run.code == 2
    assert "no route" in run.err and "pass its folder" in run.err


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('{"model_type": "bert"}', "of type 'bert'"),
        ('{"model_type": "t5"}', "no tokeniser"),
        ("{", "could not be read"),
    ],
)
def test_other_folders_are_refused(cli, tmp_path, config, message):
    (tmp_path / "config.json").write_text(config)
    assert message in cli("translate", "--model", tmp_path).err


@pytest.mark.parametrize(
    ("languages", "target", "message"),
    [
        ({"tasks": {"en>fr": ""}}, "pt", "translates en to fr"),
        ({"tokens": {"fr": "__fr__"}}, "pt", "has no language 'pt'"),
        ({"tokens": {"fr": "__fr__"}}, None, "Give it with --to"),
    ],
)
def test_a_language_that_the_model_lacks_is_refused(languages, target, message):
    with pytest.raises(InputError, match=message):
        choose_prompt(languages, "en", target, "model")
