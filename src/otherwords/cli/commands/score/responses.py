from otherwords.cli import sql_options
from otherwords.cli.groups import command
from otherwords.cli.options import Output
from otherwords.cli.scoring import Baseline, Format, Gold, Predicted, ReportFormat, Samples, show, systems

app = command()


@app.command()
def responses(
    gold: Gold,
    predicted: Predicted,
    schema: sql_options.Schema = None,
    glossary: sql_options.Glossary = None,
    dialect: sql_options.Dialect = None,
    baseline: Baseline = None,
    samples: Samples = 1000,
    format: Format = ReportFormat.text,
    output: Output = "-",
) -> None:
    """Score SQL responses by lower-cased BLEU and chrF, and by how many are true to their query.

    GOLD is JSONL with `response`, and PREDICTED the batch output of `describe`. Either may be plain lines.
    If GOLD has `query`, the shares that pass BLEC and `check` are given too.
    """
    from otherwords.sql.scoring import score_with_consistency

    paths = systems(predicted, baseline, output, gold, *filter(None, (schema, glossary)))
    reports = score_with_consistency(gold, paths, schema=schema, glossary=glossary, dialect=dialect)
    show(reports, samples, format, output)
