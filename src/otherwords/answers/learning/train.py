"""From weighted sets to a model folder: learned rules, and a ranker fitted to them and to the pack."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from otherwords.answers.builder import AnswerBuilder
from otherwords.answers.changes import PARAPHRASE
from otherwords.answers.constraints import Rules
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.learning.episodes import HEAVIEST
from otherwords.answers.learning.examples import Example, read_examples
from otherwords.answers.learning.mining import MinedRules, mine_rules
from otherwords.answers.learning.paraphrases import pivot_rules, thesaurus_rules
from otherwords.answers.learning.report import Figures, Outcome
from otherwords.answers.learning.steps import Material, fit_ranker
from otherwords.answers.ranker import FORMAT_VERSION, KIND, NEVER, RULES_FILE, Forests, Ranker, shipped_ranker
from otherwords.answers.rows import CourseRow
from otherwords.answers.systems import Model, Panel
from otherwords.answers.variation import Substitution, write_substitutions
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable, read_manifest, write_model
from otherwords.text.languages import base_language, language_tag

# With fewer sets than this, the package's scores for single changes are refined, not replaced.
FEW_SETS = 300

log = logging.getLogger(__name__)


def train_answers(
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    source: str = "en",
    target: str = "pt",
    dev: StrPath | None = None,
    models: Sequence[Model] = (),
    unseen: StrPath | None = None,
    pivots: Sequence[StrPath] = (),
    thesauri: Sequence[StrPath] = (),
    mining: bool = True,
    licence: str | None = None,
    threads: int | None = None,
) -> dict[str, Figures]:
    """Learn from STAPLE files or reviewed answer sets. Returns held-out figures for each kind of input.

    `models` are calibrated on the sets in `unseen`, or else on all, and must not have been trained on those.
    `pivots` has phrase models to draw paraphrases from, which must have seen none of the sets. The sets in
    `dev` are left out of training, and scored. Without `mining`, no rule is learned from the sets.
    A killed run resumes when the same call is made again.
    """
    source, target = language_tag(source), language_tag(target)
    folders = [model for model in models if isinstance(model, str | Path)]
    inputs = list(dict.fromkeys([*inputs, unseen] if unseen else inputs))
    refuse_overwriting(output, [*inputs, dev, *folders, *pivots, *thesauri])
    check_replaceable(output)
    for folder in folders:
        _refuse_if_trained_on([unseen] if unseen else inputs, folder, "or give it other sets with --unseen")
    for pivot in pivots:
        _refuse_if_trained_on(inputs, pivot, "or leave it out")
    examples, held_out = _read(inputs, dev, source, target)
    panel = Panel.open(models, source, target, threads)
    seen = [path for path in inputs if path != unseen]
    calibrating = _unseen_among(examples, seen, unseen, source, target) if unseen and panel else examples
    sentences = [text for example in examples for text in example.seeds]
    paraphrases = [rule for path in pivots for rule in pivot_rules(path, source, target)]
    paraphrases += [rule for path in thesauri for rule in thesaurus_rules(path, sentences)]
    mined = mine_rules(examples if mining else [])
    about = {"data": [Path(path).name for path in (*inputs, *pivots, *thesauri)], "licence": licence}
    work = Path(output).absolute().with_name(f".{Path(output).absolute().name}.unfinished")
    with write_model(output, KIND, FORMAT_VERSION, **about) as writer:
        _write_rules(writer.file(RULES_FILE), mined, paraphrases, target)
        rules = Rules(base_language(target), learned=writer.file(RULES_FILE))
        material = Material(examples, rules, panel, calibrating, mined.unsupported)
        base = _starting_point(source, target, len(examples), has_models=bool(panel))
        ranker, figures, idle = fit_ranker(material, base, work, threads)
        ranker.save(writer)
        mined = mined._replace(rules=[rule for rule in mined.rules if rule.rule not in idle])
        paraphrases = [rule for rule in paraphrases if rule.rule not in idle]
        _write_rules(writer.file(RULES_FILE), mined, paraphrases, target)
        writer.manifest["cross_validated"] = {name: each._asdict() for name, each in figures.items()}
    shutil.rmtree(work, ignore_errors=True)
    log.info(
        "Learned %s rules from %s sets.", f"{len(mined.rules) + len(paraphrases):,}", f"{len(examples):,}"
    )
    if ranker.accept_from == NEVER:
        log.warning(
            "These sets are too few, or too hard, to accept any answer but a reference. Add more sets."
        )
    if held_out:
        rows = [CourseRow("", example.prompt, example.texts[:1]) for example in held_out]
        found = AnswerBuilder(source, target, models=[output]).build(rows)
        outcomes = list(map(Outcome.of, found, held_out))
        figures[f"{HEAVIEST} (--dev)"] = Figures.of(outcomes, ranker.accept_from)
    return figures


def _refuse_if_trained_on(inputs: Sequence[StrPath], model: StrPath, otherwise: str) -> None:
    """A model that has seen the answers would seem far better than it is on new prompts."""
    data = read_manifest(model).get("data") if Path(model).is_dir() else None
    seen = {corpus.get("name") for corpus in data.get("corpora", ())} if isinstance(data, dict) else set()
    for name in seen.intersection(Path(path).name for path in inputs):
        raise InputError(
            f"was trained on {name}, so it knows the answers. Train it without that file, {otherwise}.", model
        )


def _read(
    inputs: Sequence[StrPath], dev: StrPath | None, source: str, target: str
) -> tuple[list[Example], list[Example]]:
    held_out = read_examples([dev], source, target) if dev else []
    excluded = {example.prompt_words for example in held_out}
    examples = [e for e in read_examples(inputs, source, target) if e.prompt_words not in excluded]
    if not any(len(example.texts) > 1 for example in examples):
        raise InputError(
            "no prompt has two right answers to learn from. Pass STAPLE sets, or reviewed answer sets.",
            inputs[0] if inputs else None,
        )
    return examples, held_out


def _unseen_among(
    examples: Sequence[Example], seen: Sequence[StrPath], unseen: StrPath, source: str, target: str
) -> list[Example]:
    """The examples that only the file `unseen` has. A newer export of a course repeats the older one."""
    old, new = ({e.prompt_words for e in read_examples(paths, source, target)} for paths in (seen, [unseen]))
    kept = [
        example for example in examples if example.prompt_words in new and example.prompt_words not in old
    ]
    if not kept:
        raise InputError("has no prompt that -i and --dev lack. Pass sets that no --model has seen.", unseen)
    if repeated := len(new & old):
        log.warning("Models are not calibrated on the %s prompts of %s that -i also has.", repeated, unseen)
    return kept


def _write_rules(path: Path, mined: MinedRules, paraphrases: list[Substitution], target: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        if paraphrases:
            stream.write(f"kind {PARAPHRASE}: Paraphrases from a phrase table or a thesaurus\n")
        write_substitutions([*mined.rules, *paraphrases], base_language(target), stream)
        stream.writelines(f"{move.statement()}\n" for move in mined.moves)


def _starting_point(source: str, target: str, n_sets: int, has_models: bool) -> Ranker:
    """The package's later steps hold for any language and know about translators, so they are always kept."""
    shipped = shipped_ranker(source, target)
    variety = target if target != base_language(target) else shipped.variety
    if n_sets < FEW_SETS:
        return shipped
    if has_models:
        shipped = replace(shipped, borrowed_rates=HitRates.empty())
    empty = Forests()
    forests = shipped.forests._replace(
        change_confidence=empty.change_confidence, change_ratio=empty.change_ratio
    )
    return replace(shipped, hit_rates=HitRates.empty(), forests=forests, accept_from=NEVER, variety=variety)
