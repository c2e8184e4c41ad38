"""Requests a second on /describe and /grade, from 50 clients, while a long /translate runs.

    python benchmarks/server_load.py [--model M] [--seconds 5] [--rounds 3]

It starts its own server on a free loopback port, and takes about 45 seconds. The clients share the machine
with the server. It exits with 1 if a request fails or a target is missed.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from otherwords.answers import Answer, AnswerSet

EXAMPLES = Path(__file__).parent.parent / "examples"
HOST, N_CLIENTS, MOST_REQUESTS = "127.0.0.1", 50, 50_000
TARGETS = {"describe": 300, "grade": 1000}
MOST_GROWTH = 1.05

QUERIES = [
    ("SELECT count(*) FROM orders WHERE total > {n}", [[17]]),
    (
        "SELECT name, price FROM products WHERE stock < {n} ORDER BY price DESC LIMIT 2",
        [["Mug", 9], ["Pen", 2]],
    ),
    ("SELECT cust_nm, email FROM customers WHERE id = {n}", [["Ana Reis", "ana@shop.example"]]),
    (
        "SELECT c.country, sum(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id "
        "WHERE o.status = 'S' AND o.total >= {n} GROUP BY c.country ORDER BY 2 DESC",
        [["Brazil", 1520.5], ["Kenya", 980.25], ["Japan", 310]],
    ),
]
# 1,000 answers.
CHOICES = [
    ["Hoje", "Agora", "Às vezes", "De manhã", "À noite"],
    ["eu quero", "quero", "eu queria", "queria", "eu desejo"],
    ["comprar", "levar", "pegar", "escolher", "pedir"],
    ["um livro", "o livro", "este livro", "esse livro"],
    ["novo.", "recente."],
]


def request(path: str, body: Any) -> bytes:
    data = json.dumps(body).encode()
    head = f"POST /{path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data


def describe_requests() -> Iterator[bytes]:
    """No two are the same."""
    for n, (query, rows) in enumerate(itertools.cycle(QUERIES)):
        yield request("describe", {"query": query.format(n=n), "rows": rows})


def grade_requests(answers: list[str]) -> Iterator[bytes]:
    """A third are right, a third have two letters swapped, and a third lack a word."""
    rng = random.Random(0)
    while True:
        text = rng.choice(answers)
        at = rng.randrange(len(text) - 2)
        swapped = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        for answer in (text, swapped, text.rpartition(" ")[0]):
            yield request("grade", {"id": "book", "answer": answer})


def long_translation() -> bytes:
    lines = [line.split("\t")[0] for line in (EXAMPLES / "corpus.tsv").read_text("utf-8").splitlines()]
    text = "\n".join(itertools.islice(itertools.cycle(lines), 30_000))[:900_000]
    return request("translate", {"q": text, "source": "en", "target": "pt"})


async def client(port: int, requests: Iterator[bytes], end: float, replies: list[tuple[bool, float]]) -> None:
    """Sends one request after another on one connection, and notes each one's success and time."""
    reader, writer = await asyncio.open_connection(HOST, port)
    try:
        while (start := time.perf_counter()) < end and len(replies) < MOST_REQUESTS:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length:")[2].partition(b"\r")[0]))
            replies.append((head.startswith(b"HTTP/1.1 200"), time.perf_counter() - start))
    finally:
        writer.close()


def cpu_seconds(processes: list[psutil.Process]) -> list[float]:
    return [sum(process.cpu_times()[:2]) for process in processes]


async def measure(port: int, requests: Iterator[bytes], seconds: float, server: psutil.Process) -> Any:
    processes, replies = [server, *server.children()], []
    before, start = cpu_seconds(processes), time.perf_counter()
    clients = (client(port, requests, start + seconds, replies) for _ in range(N_CLIENTS))
    await asyncio.wait_for(asyncio.gather(*clients), seconds + 30)
    elapsed = time.perf_counter() - start
    used = [after - first for after, first in zip(cpu_seconds(processes), before, strict=True)]
    # The translator's process is the one that has lowered its priority.
    translating = sum(cpu for cpu, each in zip(used, processes, strict=True) if each.nice() > server.nice())
    return {
        "a second": len(replies) / elapsed,
        "p99 ms": 1000 * statistics.quantiles([taken for _, taken in replies], n=100)[-1],
        "errors": sum(not ok for ok, _ in replies),
        "HTTP CPU ms": 1000 * used[0] / len(replies),
        "worker CPU ms": 1000 * (sum(used[1:]) - translating) / len(replies),
        "translator cores": translating / elapsed,
        "memory MB": sum(process.memory_info().rss for process in processes) / 1e6,
    }


async def load(port: int, server: psutil.Process, answers: list[str], seconds: float, n_rounds: int) -> bool:
    streams = {"describe": describe_requests(), "grade": grade_requests(answers)}
    translations: list[tuple[bool, float]] = []
    greeting = request("translate", {"q": "Hello.", "source": "en", "target": "pt"})
    await client(port, itertools.repeat(greeting), time.perf_counter() + 0.5, translations)
    translating = asyncio.create_task(client(port, itertools.repeat(long_translation()), 1e300, translations))
    for stream in streams.values():
        await measure(port, stream, 1, server)  # warm-up
    rounds: dict[str, list[Any]] = {name: [] for name in streams}
    for _, name in itertools.product(range(n_rounds), streams):
        rounds[name].append(figures := await measure(port, streams[name], seconds, server))
        print(f"/{name:<9}", ", ".join(f"{value:,.2f} {what}" for what, value in figures.items()), flush=True)
    translated = not translating.done() and all(ok for ok, _ in translations)
    translating.cancel()
    return report(rounds) and translated


def report(rounds: dict[str, list[Any]]) -> bool:
    growth = rounds["grade"][-1]["memory MB"] / rounds["grade"][0]["memory MB"]
    passed = growth <= MOST_GROWTH
    for name, target in TARGETS.items():
        rate = statistics.median(each["a second"] for each in rounds[name])
        n_errors = sum(each["errors"] for each in rounds[name])
        print(f"/{name}: a median of {rate:,.0f} requests a second (target {target:,}), {n_errors} errors")
        passed &= rate >= target and not n_errors
    print(f"memory: {growth - 1:+.1%} from the end of the first round to the end of the last")
    return passed


@contextmanager
def started(model: str, sets: Path) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "otherwords", "serve", "--port", "0", "--model", model, "--sets", sets]
    command += ["--schema", EXAMPLES / "shop.sql", "--glossary", EXAMPLES / "shop.glossary.toml"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            port = re.search(rf"{HOST}:(\d+)", line) or sys.exit(f"the server did not start: {line}")
            yield int(port[1]), psutil.Process(server.pid)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="builtin", help="an English-to-Portuguese translator")
    parser.add_argument("--seconds", type=float, default=5, help="for each path, in each round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    answers = list(map(" ".join, itertools.product(*CHOICES)))
    found = AnswerSet("book", "I want to buy a new book.", "en", "pt", tuple(map(Answer, answers)))
    with tempfile.TemporaryDirectory() as folder:
        sets = Path(folder, "sets.jsonl")
        sets.write_text(json.dumps(found.to_dict()))
        with started(options.model, sets) as (port, server):
            passed = asyncio.run(load(port, server, answers, options.seconds, options.rounds))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
