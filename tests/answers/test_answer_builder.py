import subprocess
import sys

import pytest

import otherwords as ow
from otherwords.answers import AnswerBuilder
from otherwords.answers.keys import answer_key
from otherwords.answers.rows import make_row
from otherwords.answers.variation import load_pack
from otherwords.translator import Candidate, Translator

CAT, GATO = "I have a cat.", "Eu tenho um gato."


class Fixed(Translator):
    source, target = "en", "pt"

    def __init__(self, *texts, **features):
        self.candidates = [Candidate(text, -rank, features) for rank, text in enumerate(texts)]

    def nbest(self, sentences, n=1):
        return [self.candidates[:n] for _ in sentences]


def words(found):
    return {word for text in found.texts() for word in answer_key(text).split()}


def test_a_reference_comes_first_and_its_variants_say_why():
    found = ow.answer_set(CAT, [GATO])
    assert (found[0].text, found[0].status, found[0].confidence, found[0].sources) == (
        GATO,
        "accept",
        1,
        ("reference",),
    )
    dropped = found.find("Tenho um gato.")
    assert (dropped.text, dropped.status, dropped.choices) == (
        "Tenho um gato.",
        "accept",
        ("subject: drop eu",),
    )
    assert "rules" in dropped.sources
    assert sum(answer.weight for answer in found) == pytest.approx(1)
    assert len({answer_key(answer.text) for answer in found}) == len(found)


def test_every_reference_is_accepted_however_many_or_odd():
    references = [f"Eu tenho {n} gatos." for n in range(60)] + ["Gato gato gato."]
    assert ow.answer_set("I have cats.", references).accepted[:61] == references


def test_accepted_answers_are_the_most_confident():
    found = ow.answer_set(CAT, GATO, without="synonym")
    accepted, to_review = ([a.confidence for a in found if a.status == s] for s in ("accept", "review"))
    assert len(accepted) > 1
    assert min(accepted) > max(to_review)
    assert min(accepted) >= 0.8


def test_a_lone_outside_translation_is_varied_but_not_accepted():
    found = ow.answer_set(CAT, translations=[GATO])
    assert {GATO, "Tenho um gato."} <= set(found.texts("review"))
    assert found.accepted == []


def test_agreement_between_systems_raises_confidence():
    first = Fixed(GATO, "Eu tenho um rato.")
    agreed = ow.answer_set(CAT, models=[first, Fixed("Tenho um gato.", GATO)]).find(GATO)
    disputed = ow.answer_set(CAT, models=[first, Fixed("Meu bicho mia.", "Há um bicho.")]).find(GATO)
    assert agreed.confidence > disputed.confidence + 0.1
    assert agreed.sources[0] == "Fixed"


def test_one_system_given_twice_does_not_agree_with_itself():
    model = Fixed(GATO)
    assert ow.answer_set(CAT, models=[model, model]) == ow.answer_set(CAT, models=[model])


def test_a_translation_that_its_model_gave_up_on_is_not_accepted():
    assert ow.answer_set(CAT, models=Fixed(GATO, logp=-0.01, broken=1)).accepted == []


FUTURE = ["Eu vou falar amanhã.", "Vou falar amanhã.", "Eu falarei amanhã."]


@pytest.mark.parametrize("limit", [{"keep": "falarei"}, {"without": "tense"}])
def test_limits_bind_rules_files_and_translators(limit):
    given = {"translations": FUTURE, "models": [Fixed(*FUTURE)]}
    assert "vou" in words(ow.answer_set("I will speak tomorrow.", FUTURE[2], **given))
    found = ow.answer_set("I will speak tomorrow.", FUTURE[2], **given, **limit)
    assert "vou" not in words(found)
    assert "Falarei amanhã." in found


def test_keep_picks_the_variants_of_a_translation_that_lacks_the_word():
    found = ow.answer_set("I will speak tomorrow.", translations=FUTURE[:1], keep="falarei")
    assert found.texts()
    assert all("falarei" in answer_key(text) for text in found.texts())


