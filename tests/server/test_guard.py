import socket

import pytest
from starlette.responses import Response
from starlette.routing import request_response
from starlette.testclient import TestClient

from otherwords.errors import InputError
from otherwords.server.guard import Guard
from otherwords.server.listening import listen, url_of


async def echo(request):
    return Response(await request.body())


def guarded(**options):
    """Called in this process: no name below is ever looked up or connected to."""
    return TestClient(Guard(request_response(echo), **options), base_url="http://localhost:8000")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "LOCALHOST"}, 200),
        ({"Host": "site.example:8000"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "localhost:8000@site.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "site.example:8000", "Origin": "http://site.example:8000"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_only_local_names_and_own_pages_pass(headers, status):
    assert guarded().post("/", headers=headers).status_code == status


def test_any_host_still_checks_the_origin():
    client, host = guarded(any_host=True), {"Host": "box.example"}
    assert client.get("/", headers=host).status_code == 200
    assert client.get("/", headers={**host, "Origin": "https://site.example"}).status_code == 403


@pytest.mark.parametrize("sent", [bytes, lambda body: iter([body[:6], body[6:]])], ids=["sized", "chunked"])
def test_a_body_passes_whole_up_to_the_limit(sent):
    client = guarded(max_body=10)
    assert client.post("/", content=sent(b"0123456789")).content == b"0123456789"
    refused = client.post("/", content=sent(b"0123456789!"))
    assert refused.status_code == 413 and "10 bytes" in refused.json()["error"]


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as first:
        port = first.getsockname()[1]
        assert url_of(first) == f"http://127.0.0.1:{port}"
        assert first.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        with pytest.raises(InputError, match=f"port {port}: .*in use"):
            listen("127.0.0.1", port)
