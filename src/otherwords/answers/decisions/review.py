"""A review of a file of sets: what the author is shown, and what each of their actions comes to."""

import io
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from otherwords.answers.decisions import actions
from otherwords.answers.decisions.book import Book
from otherwords.answers.decisions.choices import choices_of
from otherwords.answers.decisions.journal import course_name
from otherwords.answers.exports.export import Report, export_sets
from otherwords.answers.folding import fold
from otherwords.answers.grading.lexicon import Lexicon
from otherwords.answers.grading.verdicts import word_diff
from otherwords.answers.lessons import lesson_column, lesson_of
from otherwords.answers.sets import LEARNERS, Answer, AnswerSet
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath

_MOST_FOLDED = 300


class Review:
    """Follows the files as they change: in another tab, by a rebuild or by `grade --learn`."""

    def __init__(self, path: StrPath, words: StrPath | None = None):
        if not Path(path).is_file():
            raise InputError(
                "is not a file. Save the sets with `answers -o FILE.jsonl`, and pass that.", path
            )
        self._path, self.name = Path(path), course_name(path)
        self._changes: list[str] = []
        self._open()
        self._lexicon = Lexicon(self._book[next(iter(self._book))].target, words) if words else None

    def _open(self) -> None:
        build, book = self._build_on_disk(), Book(self._path)
        if not book:
            raise InputError("has no answer sets. Build them with `otherwords answers`.", self._path)
        self._build, self._book = build, book
        self._lesson_column = lesson_column(book.built.outlines.values())
        self._rows: dict[str, Record] = {}
        self._changes += book
        for id in book:
            self._row(id)

    def _build_on_disk(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_mtime_ns, status.st_size

    def _catch_up(self) -> None:
        if self._build != self._build_on_disk() or (self._book.journal and self._book.journal.shrunk):
            self._open()
        for id in self._book.refresh():
            self._rows.pop(id, None)
            self._changes.append(id)

    def prompts(self, since: int = 0) -> Record:
        """The prompts that have changed since an earlier `revision`, most doubtful first."""
        self._catch_up()
        ids = dict.fromkeys(self._changes[since if since <= len(self._changes) else 0 :])
        rows = sorted((self._row(id) for id in ids if id in self._book.built), key=lambda row: -row["doubt"])
        return {"name": self.name, "revision": len(self._changes), "total": len(self._book), "prompts": rows}

    def _row(self, id: str) -> Record:
        if id not in self._rows:
            found, unseen = self._book[id], actions.unseen(self._book, id)
            # The share of learners whom the set may be grading wrongly.
            doubt = sum(
                a.weight * (1 - a.confidence if a.status == "accept" else a.confidence) for a in unseen
            )
            urgent = not found.accepted or any(LEARNERS in answer.sources for answer in unseen)
            self._rows[id] = {
                "id": id,
                "prompt": found.prompt,
                "lesson": lesson_of(found, self._lesson_column),
                "open": len(unseen) or int(not found.accepted),
                "doubt": round(doubt + urgent, 4),
            }
        return self._rows[id]

    def view(self, id: str) -> Record:
        self._catch_up()
        found = self._book.find(id)
        built, unseen = self._book.built[found.id], set(actions.unseen(self._book, found.id))
        answers = [_answer_view(answer, built, answer not in unseen) for answer in found]
        decided = self._book.decided(found.id)
        uses = Counter(choice for answer in answers for choice in answer["choices"])
        choices = [
            {
                "choice": choice,
                "status": status,
                "seen": bool(decided.choices.get(choice)),
                "uses": uses[choice],
            }
            for choice, status in actions.choice_statuses(built, decided).items()
        ]
        return {
            **self._row(found.id),
            "target": found.target,
            "stamp": _stamp(found),
            "limits": {name: found.listed(name) for name in ("keep", "wrong", "without")},
            "folded": fold(found.accepted) if len(found.accepted) <= _MOST_FOLDED else [],
            "choices": choices,
            "answers": answers,
        }

    def act(
        self, action: Callable[..., Record], id: str, *arguments: Any, stamp: int | None = None
    ) -> Record:
        """Returns once the decision is on disk. With `stamp`, the set must still be as it was shown."""
        self._catch_up()
        found = self._book.find(id)
        if stamp not in (None, _stamp(found)):
            raise InputError("this prompt has just been changed elsewhere. Look it over again.")
        record = action(self._book, found.id, *arguments)
        keys = self._book.write([(found.id, record)]) if any(record.values()) else [None]
        return {"key": keys[0], "set": self.view(found.id)}

    def undo(self, key: str | None = None) -> Record:
        self._catch_up()
        return {"set": self.view(self._book.undo(key))}

    def grade(self, id: str, answer: str) -> Record:
        self._catch_up()
        return self._book.find(id).grade(answer, self._lexicon).to_dict()

    def export(self, platform: str, name: str, *, reviewed_only: bool) -> tuple[bytes, Report]:
        self._catch_up()
        stream = io.BytesIO()
        report = export_sets(self._book.values(), stream, platform, name=name, reviewed_only=reviewed_only)
        return stream.getvalue(), report


def _stamp(found: AnswerSet) -> int:
    return zlib.crc32(repr((found.prompt, [(answer.text, answer.status) for answer in found])).encode())


def _answer_view(answer: Answer, built: AnswerSet, seen: bool) -> Record:
    """`parts` are its words, each run marked if the set's first answer does not have it."""
    runs = word_diff(answer.text, built.answers[0].text) if built.answers and not answer.is_reference else ()
    parts = [[run.typed, run.op != "same"] for run in runs if run.typed]
    if " ".join(str(words) for words, _ in parts) != answer.text:
        parts = [[answer.text, False]]
    choices = choices_of(answer, built) if built.answers else ()
    return {**answer.to_dict(), "choices": choices, "why": answer.why, "seen": seen, "parts": parts}
