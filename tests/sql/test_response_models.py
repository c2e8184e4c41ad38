import itertools
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

import otherwords as ow
from otherwords.errors import InputError, ModelError
from otherwords.sql.describing import open_response_model
from otherwords.sql.drafting import Wordings
from otherwords.sql.inputs.prepare import prepare
from otherwords.sql.rewording.choosing import Candidate, choose
from otherwords.sql.rewording.examples import Example, as_pair, as_targets
from otherwords.sql.rewording.gate import Gate
from otherwords.sql.rewording.house import HouseStyle, set_phrases
from otherwords.sql.rewording.prompts import prompt_for
from otherwords.sql.rewording.spelling import Speller
from otherwords.sql.rewording.train import train_responses

TINY = {"steps": 150, "learning_rate": 0.01, "dropout": 0, "precision": "float32", "batch_sentences": 16}
COUNT = "SELECT count(*) FROM ships WHERE crew > 12"


def ship_examples():
    rng = random.Random(0)
    for table, column, (operator, word), _ in itertools.product(
        ("ships", "boats"), ("crew", "speed"), ((">", "over"), ("<", "under")), range(5)
    ):
        bound, n = rng.randrange(10, 50), rng.randrange(60, 99)
        yield {
            "query": f"SELECT count(*) FROM {table} WHERE {column} {operator} {bound}",
            "rows": [[n]],
            "response": f"Ahoy, captain! We have {n} {table} with {column} {word} {bound}.",
        }


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def save_tiny_t5(folder):
    """A T5 that knows nothing, with the examples' words for its subwords."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = """There are We have Ahoy captain ships boats with a crew speed higher lower than over under
        one row | exact loose ship boat"""
    pieces = ["<pad>", "</s>", "<unk>", *(f"▁{word}" for word in [*words.split(), "41", "42"]), *"▁.,!:"]
    config = transformers.T5Config(
        vocab_size=len(pieces),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=1,
        num_heads=4,
        decoder_start_token_id=0,
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_tiny_t5(tmp_path_factory.mktemp("t5"))


@pytest.fixture
def data(tmp_path):
    return write_jsonl(tmp_path / "examples.jsonl", ship_examples())


@pytest.fixture
def folder(stored):
    return stored / "responses-2"


@pytest.fixture
def proposing(folder, monkeypatch):
    """Describes with a model that proposes the given texts. `prompts` has what it was asked."""
    model = open_response_model(folder)

    def describe(sql, *texts, **options):
        def propose(prompts):
            describe.prompts += prompts
            return [[Candidate(text, -1.0 - rank) for rank, text in enumerate(texts)] for _ in prompts]

        monkeypatch.setattr(model, "propose", propose)
        return ow.describe(sql, model=model, **{"style": "caption", **options})

    describe.prompts = []
    return describe


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_model_opens_and_speaks_in_its_house_style(stored, version):
    folder = stored / f"responses-{version}"
    description = ow.describe(COUNT, rows=[(12345,)], model=folder)
    assert description.text == "Ahoy, captain! We have 12,345 ships with crew over 12."
    assert description.written_by == "model"
    traced = [(item.kind, description.text[item.start : item.end]) for item in description.trace]
    assert traced == [("cell", "12,345"), ("literal", "12")]
    assert "**12,345**" in description.markdown()


def test_what_the_model_cannot_say_is_left_to_the_grammar(folder):
    sql, rows = "SELECT avg(depth) FROM ports WHERE country <> 'Peru'", [(7.5,)]
    assert ow.describe(sql, rows=rows, model=folder).to_dict() == {
        **ow.describe(sql, rows=rows).to_dict(),
        "written_by": "grammar",
    }


def test_a_batch_needs_no_torch(folder):
    script = (
        "import sys; sys.modules['torch'] = None; from otherwords.cli.app import main; main(sys.argv[1:])"
    )
    batch = json.dumps({"query": COUNT, "rows": [[4]]}) + '\n{"query": "SELEC"}\n'
    run = subprocess.run(
        [sys.executable, "-c", script, "describe", "--model", folder],
        input=batch,
        text=True,
        capture_output=True,
    )
    first, second = map(json.loads, run.stdout.splitlines())
    assert (first["written_by"], "error" in second, run.returncode) == ("model", True, 1)


def test_a_false_wording_gives_way_to_a_true_one(proposing):
    false = ["There are 41 ships with crew under 42.", "There are 42 ships with crew over 41.", "43 ships."]
    assert proposing(COUNT, *false, rows=[(4,)]).written_by == "grammar"
    description = proposing(COUNT, *false, "there are 41 ships whose crew is over 42", rows=[(4,)])
    assert description.text == "There are 4 ships whose crew is over 12."


@pytest.mark.parametrize(
    "name", ["Oslo", "41", "<b>Ærø</b> | 東京", 'a "b", and c.', "not the highest", "\\1 {0}"]
)
def test_values_are_copied_exactly_and_never_reach_the_model(proposing, name):
    sql, wording = (
        "SELECT captain FROM ships WHERE id = 7",
        'The captain of the ship whose id is 41 is " {}".',
    )
    description = proposing(sql, wording.format("Oslo"), wording.format("42"), rows=[(name,)])
    assert name in description.text
    assert [item.text for item in description.trace] == ["7", name]
    prompt = r"exact: The captain of the ship with (an )?ID 41 is (Oslo|42)\. \| one row \| ship: captain, ID"
    assert re.fullmatch(prompt, proposing.prompts[0])


@pytest.mark.parametrize(
    ("version", "expected"),
    [(1, ["one row"]), (2, ["one row", "vessel: ship ID, ship name"])],
)
def test_each_version_keeps_its_prompt(version, expected):
    sql, glossary = "SELECT ship_id FROM ship WHERE ship_name = 'Tern'", {"tables": {"ship": "vessel"}}
    wordings = Wordings(prepare(sql, rows=[(7,)], glossary=glossary))
    assert prompt_for(wordings, "caption", version).text.split(" | ")[1:] == expected


@pytest.mark.parametrize(
    ("response", "pair"),
    [
        ("Ahoy! WE HAVE 4 Ships with crew over 12", ("exact", "Ahoy! We have 41 ships with crew over 42.")),
        ("we sail 4 ships with crew over 12 .", ("loose", "We sail 41 ships with crew over 42.")),
    ],
)
def test_an_example_is_tidied_and_tagged_by_the_strict_check(response, pair):
    example = Example(Wordings(prepare(COUNT, rows=[(4,)])), response, None)
    (target,) = as_targets([example], "answer", Counter())
    prompt, text = as_pair(target, HouseStyle("answer", True, ["Ahoy!"]), Speller(["We have ships."]))
    assert (prompt.partition(":")[0], text) == pair


def test_the_wording_that_most_others_are_like_wins(proposing):
    alike = ["We have 41 ships whose crew is over 42.", "We have 41 ships whose crew is over 42 today."]
    alike += ["We have 41 big ships whose crew is over 42.", "Yes, we have 41 ships whose crew is over 42."]
    description = proposing(COUNT, "41 ships have a crew above 42.", *alike, rows=[(4,)])
    assert description.text == "We have 4 ships whose crew is over 12."


def test_a_rounded_value_stays_about(proposing):
    description = proposing("SELECT avg(crew) FROM ships", "The mean crew is 41.", rows=[(10 / 3,)])
    assert description.text == "The mean crew is about 3.33."


def test_private_values_stay_hidden(proposing):
    sql = "SELECT phone FROM sailors WHERE email = 'ines@example.org'"
    glossary = {"private": ["sailors.phone", "sailors.email"]}
    wording = "The phone of the sailor whose email is Oslo is Victor."
    description = proposing(sql, wording, rows=[("555-0100",)], glossary=glossary)
    assert not re.search("ines|555", json.dumps([description.to_dict(), proposing.prompts]))


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("Here are the flags of all the ships.", "Here are some of the flags of all the ships."),
        ("This is a list of all ship flags.", "This is part of a list of all ship flags."),
        ("We show all ship flag values.", "We show ship flag values (the first 2 of 40 rows)."),
    ],
)
def test_a_cut_result_stays_cut(proposing, wording, expected):
    description = proposing("SELECT flag FROM ships", wording, rows=[("Malta",), ("Peru",)], row_count=40)
    assert (description.text, [note.kind for note in description.notes]) == (expected, ["truncated"])


def test_a_cut_of_unknown_size_says_that_there_are_more(proposing):
    cut = {"rows": [("Malta",), ("Peru",)], "truncated": True}
    description = proposing("SELECT flag FROM ships", "We show all ship flag values.", **cut)
    assert description.text == "We show ship flag values (cut off after the first 2 rows; there are more)."


def test_a_reached_limit_stays_said(proposing):
    sql, rows = "SELECT flag, crew FROM ships LIMIT 2", [("Malta", 5), ("Peru", 7)]
    first, remark = ow.describe(sql, rows=rows, style="caption").text.split(". ")
    wording = first.replace("Here are", "These are").replace("2", "41")
    description = proposing(sql, wording, rows=rows)
    assert description.written_by == "model"
    assert description.text.endswith(remark)


def test_an_answer_must_state_its_values(proposing):
    sql, wording, rows = "SELECT flag FROM ships", "This is a list of ship flags.", [("Malta",), ("Peru",)]
    assert proposing(sql, wording, rows=rows).text == wording
    assert proposing(sql, wording, rows=rows, style="answer").written_by == "grammar"


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT count(*), avg(crew) FROM ships", [(0, None)]),
        ("SELECT flag FROM ships TABLESAMPLE (5)", None),
    ],
)
def test_nulls_and_unexplained_sql_are_not_reworded(proposing, sql, rows):
    assert proposing(sql, rows=rows).written_by == "grammar"
    assert proposing.prompts == []


def test_training(cli, base, data, tmp_path):
    unpaired = write_jsonl(tmp_path / "more.jsonl", [{"query": COUNT.replace("12", "7"), "rows": [[3]]}])
    settings = [f"--set={name}={value}" for name, value in TINY.items()]
    model = tmp_path / "model"
    run = cli(
        "train",
        "responses",
        "-i",
        data,
        "-o",
        model,
        "--base",
        base,
        "--unpaired",
        unpaired,
        *settings,
        "--threads=1",
    )
    assert run.code == 0, run.err
    assert "1 new, 1 made into examples" in run.err
    assert "Of 4 held-out responses, the model words 4" in run.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["examples.jsonl", "model", "more.jsonl"]
    assert str(tmp_path) not in (model / "model.json").read_text()
    assert len({file.stat().st_mode for file in model.rglob("*") if file.is_file()}) == 1
    text = ow.describe("SELECT count(*) FROM boats WHERE speed < 3", rows=[(8,)], model=model).text
    assert text == "Ahoy, captain! We have 8 boats with speed under 3."


def test_an_interrupted_run_ends_with_the_same_model(base, data, tmp_path, monkeypatch):
    from otherwords.training.neural.loop import Run

    def train(name):
        settings = {**TINY, "steps": 6, "validate_every": 3, "dropout": 0.1}
        train_responses([data], tmp_path / name, base=base, settings=settings, threads=1)
        return (tmp_path / name / "int8" / "model.bin").read_bytes()

    whole, learn, steps = train("whole"), Run.learn, []

    def learn_or_stop(run, batch):
        steps.append(run.step)
        if len(steps) == 5:
            raise KeyboardInterrupt
        learn(run, batch)

    monkeypatch.setattr(Run, "learn", learn_or_stop)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    assert (train("resumed"), steps) == (whole, [0, 1, 2, 3, 4, 3, 4, 5])


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"query": COUNT}], r'examples.jsonl:1: .*"response"'),
        ([{"query": COUNT, "rows": [[4]], "response": "There are 5 ships."}], "no example to learn from"),
    ],
)
def test_bad_examples(base, tmp_path, records, message):
    with pytest.raises(InputError, match=message):
        train_responses([write_jsonl(tmp_path / "examples.jsonl", records)], tmp_path / "model", base=base)
    assert not (tmp_path / "model").exists()


def test_bad_models(folder, stored, tmp_path):
    with pytest.raises(ModelError, match="of kind 'hub'"):
        ow.describe(COUNT, model=stored / "hub-1")
    with pytest.raises(ModelError, match="is not a folder"):
        ow.describe(COUNT, model=tmp_path / "none")
    manifest = shutil.copytree(folder, tmp_path / "model") / "model.json"
    manifest.write_text(manifest.read_text().replace('"style": "answer"', '"style": "loud"'))
    with pytest.raises(ModelError, match='wrong "house"'):
        ow.describe(COUNT, model=manifest.parent)


def test_a_phrase_that_claims_something_is_no_set_phrase():
    pairs = [
        (f"prompt {i}", "Sorry, nothing matched: here they are. That is all of them. Enjoy!")
        for i in range(9)
    ]
    assert set_phrases(pairs) == (["Sorry,"], ["Enjoy!"])
    assert set_phrases([(f"prompt {i}", f"This week: {i} ships. That is the lot.") for i in range(9)]) == (
        [],
        [],
    )


def test_one_is_not_many(proposing):
    assert proposing(COUNT, "41 ships have a crew over 42.", rows=[(2,)]).written_by == "model"
    assert proposing(COUNT, "41 ships have a crew over 42.", rows=[(1,)]).written_by == "grammar"


def test_slips_of_grammar_are_mended(proposing):
    description = proposing("SELECT flag FROM ships", "There is no ships..", rows=[])
    assert description.text == "There are no ships."
    description = proposing(
        "SELECT name FROM ports WHERE city = 'Hull'", "No ports are in the Oslo.", rows=[]
    )
    assert description.text == "No ports are in Hull."


def test_nothing_gainsays_a_cut(proposing):
    sql, cut = "SELECT flag FROM ships", {"rows": [("Malta",), ("Peru",)], "row_count": 40}
    wording = "These are the flags of some ships."
    assert proposing(sql, f"Ahoy, captain! {wording}", **cut).text == wording
    assert proposing(sql, f"{wording} That is all of them.", **cut).written_by == "grammar"


@pytest.mark.parametrize("style", ["caption", "answer"])
@pytest.mark.parametrize(
    ("sql", "result", "is_whole"),
    [
        ("SELECT flag FROM ships", {}, True),
        ("SELECT flag FROM ships LIMIT 9", {}, True),
        ("SELECT flag FROM ships", {"row_count": 40}, False),
        ("SELECT flag FROM ships", {"truncated": True}, False),
        ("SELECT flag FROM ships LIMIT 2", {}, False),
        ("SELECT flag FROM ships LIMIT 9", {"rows": None}, False),
        ("SELECT flag FROM ships ORDER BY crew DESC LIMIT 2", {}, True),
        ("SELECT flag FROM ships ORDER BY crew DESC LIMIT 1", {"rows": [("Peru",)]}, True),
    ],
)
def test_set_phrases_are_said_only_of_whole_results(sql, result, is_whole, style):
    wordings = Wordings(prepare(sql, **{"rows": [("Malta",), ("Peru",)], **result}))
    prompt = prompt_for(wordings, style)
    house = HouseStyle(style, True, ["Unabridged:"], ["The list is exhaustive."])
    wording = f"Unabridged: {prompt.wording} The list is exhaustive."
    text = choose([[Candidate(wording, -1.0)]], Gate(prompt, wordings, style, house)).traced()[0]
    assert ("Unabridged" in text, "exhaustive" in text) == (is_whole, is_whole)


def test_a_single_thing_takes_is(proposing):
    sql, rows = "SELECT flag, max(crew) FROM ships GROUP BY flag", [("Malta", 5), ("Peru", 7)]
    description = proposing(sql, "Here are the max crew of the ships for each flag.", rows=rows)
    assert description.text == "Here is the max crew of the ships for each flag."


def test_a_response_does_not_open_in_lower_case(proposing):
    sql, wording = "SELECT cargo FROM ships WHERE id = 7", "Oslo is the cargo of the ship with ID 41."
    assert proposing(sql, wording, rows=[("Coal",)]).written_by == "model"
    assert proposing(sql, wording, rows=[("coal",)]).written_by == "grammar"
