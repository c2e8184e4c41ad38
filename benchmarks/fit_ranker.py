"""Refit the ranker that ships in the package. Run it after changing the pack, `builtin` or a feature.

    python benchmarks/fit_ranker.py DATA PHRASE_MODEL

DATA holds staple/en_pt.train.gold.txt.gz. PHRASE_MODEL must not have been trained on its prompts.
No rule is learned, so the result holds no text: only trees, and rates under hashes.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from otherwords.answers.constraints import Rules
from otherwords.answers.learning.examples import read_examples
from otherwords.answers.learning.report import format_figures
from otherwords.answers.learning.steps import Material, fit_ranker
from otherwords.answers.ranker import FORMAT_VERSION, KIND, SHIPPED, Ranker
from otherwords.answers.systems import BUILTIN, Panel
from otherwords.files.model_folder import write_model
from otherwords.progress import bars

SETS = "staple/en_pt.train.gold.txt.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("phrase_model")
    parser.add_argument("--neural-model", default=BUILTIN)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--work", type=Path, help="a folder for finished steps, to resume from")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()

    examples = read_examples([options.data / SETS], "en", "pt")
    examples = [
        replace(each, familiar=at % 5 != 4) for at, each in enumerate(examples)
    ]  # see pack_coverage.py
    panel = Panel.open([options.neural_model, options.phrase_model], "en", "pt", options.threads)
    material, base = Material(examples, Rules("pt"), panel, examples), Ranker("en", "pt", variety="pt-BR")
    with tempfile.TemporaryDirectory() as work:
        ranker, figures, _ = fit_ranker(material, base, options.work or Path(work), options.threads)
    about = {
        "data": [Path(SETS).name],
        "credit": "Fitted on STAPLE 2020 (Duolingo, CC BY-NC 4.0); holds none of its text",
    }
    with write_model(options.output, KIND, FORMAT_VERSION, **about) as writer:
        ranker.save(writer)
    print(format_figures(figures))


if __name__ == "__main__":
    with bars():
        main()
