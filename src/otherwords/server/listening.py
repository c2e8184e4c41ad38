"""Opening a port, and serving an app on it."""

import os
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from otherwords.errors import InputError

_SECONDS_TO_FINISH = 5


def listen(host: str, port: int) -> socket.socket:
    """A socket that already accepts connections. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"cannot listen on {host}, port {port}: {reason}. Choose another.") from None
    # Connections inherit this. Without it, each reply waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted. Requests are not logged, since they may hold private values."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
