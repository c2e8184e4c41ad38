import typer

from otherwords.cli import server_options, sql_options
from otherwords.cli.groups import command
from otherwords.cli.options import From, To

app = command()


@app.command()
def mcp(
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
    threads: server_options.Threads = None,
) -> None:
    """Offer both jobs as tools to an MCP client, on standard input and output."""
    from otherwords.server.tools import serve_tools

    serve_tools(server_options.settings_from(context.params))
