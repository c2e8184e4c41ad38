import gzip
from unicodedata import normalize

import pytest

from otherwords.corpus.blocks import read_blocks
from otherwords.errors import InputError
from otherwords.files.corpus import find_corpora, read_corpus, read_pairs, read_sentences

PAIRS = [("Good morning!", "Bom dia!"), ("", ""), ('"a" | b', "não\u2028é\rassim"), ("Alone", ""), ("", "Só")]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
STAPLE = "p1|Hi!\noi!|0.75\nolá!|0.25\n\np2|Bye.\ntchau.|1.0\n"
TMX = """<?xml version="1.0" encoding="{}"?>
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="pt-BR"><seg>Olá,
  <bpt i="1">&lt;b></bpt>você<ept i="1">&lt;/b></ept>!</seg></tuv>
  <tuv xml:lang="EN-us"><note>n</note><seg>Hi, <hi>you</hi> &amp; co!</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>Alone</seg></tuv></tu>
</body></tmx>
"""


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


def pairs(name, *languages):
    """By both readers, which must agree."""
    found = list(read_pairs(name, *languages))
    blocks = [block for corpus in find_corpora([name], *languages) for block in read_blocks(corpus)]
    assert [block.pair(i) for block in blocks for i in range(block.n_pairs)] == found
    return found


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        "\ufeff" + normalize("NFD", TSV).replace("\n", "\r\n").removesuffix("\r\n"),
        TSV.replace("\n\t\n", "\n\n"),
        TSV.replace("\t", " \t "),
        TSV.replace("\n", "\t\n"),
        "Source\tTarget\n" + TSV,
        "en\tpt\n" + TSV,
    ],
)
@pytest.mark.parametrize("name", ["c.tsv", "c.gz"])
def test_tsv_as_people_save_it(write, name, text):
    assert pairs(write(name, text), "en", "pt") == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\nc;d\n", ":2: has no tab"),
        ("a\tb\tc\n", ":1: expected 2 fields, found 3"),
        ("pt\ten\n", "Swap"),
        ("Portuguese\tEnglish\n", "Swap"),
        ("target\tsource\n", "Swap"),
    ],
)
def test_bad_tsv(write, text, message):
    (corpus,) = find_corpora([write("c.tsv", text)], "en", "pt")
    for read in (read_pairs, read_blocks):
        with pytest.raises(InputError, match=message):
            list(read(corpus))


def test_forms_that_would_be_misread_are_refused_by_name(write):
    with pytest.raises(InputError, match="quotation marks"):
        pairs(write("quoted.tsv", '"a"\t"b"\n' * 5))
    with pytest.raises(InputError, match="CR alone"):
        pairs(write("mac.tsv", "a\tb\r" * 5))


def test_aligned_files_by_comma_or_by_language(write, tmp_path):
    source = write("a,b.en", "".join(f"{source}\n" for source, _ in PAIRS).replace(" ", "\t", 1))
    target = write("a,b.pt.gz", "\ufeff" + "\r\n".join(target for _, target in PAIRS))
    assert pairs(f"{source},{target}") == pairs(tmp_path, "en", "pt-BR") == PAIRS
    assert [corpus.paths for corpus in find_corpora([target, source], "en", "pt")] == [
        (str(source), str(target))
    ]


def test_long_aligned_files_stay_aligned_across_blocks(write, rng):
    expected = [
        ("s" * a + str(i), "t" * b + str(i)) for i, (a, b) in enumerate(rng.integers(0, 400, (6000, 2)))
    ]
    expected[3000] = "s" * 600_000, "t" * 200_000
    source, target = (write(f"side{i}", "".join(pair[i] + "\n" for pair in expected)) for i in (0, 1))
    assert pairs(f"{source},{target}") == expected


def test_unequal_files_are_refused_with_both_counts(write):
    longer, shorter = write("a", "x\n" * 20_000), write("b", "y\n" * 9000)
    with pytest.raises(InputError, match=r"has 20,000 lines, but .*b has 9,000"):
        pairs(f"{longer},{shorter}")
    with pytest.raises(InputError, match=r"has 9,000 lines, but .*a has 20,000"):
        pairs(f"{shorter},{longer}")


