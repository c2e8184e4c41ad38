import sqlite3
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from otherwords.server.api import Access, create_app
from otherwords.server.service.service import Service
from otherwords.server.service.settings import Settings


@pytest.fixture(scope="session")
def service(examples, stored, tmp_path_factory):
    """Over the example shop, whose emails are private, a stored set and a tiny translator."""
    db = tmp_path_factory.mktemp("served") / "shop.sqlite"
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((examples / "shop.sql").read_text("utf-8"))
    settings = Settings(
        sets=[str(stored / "answer-sets-1.jsonl")],
        models=[str(stored / "neural-1")],
        db=str(db),
        glossary=str(examples / "shop.glossary.toml"),
        dialect="mysql",  # not the database's, which must not weaken the masks
        threads=1,
    )
    with Service(settings) as started:
        yield started


@pytest.fixture(scope="session")
def api_with(service):
    """Makes a client of the service, with the given `Access`."""
    return lambda **access: TestClient(create_app(service, Access(**access)), base_url="http://localhost")


@pytest.fixture(scope="session")
def api(api_with):
    return api_with()
