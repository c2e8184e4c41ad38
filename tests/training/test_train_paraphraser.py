import gzip
import json
from itertools import permutations

import pytest

import otherwords as ow
from otherwords.errors import InputError
from otherwords.files.corpus import Pair
from otherwords.files.staple import WeightedSet
from otherwords.training.paraphraser import train
from otherwords.training.paraphraser.pairs import table_pairs, variant_pairs
from otherwords.training.paraphraser.reading import read_paraphrases

VARIANTS = ["Eu lavo o carro toda semana.", "Lavo o automóvel toda semana."]
PROMPT = "I wash the car every week."


def read(tmp_path, text, name="data.txt", source="en"):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    found = read_paraphrases([tmp_path / name], source, "pt")
    sets = [[text for text, _ in one.translations] for one in found.sets]
    return sets, [tuple(pair) for table in found.tables for pair in table]


def big_set(n, name="a"):
    return WeightedSet(name, name, [(f"{name} {i}", 1 / (i + 1)) for i in reversed(range(n))], weighted=True)


@pytest.mark.parametrize(
    "text",
    [
        "{a}\t{b}\n",
        "{prompt}\t{a}\t{b}\n",
        "17\t{a}\t{b}\t0.85\n",
        "{prompt}\t{a}\n{prompt}\t{b}\n",
        "\ufeffMy sentences\r\nEnglish\tPortuguese\r\n\r\n{prompt}\t{a}\t\t {b} \t\r\n\t\t\r\n",
        "p_1|{prompt}\n{a}|0.7\n{b}|0.3\n",
    ],
)
def test_every_form_of_a_set_gives_its_variants_and_not_its_prompt(tmp_path, text):
    assert read(tmp_path, text.format(a=VARIANTS[0], b=VARIANTS[1], prompt=PROMPT)) == ([VARIANTS], [])


def test_prompts_in_a_language_that_was_not_named_are_still_prompts(tmp_path):
    text = "\t".join(["Je lave la voiture toutes les semaines avec mon frère.", *VARIANTS])
    assert read(tmp_path, text) == ([VARIANTS], [])


def test_a_thesaurus_pairs_a_word_with_each_synonym(tmp_path):
    _, table = read(tmp_path, "carro\tautomóvel\tveículo\ncasa\tlar\n")
    assert table == [("carro", "automóvel"), ("carro", "veículo"), ("casa", "lar")]


def test_ppdb_rules_of_both_versions(tmp_path):
    text = (
        "[X] ||| carro ||| automóvel ||| Abstract=0 p(e|f)=0.64 p(f|e,LHS)=1.2 ||| 0-0\n"
        "\n"
        "[NP] ||| a casa -lrb- nova -rrb- ||| o lar ||| PPDB2.0Score=4.1 ||| 0-0 1-1 ||| Equivalence\n"
        "[S/PP] ||| [NP/NP,1] tais [VP,2] ||| [NP/NP,1] essas [VP,2] ||| Abstract=0 ||| 0-0 1-1 2-2\n"
        "[JJ] ||| alto ||| baixo ||| PPDB2.0Score=3.0 ||| 0-0 ||| Exclusion\n"
    )
    assert read(tmp_path, text, "ppdb-1.0-s-all.gz") == (
        [],
        [("carro", "automóvel"), ("a casa ( nova )", "o lar")],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[X] ||| a ||| b ||| f=1 ||| 0-0\ncarro ||| automóvel ||| 0.5\n", "data.txt:2: is not a PPDB rule"),
        ("Eu lavo o carro.,Lavo o carro.\n", "with tabs between"),
        ("carro\tautomóvel\rcasa\tlar\r", "CR alone"),
        ("", "has no paraphrases"),
        (f"{VARIANTS[0]}\t{PROMPT} We wash the dog with them.\n", "Put the prompts first"),
    ],
)
def test_unusable_files_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(("kind", "cap"), [("phrase", 30), ("neural", 75)])
def test_the_heaviest_variants_are_paired_up_to_the_papers_cap(kind, cap):
    pairs, copies = variant_pairs([big_set(90)], train.Settings(kind).limits["max_variants"], 0)
    assert sorted(pairs) == sorted(permutations([f"a {i}" for i in range(cap)], 2))
    assert len(copies) == 90


