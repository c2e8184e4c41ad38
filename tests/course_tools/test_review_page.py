import re
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from otherwords.answers import Answer, AnswerSet, read_sets, write_sets
from otherwords.answers.decisions.review import Review
from otherwords.server.review.app import review_app

MARKUP = "<b>bold</b> & <i>more</i>"


@pytest.fixture
def sets(stored, tmp_path):
    [cat] = read_sets(shutil.copy(stored / "reviewed-1.jsonl", tmp_path / "sets.jsonl"))
    answers = Answer(MARKUP, 0.9, sources=("reference",)), Answer("Outra.", 0.1, 0.99)
    write_sets([AnswerSet("markup", MARKUP, "en", "pt", answers), cat], tmp_path / "sets.jsonl")
    return tmp_path / "sets.jsonl"


@pytest.fixture
def served(page, sets):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    command = [sys.executable, "-m", "otherwords", "review", sets, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, requested = server.stdout.readline().strip(), []
            page.context.on("request", lambda request: requested.append(request.url))
            page.goto(url)
            expect(page.locator("h1")).to_have_text("I have a cat.")
            yield SimpleNamespace(url=url, server=server, expect=expect)
            assert all(address.removeprefix("blob:").startswith(url) for address in requested)
        finally:
            server.kill()


def cat_in(sets):
    return list(read_sets(sets))[1]


def test_a_whole_review_from_the_keyboard(page, served, sets):
    expect, keys = served.expect, page.keyboard
    keys.type("aarnTenho uma gata.\n")
    expect(page.locator("#counts")).to_have_text("5 accepted, 0 to review, 2 rejected")
    keys.type("ttenho uma gtaa")
    expect(page.locator("#verdict b")).to_have_text("typo")
    keys.press("Escape")
    keys.type("u")
    expect(page.locator("#verdict b")).to_have_text("wrong")
    page.locator("#answers li", has_text="Possuo um gato.").last.click()
    keys.type("e")
    expect(page.locator("#add")).to_have_value("Possuo um gato.")
    page.fill("#add", "Possuo um gatinho.")
    keys.type("\n\n")
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#done")).to_have_text("1 of 2 prompts reviewed")
    assert page.locator("main b:text('bold'), nav i").count() == 0
    keys.type("x")
    page.check("[name=reviewed]")
    with page.expect_download() as download:
        page.click("text=Download")
    exported = download.value.path().read_text("utf-8")
    assert "Possuo um gatinho" in exported and "Possuo um gato" not in exported and "Outra" not in exported
    expect(page.locator("#report")).to_contain_text("Left out 1 accepted answer")


def test_a_double_click_confirms_one_prompt(page, served):
    page.dblclick("[data-command=confirm]")
    served.expect(page.locator("h1")).to_have_text(MARKUP)
    page.keyboard.type("tx")  # graded in turn, after whatever the clicks began
    served.expect(page.locator("#verdict b")).to_have_text("wrong")
    served.expect(page.locator("#done")).to_have_text("1 of 2 prompts reviewed")


def test_two_tabs_a_rebuild_and_a_kill(page, served, sets):
    expect, other = served.expect, page.context.new_page()
    other.goto(served.url)
    expect(other.locator("h1")).to_have_text("I have a cat.")
    built = sets.read_text("utf-8")
    other.keyboard.type("jjr")
    expect(other.locator("#saved")).to_have_text("Saved")
    page.keyboard.type("ja")
    for tab in page, other:
        expect(tab.locator("#counts")).to_have_text("4 accepted, 0 to review, 2 rejected")
    sets.write_text(built.replace('"id": "cat"', '"id": "7"').replace("At home", "Pets"), "utf-8")
    expect(page.locator("#about")).to_have_text("Pets")
    expect(page.locator("#counts")).to_have_text("4 accepted, 0 to review, 2 rejected")
    served.server.kill()
    served.server.wait()
    page.keyboard.type("r")
    expect(page.locator("#problem")).to_have_text(re.compile("has stopped"))
    assert len(cat_in(sets).accepted) == 4 and len(cat_in(sets).texts("reject")) == 2


def test_refusals_write_nothing(sets):
    write_sets([replace(cat_in(sets), columns={"wrong": ["Miau."]})], sets)
    client = TestClient(review_app(Review(sets)), base_url="http://localhost")

    def post(name, headers=None, **body):
        return client.post(f"/api/{name}", json={"id": "cat", **body}, headers=headers)

    assert "`wrong` column" in post("add", text="miau").json()["error"]
    assert "never closed" in post("add", text="[a/b").json()["error"]
    assert "changed elsewhere" in post("confirm", stamp=1).json()["error"]
    assert post("add", text="...").status_code == post("undo").status_code == 400
    assert post("add", {"Origin": "http://localhost:1"}, text="Oi").status_code == 403
    assert not sets.with_name("sets.decisions.jsonl").exists()


def test_a_decision_that_cannot_be_written_is_not_shown(sets, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("otherwords.answers.decisions.journal.Journal._write", full)
    client = TestClient(review_app(Review(sets)), base_url="http://localhost")
    assert "not saved" in client.post("/api/add", json={"id": "cat", "text": "Oi"}).json()["error"]
    assert len(client.post("/api/view", json={"id": "cat"}).json()["answers"]) == 6
