"""One module for each command, named after it, with a Typer called `app`.

`--help` imports them all, so each imports the library inside its function.
"""
