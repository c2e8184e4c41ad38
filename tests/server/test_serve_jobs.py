"""The two jobs over HTTP, with the library as the oracle."""

import json
import re
import shutil

import pytest

import otherwords as ow
from otherwords.answers import read_sets
from otherwords.answers.decisions.book import Book
from otherwords.server.service.grade_handlers import GradeHandlers
from otherwords.server.service.model_handlers import ModelHandlers
from otherwords.server.service.requests import Answers, Describe, Grade
from otherwords.server.service.settings import Settings
from otherwords.server.service.sql_handlers import SqlHandlers

COUNT = {"query": "SELECT count(*) FROM singer WHERE age > 30", "rows": [[4]]}
CAT = {"prompt": "I have a cat.", "references": ["Eu tenho um gato."]}


def refusal(response, status=400):
    assert response.status_code == status, response.text
    return response.json()["error"]


def test_describe_and_check_agree_with_the_library(api):
    described = ow.describe(COUNT["query"], rows=[[4]])
    reply = api.post("/describe", json={**COUNT, "id": 7, "format": "html", "dialect": None}).json()
    assert reply == {"id": 7, **described.to_dict(), "html": described.html()}
    for text, ok in ("4 singers are over 30.", True), ("5 singers are over 30.", False):
        verdict = api.post("/check", json={**COUNT, "text": text}).json()
        assert verdict == ow.check(COUNT["query"], text, rows=[[4]]).to_dict() and verdict["ok"] == ok


def test_long_numbers_keep_their_digits(api):
    body = '{"sql": "SELECT sum(x) FROM t", "rows": [[12345678901234567890.25]]}'
    assert "12,345,678,901,234,567,890.25" in api.post("/describe", content=body).json()["text"]


def test_the_database_answers_a_query_with_no_rows(api):
    reply = api.post("/describe", json={"query": "SELECT cust_nm FROM customers WHERE id = ?", "params": [1]})
    assert "Ana Reis" in reply.json()["text"]


def test_a_set_from_answers_can_be_graded_against(api, stored):
    found = api.post("/answers", json={**CAT, "wrong": "Eu tenho uma gata."}).json()
    expected = ow.answer_set(**CAT, wrong="Eu tenho uma gata.", models=[stored / "neural-1"])
    assert found == expected.to_dict()
    for answer in "tenho um gato", "Eu tenho um gtao.", "Eu tenho uma gata.":
        grade = api.post("/grade", json={"set": found, "answer": answer}).json()
        assert grade == expected.grade(answer).to_dict()


def test_each_way_to_name_the_answers(api, stored):
    first = next(read_sets(stored / "answer-sets-1.jsonl"))
    for against in {"id": first.id}, {"accepted": ["Eu tenho um gato."]}, CAT:
        grades = [
            api.post("/grade", json={**against, "answer": f"eu tenho um {w}"}) for w in ("gato", "gatos")
        ]
        assert [grade.json()["verdict"] for grade in grades] == ["right", "wrong"]


def test_a_set_whose_weights_were_written_with_every_digit(api, stored):
    line = (stored / "reviewed-1.jsonl").read_text("utf-8").replace("0.1,", "0.10000000000000001,")
    reply = api.post("/grade", content=f'{{"set": {line}, "answer": "tenho um gato"}}')
    assert reply.json()["verdict"] == "right"


def test_a_decision_applies_without_a_restart(stored, tmp_path):
    sets = shutil.copy(stored / "answer-sets-1.jsonl", tmp_path)
    handlers, book = GradeHandlers(Settings(sets=[sets])), Book(sets)
    request = Grade.read({"id": next(iter(book)), "answer": "Tenho um gato."})
    assert handlers.grade(request)["verdict"] == "right"
    book.write([(request.id, {"answers": {"Tenho um gato.": "reject"}})])
    assert handlers.grade(request)["matches"] == "reject"


