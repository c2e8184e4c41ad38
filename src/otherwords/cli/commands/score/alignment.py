from otherwords.cli.groups import command
from otherwords.cli.options import Output
from otherwords.cli.scoring import Baseline, Format, Gold, Predicted, ReportFormat, Samples, show, systems

app = command()


@app.command()
def alignment(
    gold: Gold,
    predicted: Predicted,
    baseline: Baseline = None,
    samples: Samples = 1000,
    format: Format = ReportFormat.text,
    output: Output = "-",
) -> None:
    """Score word alignments by alignment error rate.

    Each line has links (3-4 is sure, 3p4 possible), alone or after the source and target and a tab each.
    """
    from otherwords.metrics.alignment_files import score_alignment

    show(score_alignment(gold, systems(predicted, baseline, output, gold)), samples, format, output)
