"""`train responses`: from examples to a response model. This module itself does not need torch.

With unpaired queries, a first model words them, and a second learns from those wordings and the examples.
"""

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import sacrebleu

from otherwords import progress
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable, read_manifest, stored_kind
from otherwords.neural.hub.folder import require_converter
from otherwords.parallel import thread_map
from otherwords.sql.drafting import known_style
from otherwords.sql.inputs.prepare import Context
from otherwords.sql.rewording.examples import (
    Example,
    Target,
    as_pair,
    as_targets,
    hold_out,
    house_style,
    read_examples,
    style_of,
)
from otherwords.sql.rewording.folder import EXACT, MAX_TOKENS
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.model import ResponseModel
from otherwords.sql.rewording.spelling import Speller
from otherwords.training.neural.settings import given_settings

log = logging.getLogger(__name__)

BASE = "google/flan-t5-small"
_NOTHING_TO_LEARN = (
    'has no example to learn from. Each needs "rows" (or --db), and a "response" that passes `check` and '
    "writes the values as they are."
)
_EPOCHS, _FEWEST_STEPS, _LEARNING_RATE = 2, 150, 0.0008

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class _Lesson:
    base: StrPath
    pairs: Pairs
    held_out: Pairs
    house: HouseStyle
    provenance: dict[str, Any]
    settings: Mapping[str, Any]
    device: str
    threads: int | None

    def teach(self, output: StrPath, *, is_final: bool) -> None:
        from otherwords.sql.rewording.start import ResponseStart
        from otherwords.training.neural.examples import Material
        from otherwords.training.neural.fit import fit

        batch = self.settings.get("batch_sentences") or min(32, max(8, len(self.pairs) // 25))
        steps = self.settings.get("steps", max(_FEWEST_STEPS, _EPOCHS * len(self.pairs) // batch))
        settings = {
            "batch_sentences": batch,
            "steps": steps,
            "validate_every": steps,
            "max_tokens": MAX_TOKENS,
        }
        settings |= {"learning_rate": _LEARNING_RATE, "label_smoothing": 0.0, **self.settings}
        dev = [(prompt, [target]) for prompt, target in self.held_out]
        material = Material("en", "en", self.pairs, [1.0] * len(self.pairs), dev, self.provenance)
        start = ResponseStart(self.base, {"house": asdict(self.house), "name": Path(self.base).name})
        fit(
            material,
            output,
            settings,
            base=self.base,
            device=self.device,
            threads=self.threads,
            start=start,
            is_final=is_final,
        )


def train_responses(
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    dev: StrPath | None = None,
    unpaired: Sequence[StrPath] = (),
    base: StrPath = BASE,
    style: str | None = None,
    settings: Mapping[str, Any] | None = None,
    licence: str | None = None,
    device: str = "auto",
    threads: int | None = None,
    **context: Any,
) -> None:
    """Fine-tune `base`, a T5 or a response model. Called again after an interruption, it goes on.

    `context` has `describe`'s `db`, `schema`, `glossary` and `dialect`.
    """
    given, style = given_settings("auto", settings or {}), style and known_style(style)
    require_converter("training a response model")
    refuse_overwriting(output, [*inputs, dev, *unpaired, base])
    check_replaceable(output)
    counts: Counter[str] = Counter()
    with Context(**context) as opened:
        examples = list(read_examples(inputs, opened, counts))
        held_out = list(read_examples([dev], opened, Counter())) if dev else []
        queries = list(read_examples(unpaired, opened, Counter(), paired=False))
    if not dev:
        examples, held_out = hold_out(examples)
        counts["held out"] = len(held_out)
    style = style or style_of(examples)
    targets = list(as_targets(examples, style, counts))
    dev_targets = list(as_targets(held_out, style, Counter()))
    log.info(
        "Examples: %s. Style: %s.",
        ", ".join(f"{n:,} {what}" for what, n in counts.items() if n) or "none",
        style,
    )
    if not targets or (dev and not dev_targets):
        raise InputError(_NOTHING_TO_LEARN, dev if targets else inputs[0])
    if not dev_targets:
        log.warning("There are too few examples to hold any out, so the figures below are on a trained one.")
    house = house_style(style, examples, targets)
    if phrases := [*house.openings, *house.closings]:
        log.info("Set phrases, which are said unchecked: %s", ", ".join(f'"{one}"' for one in phrases))
    paired = partial(as_pair, house=house, speller=Speller(target.text for target in targets))
    pairs = list(map(paired, targets))
    provenance: dict[str, Any] = {
        "files": [Path(path).name for path in inputs],
        "examples": counts,
        "exact": sum(prompt.startswith(EXACT) for prompt, _ in pairs),
        "licence": licence,
    }
    dev_pairs = list(map(paired, dev_targets)) or pairs[:1]
    lesson = _Lesson(base, pairs, dev_pairs, house, provenance, given, device, threads)
    if queries := _unseen(queries, examples, held_out):
        with _first_model(lesson, output) as first:
            made = list(map(paired, _made_from(queries, first, style, threads)))
            log.info("Unpaired queries: %d new, %d made into examples.", len(queries), len(made))
            provenance["made from unpaired queries"] = len(made)
            replace(lesson, pairs=pairs + made).teach(output, is_final=True)
    else:
        if unpaired:
            log.warning("No unpaired query is used: each is among the examples, or on a held-out database.")
        lesson.teach(output, is_final=True)
    if held_out:
        _report(held_out, output, style, threads)


@contextmanager
def _first_model(lesson: _Lesson, output: StrPath) -> Iterator[Path]:
    """It is kept until the block succeeds, under a name that follows from all that decides it."""
    base = read_manifest(lesson.base) if stored_kind(lesson.base) else str(lesson.base)
    digest = hashlib.sha256(repr((lesson.pairs, lesson.house, lesson.settings, base)).encode()).hexdigest()
    path = Path(f"{Path(output).resolve()}.training") / f"first-{digest[:16]}"
    if not stored_kind(path):
        log.info("Training a first model, to word the unpaired queries.")
        lesson.teach(path, is_final=False)
    yield path
    shutil.rmtree(path)
    with suppress(OSError):  # other unfinished runs stay
        path.parent.rmdir()


def _unseen(queries: list[Example], examples: list[Example], held_out: list[Example]) -> list[Example]:
    """Each query once, less those of the examples and those on held-out databases."""
    known = {example.key for example in (*examples, *held_out)}
    banned = {example.db_id for example in held_out} - {example.db_id for example in examples}
    return list({q.key: q for q in queries if q.key not in known and q.db_id not in banned}.values())


def _made_from(queries: list[Example], first: Path, style: str, threads: int | None) -> Iterator[Target]:
    worded = zip(queries, _reworded(queries, first, threads), strict=True)
    return as_targets((replace(query, response=text) for query, text in worded if text), style, Counter())


def _reworded(examples: Sequence[Example], path: StrPath, threads: int | None) -> Iterator[str | None]:
    model = ResponseModel(path, threads)
    with progress.step("Describing", len(examples)) as advance:
        for draft in thread_map(
            lambda example: model.reword(example.wordings, model.style), examples, threads
        ):
            advance(1)
            yield draft.traced()[0] if draft else None


def _report(held_out: list[Example], path: StrPath, style: str, threads: int | None) -> None:
    own = list(_reworded(held_out, path, threads))
    grammar = [example.wordings.draft(style).traced()[0] for example in held_out]
    bleu = sacrebleu.BLEU(lowercase=True, references=[[example.response for example in held_out]])
    log.info(
        "Of %d held-out responses, the model words %d. BLEU is %.1f with it, and %.1f without.",
        *(len(own), sum(map(bool, own))),
        bleu.corpus_score([text or plain for text, plain in zip(own, grammar, strict=True)], None).score,
        bleu.corpus_score(grammar, None).score,
    )
