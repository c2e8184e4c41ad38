"""Training on an invented language whose variations are known."""

import json
from itertools import product

import numpy as np
import pytest

import otherwords as ow
from otherwords.answers import train_answers
from otherwords.answers.learning.examples import Example, read_examples
from otherwords.answers.learning.fitting import Fitting
from otherwords.answers.learning.mining import mine_rules
from otherwords.answers.learning.paraphrases import pivot_rules, thesaurus_rules
from otherwords.answers.ranker import Ranker
from otherwords.files.staple import WeightedSet, write_staple
from otherwords.training.phrase.train import Settings, train_phrase
from otherwords.translator import Candidate, Translator

LANGUAGE = "qaa"


def invented_sets(n, seed=0):
    """`mi` is optional, `-ta` may be `-tan`, and `bon` may be `bel` only where the prompt says "pretty"."""
    rng = np.random.default_rng(seed)
    for index in range(n):
        verb, noun = ("".join(rng.choice(list("kpslrv"), 3)) + vowel for vowel in "eo")
        sense = ["good", "pretty"][index % 2]
        slots = ["mi", ""], [f"{verb}ta", f"{verb}tan"], [noun], ["bon", "bel"][: 1 + index % 2]
        texts = [" ".join(filter(None, choice)) + "." for choice in product(*slots)]
        weighted = [(text, 1 / (rank + 1)) for rank, text in enumerate(texts)]
        yield WeightedSet(f"p{index}", f"I {verb}s the {sense} {noun}x.", weighted, weighted=True)


def write(path, sets):
    with path.open("w") as stream:
        write_staple(sets, stream)
    return path


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    sets, dev = write(folder / "sets.txt", invented_sets(130)), write(folder / "dev.txt", invented_sets(10))
    return folder / "model", train_answers([sets], folder / "model", target=LANGUAGE, dev=dev, threads=1)


def build(model, prompt, **options):
    return ow.answer_set(
        prompt, "Mi zuta fifo bon.", target=LANGUAGE, models=[model], language_check=False, **options
    )


def test_learned_rules_reach_new_words_and_heed_the_prompt(trained):
    plain = {"Mi zuta fifo bon.", "Zuta fifo bon.", "Mi zutan fifo bon.", "Zutan fifo bon."}
    assert set(build(trained[0], "I zus the good fifox.").accepted) == plain
    assert "Mi zuta fifo bel." in build(trained[0], "I zus the pretty fifox.")


def test_learned_rules_obey_keep_and_without(trained):
    assert build(trained[0], "I zus the good fifox.", keep="zuta").accepted == [
        "Mi zuta fifo bon.",
        "Zuta fifo bon.",
    ]
    assert len(build(trained[0], "I zus the good fifox.", without="learned")) == 1


def test_figures_are_held_out_and_dev_prompts_are_not_trained_on(trained):
    figures = trained[1]
    assert (figures["the heaviest answer"].prompts, figures["the heaviest answer (--dev)"].prompts) == (
        120,
        10,
    )
    assert (
        figures["the heaviest answer (--dev)"].weighted_f1
        > 0.9
        > 0.7
        > figures["the heaviest answer"].references_f1
    )


def test_variations_that_never_recur_earn_no_credit(tmp_path):
    """Any leak of a prompt into its own rules or rates would show here as a gain."""
    sets = [
        WeightedSet(f"p{n}", f"Word{n}.", [(f"ka {n}a{n}.", 0.6), (f"ka {n}b{n}x{n}.", 0.4)], weighted=True)
        for n in range(100, 250)
    ]
    figures = train_answers(
        [write(tmp_path / "sets.txt", sets)], tmp_path / "model", target=LANGUAGE, threads=1
    )
    assert figures["the heaviest answer"].weighted_f1 <= figures["the heaviest answer"].references_f1
    assert Ranker.load(tmp_path / "model").accept_from > 1


def test_a_rule_that_often_fires_and_is_never_likely_is_dropped(tmp_path):
    sets = list(invented_sets(90))
    for each in sets[::10]:
        each.translations.append((each.translations[0][0].replace("mi ", "yo "), 0.01))
    assert ("mi", "yo") in [
        rule[:2] for rule in mine_rules([Example.of(s.prompt, s.translations) for s in sets]).rules
    ]
    train_answers([write(tmp_path / "sets.txt", sets)], tmp_path / "model", target=LANGUAGE, threads=1)
    learned = (tmp_path / "model/learned.rules").read_text()
    assert ('"mi" > "yo"' in learned, '"mi" > ""' in learned) == (False, True)


