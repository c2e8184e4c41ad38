from otherwords.cli.groups import command
from otherwords.cli.options import Output
from otherwords.cli.scoring import Baseline, Format, Gold, Predicted, ReportFormat, Samples, show, systems

app = command()


@app.command()
def responses(
    gold: Gold,
    predicted: Predicted,
    baseline: Baseline = None,
    samples: Samples = 1000,
    format: Format = ReportFormat.text,
    output: Output = "-",
) -> None:
    """Score SQL responses by lower-cased BLEU and chrF.

    GOLD is JSONL with `response`, and PREDICTED the batch output of `describe`. Either may be plain lines.
    """
    from otherwords.metrics.response_files import score_responses

    show(score_responses(gold, systems(predicted, baseline, output, gold)), samples, format, output)
