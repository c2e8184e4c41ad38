"""LibreTranslate's interface."""

import pytest

import otherwords as ow

PAIR = {"source": "en", "target": "pt"}


@pytest.fixture(scope="module")
def translator(stored):
    return ow.load(stored / "neural-1", threads=1)


def test_json_forms_and_the_address_give_the_same(api, translator):
    best, *others = (each.text for each in translator.nbest(["the dog"], 3)[0])
    fields = {"q": "the dog", **PAIR, "alternatives": "2", "format": "text", "api_key": "", "secret": "x"}
    parts = {name: (None, value) for name, value in fields.items()}
    for sent in {"json": fields}, {"data": fields}, {"files": parts}, {"params": fields}:
        assert api.post("/translate", **sent).json() == {"translatedText": best, "alternatives": others}


def test_a_list_gives_lists(api, translator):
    texts = ["the dog", "", "the cat"]
    reply = api.post("/translate", json={"q": texts, "source": "auto", "target": "pt-BR", "alternatives": 1})
    assert reply.json()["translatedText"] == translator.translate(texts)
    assert list(map(len, reply.json()["alternatives"])) == [1, 0, 1]
    assert [each["language"] for each in reply.json()["detectedLanguage"]] == ["en"] * 3


def test_a_long_text_keeps_its_lines(api, translator):
    dog, cat = translator.translate(["the dog", "the cat"])
    reply = api.post("/translate", json={"q": "the dog\r\n\n  the cat \n" * 200, **PAIR}).json()
    assert reply == {"translatedText": f"{dog}\r\n\n  {cat} \n" * 200}


def test_html_keeps_its_markup(api, translator):
    page = '<p title="the cat">{}</p><script>the cat</script>'
    fields = {"q": page.format("the dog"), **PAIR, "format": "html", "alternatives": 2}
    expected = page.format(*translator.translate(["the dog"]))
    assert api.post("/translate", json=fields).json() == {"translatedText": expected, "alternatives": []}


def test_text_already_in_the_target_language_comes_back(api):
    text = "Ontem eu não consegui encontrar as minhas chaves."
    reply = api.post("/translate", json={"q": text, "source": "auto", "target": "pt"}).json()
    assert (reply["translatedText"], reply["detectedLanguage"]["language"]) == (text, "pt")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q": ""}, "`q`"),
        ({"q": "a" * 1_000_001}, "1,000,000"),
        ({"q": ["a"] * 50_001}, "50000"),
        ({"source": None}, "`source` is missing"),
        ({"target": "de"}, "en to de is not supported"),
        ({"source": "auto", "target": "de"}, "de is not supported"),
        ({"format": "pdf"}, "`format`"),
        ({"alternatives": "many"}, "`alternatives`"),
    ],
)
def test_errors_are_400_with_a_message(api, change, message):
    response = api.post("/translate", json={"q": "the dog", **PAIR, **change})
    assert response.status_code == 400 and message in response.json()["error"]
