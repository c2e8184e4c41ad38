"""What a request must pass before a local app sees it.

Any web page can send requests to a loopback port. Its Origin gives it away. If it has pointed its own name
at 127.0.0.1 (DNS rebinding), its Host does.
"""

import re
from collections.abc import Collection
from ipaddress import ip_address

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 10_000_000

_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "127.0.0.1", "::1", "0.0.0.0", "127.0.0.1.example")]
    [True, True, True, False, False]
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """ASGI middleware that refuses a foreign Host or Origin, and a body of over `max_body` bytes.

    `origins` are other sites whose pages are let in. `any_host` is for an app that asks for a token.
    """

    def __init__(
        self, app: ASGIApp, max_body: int = MAX_BODY, origins: Collection[str] = (), any_host: bool = False
    ):
        self._app, self._max_body, self._origins, self._any_host = app, max_body, origins, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        if reason := self._why_foreign(headers):
            return await JSONResponse({"error": reason}, 403)(scope, receive, send)
        size, body = int(headers.get(b"content-length", 0)), bytearray()
        message: Message = {"more_body": True}
        while size <= self._max_body and message.get("more_body"):
            message = await receive()
            body += message.get("body", b"")
            size = max(size, len(body))
        if size > self._max_body:
            reason = f"the request has over {self._max_body:,} bytes. Send less at a time."
            return await JSONResponse({"error": reason}, 413)(scope, receive, send)
        if message["type"] == "http.disconnect":
            return None
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _why_foreign(self, headers: dict[bytes, str]) -> str | None:
        host, origin = headers.get(b"host", ""), headers.get(b"origin")
        name = _HOST.fullmatch(host)
        if not self._any_host and not (name and is_loopback(name[1] or name[2])):
            return "the Host header names another machine. Use localhost or 127.0.0.1 in the address."
        if origin is None:
            # Images and scripts send no Origin. A link that the user follows is harmless.
            from_elsewhere = headers.get(b"sec-fetch-site") in ("cross-site", "same-site")
            is_foreign = from_elsewhere and headers.get(b"sec-fetch-dest") != "document"
        else:
            is_foreign = origin not in (f"http://{host}", f"https://{host}", *self._origins)
        if is_foreign:
            return "the request comes from a page of another site, which this server does not allow."
        return None