def test_without_mining_no_rule_is_learned(cli, tmp_path):
    sets = write(tmp_path / "sets.txt", invented_sets(6))
    assert (
        cli("train", "answers", "-i", sets, "--to", LANGUAGE, "--no-mining", "-o", tmp_path / "m").code == 0
    )
    assert "swap" not in (tmp_path / "m/learned.rules").read_text()


def test_two_edits_side_by_side_are_not_learned_as_one():
    texts = ["a b", "x b", "a y", "x y", "um gato", "uma gata"]
    examples = [
        Example.of("one", [(t, 1) for t in texts[:4]]),
        Example.of("two", [(t, 1) for t in texts[4:]]),
    ]
    learned = {(rule.before, rule.after) for rule in mine_rules(examples).rules}
    assert learned == {
        ("a", "x"),
        ("x", "a"),
        ("b", "y"),
        ("y", "b"),
        ("um gato", "uma gata"),
        ("uma gata", "um gato"),
    }


def test_free_word_order_is_learned_as_moves():
    examples = [Example.of(f"p{n}", [(f"a{n} b{n} c{n}", 2), (f"c{n} a{n} b{n}", 1)]) for n in range(10)]
    assert {(move.first, move.second) for move in mine_rules(examples).moves} == {(2, 1), (1, 2)}


def reviewed(tmp_path, target="pt"):
    statuses = {"Um gato.": "accept", "Um bichano.": "accept", "Um felino.": "review", "Um rato.": "reject"}
    answers = [
        {"text": t, "weight": 0.25, "confidence": 0.5, "status": s, "sources": []}
        for t, s in statuses.items()
    ]
    record = {"version": 1, "id": "cat", "prompt": "A cat.", "from": "en", "to": target, "answers": answers}
    (tmp_path / "sets.jsonl").write_text(json.dumps(record) + "\n")
    return tmp_path / "sets.jsonl"


def test_reviewed_sets_give_right_wrong_and_undecided_answers(tmp_path):
    [example] = read_examples([reviewed(tmp_path)], "en", "pt")
    assert (example.weights, example.undecided) == ({"um gato": 0.5, "um bichano": 0.5}, {"um felino"})


def test_a_few_portuguese_sets_keep_what_the_package_knows(cli, tmp_path):
    run = cli("train", "answers", "-i", reviewed(tmp_path), "-o", tmp_path / "model", "--format", "json")
    assert (run.code, json.loads(run.out)["the heaviest answer"]["prompts"]) == (0, 1)
    arguments = "We are going to buy the house.", "Nós vamos comprar a casa."
    assert ow.answer_set(*arguments, models=tmp_path / "model").accepted == ow.answer_set(*arguments).accepted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no prompt has two right answers"),
        ("p|Hi\noi|1\n", "no prompt has two"),
        ("hello\toi\n", "sets.txt:1"),
    ],
)
def test_unusable_data_is_refused_and_leaves_nothing(cli, tmp_path, text, message):
    (tmp_path / "sets.txt").write_text(text)
    run = cli("train", "answers", "-i", tmp_path / "sets.txt", "-o", tmp_path / "model")
    assert (run.code, message in run.err, (tmp_path / "model").exists()) == (2, True, False)


def test_other_languages_are_refused_with_the_fix(cli, tmp_path, trained):
    assert "--to hu" in cli("train", "answers", "-i", reviewed(tmp_path, "hu"), "-o", tmp_path / "model").err
    assert f"--to {LANGUAGE}" in cli("answers", "A cat.", "-r", "Um gato.", "--model", trained[0]).err


def test_a_thesaurus_gives_known_words_first(tmp_path):
    (tmp_path / "words.tsv").write_text("Alto\televado\t(antigo) sumo\nbelo\tformoso\tlindo\n\nsó\n")
    rules = thesaurus_rules(tmp_path / "words.tsv", ["Um belo dia.", "Que lindo!"])
    assert [(rule.before, rule.after) for rule in rules] == [
        ("belo", "lindo"),
        ("belo", "formoso"),
        ("alto", "elevado"),
    ]


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_each_format_still_opens(stored, version):
    assert "Zutan fifo bon." in build(stored / f"answers-{version}", "I zus the good fifox.")