def test_a_translation_of_the_other_variety_is_converted():
    found = ow.answer_set("The train is big.", translations=["O trem é grande."], target="pt-PT")
    assert "comboio" in words(found)
    assert not any(map(load_pack("pt-PT").wrong_variety, found.texts()))


def test_a_wrong_answer_is_rejected_and_its_change_is_no_longer_accepted():
    arguments = "I am going to buy the car.", "Eu vou comprar o carro."
    assert any("eu" not in answer_key(text).split() for text in ow.answer_set(*arguments).accepted[1:])
    found = ow.answer_set(*arguments, wrong="vou comprar o carro", translations=["Vou comprar o carro."])
    assert (found.find("Vou comprar o carro.").status, found.find("Vou comprar o carro.").weight) == (
        "reject",
        0,
    )
    assert all("eu" in answer_key(text).split() for text in found.accepted)


@pytest.mark.parametrize(("prior", "status"), [("", "accept"), ("0.6", "review")])
def test_an_authors_rule_is_as_likely_as_they_say(tmp_path, prior, status):
    (tmp_path / "own.rules").write_text(f'swap "gato" > "miau" {prior}\n')
    assert ow.answer_set(CAT, GATO, rules=tmp_path / "own.rules").find("Eu tenho um miau.").status == status


def test_without_calibration_only_references_are_accepted_and_it_is_said_once(tmp_path, caplog):
    (tmp_path / "own.rules").write_text('swap "auto" > "wagen"\n')
    builder = AnswerBuilder("en", "de", rules=[tmp_path / "own.rules"])
    for _ in range(2):
        [found] = builder.build([make_row("My car.", "Mein Auto.")])
    assert (found.accepted, found.find("Mein Wagen.").status) == (["Mein Auto."], "review")
    assert caplog.text.count("only references are accepted") == 1


def test_a_language_with_no_pack_says_so(caplog):
    assert AnswerBuilder("en", "fi").build([make_row("A cat.", "Kissa.")]).__next__().texts() == ["Kissa."]
    assert "no language pack for fi" in caplog.text


def test_a_prompt_alone_needs_a_model_for_its_language():
    with pytest.raises(ow.InputError, match="Give a reference, --translations or --model"):
        ow.answer_set("A cat.", target="fi")


def test_a_model_for_other_languages_is_refused():
    with pytest.raises(ow.InputError, match="translates from en to pt"):
        ow.answer_set("A cat.", target="fi", models=[Fixed(GATO)])


def test_a_set_does_not_depend_on_its_neighbours():
    rows = [make_row(CAT, GATO), make_row("She is happy.", translations={"file": ["Ela está feliz."]})]
    builder = AnswerBuilder()
    assert list(builder.build(rows)) == [next(builder.build([row])) for row in rows]


def test_the_reference_path_loads_no_heavy_library():
    script = (
        f"import sys, otherwords; otherwords.answer_set({CAT!r}, {GATO!r}); "
        "print(*{'numba', 'lightgbm', 'ctranslate2', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_prompt_alone_goes_to_the_built_in_model():
    assert "builtin" in ow.answer_set(CAT).find(GATO).sources
    assert all("builtin" not in answer.sources for answer in ow.answer_set(CAT, GATO))


def test_european_forms_are_trusted_when_asked_for():
    def confidence(target):
        found = ow.answer_set("The train is big.", "O trem é grande.", target=target)
        return getattr(found.find("O comboio é grande."), "confidence", 0)

    assert confidence("pt-PT") > 0.8 > confidence("pt-BR")


def test_a_further_change_never_raises_confidence():
    found = ow.answer_set(CAT, GATO)
    pairs = [(part, whole) for part in found for whole in found if set(part.choices) < set(whole.choices)]
    assert any(part.choices for part, _ in pairs)
    assert all(part.confidence >= whole.confidence for part, whole in pairs)
