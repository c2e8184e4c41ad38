"""What the records about one prompt come to, and the set that results."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from otherwords.answers.decisions.choices import choices_of
from otherwords.answers.keys import answer_key, keeps_words
from otherwords.answers.sets import AUTHOR, LEARNERS, Answer, AnswerSet, Status
from otherwords.files.jsonl import Record

# The model's weights count for as much as this many learners' answers.
_PRIOR_ANSWERS = 20


class Decision(NamedTuple):
    """`review` means that the author has seen the answer and left it open."""

    text: str
    status: Status
    by_choice: bool = False
    reworded: bool = False  # made when the prompt had other words
    outdated: bool = False  # one of many at once, on grounds that the course has since taken away


@dataclass
class Decided:
    """`answers` is by key. `logs` has, for each log of learners' answers, how often each was typed."""

    answers: dict[str, Decision] = field(default_factory=dict)
    choices: dict[str, Status | None] = field(default_factory=dict)
    logs: dict[str, dict[str, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, records: Iterable[Record], built: AnswerSet) -> "Decided":
        decided, grounds = cls(), grounds_of(built)
        for record in records:
            if record["action"] == "count":
                decided.logs[record["log"]] = record.get("counts", {})
            else:
                decided._take_in(record, built.prompt, grounds)
        return decided

    def _take_in(self, record: Record, prompt: str, grounds: dict[str, list[str]]) -> None:
        self.choices.update(record.get("choices", {}))
        now = set(map(answer_key, grounds["references"]))
        then = set(map(answer_key, record.get("references", [record.get("reference", "")]))) - {""}
        narrowed = not then <= now or not set(grounds["without"]) <= set(record.get("without", []))
        by_choice = "choices" in record
        outdated = narrowed and (by_choice or bool(record.get("confirmed")))
        for text, status in record.get("answers", {}).items():
            key = answer_key(text)
            # To make an answer a reference is a later decision on it.
            if status is None or (key in now and key not in then):
                self.answers.pop(key, None)
            else:
                self.answers[key] = Decision(text, status, by_choice, record["prompt"] != prompt, outdated)

    def applied_to(self, built: AnswerSet) -> AnswerSet:
        if not (self.answers or self.choices or self.logs):
            return built
        answers: dict[str, Answer] = {}
        for answer in built:
            answers.setdefault(key := answer_key(answer.text), self._settled(answer, key, built))
        for key, decision in self.answers.items():
            if key and key not in answers:
                # The new row may rule out what the old one allowed.
                doubtful = (decision.reworded or decision.outdated) and decision.status == "accept"
                added = Answer(decision.text, 0.0, 0.5, "review", (AUTHOR,))
                answers[key] = added if doubtful else _with_decision(added, decision, built)
        counts: Counter[str] = Counter()
        for text, count in (item for log in self.logs.values() for item in log.items()):
            if key := answer_key(text):
                counts[key] += count
                answers.setdefault(key, Answer(text, 0.0, 0.5, "review", (LEARNERS,)))
        return replace(built, answers=_reweighted(answers, counts))

    def _settled(self, answer: Answer, key: str, built: AnswerSet) -> Answer:
        if key in self.answers:
            return _with_decision(answer, self.answers[key], built)
        rejected = {choice for choice, status in self.choices.items() if status == "reject"}
        if rejected and not rejected.isdisjoint(choices_of(answer, built)):
            return _with_decision(answer, Decision(answer.text, "reject"), built)
        return answer


def grounds_of(built: AnswerSet) -> dict[str, list[str]]:
    """What the proposed answers grew from. A decision keeps it, to tell later whether it has changed."""
    return {"references": [a.text for a in built if a.is_reference], "without": built.listed("without")}


def why_never(text: str, built: AnswerSet) -> str:
    """Why the course's own row forbids accepting `text`, if it does."""
    key = answer_key(text)
    if key in map(answer_key, built.listed("wrong")):
        return f"the course lists “{text}” as wrong. Take it out of the `wrong` column first."
    keep, references = built.listed("keep"), (answer.text for answer in built if answer.is_reference)
    if keep and built.find(text) is None and not keeps_words(text, keep, references):
        return f"“{text}” lacks a word to keep ({', '.join(keep)}). Change the `keep` column first."
    return ""


def _with_decision(answer: Answer, decision: Decision, built: AnswerSet) -> Answer:
    status = decision.status
    if status == "accept" and why_never(answer.text, built):
        status = "reject"
    if status == "review":
        return replace(answer, status=status)
    sources = tuple(dict.fromkeys([*answer.sources, AUTHOR]))
    sure = float(status == "accept")
    # A later spelling of the same answer is an edit to its case or punctuation.
    text = decision.text if not decision.reworded and status == "accept" else answer.text
    return Answer(text, answer.weight * sure, sure, status, sources, answer.choices)


def _reweighted(answers: dict[str, Answer], counts: Counter[str]) -> tuple[Answer, ...]:
    """Weights that sum to 1 again. An added answer starts out as light as the lightest."""
    live = {key: answer.weight for key, answer in answers.items() if answer.status != "reject"}
    least = min(filter(None, live.values()), default=1.0)
    prior = {key: weight or least for key, weight in live.items()}
    scale = _PRIOR_ANSWERS / (sum(prior.values()) or 1)
    shares = {key: weight * scale + counts[key] for key, weight in prior.items()}
    total = sum(shares.values()) or 1
    return tuple(
        Answer(a.text, shares.get(key, 0) / total, a.confidence, a.status, a.sources, a.choices)
        for key, a in answers.items()
    )
