import shutil
from dataclasses import replace

import pytest

from otherwords.answers import Answer, AnswerSet, read_sets, write_sets
from otherwords.answers.decisions import actions
from otherwords.answers.decisions.book import Book
from otherwords.answers.learning.examples import read_examples
from otherwords.errors import InputError

POSSUO, NO_ARTICLE = "synonym: tenho → possuo", "article: drop um"


@pytest.fixture
def book(stored, tmp_path):
    return Book(shutil.copy(stored / "reviewed-1.jsonl", tmp_path / "sets.jsonl"))


def do(book, action, *arguments, id="cat"):
    book.write([(id, action(book, id, *arguments))])
    book.refresh()
    assert Book(book.path)[id] == book[id]
    return book[id]


def rebuilt(book, *sets):
    write_sets(sets, book.path)
    return list(read_sets(book.path))


def test_version_1_opens(stored):
    [cat] = read_sets(stored / "reviewed-1.jsonl")
    assert cat.accepted == ["Eu tenho um gato.", "Tenho um gato.", "Eu tenho uma gata."]
    assert cat.texts("reject") == ["Eu tenho gato.", "Eu possuo gato."]
    assert cat.texts("review") == ["Eu possuo um gato.", "Possuo um gato.", "Tenho um gatinho."]
    assert max(cat, key=lambda answer: answer.weight).text == "Tenho um gato."
    assert sum(answer.weight for answer in cat) == pytest.approx(1)


def test_training_reads_the_decisions(stored):
    [example] = read_examples([stored / "reviewed-1.jsonl"], "en", "pt")
    assert "eu tenho uma gata" in example.weights
    assert "eu tenho gato" not in {*example.weights, *example.undecided}


def test_a_choice_accepts_only_answers_whose_other_choices_stand(book):
    assert do(book, actions.decide_choice, POSSUO, "accept").texts("review") == [
        "Eu tenho gato.",
        "Eu possuo gato.",
    ]
    assert do(book, actions.decide_choice, NO_ARTICLE, "reject").texts("review") == []
    assert "Eu possuo gato." not in do(book, actions.decide_choice, POSSUO, "accept")
    assert len(do(book, actions.decide_choice, NO_ARTICLE, "accept").accepted) == 6


def test_a_choice_spares_a_rejected_answer_and_the_offspring_of_a_rejected_reference(book):
    do(book, actions.decide, ["Possuo um gato."], "reject")
    assert "Possuo um gato." not in do(book, actions.decide_choice, POSSUO, "accept")
    do(book, actions.decide, ["Eu tenho um gato."], "reject")
    assert "Eu tenho gato." not in do(book, actions.decide_choice, NO_ARTICLE, "accept")


def test_translations_are_folded_by_their_differences(book):
    texts = "Ela tem um carro.", "Ela tem um automóvel.", "Tem um automóvel."
    answers = tuple(Answer(text, 0.3, 0.5, "review", ("builtin",)) for text in texts)
    rebuilt(book, AnswerSet("car", "She has a car.", "en", "pt", answers))
    car = do(Book(book.path), actions.decide_choice, "wording: carro → automóvel", "reject", id="car")
    assert car.texts("reject") == list(texts[1:])


def test_add_edit_confirm_and_undo(book):
    before = book["cat"]
    assert "tenho uma gata" in do(book, actions.add, "[Eu/] tenho uma gata.")
    assert "tenho um gato" not in do(book, actions.add, "Tenho um gatinho.", "Tenho um gato.")
    assert "Tenho um gatinho!" in do(book, actions.add, "Tenho um gatinho!", "Tenho um gatinho.").accepted
    assert len(do(book, actions.confirm).texts("review")) == 4 and not actions.unseen(book, "cat")
    written = book.journal.path.read_bytes()
    for _ in range(4):
        book.undo()
        book.refresh()
    assert book["cat"] == before and book.journal.path.read_bytes().startswith(written)
    with pytest.raises(InputError, match="nothing to undo"):
        book.undo()


def test_decisions_follow_their_prompt_through_a_changed_course(book, caplog):
    cat = book.built["cat"]
    do(book, actions.decide, ["Tenho um gato."], "reject")
    do(book, actions.add, "Tenho uma gata.")
    dog = AnswerSet("cat", "I have a dog.", "en", "pt", (Answer("Tenho um cão.", sources=("reference",)),))
    same_id, renumbered = rebuilt(book, dog, replace(cat, id="2"))
    assert same_id == dog and renumbered.accepted == ["Eu tenho um gato.", "Tenho uma gata."]
    [reworded] = rebuilt(book, replace(cat, prompt="I've got a cat."))
    assert reworded.accepted == ["Eu tenho um gato."] and reworded.find("tenho uma gata").status == "review"
    [forbidding] = rebuilt(book, replace(cat, columns={"keep": ["gato"]}))
    assert forbidding.accepted == ["Eu tenho um gato."]
    [spanish] = rebuilt(book, replace(cat, target="es"))
    assert spanish.answers == cat.answers and "kept but not applied" in caplog.text
    assert "Tenho uma gata." in rebuilt(book, cat)[0]


