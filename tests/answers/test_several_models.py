"""Sets from several models of different kinds, with the shipped ranker."""

import pytest

import otherwords as ow
from otherwords.answers.learning.ablation import ablate
from otherwords.answers.rows import make_row
from otherwords.translator import Candidate, Translator

PROMPT, REFERENCE = "We bought a zorble today.", "Nós compramos um zorbo hoje."
LISTED = ["Nós compramos um zorbel hoje.", "Compramos um zorbel hoje.", "Hoje compramos um zorbel."]


class Listing(Translator):
    def __init__(self, texts, source="en", target="pt"):
        self.texts, self.source, self.target, self.asked = texts, source, target, []

    def nbest(self, sentences, n=1):
        self.asked += sentences
        found = [Candidate(text, -1.0 - at, {"logp": -1.0 - at}) for at, text in enumerate(self.texts[:n])]
        return [found for _ in sentences]


class Scoring(Listing):
    """It likes every sentence that lacks the word `disliked`."""

    def __init__(self, texts, disliked="?", **languages):
        super().__init__(texts, **languages)
        self.disliked, self.scored = disliked, []

    def score(self, sentences, translations):
        pairs = list(zip(sentences, translations, strict=True))
        self.scored += pairs
        return [-2.0 - 12 * (self.disliked in " ".join(pair)) for pair in pairs]


def confidence(found, text):
    return getattr(found.find(text), "confidence", 0)


def test_a_word_that_systems_agree_on_joins_the_references_variants():
    found = ow.answer_set(PROMPT, REFERENCE, models=[Scoring(LISTED), Listing(LISTED[:2])])
    assert {"Compramos um zorbo hoje.", *LISTED[:2]} <= set(found.texts())
    assert "zorbel" not in " ".join(ow.answer_set(PROMPT, REFERENCE).texts())


def test_systems_with_one_name_are_told_apart():
    found = ow.answer_set(PROMPT, models=[Listing(LISTED), Listing(LISTED)])
    assert found.find(LISTED[0]).sources[:2] == ("Listing", "Listing 2")


def test_a_forward_score_moves_confidence():
    def judged(disliked):
        found = ow.answer_set(PROMPT, models=[Listing([REFERENCE, *LISTED]), Scoring([REFERENCE], disliked)])
        return confidence(found, LISTED[0])

    assert judged("?") > judged("zorbel") + 0.05


def test_a_reverse_model_scores_the_prompt_given_each_answer_and_translates_nothing():
    reverse = Scoring([], source="pt", target="en")
    assert ow.answer_set(PROMPT, REFERENCE, models=[reverse]).accepted[0] == REFERENCE
    assert ((REFERENCE, PROMPT) in reverse.scored, reverse.asked) == (True, [])


def test_a_paraphraser_is_given_the_reference_or_else_the_best_translation():
    paraphraser = Listing(LISTED, source="pt")
    ow.answer_set(PROMPT, REFERENCE, models=[paraphraser])
    ow.answer_set(PROMPT, models=[paraphraser, Listing(LISTED)])
    assert paraphraser.asked == [REFERENCE, LISTED[0]]


def test_a_paraphrasers_word_alone_is_never_accepted():
    found = ow.answer_set(PROMPT, REFERENCE, models=[Listing(LISTED, source="pt")])
    assert "zorbel" not in " ".join(found.accepted)


@pytest.mark.parametrize("limit", [{"keep": "zorbo"}, {"wrong": LISTED[0]}])
def test_limits_bind_borrowed_words(limit):
    found = ow.answer_set(PROMPT, REFERENCE, models=[Scoring(LISTED), Listing(LISTED)], **limit)
    assert LISTED[0] not in found.texts()


def test_a_wrong_answer_that_a_system_listed_still_warns_of_its_like():
    assert "Vivo no Brasil." in ow.answer_set("I live in Brazil.")
    found = ow.answer_set("I live in Brazil.", wrong="Eu vivo no Brasil.")
    assert ("Moro no Brasil." in found, "Vivo no Brasil." in found) == (True, False)


def test_a_rare_name_that_a_model_copied_is_left_for_review():
    found = ow.answer_set("My parents live in Zorbia.")
    assert ("Meus pais moram em Zorbia." in found.texts(), found.accepted) == (True, [])


def test_borrowing_can_be_turned_off():
    found = ow.answer_set(PROMPT, REFERENCE, models=[Scoring(LISTED), Listing(LISTED)], without="borrowed")
    assert not any("borrowed" in choice for answer in found for choice in answer.choices)


def test_a_reverse_model_that_cannot_score_is_refused():
    with pytest.raises(ow.InputError, match="translates from pt to en"):
        ow.answer_set(PROMPT, REFERENCE, models=[Listing(LISTED, source="pt", target="en")])


@pytest.mark.parametrize("texts", [[""], ["..."], ["x " * 700], ["* ^ $ [a/b]"]])
def test_a_models_odd_output_leaves_the_reference(texts):
    assert ow.answer_set(PROMPT, REFERENCE, models=[Scoring(texts)]).accepted[0] == REFERENCE


def test_the_ablation_ends_with_the_whole_system_and_asks_nothing_twice():
    rows, models = [make_row(PROMPT)], [Scoring(LISTED), Listing([REFERENCE])]
    steps = dict(ablate(rows, models))
    assert (models[0].asked, len(set(models[0].scored))) == ([PROMPT], len(models[0].scored))
    assert [*steps][-1] == "+ forward scores"
    assert set(steps["The first system's list alone"][0].texts()) <= set(LISTED)
    assert steps["+ forward scores"] == [ow.answer_set(PROMPT, models=models)]


def test_a_prompt_that_is_not_text_is_refused():
    with pytest.raises(ow.InputError, match="the prompt is None"):
        ow.answer_set(None)
