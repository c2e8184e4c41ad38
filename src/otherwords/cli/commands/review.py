"""`otherwords review`"""

import logging
from typing import Annotated

import typer

from otherwords.cli.commands.grade import Words
from otherwords.cli.groups import command

app = command()
log = logging.getLogger(__name__)


@app.command()
def review(
    sets: Annotated[str, typer.Argument(metavar="SETS", help="A JSONL file from `answers`.")],
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", show_default=False, help="[default: any free one]")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    words: Words = None,
) -> None:
    """Accept and reject answers on a local page. Each decision is saved at once, beside SETS."""
    import threading
    import webbrowser

    from otherwords.answers.decisions.journal import decisions_path
    from otherwords.answers.decisions.review import Review
    from otherwords.server.listening import listen, run, url_of
    from otherwords.server.review.app import review_app

    page = review_app(Review(sets, words))
    listener = listen("127.0.0.1", port)
    print(url_of(listener), flush=True)
    log.info(f"Decisions go to {decisions_path(sets)}. Press Ctrl+C when you are done.")
    if browser:
        threading.Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()
    run(page, listener)