def test_answers_accepted_together_do_not_outlive_their_reference(book):
    cat = book.built["cat"]
    do(book, actions.decide_choice, POSSUO, "accept")
    do(book, actions.add, "Tenho um bichano.")
    accepted = do(book, actions.confirm).accepted
    mended = Answer("Eu tenho uma gata.", sources=("reference",))
    [other] = rebuilt(book, replace(cat, answers=(mended,)))
    assert other.accepted == [mended.text, "Tenho um bichano."]
    assert {"Tenho um gato.", "Possuo um gato."} <= {a.text for a in actions.unseen(Book(book.path), "cat")}
    [drill] = rebuilt(book, replace(cat, answers=cat.answers[:2], columns={"without": ["synonym"]}))
    assert drill.accepted == ["Eu tenho um gato.", "Tenho um gato.", "Tenho um bichano."]
    [wider] = rebuilt(book, replace(cat, answers=(cat[0], mended)))
    assert set(wider.accepted) == {*accepted, mended.text}


def test_a_new_reference_outranks_an_earlier_decision_but_an_old_one_does_not(book):
    cat = book.built["cat"]
    do(book, actions.decide, ["Eu tenho um gato.", "Tenho um gato."], "reject")
    do(book, actions.decide_choice, NO_ARTICLE, "reject")
    do(book, actions.confirm)
    [after] = rebuilt(book, replace(cat, answers=tuple(Answer(a.text, sources=("reference",)) for a in cat)))
    assert after.accepted == cat.texts()[1:]
    assert "Tenho um gato." not in do(Book(book.path), actions.decide, ["Tenho um gato."], "reject")


def test_a_rebuild_keeps_the_file_and_cannot_replace_it(cli, book, tmp_path):
    do(book, actions.decide, ["Tenho um gato."], "reject")
    written, course = (
        book.journal.path.read_bytes(),
        "prompt,reference\nHi!,Oi!\nI have a cat.,Eu tenho um gato.\n",
    )
    assert cli("answers", "-o", book.path, stdin=course).code == 0
    assert cli("answers", "-o", book.journal.path, stdin=course).code == 2
    assert book.journal.path.read_bytes() == written
    assert cli("grade", book.path, "--id", "I have a cat.", "Tenho um gato.").out.startswith("wrong")


def test_a_kill_at_any_byte_loses_only_the_unfinished_record(book):
    do(book, actions.decide, ["Tenho um gato."], "reject")
    saved = book.journal.path.read_bytes()
    do(book, actions.add, "Ó gato é")
    whole = book.journal.path.read_bytes()
    for cut in [*range(len(saved), len(saved) + 15), *range(len(whole) - 30, len(whole))]:
        book.journal.path.write_bytes(whole[:cut])
        cat = do(Book(book.path), actions.add, "Tenho uma gata.")
        assert "Tenho uma gata." in cat and "Tenho um gato." not in cat
        assert ("Ó gato é" in cat) == (cut == len(whole) - 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"version": 2}', "Upgrade"),
        ('{"version": 1, "action": "decide"}', "not a decision"),
        ("<<<<<<<", "JSON"),
    ],
)
def test_damage_is_never_passed_over(book, line, message):
    book.journal.path.write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"decisions.jsonl:2: .*{message}"):
        Book(book.path)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_decisions_saved_with_other_line_ends_still_apply(book, line_end):
    do(book, actions.decide, ["Tenho um gato."], "reject")
    do(book, actions.add, "Tenho um bichano.")
    book.journal.path.write_bytes(book.journal.path.read_bytes().replace(b"\n", line_end))
    cat = do(Book(book.path), actions.add, "Tenho uma gata.")
    assert "Tenho um bichano." in cat and "Tenho uma gata." in cat and "Tenho um gato." not in cat


def test_a_rebuild_says_at_once_which_decisions_have_lost_their_prompt(cli, book):
    do(book, actions.add, "Tenho um bichano.")
    run = cli("answers", "-o", book.path, stdin="prompt,reference\nHi!,Oi!\n")
    assert "1 prompt that the sets no longer have, such as 'I have a cat.'" in run.err
    assert "holds decisions" in cli("export", book.journal.path, "--as", "csv").err
