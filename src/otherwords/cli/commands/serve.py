from typing import Annotated

import typer

from otherwords.cli import server_options, sql_options
from otherwords.cli.groups import command
from otherwords.cli.options import From, To
from otherwords.server.service.settings import Settings

app = command()


@app.command()
def serve(
    context: typer.Context,
    sets: server_options.Sets = None,
    words: server_options.Words = None,
    models: server_options.Models = None,
    rules: server_options.Rules = None,
    source: From = "en",
    target: To = "pt",
    db: sql_options.Db = None,
    schema: sql_options.Schema = None,
    glossary: sql_options.Glossary = None,
    dialect: sql_options.Dialect = None,
    trust_callers: server_options.TrustCallers = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 is any free port.")] = 8000,
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="OTHERWORDS_TOKEN", help="What callers must send.")
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option("--allow-origin", metavar="URL", help="A site whose pages may call. Repeatable."),
    ] = None,
    max_body: Annotated[int, typer.Option(min=1, metavar="BYTES", help="The largest request.")] = 10_000_000,
    max_queue: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most requests that wait for one worker.")
    ] = Settings.max_queue,
    threads: server_options.Threads = None,
) -> None:
    """Serve answer sets, grading, SQL responses and translation over HTTP."""
    from otherwords.server import api

    access = api.Access(token, origins or (), max_body)
    api.serve(server_options.settings_from(context.params), host, port, access)