def test_a_folder_stands_for_its_corpora(write, tmp_path, caplog):
    with pytest.raises(InputError, match="holds no corpus"):
        pairs(tmp_path)
    for name in ("b.tsv", "a.tsv.gz", "README.txt", "notes.md", ".hidden.tsv", "more.csv"):
        write(name, f"{name}\tx\n")
    assert pairs(tmp_path) == [("a.tsv.gz", "x"), ("b.tsv", "x")]
    assert [record.message.rpartition(": ")[2] for record in caplog.records] == ["more.csv"]
    with pytest.raises(InputError, match=r"^gone: cannot be read"):
        pairs(f"{tmp_path / 'b.tsv'},gone")


@pytest.mark.parametrize(
    ("name", "encoding"), [("m.tmx", "utf-16"), ("m.TMX.gz", "utf-8"), ("m.xml", "utf-8")]
)
def test_tmx(write, name, encoding):
    path = write(name, TMX.format(encoding).encode(encoding))
    expected = [("Hi, you & co!", "Olá, você!"), ("Alone", "")]
    assert pairs(path) == pairs(path, "en", "pt") == pairs(path, None, "pt") == expected
    assert pairs(path, "pt", "en") == [pair[::-1] for pair in expected]


def test_bad_tmx(write):
    with pytest.raises(InputError, match="languages are: pt-br, en-us"):
        pairs(write("m.tmx", TMX.format("utf-8")), "en", "fr")
    with pytest.raises(InputError, match="not well-formed"):
        pairs(write("m.tmx", TMX.format("utf-8")[:-20]))


def test_staple_gives_sets_or_pairs(write):
    (corpus,) = find_corpora([write("gold.txt.gz", STAPLE)])
    assert next(read_corpus(corpus)).translations == [("oi!", 0.75), ("olá!", 0.25)]
    assert pairs(corpus.name) == [("Hi!", "oi!"), ("Hi!", "olá!"), ("Bye.", "tchau.")]


def test_sentences_of_any_form(write):
    assert list(read_sentences(write("plain", "One.\n\nTwo.\tDois.\n"))) == ["One.", "Two.", "Dois."]
    assert set(read_sentences(write("gold", STAPLE))) == {"Hi!", "oi!", "olá!", "Bye.", "tchau."}
    assert set(read_sentences(write("prompts", "p1|Hi!\n\np2|Bye.\n\np3|Yes.\n"))) >= {"Hi!", "Bye.", "Yes."}
    assert "Alone" in read_sentences(write("m.tmx", TMX.format("utf-8")))


@pytest.mark.parametrize(
    "heading",
    [
        "English\tPortuguese\n",
        "Inglês\tPortuguês (Brasil)\n",
        "en-US\tpt_BR\n",
        "My corpus\n\nSource text\tTarget text\n",
        "My corpus\t\n\t\nen\tpt\n",
    ],
)
@pytest.mark.parametrize("languages", [(), ("en", "pt")])
def test_a_header_is_skipped_with_its_title(write, heading, languages):
    assert pairs(write("c.tsv", heading + TSV), *languages) == PAIRS


@pytest.mark.parametrize("first", [("English", "Inglês"), ("he", "it"), ("en", "en"), ("-ly", "-mente")])
def test_a_pair_is_not_taken_for_a_header(write, first):
    assert pairs(write("c.tsv", "\t".join(first) + "\n" + TSV)) == [first, *PAIRS]


def test_sides_listed_in_turn_pair_up_in_any_language(write):
    def found(*names, languages=()):
        return [corpus.paths for corpus in find_corpora(names, *languages)]

    en, fr, pt = (str(write(f"a.{language}", "One side.\n")) for language in ("en", "fr", "pt"))
    assert found(en, fr) == found(en, fr, languages=("en", "pt")) == [(en, fr)]
    assert found(pt, en) == [(pt, en)]
    assert found(fr, en, languages=("en", "pt")) == [(fr,), (en,)]
    parts = [str(write(name, TSV)) for name in ("part.aa", "part.ab")]
    assert found(*parts) == [(part,) for part in parts]
    sides = [write(f"b.{language}.txt", "One side.\n") for language in ("de", "en")]
    assert found(sides[0].parent) == [(str(side),) for side in sides]


@pytest.mark.parametrize("first", ["Home | About", "a|b", "यह घर है |"])
def test_sentences_whose_first_has_a_bar_are_not_staple(write, first):
    assert set(read_sentences(write("plain.txt", f"{first}\nTwo.\n"))) >= {first, "Two."}


def test_a_file_that_would_exclude_nothing_is_refused(write):
    with pytest.raises(InputError, match="Save it as TSV"):
        list(read_sentences(write("test.csv", "Hi,Oi\n")))
