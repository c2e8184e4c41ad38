"""The service over HTTP."""

import asyncio
import hmac
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from otherwords.errors import InputError
from otherwords.server import replies
from otherwords.server.bodies import FORMS, read_fields
from otherwords.server.guard import MAX_BODY, Guard, is_loopback
from otherwords.server.listening import listen, run, url_of
from otherwords.server.service import requests
from otherwords.server.service.lanes import Busy
from otherwords.server.service.service import Service
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Fault

_PAGE = Path(__file__).with_name("page")
_PAGE_FILES = {"/": "index.html", "/page.css": "page.css", "/page.js": "page.js"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
_ERRORS = {
    400: "The request is not valid.",
    401: "The token is missing or wrong.",
    403: "The Host or Origin is not allowed.",
    413: "The body is too large.",
    429: "The queue is full.",
}
_SHORTEST_TOKEN = 8

Endpoint = Callable[[Request], Awaitable[Response]]
Operation = Callable[[Any], Coroutine[Any, Any, Any]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Access:
    """Who is let in. `origins` are other sites whose pages may call the server."""

    token: str | None = field(default=None, repr=False)
    origins: Sequence[str] = ()
    max_body: int = MAX_BODY


def serve(settings: Settings, host: str, port: int, access: Access) -> None:
    """Serve until interrupted."""
    if access.token is None and not is_loopback(host):
        raise InputError(
            f"other machines could reach {host or 'every address'}, so it needs a token. "
            "Set OTHERWORDS_TOKEN, or pass --token."
        )
    if access.token is not None and (len(access.token) < _SHORTEST_TOKEN or not access.token.isascii()):
        raise InputError(f"the token must have {_SHORTEST_TOKEN} or more characters, all of them ASCII.")
    with listen(host, port) as listener, Service(settings) as service:
        log.info("Serving on %s. Press Ctrl-C to stop.", url_of(listener))
        run(create_app(service, access), listener)


def create_app(service: Service, access: Access) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from the network.
    app = FastAPI(title="otherwords", version=version("otherwords"), docs_url=None, redoc_url=None)
    _add_operation(app, access, service.grade, requests.Grade, replies.Grade)
    _add_operation(app, access, service.describe, requests.Describe, replies.Description)
    _add_operation(app, access, service.check, requests.Check, replies.Verdict)
    _add_operation(app, access, service.answers, requests.Answers, replies.AnswerSet)
    _add_operation(app, access, service.translate, requests.Translate, replies.Translation)
    _add_operation(app, access, service.detect, requests.Detect, list[replies.Detection])

    @app.get("/languages", operation_id="languages", response_model=list[replies.Language])
    async def languages() -> Any:
        """List the languages, each with those that it is translated into, as LibreTranslate does."""
        return service.languages.listing()

    @app.get("/health", operation_id="health", response_model=replies.Health)
    async def health() -> Any:
        """Answers at once, however busy the workers are."""
        return service.health()

    for path, name in _PAGE_FILES.items():
        app.add_route(path, _page_file(name))
    for kind in (HTTPException, InputError, Busy, Fault):
        app.add_exception_handler(kind, _error_reply)
    origins = [origin.rstrip("/").lower() for origin in access.origins]
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(Guard, max_body=access.max_body, origins=origins, any_host=access.token is not None)
    if access.token is not None:
        app.openapi()["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return app


def _add_operation(
    app: FastAPI, access: Access, operation: Operation, form: type[requests.Request], reply: Any
) -> None:
    """The body is read here and not by FastAPI, whose errors quote it and which rounds long decimals."""
    name = operation.__name__

    async def endpoint(request: Request) -> Response:
        fields = await read_fields(request, access.max_body)
        _check_token(access.token, request, fields.pop("api_key", None))
        work = operation(form.read(fields))
        return JSONResponse(await (_while_connected(work, request) if name == "translate" else work))

    kinds = ["application/json", *(FORMS if name in ("translate", "detect") else ())]
    content = {kind: {"schema": form.model_json_schema()} for kind in kinds}
    errors: dict[Any, Any] = {
        status: {"model": replies.Error, "description": text} for status, text in _ERRORS.items()
    }
    app.post(
        f"/{name}",
        name=name,
        operation_id=name,
        description=inspect.getdoc(operation),
        responses={200: {"model": reply}, **errors},
        openapi_extra={"requestBody": {"required": True, "content": content}}
        | ({} if access.token is None else {"security": [{"token": []}]}),
    )(endpoint)


def _check_token(token: str | None, request: Request, api_key: Any) -> None:
    if token is None:
        return
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    given = bearer.strip() if scheme.lower() == "bearer" else api_key
    if not (isinstance(given, str) and given.isascii() and hmac.compare_digest(given, token)):
        advice = "the token is missing or wrong. Send it as `Authorization: Bearer TOKEN`, or as `api_key`."
        raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})


async def _while_connected(work: Coroutine[Any, Any, Any], request: Request) -> Any:
    """Long work stops when its client hangs up. With the body read, that is the only message left."""
    working, hung_up = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        working.cancel()
        hung_up.cancel()


def _page_file(name: str) -> Endpoint:
    async def endpoint(_: Request) -> Response:
        return FileResponse(_PAGE / name, headers=_PAGE_HEADERS)

    return endpoint


async def _error_reply(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, Busy):
        return JSONResponse({"error": str(error)}, 429, {"Retry-After": "1"})
    return JSONResponse({"error": str(error)}, 500 if isinstance(error, Fault) else 400)
