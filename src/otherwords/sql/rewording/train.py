"""`train responses`: from examples to a response model. This module itself does not need torch.

A first model learns from every example. People leave clauses out, and so does that model, so it learns for
one more epoch from the examples that leave nothing out, and from its own wordings of any unpaired queries.
"""

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import sacrebleu

from otherwords import progress
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, check_replaceable, read_manifest
from otherwords.neural.hub.folder import require_converter
from otherwords.parallel import thread_map
from otherwords.plurals import counted
from otherwords.sql.drafting import known_style
from otherwords.sql.inputs.prepare import Context
from otherwords.sql.rewording.examples import (
    Example,
    as_pairs,
    hold_out,
    house_style,
    omits_nothing,
    read_examples,
    style_of,
)
from otherwords.sql.rewording.folder import MAX_TOKENS
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.model import ResponseModel
from otherwords.training.neural.settings import given_settings

log = logging.getLogger(__name__)

BASE = "google/flan-t5-small"
_NOTHING_TO_LEARN = (
    'has no example to learn from. Each needs "rows" (or --db), and a "response" that passes `check` and '
    "writes the values as they are."
)
_FEWEST_COMPLETE = 0.1  # of the examples

Pairs = list[tuple[str, str]]


class _Phase(NamedTuple):
    epochs: int
    fewest_steps: int
    learning_rate: float


_FIRST, _SECOND = _Phase(4, 100, 0.0007), _Phase(1, 10, 0.0003)


@dataclass(frozen=True)
class _Lesson:
    origin: StrPath  # the base that the user named
    pairs: Pairs
    held_out: Pairs
    house: HouseStyle
    provenance: dict[str, Any]
    settings: Mapping[str, Any]
    device: str
    threads: int | None

    def teach(self, base: StrPath, output: StrPath, phase: _Phase) -> None:
        from otherwords.sql.rewording.start import ResponseStart
        from otherwords.training.neural.examples import Material
        from otherwords.training.neural.fit import fit

        batch = self.settings.get("batch_sentences") or min(32, max(8, len(self.pairs) // 25))
        steps = self.settings.get("steps", max(phase.fewest_steps, phase.epochs * len(self.pairs) // batch))
        settings = {
            "batch_sentences": batch,
            "steps": steps,
            "validate_every": steps,
            "max_tokens": MAX_TOKENS,
        }
        settings |= {"learning_rate": phase.learning_rate, "label_smoothing": 0.0, **self.settings}
        dev = [(prompt, [target]) for prompt, target in self.held_out]
        material = Material("en", "en", self.pairs, [1.0] * len(self.pairs), dev, self.provenance)
        start = ResponseStart(base, {"house": asdict(self.house), "name": Path(self.origin).name})
        fit(
            material,
            output,
            settings,
            base=self.origin,
            device=self.device,
            threads=self.threads,
            start=start,
            is_final=phase is _SECOND,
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
    pairs, dev_pairs = list(as_pairs(examples, style, counts)), list(as_pairs(held_out, style, Counter()))
    log.info(
        "Examples: %s. Style: %s.",
        ", ".join(f"{n:,} {what}" for what, n in counts.items() if n) or "none",
        style,
    )
    if not pairs or (dev and not dev_pairs):
        raise InputError(_NOTHING_TO_LEARN, dev if pairs else inputs[0])
    if not dev_pairs:
        log.warning("There are too few examples to hold any out, so the figures below are on a trained one.")
    provenance: dict[str, Any] = {
        "files": [Path(path).name for path in inputs],
        "examples": counts,
        "licence": licence,
    }
    house = house_style(style, examples, pairs)
    lesson = _Lesson(base, pairs, dev_pairs or pairs[:1], house, provenance, given, device, threads)
    first = _first_model(lesson, base, output)
    made = _made_from(_unseen(queries, examples, held_out), first, lesson) if queries else []
    complete = list(as_pairs(filter(omits_nothing, examples), style, Counter()))
    if len(complete) < _FEWEST_COMPLETE * len(pairs):
        complete = pairs
    provenance |= {"complete": len(complete), "made from unpaired queries": len(made)}
    log.info("Phase 2 of 2: %s.", counted(len(complete) + len(made), "example"))
    replace(lesson, pairs=complete + made).teach(first, output, _SECOND)
    shutil.rmtree(first)
    with suppress(OSError):  # other unfinished runs stay
        first.parent.rmdir()
    if held_out:
        _report(held_out, output, style, threads)


def _first_model(lesson: _Lesson, base: StrPath, output: StrPath) -> Path:
    """It is kept until the end, under a name that follows from all that decides it."""
    is_tuned = (Path(base) / MANIFEST).is_file()
    identity = (lesson.pairs, lesson.house, lesson.settings, read_manifest(base) if is_tuned else str(base))
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()
    path = Path(f"{Path(output).resolve()}.training") / f"first-{digest[:16]}"
    if not (path / MANIFEST).is_file():
        log.info("Phase 1 of 2: %s.", counted(len(lesson.pairs), "example"))
        lesson.teach(base, path, _FIRST)
    return path


def _unseen(queries: list[Example], examples: list[Example], held_out: list[Example]) -> list[Example]:
    """Each query once, less those of the examples and those on held-out databases."""
    known = {example.key for example in (*examples, *held_out)}
    banned = {example.db_id for example in held_out} - {example.db_id for example in examples}
    return list({q.key: q for q in queries if q.key not in known and q.db_id not in banned}.values())


def _made_from(queries: list[Example], first: Path, lesson: _Lesson) -> Pairs:
    worded = zip(queries, _reworded(queries, first, lesson.threads), strict=True)
    made = [replace(query, response=text) for query, text in worded if text]
    pairs = list(as_pairs(made, lesson.house.style, Counter()))
    log.info("Unpaired queries: %d new, %d made into examples.", len(queries), len(pairs))
    return pairs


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
