import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shop_sql(examples):
    return (examples / "shop.sql").read_text()


@pytest.fixture(scope="session")
def shop_sqlite(shop_sql, tmp_path_factory):
    path = tmp_path_factory.mktemp("sqlite") / "shop.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(shop_sql)
    return path


@pytest.fixture(scope="session")
def shop_duckdb(shop_sql, tmp_path_factory):
    path = tmp_path_factory.mktemp("duckdb") / "shop.db"
    with pytest.importorskip("duckdb").connect(path) as connection:
        connection.execute(shop_sql + "COMMENT ON COLUMN customers.cust_nm IS 'customer name'")
    return path


@pytest.fixture(scope="session")
def postgres_folder():
    """A folder that the server may write to. PostgreSQL does not run as root."""
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        yield Path(folder)


@pytest.fixture(scope="session")
def shop_postgres(shop_sql, postgres_folder):
    """The URL of a server of our own, on loopback."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    if initdb is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "PostgreSQL's server is not installed"
        )

    def run(program, *arguments):
        command = [Path(initdb).resolve().with_name(program), "-D", postgres_folder / "data", *arguments]
        user = "nobody" if os.geteuid() == 0 else None
        subprocess.run(command, check=True, cwd=postgres_folder, user=user, stdout=subprocess.DEVNULL)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    run("initdb", "--auth=trust", "--username=tester", "--no-sync", "--encoding=UTF8", "--locale=C")
    run("pg_ctl", "start", "-w", "-l", postgres_folder / "log", "-o", f"-F -h 127.0.0.1 -p {port} -k ''")
    try:
        import psycopg

        url = f"postgresql://tester@127.0.0.1:{port}/postgres"
        with psycopg.connect(url) as connection:
            connection.execute(shop_sql + "COMMENT ON COLUMN customers.cust_nm IS 'customer name'")
        yield url
    finally:
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def shop(request):
    """The example shop in each engine, as a path or a URL."""
    return request.getfixturevalue(f"shop_{request.param}")