def test_a_limit_cuts_the_largest_sets_alike_and_favours_heavy_variants():
    pairs, copies = variant_pairs([big_set(30, "a"), big_set(20, "b"), big_set(3, "c")], 30, 106)
    assert [sum(pair.source[0] == name for pair in set(pairs)) for name in "abc"] == [50, 50, 6]
    assert all(pair.source != pair.target for pair in pairs)
    assert sum(pair.target == "a 0" for pair in pairs) > sum(pair.target == "a 29" for pair in pairs)
    assert {pair.target for pair in pairs} == set(copies)


def test_a_table_loses_repeats_and_copies():
    assert table_pairs([Pair("a", "b"), Pair("a", "a"), Pair("a", "b")], [], 0) == [("a", "b")]


def test_a_phrase_paraphraser_rewords_a_new_sentence(cli, examples, tmp_path):
    data, model = examples / "adapt", tmp_path / "model"
    inputs = "-i", data / "train.gold.txt", "-i", data / "paraphrases.ppdb"
    assert cli("train", "paraphraser", *inputs, "--identity", examples / "corpus.tsv", "-o", model).code == 0
    paraphraser = ow.load(model)
    texts = [one.text.lower() for one in paraphraser.nbest(["O menino tem uma xícara."], 12)[0]]
    assert (paraphraser.source, paraphraser.target) == ("pt", "pt")
    assert {"o menino tem uma xícara.", "o garoto tem uma xícara.", "o menino tem uma chávena."} <= {*texts}
    run = cli("translate", "--model", model, "--nbest", 5, stdin="o cão dorme.\n")
    assert "o cachorro dorme." in [one["text"].lower() for one in json.loads(run.out)["candidates"]]


def test_excluded_and_held_out_sentences_are_in_no_pair(examples, tmp_path):
    (tmp_path / "out.txt").write_text("We wash the dog!\nLavo o carro\nXícara\n")
    inputs = [examples / "adapt/train.gold.txt", examples / "adapt/paraphrases.ppdb"]
    data = train._read(
        inputs, inputs[:1], None, [tmp_path / "out.txt"], ("en", "pt"), train.Settings("neural")
    )
    sides = {side for pair in data.pairs for side in pair}
    held_out = {text for one in data.dev for text, _ in one.translations}
    assert held_out
    assert not sides & {*held_out, "lavo o carro.", "xícara"}
    assert not any("lavamos" in side for side in sides)
    assert ("eu lavo o carro.", "eu lavo o carro.") in data.pairs
    assert all(one.prompt not in dict(one.translations) for one in data.dev)


def test_a_neural_paraphraser_resumes(cli, examples, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from otherwords.training.neural.loop import Run

    command = "train", "paraphraser", "--kind", "neural", "-i", examples / "adapt/train.gold.txt"
    command += "-o", tmp_path / "model", "--steps", 4, "--set", "validate_every=2", "--set", "width=16"
    learn = Run.learn

    def interrupted(run, batch):
        if run.step == 3:
            raise KeyboardInterrupt
        learn(run, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "learn", interrupted)
        assert cli(*command).code != 0
    assert not (tmp_path / "model").exists()
    assert "Resuming after step 2" in cli(*command).err
    assert ow.load(tmp_path / "model", source="pt", target="pt").translate(["lavo o carro."])[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--steps", "5"], "Add --kind neural"),
        (["--max-variants", "1"], "from 2 to"),
        ([], "no sentence has a paraphrase"),
    ],
)
def test_bad_usage_writes_nothing(cli, tmp_path, options, message):
    (tmp_path / "one.tsv").write_text(f"{PROMPT}\t{VARIANTS[0]}\n")
    run = cli("train", "paraphraser", "-i", tmp_path / "one.tsv", "-o", tmp_path / "model", *options)
    assert (run.code, message in run.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["one.tsv"]
