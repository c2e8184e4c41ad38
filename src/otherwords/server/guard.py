"""Who may talk to a server, and how much they may send.

Any web page can make a browser call loopback, so binding there is not enough. The Host check stops a page
whose name has been pointed at loopback, and the Origin check stops every other page.
"""

import ipaddress
import re
import secrets
import socket

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from otherwords.errors import InputError

MAX_BODY_BYTES = 1 << 20

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d{1,5})?")

Refusal = tuple[int, str]


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("localhost.example")
    (True, True, False)
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int, token: str | None = None) -> socket.socket:
    """A listening socket; port 0 takes any free one. An address other than loopback needs a token."""
    if not token and not is_loopback(host):
        raise InputError(f"other machines could reach {host}. Set a token, or use 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}:{port}: {error.strerror}. Choose another --port."
        ) from None
    # Connections inherit this. Without it, each reply waits 40 ms between its head and its body.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


class Guard:
    """ASGI middleware: `app.add_middleware(Guard)`. A refusal is JSON with an `error`.

    With a `token`, any Host is served, and every path but `open_paths` needs `Authorization: Bearer TOKEN`.
    """

    def __init__(
        self,
        app: ASGIApp,
        *,
        token: str | None = None,
        open_paths: tuple[str, ...] = (),
        max_body_bytes: int = MAX_BODY_BYTES,
    ):
        self._app, self._token, self._open_paths, self._most = app, token, open_paths, max_body_bytes
        self._too_large = 413, f"the request is over {max_body_bytes:,} bytes. Send less at a time."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            return await _response(refusal)(scope, receive, send)
        # A chunked body states no length, so it is counted as it arrives.
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] != "http.request":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > self._most:
                return await _response(self._too_large)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _refusal(self, headers: Headers, path: str) -> Refusal | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = _HOST.fullmatch(host)
        if not self._token and not (name and is_loopback(name[1] or name[2])):
            return 403, "this server answers only to localhost and 127.0.0.1. Use one of those names."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "pages from another origin may not call this server."
        # Images and scripts send no Origin. A link that the user follows is harmless.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if from_elsewhere and headers.get("sec-fetch-dest") != "document":
            return 403, "pages from another site may not load from this server."
        if self._token and path not in self._open_paths:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), self._token.encode()):
                return 401, "the token is missing or wrong. Send `Authorization: Bearer TOKEN`."
        length = headers.get("content-length", "")
        return self._too_large if length.isdecimal() and float(length) > self._most else None


def _response(refusal: Refusal) -> JSONResponse:
    status, message = refusal
    return JSONResponse({"error": message}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)
