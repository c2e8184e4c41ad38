import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.neural.casing import mark_case, restore_case
from otherwords.neural.codec import SubwordCodec
from otherwords.neural.engine import Hypothesis
from otherwords.neural.folder import open_folder, read_codec
from otherwords.neural.spans import PLACEHOLDERS, WordCounts
from otherwords.neural.translator import Cutting, NeuralTranslator
from otherwords.text.sentences import split_sentences
from otherwords.text.subwords import END, Subwords
from otherwords.training.neural.copying import teach_copying

ODD = st.lists(
    st.sampled_from(
        [*"|[]<&😀猫▁\ue000\ue010_.,", "|||", "<s>", "12", "3.5", "Zoë", "the", "cat", " ", " ", " "]
    ),
    max_size=25,
).map("".join)


@pytest.fixture(scope="module")
def codec():
    return read_codec(open_folder("builtin"))


class Scripted:
    """An engine whose one hypothesis is a function of the source."""

    def __init__(self, function):
        self.function = function

    def search(self, sources, beam):
        outputs = map(self.function, sources)
        return [[] if ids is None else [Hypothesis(list(ids), -1.0)] for ids in outputs]


def translator(codec, function):
    return NeuralTranslator("en", "pt", codec, Scripted(function), Cutting(20, {"mr"}), 1)


def test_a_vocabulary_larger_than_the_corpus_allows_is_shrunk():
    assert len(Subwords.learn(["a b", "b a"], 32000)) < 300


def test_a_vocabulary_smaller_than_the_alphabet_is_grown():
    assert Subwords.learn(["".join(map(chr, range(0x4E00, 0x4F00)))], 10).can_spell("丁")


def test_special_tokens_are_ordinary_words():
    subwords = Subwords.learn(["<s> </s> <unk> <pad>"], 300)
    assert min(subwords.encode("<s> </s> <unk>")) > END


@pytest.mark.parametrize("text", ["Vi Ana na ONU.", '"Olá", disse Rui.', "3 gatos de Évora", "É você? Sim."])
def test_case_is_restored(text):
    assert restore_case(mark_case(text), "A sentence.") == text


@given(st.text(' .!?aB"1'))
def test_sentences_add_up_to_the_line(line):
    assert "".join(split_sentences(line)) == line


@given(ODD)
def test_a_network_that_echoes_gives_the_text_back(codec, text):
    assert "".join(translator(codec, list).translate([text])[0].split()) == "".join(text.split())


@given(ODD)
def test_nothing_to_copy_is_lost_by_a_network_that_ignores_it(codec, text):
    (output,) = translator(codec, lambda _: codec.subwords.encode("oi")).translate([text])
    for kept in ("|", "[", "<", "&", "😀", "12", "3.5"):
        assert output.count(kept) == text.count(kept)


def test_a_piece_that_never_ends_is_halved_and_then_copied(codec):
    (best,) = translator(codec, lambda _: None).nbest(["the cat sleeps here"])[0]
    assert (best.text, best.features["broken"]) == ("the cat sleeps here", 1)


def test_a_query_that_never_ends_is_searched_more_widely_and_not_halved(codec):
    class EndlessIfNarrow:
        def search(self, sources, beam):
            return [[Hypothesis(codec.subwords.encode("oi"), -1.0)] * (beam > 5) for _ in sources]

    verbatim = NeuralTranslator("zxx", "pt", codec, EndlessIfNarrow(), Cutting(20, None), 1)
    (best,) = verbatim.nbest(["select a from b"])[0]
    assert (best.text, best.features["broken"]) == ("oi", 0)


def test_verbatim_text_keeps_its_case_and_numbers():
    pair = "SELECT a FROM T WHERE b > 3", "It is 3."
    codec = SubwordCodec.learn([pair], 300, WordCounts.of(pair), prose=False)
    source = codec.source(pair[0])
    assert codec.decode(source.ids, source) == pair[0]


def test_copying_is_taught_alike_on_both_sides():
    pairs = [(f"I gave Rui {n} books.", f"Dei {n} livros a Rui.") for n in range(100)]
    taught = list(teach_copying(pairs, WordCounts.of(source for source, _ in pairs), seed=0))
    for source, target in taught:
        name, number = source.split()[2:4]
        assert number in PLACEHOLDERS
        assert target == f"Dei {number} livros a {name}."
    assert {source.split()[2] in PLACEHOLDERS for source, _ in taught} == {True, False}


@pytest.mark.parametrize(
    ("seen", "new"), [("मेरी बिल्ली कहाँ है।", "बिल्ली मेरी है।"), ("我的猫在哪里？", "猫在我的哪里？")]
)
def test_other_scripts_are_read_not_copied(seen, new):
    codec = SubwordCodec.learn([(seen, "Where?")], 300, WordCounts.of([seen]), prose=True)
    assert codec.source(new).copied == []
