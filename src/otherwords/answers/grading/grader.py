"""Finding the answers of a set that are nearest to a learner's, and giving the verdict."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from otherwords.answers.grading.lexicon import Lexicon, lexicon_of
from otherwords.answers.grading.slips import MOST_TYPOS, Ruling, SlipJudge, without_accents, words_of
from otherwords.answers.grading.verdicts import Grade, Verdict, word_diff
from otherwords.answers.keys import answer_key
from otherwords.answers.sets import AnswerSet, Status
from otherwords.errors import InputError

MAX_ANSWER_CHARACTERS = 5_000
_MOST_JUDGED = 6
_UNDECODED = re.compile("[\ud800-\udfff]")
_NOTES: dict[Literal["review", "reject"], str] = {
    "review": "It matches an answer that is waiting for review.",
    "reject": "It matches an answer that is listed as wrong.",
}


class _Entry(NamedTuple):
    key: str
    text: str
    status: Status


class Grader:
    """The index of one set."""

    def __init__(self, found: AnswerSet):
        self._language, self._prompt, self._keep = found.target, found.prompt, found.listed("keep")
        self._entries: dict[str, _Entry] = {}
        wrong: list[tuple[str, Status]] = [(text, "reject") for text in found.listed("wrong")]
        for text, status in [*wrong, *((answer.text, answer.status) for answer in found)]:
            if key := answer_key(text):
                self._entries.setdefault(key, _Entry(key, text, status))

    def grade(self, answer: str, lexicon: Lexicon | None = None) -> Grade:
        if len(answer) > MAX_ANSWER_CHARACTERS:
            raise InputError(f"the answer has over {MAX_ANSWER_CHARACTERS:,} characters. Grade one sentence.")
        if _UNDECODED.search(answer):
            raise InputError("the answer is not UTF-8. Give it in that encoding.")
        key = answer_key(answer)
        same = self._entries.get(key)
        if same and same.status == "accept":
            return _grade("right", answer, same)
        judge = SlipJudge(lexicon_of(self._language) if lexicon is None else lexicon, *self._words)
        near = self._near(key)
        match, ruling = (same, Ruling("wrong")) if same else _first_forgiven(judge, key, near)
        if match and match.status == "accept":
            return _grade(ruling.verdict, answer, match)
        closest = next((entry for entry in near if entry.status == "accept"), None) or self._closest(key)
        if match and match.status != "accept":
            return _grade("wrong", answer, closest, match.status, _NOTES[match.status])
        if closest is None:
            return _grade("wrong", answer, None, note="This prompt has no accepted answer yet.")
        return _grade("wrong", answer, closest, note=ruling.note)

    def _near(self, key: str) -> list[_Entry]:
        """The answers within reach of slips, nearest first. Between equals, the learner gets the benefit."""
        entries, plain = self._plain
        found = process.extract(
            without_accents(key), plain, scorer=OSA.distance, score_cutoff=MOST_TYPOS, limit=None
        )
        ranked = sorted(
            (distance, OSA.distance(key, entries[at].key), entries[at].status != "accept", at)
            for _, distance, at in found
        )
        return [entries[at] for *_, at in ranked[:_MOST_JUDGED]]

    def _closest(self, key: str) -> _Entry | None:
        entries, plain = self._accepted
        found = process.extractOne(without_accents(key), plain, scorer=Indel.distance)
        return entries[found[2]] if found else None

    @cached_property
    def _plain(self) -> tuple[list[_Entry], list[str]]:
        return list(self._entries.values()), without_accents("\n".join(self._entries)).splitlines()

    @cached_property
    def _accepted(self) -> tuple[list[_Entry], list[str]]:
        pairs = [pair for pair in zip(*self._plain, strict=False) if pair[0].status == "accept"]
        return [entry for entry, _ in pairs], [plain for _, plain in pairs]

    @cached_property
    def _words(self) -> list[set[str]]:
        # The other answers may hold learners' misspellings.
        accepted = " ".join(entry.key for entry in self._accepted[0])
        keys = accepted, answer_key(self._prompt), answer_key(" ".join(self._keep))
        return [set(words_of(key)) for key in keys]


def _first_forgiven(judge: SlipJudge, key: str, near: list[_Entry]) -> tuple[_Entry | None, Ruling]:
    """The first answer that `key` is a slip for, or else why it is none for the nearest accepted answer."""
    refusals = []
    for entry in near:
        ruling = judge.judge(key, entry.key)
        if ruling.verdict != "wrong":
            return entry, ruling
        if entry.status == "accept":
            refusals.append(ruling)
    return None, refusals[0] if refusals else Ruling("wrong")


def _grade(
    verdict: Verdict,
    answer: str,
    closest: _Entry | None,
    matches: Literal["review", "reject"] | None = None,
    note: str = "",
) -> Grade:
    text = closest.text if closest else None
    return Grade(verdict, answer, text, word_diff(answer, text) if text else (), matches, note)