class Glosser(Translator):
    """It translates the invented prompts, but prefers a wrong adjective, as only its `score` admits."""

    source, target, name = "en", LANGUAGE, "glosser"

    def nbest(self, sentences, n=1):
        words = (sentence[:-1].split() for sentence in sentences)
        return [
            [
                Candidate(f"mi {verb[:-1]}ta {noun[:-1]} {word}.", -at)
                for at, word in enumerate(["mal", "bon"])
            ]
            for _, verb, _, _, noun in words
        ]

    def score(self, sentences, translations):
        return [-1.0 - 5 * ("mal" in text) for text in translations]


def test_a_model_of_format_1_ranks_a_translators_list_as_it_did(stored):
    found = ow.answer_set("I zus the good fifox.", target=LANGUAGE, models=[stored / "answers-1", Glosser()])
    assert {answer.text: round(answer.confidence, 3) for answer in found} == {
        "mi zutan fifo mal.": 0.826,
        "mi zuta fifo mal.": 0.563,
        "zuta fifo mal.": 0.826,
        "zutan fifo mal.": 0.826,
    }


def with_glosser(folder):
    sets = list(invented_sets(120))
    seen, unseen = write(folder / "seen.txt", sets[:30]), write(folder / "unseen.txt", sets[30:])
    return train_answers(
        [seen], folder / "model", target=LANGUAGE, models=[Glosser()], unseen=unseen, threads=1
    )


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calibrated")
    return folder / "model", with_glosser(folder)


def test_models_are_calibrated_on_the_unseen_sets_alone(calibrated):
    model, figures = calibrated
    assert (figures["the heaviest answer"].prompts, figures["all models"].prompts) == (120, 90)
    found = ow.answer_set("I zus the good fifox.", target=LANGUAGE, models=[model, Glosser()])
    assert ("mi zuta fifo bon." in found.texts(), "mal" in " ".join(found.texts())) == (True, False)


def test_unseen_sets_that_repeat_the_others_are_refused(tmp_path):
    seen, unseen = (write(tmp_path / name, invented_sets(5)) for name in ("seen.txt", "newer.txt"))
    with pytest.raises(ow.InputError, match="no prompt that -i and --dev lack"):
        train_answers([seen], tmp_path / "model", target=LANGUAGE, models=[Glosser()], unseen=unseen)


def test_a_killed_run_resumes_and_ends_with_the_same_model(calibrated, tmp_path, monkeypatch):
    def kill(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Fitting, "fit_advised_seeds", kill)
        with_glosser(tmp_path)
    assert not (tmp_path / "model").exists()
    monkeypatch.setattr(Fitting, "fit_changes", kill)
    assert with_glosser(tmp_path) == calibrated[1]
    assert (tmp_path / "model/model.json").read_text() == (calibrated[0] / "model.json").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "seen.txt", "unseen.txt"]


def test_other_sets_do_not_resume_a_killed_run(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO")
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Fitting, "fit_candidates", None)
        train_answers([write(tmp_path / "sets.txt", invented_sets(8))], tmp_path / "model", target=LANGUAGE)
    train_answers([write(tmp_path / "sets.txt", invented_sets(9))], tmp_path / "model", target=LANGUAGE)
    assert "Resuming" not in caplog.text


def test_pivoting_pairs_the_translations_of_a_phrase(tmp_path):
    nouns = {"car": ["carro", "automóvel"], "house": ["casa"], "dog": ["cão"], "book": ["livro"]}
    verbs = {"see": "vejo", "want": "quero", "have": "tenho", "sell": "vendo", "buy": "compro"}
    lines = [f"{v} {n}\t{verbs[v]} {word}\n" for v, n in product(verbs, nouns) for word in nouns[n]]
    (tmp_path / "pairs.tsv").write_text("".join(lines))
    train_phrase([str(tmp_path / "pairs.tsv")], tmp_path / "phrase", settings=Settings(rounds=0), threads=1)
    rules = {(r.before, r.after): r.prompt_words for r in pivot_rules(tmp_path / "phrase", "en", "pt")}
    assert rules == {("carro", "automóvel"): ("car",), ("automóvel", "carro"): ("car",)}
    with pytest.raises(ow.InputError, match="knows the answers"):
        train_answers([tmp_path / "pairs.tsv"], tmp_path / "model", pivots=[tmp_path / "phrase"])