def test_a_word_list_serves_its_own_language_only(tmp_path):
    (words := tmp_path / "words.txt").write_text("eine\nkatze\n")
    handlers = GradeHandlers(Settings(target="de", words=str(words)))
    fields = {"accepted": "Eine Katze.", "answer": "eine ktaze"}
    grades = [handlers.grade(Grade.read({**fields, "to": language})) for language in (None, "nl")]
    assert [grade["verdict"] for grade in grades] == ["typo", "wrong"]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("describe", {}, "`query` is missing"),
        ("describe", {**COUNT, "rowCount": 9}, "Did you mean `row_count`"),
        ("describe", {"query": "SELECT 1", "truncated": True}, "Give `rows` too"),
        ("describe", {"query": "SELEC 1 FRM"}, "cannot parse"),
        ("describe", "{", "not JSON"),
        ("describe", "[]", "one JSON object"),
        ("describe", b'{"query": "\xff"}', "UTF-8"),
        ("describe", '{"query": "\\ud800"}', "surrogate"),
        ("describe", '{"query": "SELECT 1", "rows": ' + "[" * 700 + "]" * 700 + "}", "deep"),
        ("answers", {**CAT, "references": "Je ne sais pas où sont mes clés."}, '"to": "fr"'),
        ("answers", {"prompt": " "}, "empty"),
        ("answers", {**CAT, "without": "colour"}, "no kind of variation"),
        ("translate", {"q": "", "source": "en", "target": "pt"}, "`q` is empty"),
        ("grade", {"answer": "a"}, "give one of"),
        ("grade", {"answer": "a", "id": "absent"}, "no set has the id"),
        ("grade", {"answer": "a", "set": {"version": 1}}, "not an answer set"),
        ("grade", {"answer": "a", "accepted": ["a"], "wrong": "a"}, "`wrong` goes with `prompt`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_clear_error(api, path, body, message):
    content = json.dumps(body) if isinstance(body, dict) else body
    assert message in refusal(api.post(f"/{path}", content=content))


@pytest.mark.parametrize("name", ["db", "schema", "glossary", "model", "models", "rules", "sets", "words"])
def test_what_is_set_at_start_up_is_refused(api, examples, name):
    for path, body in ("/describe", COUNT), ("/check", {**COUNT, "text": "Four."}), ("/answers", CAT):
        assert "cannot give" in refusal(api.post(path, json={**body, name: str(examples / "shop.sql")}))


def test_no_other_field_reads_a_file(api, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("name\nzanzibar\n")
    query = {"query": "SELECT name FROM t", "rows": [["a"]]}
    name = str(path)
    assert "zanzibar" in ow.describe(query["query"], rows=name).text
    for field in "rows", "columns", "params", "db_id", "dialect":
        for value in name, {"rows": name}, [name]:
            assert "zanzibar" not in api.post("/describe", json={**query, field: value}).text
    for field in "references", "translations", "keep", "wrong", "without", "from", "to":
        assert "zanzibar" not in api.post("/answers", json={**CAT, field: name}).text


@pytest.mark.parametrize(
    "body",
    [
        {"query": "SELECT email FROM customers"},
        {"query": "SELECT * FROM customers", "format": "html"},
        {"query": "SELECT lower(email) AS contact FROM customers", "format": "markdown"},
        {"query": 'SELECT "email" FROM customers', "dialect": "mysql"},
        {"query": "SELECT json_extract('{}', email) FROM customers"},
        {"query": "SELECT id FROM customers WHERE email = 'zed@mail.example'", "rows": [[1]]},
        {"query": "SELECT id FROM customers WHERE email = ?", "params": ["zed@mail.example"]},
        {"query": "SELECT id FROM customers WHERE email = 'zed@mail.example' AND"},
        {"query": "SELECT email FROM customers", "rows": [["zed@mail.example"], [1, 2]]},
        {"query": "SELECT email FROM customers", "rows": "zed@mail.example"},
        {"query": ["SELECT id FROM customers WHERE email = 'zed@mail.example'"]},
    ],
)
def test_masks_hold_in_replies_and_errors(api, body):
    summary = {"text": "It is zed@mail.example.", "format": None}
    for response in api.post("/describe", json=body), api.post("/check", json=body | summary):
        assert response.status_code in (200, 400) and "@" not in response.text


def test_a_token_guards_every_job(api_with):
    api = api_with(token="a-long-token")
    for path in "describe", "check", "answers", "grade", "translate", "detect":
        for headers in {}, {"Authorization": "Bearer another-token"}:
            assert "token" in refusal(api.post(f"/{path}", json={}, headers=headers), 401)
    assert api.post("/describe", json={**COUNT, "api_key": ["é"]}).status_code == 401
    assert api.post("/describe", json={**COUNT, "api_key": "a-long-token"}).status_code == 200
    headers = {"Authorization": "Bearer a-long-token", "Host": "box.example"}
    assert api.post("/describe", json=COUNT, headers=headers).status_code == 200
    assert api.get("/health").json()["status"] == "ok"
    assert "token" in api.get("/openapi.json").json()["components"]["securitySchemes"]


def test_the_app_is_guarded(api, api_with):
    site = {"Origin": "https://site.example"}
    assert api.get("/health", headers={"Host": "site.example"}).status_code == 403
    assert api.post("/describe", json=COUNT, headers=site).status_code == 403
    assert api_with(max_body=20).post("/describe", json=COUNT).status_code == 413
    allowed = api_with(origins=["https://site.example/"]).post("/describe", json=COUNT, headers=site)
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, site["Origin"])


def test_the_page_loads_only_its_own_files(api):
    page = api.get("/")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    for name in ["", *re.findall(r'(?:src|href)="(page\.\w+)"', page.text)]:
        response = api.get(f"/{name}")
        assert response.status_code == 200 and "://" not in response.text


def test_a_guess_at_a_private_value_is_not_tested(api):
    guess = {"query": "SELECT count(*) FROM customers WHERE email LIKE 'a%'"}
    reply = api.post("/describe", json=guess).json()
    assert reply["text"].startswith("This query finds") and reply["notes"][0]["kind"] == "not_run"


def test_a_strict_check(api):
    summary = {"query": "SELECT count(*) FROM orders", "rows": [[4]], "text": "There are 4 urgent orders."}
    assert [api.post("/check", json=summary | {"strict": s}).json()["ok"] for s in (False, True)] == [
        True,
        False,
    ]


def test_a_responses_model_rewords_and_does_not_translate(stored):
    settings = Settings(models=[str(stored / "responses-1")], threads=1)
    request = Describe.read({"query": "SELECT count(*) FROM ships WHERE crew > 12", "rows": [[4]]})
    assert SqlHandlers(settings).describe(request)["written_by"] == "model"
    assert ModelHandlers(settings).facts().codes == ModelHandlers(Settings()).facts().codes


def test_a_language_model_judges_answers_as_it_does_in_the_library(stored):
    handlers = ModelHandlers(Settings(models=[str(stored / "lm-1")], threads=1))
    [found] = handlers.answers([Answers.read(CAT)])
    assert found == ow.answer_set(**CAT, models=[stored / "lm-1"]).to_dict()
    assert found != ow.answer_set(**CAT).to_dict()
    assert handlers.facts().codes == ModelHandlers(Settings()).facts().codes
