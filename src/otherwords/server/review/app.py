"""The review page's files, and the calls that it makes.

Handlers are `async` and never wait, so that they run one at a time, in the order the author acted.
"""

import json
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse, Response

from otherwords.answers.decisions import actions
from otherwords.answers.decisions.review import Review
from otherwords.answers.exports.platforms import Platform
from otherwords.errors import OtherwordsError
from otherwords.server.guard import Guard

_STATIC = Path(__file__).parent / "static"
# Some systems' tables of types would serve a script as plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_MAX_BODY = 100_000

Text = Annotated[str, Body(min_length=1, max_length=5_000)]
OptionalText = Annotated[str | None, Body(max_length=5_000, embed=True)]
Ruling = Annotated[Literal["accept", "reject"], Body()]


def review_app(review: Review) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, max_body=_MAX_BODY)
    app.add_exception_handler(OtherwordsError, _refusal)
    app.add_exception_handler(OSError, _refusal)
    _add_reading(app, review)
    _add_deciding(app, review)
    files = {path.name: path for path in _STATIC.iterdir()}

    @app.get("/")
    @app.get("/{name}")
    async def page(name: str = "index.html") -> Response:
        if name not in files:
            return JSONResponse({"error": "there is no such page."}, 404)
        return FileResponse(files[name], media_type=_TYPES[files[name].suffix], headers=_PAGE_HEADERS)

    return app


async def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


def _add_reading(app: FastAPI, review: Review) -> None:
    @app.post("/api/prompts")
    async def prompts(since: Annotated[int, Body(ge=0, embed=True)] = 0) -> Response:
        return JSONResponse(review.prompts(since))

    @app.post("/api/view")
    async def view(id: Annotated[str, Body(embed=True)]) -> Response:
        return JSONResponse(review.view(id))

    @app.post("/api/grade")
    async def grade(id: Text, answer: Text) -> Response:
        return JSONResponse(review.grade(id, answer))

    @app.post("/api/export")
    async def export(
        platform: Annotated[Platform, Body()], name: Text, reviewed_only: Annotated[bool, Body()] = False
    ) -> Response:
        data, report = review.export(platform, name, reviewed_only=reviewed_only)
        problems = [problem[:300] for problem in report.first_problems]
        said = {"summary": report.summary, "problems": problems, "suffix": platform.suffix}
        return Response(data, media_type="application/octet-stream", headers={"X-Report": json.dumps(said)})


def _add_deciding(app: FastAPI, review: Review) -> None:
    @app.post("/api/answer")
    async def answer(id: Text, text: Text, status: Ruling) -> Response:
        return JSONResponse(review.act(actions.decide, id, [text], status))

    @app.post("/api/choice")
    async def choice(id: Text, choice: Text, status: Ruling) -> Response:
        return JSONResponse(review.act(actions.decide_choice, id, choice, status))

    @app.post("/api/add")
    async def add(id: Text, text: Text, instead_of: OptionalText = None) -> Response:
        return JSONResponse(review.act(actions.add, id, text, instead_of))

    @app.post("/api/confirm")
    async def confirm(id: Text, stamp: Annotated[int, Body()]) -> Response:
        return JSONResponse(review.act(actions.confirm, id, stamp=stamp))

    @app.post("/api/undo")
    async def undo(key: OptionalText = None) -> Response:
        return JSONResponse(review.undo(key))
