"""The operations that HTTP and MCP offer, and the lane that each takes."""

from contextlib import ExitStack
from typing import Self

from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.server.service import translating
from otherwords.server.service.lanes import Lane
from otherwords.server.service.languages import Languages
from otherwords.server.service.requests import Answers, Check, Describe, Detect, Grade, Translate
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Worker

# The handlers, the most jobs in a batch, and the seconds that a batch may take.
_LANES = {
    "models": ("model_handlers:ModelHandlers", 16, 300),
    "grade": ("grade_handlers:GradeHandlers", 64, 60),
    "sql": ("sql_handlers:SqlHandlers", 16, 60),
    "database": ("sql_handlers:SqlHandlers", 1, 90),
}


class Service:
    """Starts the workers, and raises if a setting is bad. Leaving its `with` block stops them."""

    def __init__(self, settings: Settings):
        self._lanes: dict[str, Lane] = {}
        with ExitStack() as stack:
            for name, (handlers, max_batch, seconds) in _LANES.items():
                if name != "database" or settings.db:
                    worker = Worker(f"{__package__}.{handlers}", settings, seconds)
                    self._lanes[name] = Lane(worker, max_batch, settings.max_queue)
                    stack.callback(self._lanes[name].close)
            facts = {name: lane.worker.wait_until_ready() for name, lane in reversed(self._lanes.items())}
            self._stack = stack.pop_all()
        self.languages: Languages = facts["models"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def health(self) -> Record:
        return {"status": "ok", "queued": {name: lane.n_requests for name, lane in self._lanes.items()}}

    async def describe(self, request: Describe) -> Record:
        """Say a SQL query and its result in English that is true to both, with notes on the query's traps."""
        return await self._sql_lane(request).ask("describe", request)

    async def check(self, request: Check) -> Record:
        """Say whether a summary is true to a SQL query and its result, and list its faults if it is not."""
        return await self._sql_lane(request).ask("check", request)

    def _sql_lane(self, request: Describe | Check) -> Lane:
        """A slow query does not hold up requests that bring their own rows."""
        return self._lanes["database" if request.rows is None and "database" in self._lanes else "sql"]

    async def answers(self, request: Answers) -> Record:
        """List every translation of a language course's prompt that a learner could rightly type.

        Answers with the status `accept` are safe to mark as right; those with `review` need a person's eye.
        """
        return await self._lanes["models"].ask("answers", request)

    async def grade(self, request: Grade) -> Record:
        """Grade a learner's translation as right, typo, accent or wrong, with the closest answer and a diff.

        Besides `answer`, give one of `id`, `set`, `accepted`, or `prompt` with its `references`.
        """
        against = [request.id, request.set, request.accepted, request.prompt]
        if against.count(None) != len(against) - 1:
            raise InputError("give one of `id`, `set`, `accepted` and `prompt`, to grade the answer against.")
        if request.prompt is not None:
            built = await self.answers(Answers.read(request.model_dump(exclude={"answer"})))
            request = request.model_copy(update={"set": built})
        elif unused := request.model_fields_set & {"references", "translations", "keep", "wrong", "without"}:
            raise InputError(f"`{min(unused)}` goes with `prompt`. Leave it out, or give the prompt instead.")
        return await self._lanes["grade"].ask("grade", request)

    async def translate(self, request: Translate) -> Record:
        """Translate text or HTML, as LibreTranslate does."""
        with (lane := self._lanes["models"]).place():
            return await translating.translate(request, lane, self.languages)

    async def detect(self, request: Detect) -> list[Record]:
        """Say which of the server's languages a text is in, as LibreTranslate does."""
        with (lane := self._lanes["models"]).place():
            return [await translating.detect(request.q, lane, self.languages, self.languages.codes)]
