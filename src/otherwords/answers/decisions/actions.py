"""What an author can do to a set. Each action gives the record that says so."""

from collections.abc import Sequence

from otherwords.answers.cells import clean, read_answers
from otherwords.answers.decisions.book import Book
from otherwords.answers.decisions.choices import choices_of
from otherwords.answers.decisions.state import Decided, why_never
from otherwords.answers.keys import answer_key
from otherwords.answers.sets import Answer, AnswerSet, Status
from otherwords.errors import InputError
from otherwords.files.jsonl import Record

_MOST_ADDED = 500


def decide(book: Book, id: str, texts: Sequence[str], status: Status) -> Record:
    for text in texts:
        if not answer_key(text):
            raise InputError("an answer needs at least one word.")
        if status == "accept" and (reason := why_never(text, book.built[id])):
            raise InputError(reason)
    return {"answers": dict.fromkeys(texts, status)}


def add(book: Book, id: str, written: str, instead_of: str | None = None) -> Record:
    """Accept what is written, as a reference would be, with brackets. An edit also rejects the old answer."""
    texts = [text for group in read_answers(clean(written), book[id].prompt) for text in group]
    if len(texts) > _MOST_ADDED:
        raise InputError(f"that makes {len(texts):,} answers. Add at most {_MOST_ADDED} at a time.")
    added = decide(book, id, texts or [""], "accept")["answers"]
    replaced = [old for old in [instead_of] if old and answer_key(old) not in map(answer_key, texts)]
    return {"answers": {**dict.fromkeys(replaced, "reject"), **added}}


def confirm(book: Book, id: str) -> Record:
    """Vouch for the accepted answers, and note that those to review have been seen and left out."""
    answers = {answer.text: answer.status for answer in unseen(book, id)}
    return {"answers": answers, "confirmed": bool(answers)}


def unseen(book: Book, id: str) -> list[Answer]:
    """The answers that still await the author."""
    decided = book.decided(id).answers

    def is_seen(answer: Answer) -> bool:
        if answer.status == "review" and decided:
            decision = decided.get(answer_key(answer.text))
            return decision is not None and decision.status == "review"
        return answer.status == "reject" or (answer.status == "accept" and answer.reviewed)

    return [answer for answer in book[id].answers if not is_seen(answer)]


def decide_choice(book: Book, id: str, choice: str, status: Status) -> Record:
    """Rejecting a choice rejects every answer that makes it.

    Accepting it accepts those whose other choices are accepted too, by the author or else by the ranker.
    """
    built, decided = book.built[id], book.decided(id)
    made = {answer: choices_of(answer, built) for answer in built}
    if not any(choice in choices for choices in made.values()):
        raise InputError("no answer makes that choice any more. Reload the page.")
    decided.choices[choice] = status
    standing = choice_statuses(built, decided)
    # Choices are changes to the first answer or to a reference, so they are only as sound as those.
    sound = all(
        answer.status == "accept" for answer in book[id] if answer.is_reference or answer is book[id][0]
    )
    answers: dict[str, Status | None] = {}
    for answer, choices in made.items():
        own = decided.answers.get(answer_key(answer.text))
        if choice not in choices or answer.status == "reject":
            continue
        if any(standing[each] == "reject" for each in choices):
            if status == "reject":
                answers[answer.text] = "reject"
        elif own is None or own.by_choice or own.status == "review":
            answers[answer.text] = (
                "accept" if sound and all(standing[c] == "accept" for c in choices) else None
            )
    return {"choices": {choice: status}, "answers": answers}


def choice_statuses(built: AnswerSet, decided: Decided) -> dict[str, Status]:
    """Every choice. Until the author decides, one is accepted if the ranker accepted an answer with it."""
    statuses: dict[str, Status] = {}
    for answer in built:
        for choice in choices_of(answer, built):
            accepted = answer.status == "accept" or statuses.get(choice) == "accept"
            statuses[choice] = decided.choices.get(choice) or ("accept" if accepted else "review")
    return statuses
