"""Running a recipe's steps, each only if nothing in the store was made from the same things."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, NamedTuple

from otherwords.errors import InputError, OtherwordsError
from otherwords.files.lines import StrPath
from otherwords.recipes.clock import clock, duration
from otherwords.recipes.inputs import Sources
from otherwords.recipes.job import Job
from otherwords.recipes.messages import Wording
from otherwords.recipes.recipe import Recipe, Step
from otherwords.recipes.store import REPORT, Entry, Record, Store
from otherwords.recipes.versions import code_version, content_digest, digest_of, has_changed
from otherwords.recipes.workers import Workers

log = logging.getLogger(__name__)

_NEW = "it has not run before"


class Planned(NamedTuple):
    stage: str
    kind: str
    action: Literal["cached", "run", "resume", "may run"]
    reason: str


class _Identity(NamedTuple):
    keyed: dict[str, Any]
    key: str
    code: str
    any_code: bool


class Runner:
    """`until` names the stages to stop at. Those whose name or kind matches a pattern in `reuse` are not
    rerun for a change of code alone."""

    def __init__(
        self,
        recipe: Recipe,
        work: StrPath | None = None,
        until: Sequence[str] = (),
        reuse: Sequence[str] = (),
    ):
        self.recipe, self._steps, self._reuse = recipe, recipe.up_to(until), reuse
        self.work = Path(work or Path("runs", "-".join(filter(None, [recipe.path.stem, recipe.size]))))
        if str(self.work) == "-":
            raise InputError("a run's work is a folder, and cannot go to standard output. Give -o a folder.")
        self._store, self._finished = Store(self.work), dict[str, Path]()
        outputs = {name: step.stage().output_names() for name, step in recipe.steps.items()}
        self._sources = Sources(recipe.data, self.work, outputs, self._finished)
        for pattern in reuse:
            if not any(_matches(step, pattern) for step in recipe.steps.values()):
                raise InputError(f"--reuse {pattern} matches no stage's name or kind. Correct it.")
        self._store.check_free(recipe.steps)
        for step in self._steps:
            step.stage(self._sources.check)

    def plan(self) -> Iterator[Planned]:
        """What `run` would do. It writes nothing."""
        self._finished.clear()
        for step in self._steps:
            if waiting := [name for name in step.needs if name not in self._finished]:
                yield self._why_later(step, waiting)
                continue
            identity = self._identify(step)
            if entry := self._store.find(*identity[1:]):
                self._finished[step.name] = entry.folder
                older = entry.record.code != identity.code
                yield Planned(step.name, step.kind, "cached", "made by other code" if older else "")
            else:
                yield self._why(step, identity)

    def run(self, threads: int | None = None, scheduler: str | None = None, prune: bool = False) -> Path:
        """Bring the stages up to date, and return the report's path."""
        from otherwords.recipes.report import write_report

        if prune and len(self._steps) < len(self.recipe.steps):
            raise InputError("--prune keeps only what this run uses, so it needs a whole run. Drop --until.")
        for step in self._steps:
            step.stage().check_ready()
            code_version(step.form.__module__)  # before the files can change under a long run
        self._finished.clear()
        with closing(_open_workers(threads, scheduler)) as workers, self._store.in_use() as token:
            records = {step.name: self._bring_up_to_date(step, workers) for step in self._steps}
            write_report(self.recipe, records, self.work / REPORT)
            if prune:
                log.info(f"Pruning freed {self._store.prune(self._finished.values(), token) / 1e6:,.1f} MB.")
        return self.work / REPORT

    def _identify(self, step: Step) -> _Identity:
        def digest(written: str, is_model: bool) -> str:
            found = self._sources.digest(written, is_model)
            return f"{written} {found}" if step.form.shows_names else found

        # Defaults belong to the code, so that a new setting leaves old keys as they were.
        keyed = step.stage(digest).model_dump(mode="json", exclude_defaults=True)
        key = digest_of(json.dumps([step.kind, keyed]))
        return _Identity(keyed, key, code_version(step.form.__module__), self._reuses(step))

    def _why_later(self, step: Step, waiting: list[str]) -> Planned:
        """For a step whose key is unknown until those in `waiting` have run."""
        last = self._store.latest(step.name)
        if last is None:
            return Planned(step.name, step.kind, "run", _NEW)
        causes = [f"{name} changed" for name in _differences(last.settings, _as_written(step))]
        if last.code != code_version(step.form.__module__) and not self._reuses(step):
            causes.append("the code changed")
        reason = ", ".join(causes) or f"if the output of {' or '.join(waiting)} changes"
        return Planned(step.name, step.kind, "may run", reason)

    def _reuses(self, step: Step) -> bool:
        return any(_matches(step, pattern) for pattern in self._reuse)

    def _why(self, step: Step, identity: _Identity) -> Planned:
        if self._store.unfinished(*identity[1:]).exists():
            return Planned(step.name, step.kind, "resume", "it did not finish")
        last = self._store.latest(step.name)
        if last is None:
            reason = _NEW
        elif last.kind != step.kind:
            reason = "its kind changed"
        elif changed := _differences(last.keyed, identity.keyed):
            reason = f"{', '.join(changed)} changed"
        else:
            reason = "its output was altered" if last.code == identity.code else "the code changed"
        return Planned(step.name, step.kind, "run", reason)

    def _bring_up_to_date(self, step: Step, workers: Workers) -> Record:
        identity = self._identify(step)
        entry = self._store.find(*identity[1:])
        planned = None if entry else self._why(step, identity)
        if not self._store.is_linked(step.name, entry):
            self._withdraw(step)
        if entry is None:
            with self._store.locked(identity.key, step.name):
                entry = self._store.find(*identity[1:])
                if entry is None:
                    log.info("%s: running, since %s.", step.name, planned and planned.reason)
                    entry = self._make(step, identity, workers)
            log.info("%s: done in %s.", step.name, duration(entry.record.wall_seconds))
        else:
            log.info("%s: cached.", step.name)
        self._store.link(step.name, entry)
        self._finished[step.name] = entry.folder
        return entry.record

    def _withdraw(self, step: Step) -> None:
        """So that no link shows an outdated result. A skipped or removed stage may have read this one."""
        linked = self._store.links()
        strays = linked - self.recipe.steps.keys() if step.name in linked else set()
        self._store.withdraw(self.recipe.downstream(step.name) | strays)

    def _make(self, step: Step, identity: _Identity, workers: Workers) -> Entry:
        unfinished, labels = self._store.unfinished(*identity[1:]), dict[str, str]()

        def path(written: str, is_model: bool) -> str:
            labels[found := self._sources.path(written, is_model)] = written.removeprefix("@")
            return found

        stage, job = step.stage(path), Job(unfinished / "outputs", unfinished / "scratch", workers, labels)
        for folder in (job.folder, job.scratch):
            folder.mkdir(parents=True, exist_ok=True)
        folders = {**self._finished, step.name: job.folder}
        wording = Wording({at: self.work / name for name, at in folders.items()}, step.form.model_fields)
        try:
            with (
                clock(unfinished / "clock.json", workers) as spent,
                workers.serving(step.form.__module__),
                wording.in_logs(),
            ):
                stage.run(job)
        except OtherwordsError as error:
            raise step.document.error(("stages", step.name), wording.of(str(error))) from None
        finally:
            if changed := _differences(identity.keyed, self._identify(step).keyed):
                shutil.rmtree(unfinished)
        if changed:
            raise step.document.error(("stages", step.name, changed[0]), "changed during the run. Run again.")
        record = Record(
            name=step.name,
            kind=step.kind,
            # What was made while the code changed belongs to neither version, and only `reuse` takes it.
            code=identity.code + ("-changed" if has_changed(step.form.__module__) else ""),
            settings=_as_written(step),
            keyed=identity.keyed,
            outputs={name: content_digest(job.folder / name) for name in stage.output_names()},
            finished=datetime.now(UTC).isoformat(timespec="seconds"),
            counts=job.counts,
            blocks=job.blocks,
            **spent()._asdict(),
        )
        return self._store.commit(job.folder, identity.key, record)


def _as_written(step: Step) -> dict[str, Any]:
    return step.stage().model_dump(mode="json", exclude_defaults=True)


def _matches(step: Step, pattern: str) -> bool:
    return fnmatchcase(step.name, pattern) or fnmatchcase(step.kind, pattern)


def _differences(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """
    >>> _differences({"a": {"b": 1, "c": 2}, "d": 1}, {"a": {"b": 1, "c": 3}})
    ['a.c', 'd']
    """
    names = []
    for name in old | new:
        before, after = old.get(name), new.get(name)
        if json.dumps(before) != json.dumps(after):
            inner = (
                _differences(before, after) if isinstance(before, dict) and isinstance(after, dict) else []
            )
            names += [f"{name}.{each}" for each in inner] or [name]
    return names


def _open_workers(threads: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return Workers(threads)
    from otherwords.recipes.cluster import Cluster

    return Cluster(scheduler, threads)


def format_plan(plan: Sequence[Planned]) -> str:
    widths = [max(map(len, column)) for column in zip(*plan, strict=True)]
    return "\n".join("  ".join(map(str.ljust, planned, widths)).rstrip() for planned in plan)
