"""`translate` and the Translator, with a model of the example corpus."""

import json
import re
import shutil
import unicodedata

import pytest

import otherwords as ow
from otherwords.errors import InputError, ModelError
from otherwords.training.phrase.train import train_phrase


@pytest.fixture(scope="module")
def model(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("phrase") / "model"
    train_phrase([examples / "corpus.tsv"], path)
    return path


@pytest.fixture(scope="module")
def translator(model):
    return ow.load(model)


def test_translates_sentences_that_it_never_saw(translator):
    assert translator.translate(["I have a blue house.", "i have a blue house."]) == [
        "Eu tenho uma casa azul.",
        "eu tenho uma casa azul.",
    ]


def test_nbest_lists_are_distinct_ordered_and_add_up(translator):
    [candidates] = translator.nbest(["My sister has a red bicycle."], 200)
    assert len({one.text for one in candidates}) == len(candidates) == 200
    weights = dict(zip(translator.model.feature_names, translator.model.weights, strict=True))
    scores = [sum(weights[name] * value for name, value in one.features.items()) for one in candidates]
    assert [one.score for one in candidates] == pytest.approx(scores)
    assert scores == pytest.approx(sorted(scores, reverse=True))


@pytest.mark.parametrize(
    "kept",
    [
        "12",
        "3.5",
        "Zia",
        "iPod",
        "|",
        "|||",
        "[x]",
        "<",
        "&",
        "<s>",
        "</s>",
        "<unk>",
        "https://a.example/B?c=1",
        "😀",
    ],
)
def test_unknown_words_numbers_and_symbols_come_out_as_they_went_in(translator, kept):
    assert translator.translate([f"I have {kept} cats."]) == [f"Eu tenho {kept} gatos."]


def test_brackets_and_quotations_stay_around_their_words(model):
    anywhere = ow.load(model).nbest(['I have a blue (red) house and a "big cat".'], 200)[0]
    assert all(re.search(r"\([^()]+\)", one.text) for one in anywhere)


def test_a_corpus_given_as_sentences_is_warned_of(cli, model, tmp_path):
    (tmp_path / "test.tsv").write_text("I have a cat.\tEu tenho um gato.\n")
    run = cli("translate", "-m", model, "-i", tmp_path / "test.tsv")
    assert run.out.count("\n") == 1 and "looks like a parallel corpus" in run.err


def test_a_name_that_is_also_a_word_is_not_translated(translator):
    assert translator.translate(["I have Bread.", "I have bread."]) == ["Eu tenho Bread.", "Eu tenho pão."]


def test_a_line_of_thousands_of_words_is_translated_whole(model):
    [candidates] = ow.load(model, pop_limit=20).nbest([" ".join(f"I have {n} cats." for n in range(600))], 3)
    assert [int(word) for word in candidates[0].text.split() if word.isdigit()] == list(range(600))
    assert len({one.text for one in candidates}) == 3


def test_threads_and_batches_change_nothing(model):
    lines = ["Where is my cat?", "", "We eat bread.", "She reads the letter."] * 3
    alone = ow.load(model, threads=1)
    assert ow.load(model, threads=3).nbest(lines, 5) == [alone.nbest([line], 5)[0] for line in lines]


def test_one_output_line_for_each_input_line(cli, model):
    lines = ["\ufeffI have a cat.", "", "I have\u2028a\x0ccat.", " \x01", unicodedata.normalize("NFD", "Zé")]
    run = cli("translate", "--model", model, stdin="\r\n".join(lines))
    assert (run.code, run.out) == (0, "Eu tenho um gato.\n\nEu tenho um gato.\n\nZé\n")


def test_a_record_stays_on_one_line_for_any_reader(cli, model):
    [line] = cli("translate", "-m", model, "--format", "jsonl", stdin="I have\u2028a cat.\n").out.splitlines()
    assert json.loads(line)["source"] == "I have\u2028a cat."


def test_nbest_formats(cli, model):
    text = "I have a cat.\n\nI have ||| cats.\n"
    records = list(map(json.loads, cli("translate", "-m", model, "--nbest", 3, stdin=text).out.splitlines()))
    assert [len(record["candidates"]) for record in records] == [3, 1, 3]
    assert records[0]["text"] == "Eu tenho um gato." and records[0]["candidates"][0]["features"]["words"] == 5
    moses = cli("translate", "-m", model, "--nbest", 3, "--format", "moses", stdin=text).out.splitlines()
    assert [(line[0], line.count("|||")) for line in moses] == [(number, 3) for number in "0001222"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--to", "fr"], "translates from en to pt"),
        (["--nbest", 2, "--format", "text"], "one line for each"),
        (["--nbest", 10**6], "10,000"),
        (["--distortion-limit", 99], "distortion limit must be"),
        (["-i", "absent.txt"], "absent.txt: cannot be read"),
    ],
)
def test_bad_usage_gets_one_clear_error(cli, model, arguments, message):
    run = cli("translate", "-m", model, *arguments, stdin="Hi\n")
    assert (run.code, run.out) == (2, "") and message in run.err


def test_a_string_is_not_taken_for_a_list_of_letters(translator):
    with pytest.raises(InputError, match="list of sentences"):
        translator.nbest("I have a cat.")


def test_damage_to_any_file_is_found_before_a_kernel_reads_it(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy")
    for file in copy.iterdir():
        whole = file.read_bytes()
        file.write_bytes(whole[:-3] + b"\xff\xff\x7f")
        with pytest.raises(ModelError, match=file.name):
            ow.load(copy)
        file.write_bytes(whole)


@pytest.mark.parametrize("change", [{"max_length": 99}, {"weights": {}}, {"to": None}, {"version": 3}])
def test_a_bad_manifest_is_refused(model, tmp_path, change):
    manifest = shutil.copytree(model, tmp_path / "copy") / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ModelError):
        ow.load(manifest.parent)


def test_version_1_models_open(stored):
    [[best]] = ow.load(stored / "phrase-1").nbest(["I don't have a dog."])
    assert (best.text, best.score) == ("Eu não tenho um cachorro.", pytest.approx(-2.2765, abs=1e-3))
