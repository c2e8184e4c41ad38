"""`serve` and `mcp` as processes, with the clients that people use."""

import asyncio
import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest
from libretranslatepy import LibreTranslateAPI
from mcp import Client, StdioServerParameters

TOKEN = "a-long-token"


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "otherwords", "serve", "--port", "0", *map(str, options)]
    environment = {**os.environ, "OTHERWORDS_TOKEN": TOKEN}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def check_the_libretranslate_client(url):
    client = LibreTranslateAPI(url, TOKEN)
    assert client.languages() == [
        {"code": "en", "name": "English", "targets": ["pt"]},
        {"code": "pt", "name": "Portuguese", "targets": []},
    ]
    assert "cão" in client.translate("the dog", "en", "pt")
    assert client.detect("Onde estão as minhas chaves?")[0]["language"] == "pt"
    with pytest.raises(HTTPError, match="401"):
        LibreTranslateAPI(url).translate("the dog", "en", "pt")


def check_that_a_long_translation_holds_up_only_its_own_queue(url):
    def connect():
        return closing(http.client.HTTPConnection(url.removeprefix("http://")))

    def send(connection, path, body):
        connection.request("POST", path, json.dumps({**body, "api_key": TOKEN}))

    def status(path, body):
        with connect() as connection:
            send(connection, path, body)
            return connection.getresponse().status

    def n_queued():
        with urlopen(f"{url}/health") as response:
            return json.load(response)["queued"]["models"]

    with connect() as connection:
        send(connection, "/translate", {"q": "the big dog\n" * 80_000, "source": "en", "target": "pt"})
        wait_until(lambda: n_queued() == 1)
        assert status("/describe", {"query": "SELECT 1"}) == 200
        assert status("/detect", {"q": "the dog"}) == 429
    wait_until(lambda: n_queued() == 0)


def test_serve_from_start_to_ctrl_c(stored):
    with serving("--model", stored / "neural-1", "--max-queue", 1) as (process, url):
        workers = psutil.Process(process.pid).children()
        check_the_libretranslate_client(url)
        check_that_a_long_translation_holds_up_only_its_own_queue(url)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
        wait_until(lambda: all(map(has_ended, workers)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--token", "short"], "8 or more"),
        (["--db", "."], "is a folder"),
        (["--schema", "shop.sql", "--glossary", "-misspelt-"], "Did you mean email"),
    ],
)
def test_bad_settings_stop_serve_at_once(cli, examples, tmp_path, monkeypatch, options, message):
    glossary = tmp_path / "glossary.toml"
    glossary.write_text('private = ["customers.emial"]')
    monkeypatch.chdir(examples)
    monkeypatch.delenv("OTHERWORDS_TOKEN", raising=False)
    run = cli("serve", "--port", 0, *(glossary if each == "-misspelt-" else each for each in options))
    assert run.code == 2 and message in run.err and "Traceback" not in run.err


def test_mcp_with_the_official_client(examples):
    options = ["--schema", examples / "shop.sql", "--glossary", examples / "shop.glossary.toml"]
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "otherwords", "mcp", *map(str, options)]
    )
    query = {"query": "SELECT cust_nm, email FROM customers", "rows": [["Zed", "zed@mail.example"]]}
    cat = {"prompt": "I have a cat.", "references": ["Eu tenho um gato."]}

    async def converse():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            calls = [query, {**query, "text": "There are 9."}, cat, {**cat, "answer": "tenho um gato"}]
            results = [await client.call_tool(t.name, call) for t, call in zip(tools, calls, strict=True)]
            return tools, results, await client.call_tool("describe_query", {**query, "rows": "zed@a.csv"})

    tools, results, refused = asyncio.run(converse())
    assert [tool.name for tool in tools] == ["describe_query", "check_summary", "answer_set", "grade_answer"]
    described, checked, built, graded = (result.structured_content for result in results)
    assert json.loads(results[0].content[0].text) == described
    assert "Zed" in described["text"] and "@" not in str(described)
    assert (checked["ok"], built["answers"][0]["text"], graded["verdict"]) == (
        False,
        *cat["references"],
        "right",
    )
    assert refused.is_error and "`rows`" in refused.content[0].text and "@" not in refused.content[0].text
