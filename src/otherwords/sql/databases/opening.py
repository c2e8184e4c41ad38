"""The `db` argument: a file, a folder of them, a URL or a connection."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from otherwords.errors import InputError
from otherwords.sql.databases.database import Database

_SUFFIXES = (".sqlite", ".sqlite3", ".db", ".duckdb")
_URL = re.compile(r"([a-z][a-z\d]+)(\+\w+)?://(.*)", re.I | re.S)


def file_of(db: Any) -> Path | None:
    """The file or folder that `db` names, if it names one.

    >>> file_of("sqlite:///data/shop.db?mode=ro"), file_of("postgresql://localhost/shop")
    (PosixPath('data/shop.db'), None)
    """
    if not isinstance(db, str | PathLike):
        return None
    if not (url := _URL.fullmatch(str(db))):
        return Path(db).expanduser()
    if url[1].lower() in ("sqlite", "duckdb"):
        return Path(unquote(url[3].partition("?")[0].removeprefix("/").removeprefix("file:")))
    return None


def choose_file(folder: Path, db_id: str | None) -> Path:
    """NAME.sqlite or the like, in `folder` or, as Spider keeps them, in a folder of the same name."""
    if not db_id or Path(db_id).name != db_id or db_id == ".." or "\0" in db_id or len(db_id) > 200:
        raise InputError("is a folder, so db_id must be the name of a database in it.", folder)
    for place in (folder, folder / db_id):
        for suffix in _SUFFIXES:
            if (place / f"{db_id}{suffix}").is_file():
                return place / f"{db_id}{suffix}"
    raise InputError(f"has no {db_id}.sqlite or {db_id}.duckdb. Check the db_id.", folder)


def open_database(db: Any) -> AbstractContextManager[Database]:
    """Closes only what it opened."""
    if path := file_of(db):
        return _open_file(path)
    if isinstance(db, str) and re.match(r"postgres(ql)?\b", db, re.I):
        from otherwords.sql.databases.postgres import open_url

        return open_url(db)
    if isinstance(db, str) or "sqlalchemy" in _libraries(db):
        return _open_through_sqlalchemy(db)
    if database := _borrow(db):
        return nullcontext(database)
    raise InputError(
        f"cannot hold a {type(db).__module__}.{type(db).__name__} read-only. Give db a SQLite, DuckDB or "
        "PostgreSQL connection, or run the query yourself and pass rows and schema."
    )


def _libraries(value: Any) -> set[str]:
    return {kind.__module__.partition(".")[0].lstrip("_") for kind in type(value).__mro__}


def _borrow(connection: Any) -> Database | None:
    libraries = _libraries(connection)
    if not hasattr(connection, "rollback") or type(connection).__name__.startswith("Async"):
        return None
    if "sqlite3" in libraries:
        from otherwords.sql.databases.sqlite import SQLite

        return SQLite(connection)
    if "duckdb" in libraries:
        from otherwords.sql.databases.duckdb import DuckDB

        return DuckDB(connection)
    if libraries & {"psycopg", "psycopg2"}:
        from otherwords.sql.databases.postgres import Postgres

        return Postgres(connection)
    return None


@contextmanager
def _open_through_sqlalchemy(source: Any) -> Iterator[Database]:
    from otherwords.sql.databases.alchemy import SchemaOnly, connected

    with connected(source) as connection:
        yield _borrow(connection.connection.dbapi_connection) or SchemaOnly(connection)


def _open_file(path: Path) -> AbstractContextManager[Database]:
    from otherwords.sql.databases import duckdb, sqlite

    if not path.is_file():
        if re.search(r"password\s*=|:.*@", str(path), re.I):
            raise InputError(
                "db is neither a file nor a URL. Write it as postgresql://user:password@host/name."
            )
        raise InputError("is not a file. Check the path.", path)
    # SQLite is asked first, since closing the file ourselves would drop this process's SQLite locks on it.
    if path.suffix.lower() != ".duckdb" and sqlite.is_database(path):
        return sqlite.open_file(path)
    with path.open("rb") as stream:
        if stream.read(12)[8:] == b"DUCK":
            return duckdb.open_file(path)
    raise InputError("is not a SQLite or DuckDB database. CREATE TABLE statements go in schema.", path)
