import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.corpus.blocks import block_of
from otherwords.corpus.clean import REASONS, Cleaner, Rules
from otherwords.corpus.languages import LanguageCheck
from otherwords.corpus.measures import measure
from otherwords.corpus.seen import Seen
from otherwords.text.identify import identifier, other_language

GOOD = [
    ("Hi!", "Oi!"),
    ("Yes.", "Sim."),
    ("Hotel", "Hotel"),
    ("Thanks.", "Muito obrigada."),
    ("Bye, Yukiko Nakamura!", "Tchau, Yukiko Nakamura!"),
    ("The kettle is on the top shelf.", "A chaleira está na prateleira de cima."),
    ("WHERE DID YOU PUT THE LADDER?", "ONDE VOCÊ COLOCOU A ESCADA?"),
    ("Run git rebase --interactive first.", "Rode git rebase --interactive antes."),
    *((f"I bought {n} ripe mangoes.", f"Comprei {n} mangas maduras.") for n in range(2, 20)),
]
BAD = {
    "empty": ("Nothing here.", " ... "),
    "overlap": ("Is the bakery open?", "A PADARIA, está aberta"),
    "length": ("word " * 101, "palavra " * 101),
    "ratio": ("No.", "Não, eu nunca estive naquela cidade antes."),
    "copy": ("Press any key to go on.", "press any key to go on"),
    "language": ("We painted the fence last week.", "Nous avons peint la clôture la semaine dernière."),
    "duplicate": GOOD[0],
}
LANGUAGES = "--from", "en", "--to", "pt"


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def test_each_reason_is_found_counted_and_shown(cli, tmp_path):
    (tmp_path / "test.txt").write_text("A padaria está aberta?\n", "utf-8")
    text = tsv([*GOOD[:9], *BAD.values(), *GOOD[9:]])
    arguments = "corpus", "clean", *LANGUAGES, "--exclude", tmp_path / "test.txt"
    run = cli(*arguments, "-o", tmp_path / "out.tsv", "--format", "json", stdin=text)
    report = json.loads(run.out)
    assert (tmp_path / "out.tsv").read_text("utf-8") == tsv(GOOD)
    assert report["dropped"] == dict.fromkeys(REASONS, 1)
    assert (report["read"], report["kept"]) == (len(GOOD) + len(BAD), len(GOOD))
    assert all(report["examples"][reason][0]["source"] == pair[0].strip() for reason, pair in BAD.items())
    run = cli(*arguments, stdin=text)
    assert run.out == tsv(GOOD) and "1 copy" in run.err and "Press any key" in run.err


def test_two_outputs_stay_aligned(cli, tmp_path):
    pairs = [("one\u2028two", "um\rdois"), *GOOD]
    cli("corpus", "clean", "-o", tmp_path / "en", "-o", tmp_path / "pt", stdin=tsv([BAD["empty"], *pairs]))
    for side, name in enumerate(["en", "pt"]):
        assert (tmp_path / name).read_bytes().decode() == "".join(pair[side] + "\n" for pair in pairs)


@pytest.mark.parametrize("to_file", [False, True])
def test_dropping_too_much_stops_and_writes_nothing(cli, tmp_path, to_file):
    arguments = "corpus", "clean", *LANGUAGES, *(["-o", tmp_path / "out.tsv"] if to_file else [])
    swapped = tsv(pair[::-1] for pair in GOOD)
    run = cli(*arguments, stdin=swapped)
    assert (run.code, run.out, list(tmp_path.iterdir())) == (2, "", [])
    assert "another language" in run.err and "--max-drop" in run.err
    assert cli(*arguments, "--max-drop", 1, stdin=swapped).code == 0


def test_a_language_that_the_identifier_lacks_is_kept(cli):
    run = cli("corpus", "clean", "--from", "en", "--to", "kea", stdin=tsv(GOOD))
    assert run.out == tsv(GOOD) and "does not know kea" in run.err


def test_outputs_that_would_lose_data_are_refused(cli, tmp_path):
    (corpus := tmp_path / "c.tsv").write_text(tsv(GOOD), "utf-8")
    assert "overwrite" in cli("corpus", "clean", "-i", tmp_path, "-o", corpus).err
    assert "overwrite" in cli("corpus", "clean", "--exclude", corpus, "-o", corpus).err
    assert "two outputs" in cli("corpus", "clean", "-o", tmp_path / "a", "-o", tmp_path / "a").err
    assert "not a language code" in cli("corpus", "clean", "--to", "Portuguese").err
    assert corpus.read_text("utf-8") == tsv(GOOD)


def test_rules_can_be_turned_off_and_chinese_is_not_too_short():
    pairs = [BAD["copy"], BAD["copy"], BAD["ratio"]]
    assert list(Cleaner(Rules(max_ratio=np.inf, duplicates=False, copies=False)).filter(pairs)) == pairs
    assert (
        Cleaner()
        .accepts([("My grandmother lives next to the railway station.", "我奶奶住在火车站旁。")])
        .all()
    )


@given(st.lists(st.text("aAéÉЖж1猫𠀀 \xa0,!’😀", max_size=6), min_size=1))
def test_measures_match_python(texts):
    measures = measure(block_of((text, "") for text in texts))
    keys = ["".join(filter(str.isalnum, text.lower())) for text in texts]
    assert measures.n_words[:, 0].tolist() == [len(text.split()) for text in texts]
    for values, hashes in [(keys, measures.key[:, 0]), (texts, measures.text_hash[:, 0])]:
        assert len({*zip(values, hashes, strict=True)}) == len({*values}) == len({*hashes})


@given(st.lists(st.lists(st.integers(0, 60))))
def test_seen_matches_a_set(batches):
    seen, expected = Seen(), set()
    for batch in batches:
        repeated = [item in expected or bool(expected.add(item)) for item in batch]
        assert seen.add(np.array(batch, np.uint64)).tolist() == repeated


def test_the_kernel_gives_the_identifiers_margins():
    texts = ["Le chat dort.", "Wo bist du heute?", "Мы идём домой", "Bom dia, vizinha!", "Tengo hambre ahora"]
    block = block_of((text, "") for text in texts)
    rankings = [dict(identifier().rank(text)) for text in texts]
    expected = [max(ranking.values()) - ranking["pt"] for ranking in rankings]
    found = LanguageCheck("pt", None).margins(block, np.arange(len(texts)), 0, 256)
    assert found == pytest.approx(expected, abs=3, rel=0.1)


def test_pooled_texts():
    assert other_language([source for source, _ in GOOD], "pt-BR") == "en"
    assert other_language([target for _, target in GOOD], "pt-BR") is None
    assert other_language(["Jeg har ikke sett henne siden i fjor."], "nb") is None


def test_the_identifier_is_the_same_unpacked_kept_or_kept_and_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("OTHERWORDS_CACHE", str(tmp_path))
    load, text = identifier.__wrapped__, "Où est-ce que tu as laissé les clés ?"
    first, kept = load(), load()
    assert isinstance(kept.tk_row, memoryview) and kept.rank(text) == first.rank(text)
    next(tmp_path.glob("*/labels.txt")).write_text("en\n")
    assert load().rank(text) == first.rank(text)
