import json
from typing import Annotated, Literal

import typer

from otherwords.cli.corpus_options import Corpora, InDomain, Order, Side, Source, Target, paths_of
from otherwords.cli.groups import command
from otherwords.cli.options import Output, Threads

app = command()


@app.command()
def rank(
    in_domain: InDomain,
    inputs: Corpora = None,
    output: Output = "-",
    source: Source = None,
    target: Target = None,
    side: Side = "both",
    order: Order = 3,
    format: Annotated[Literal["table", "json", "jsonl"], typer.Option(help="The output's form.")] = "table",
    threads: Threads = None,
) -> None:
    """Order corpora by their perplexity under models of in-domain text, closest first."""
    from otherwords.corpus.rank import format_ranking, rank_corpora
    from otherwords.files.atomic import refuse_overwriting, write_text
    from otherwords.files.corpus import find_corpora

    corpora, domain = find_corpora(inputs or ["-"], source, target), find_corpora(in_domain, source, target)
    refuse_overwriting(output, paths_of(corpora + domain))
    ranking = rank_corpora(corpora, domain, side, order, threads)
    records = [ranked.as_dict() for ranked in ranking]
    with write_text(output) as stream:
        if format == "table":
            stream.write(format_ranking(ranking))
        else:
            stream.writelines(
                json.dumps(item) + "\n" for item in (records if format == "jsonl" else [records])
            )
