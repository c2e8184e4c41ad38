"""Queues, batches and worker processes, over handlers that only pretend to work."""

import asyncio
from contextlib import closing

import pytest

from otherwords.errors import InputError
from otherwords.server.service.lanes import Busy, Lane
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Fault, Worker

HANDLERS = """
import os, time
from otherwords.errors import InputError
from otherwords.server.service.workers import Handlers

class Pretend(Handlers):
    batched = ("sizes",)
    sleep, die = staticmethod(time.sleep), staticmethod(os._exit)

    def __init__(self, settings):
        pass

    def sizes(self, items):
        if "bad" in items:
            raise InputError("is bad.", "/private/folder/schema.sql")
        return [(item, len(items)) for item in items]

    def fail(self, value):
        raise KeyError(value)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "pretend_handlers.py").write_text(HANDLERS)
    monkeypatch.syspath_prepend(tmp_path)

    def lane(seconds=60):
        worker = Worker("pretend_handlers:Pretend", Settings(), seconds)
        worker.wait_until_ready()
        return closing(Lane(worker, max_batch=3, max_queue=5))

    return lane


def ask_together(lane, method, *arguments):
    async def together():
        return await asyncio.gather(*(lane.ask(method, each) for each in arguments), return_exceptions=True)

    return asyncio.run(together())


def test_waiting_requests_are_batched_up_to_the_queue_limit(start):
    with start() as lane:
        *answered, refused = ask_together(lane, "sizes", *"abcdef")
        assert answered == [("a", 3), ("b", 3), ("c", 3), ("d", 2), ("e", 2)]
        assert isinstance(refused, Busy) and lane.n_requests == 0


def test_a_bad_request_fails_alone_and_names_no_folder(start):
    with start() as lane:
        first, bad, last = ask_together(lane, "sizes", "a", "bad", "c")
    assert (first[0], last[0]) == ("a", "c")
    assert isinstance(bad, InputError) and str(bad) == "schema.sql: is bad."


def test_a_fault_shows_no_value_in_the_reply_or_the_log(start, capfd):
    with start() as lane:
        [fault] = ask_together(lane, "fail", "zanzibar")
    logged = capfd.readouterr().err
    assert isinstance(fault, Fault) and "KeyError" in logged and "zanzibar" not in logged + str(fault)


@pytest.mark.parametrize(
    ("method", "seconds", "message"), [("die", 60, "stopped"), ("sleep", 2, "after 2 s")]
)
def test_a_worker_that_dies_or_hangs_is_replaced(start, method, seconds, message):
    with start(seconds) as lane:
        [fault] = ask_together(lane, method, 100)
        assert isinstance(fault, Fault) and message in str(fault)
        assert ask_together(lane, "sizes", "a") == [("a", 1)]


def test_a_cancelled_request_is_not_run(start):
    async def cancel_one(lane):
        tasks = [asyncio.create_task(lane.ask("sizes", item)) for item in "ab"]
        await asyncio.sleep(0)
        tasks[0].cancel()
        return await tasks[1]

    with start() as lane:
        assert asyncio.run(cancel_one(lane)) == ("b", 1)
