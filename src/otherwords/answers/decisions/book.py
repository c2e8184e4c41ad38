"""A file of answer sets together with its decisions."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from otherwords.answers.decisions.journal import Journal, decisions_path
from otherwords.answers.decisions.matching import Matcher, Subject
from otherwords.answers.decisions.state import Decided, grounds_of
from otherwords.answers.sets import AnswerSet
from otherwords.answers.stored import StoredSets
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath
from otherwords.plurals import counted

log = logging.getLogger(__name__)


class Book(Mapping[str, AnswerSet]):
    """The sets of a file by id, as the author has decided them. `built` has them as they were built."""

    def __init__(self, path: StrPath):
        self.path = path
        self.built = StoredSets(path)
        self.journal = None if str(path) == "-" else Journal(decisions_path(path))
        self._records: dict[str, dict[str, Record]] = defaultdict(dict)  # by the set's id, then by key
        self._ids: dict[str, str | None] = {}  # by key, oldest first; undone records are in neither
        self._strays: dict[str, str] = {}
        self._matcher: Matcher | None = None
        self._applied: dict[str, AnswerSet] = {}
        self.refresh()
        if strays := list(dict.fromkeys(self._strays.values())):
            log.warning(
                f"{decisions_path(path)}: decisions on {counted(len(strays), 'prompt')} that the sets no "
                f"longer have, such as {strays[0]!r}, are kept but not applied."
            )

    def __len__(self) -> int:
        return len(self.built)

    def __iter__(self) -> Iterator[str]:
        return iter(self.built)

    def __getitem__(self, id: str) -> AnswerSet:
        if id not in self._applied:
            self._applied[id] = self.decided(id).applied_to(self.built[id])
        return self._applied[id]

    def find(self, name: str) -> AnswerSet:
        """The set with this id, or else the one with this prompt."""
        if name in self.built:
            return self[name]
        ids = self.built.ids_of_prompt(name)
        if len(ids) > 1:
            raise InputError(f"{name!r} is the prompt of several sets. Give an id: {', '.join(ids[:5])}.")
        if not ids:
            close = self.built.closest_name(name[:100])
            fix = f"Did you mean {close!r}?" if close else "Give an `id` from that file, or a prompt."
            raise InputError(f"no set in {self.path} has the id or prompt {name[:100]!r}. {fix}")
        return self[ids[0]]

    def decided(self, id: str) -> Decided:
        return Decided.of(self._records.get(id, {}).values(), self.built[id])

    def refresh(self) -> set[str]:
        """Take in what any process has added to the decisions. Returns the ids of the sets that changed."""
        records = self.journal.read_new() if self.journal else []
        changed = {id for id in map(self._take_in, records) if id is not None}
        for id in changed:
            self._applied.pop(id, None)
        return changed

    def _take_in(self, record: Record) -> str | None:
        if record["action"] == "undo":
            self._strays.pop(record["undoes"], None)
            if (id := self._ids.pop(record["undoes"], None)) is not None:
                del self._records[id][record["undoes"]]
            return id
        self._matcher = self._matcher or Matcher(self.built.outlines.values())
        id = self._ids[record["key"]] = self._matcher.id_of(Subject.of_record(record))
        if id is None:
            self._strays[record["key"]] = record["prompt"]
        else:
            self._records[id][record["key"]] = record
        return id

    def write(self, changes: Iterable[tuple[str, Record]]) -> list[str]:
        """Append a record for each id, and return their keys. They take effect at the next `refresh`."""
        return self._append(_record(self.built[id], change) for id, change in changes)

    def undo(self, key: str | None = None) -> str:
        """Cancel a record; by default, the latest decision. Returns its set's id."""
        decisions = (k for k, id in reversed(self._ids.items()) if id and "log" not in self._records[id][k])
        key = key or next(decisions, "")
        id = self._ids.get(key)
        if id is None:
            raise InputError("there is nothing to undo.")
        self._append([{"action": "undo", "undoes": key}])
        return id

    def _append(self, records: Iterable[Record]) -> list[str]:
        if self.journal is None or not Path(self.path).is_file():
            raise InputError("decisions are kept beside the sets. Save the sets to a file.", self.path)
        return self.journal.append(records)


def _record(built: AnswerSet, change: Record) -> Record:
    grounds = grounds_of(built) if "answers" in change else {}
    return {"action": "decide", **Subject.of_set(built).to_dict(), **grounds, **change}
