"""Grading, against the sets given at start-up or those that a request brings."""

from functools import lru_cache

from otherwords.answers.decisions.book import Book
from otherwords.answers.grading.lexicon import Lexicon
from otherwords.answers.sets import Answer, AnswerSet
from otherwords.answers.stored import set_from_dict
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.server.service.requests import Grade
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Handlers
from otherwords.text.languages import base_language, language_tag

_LISTS_KEPT = 32


class GradeHandlers(Handlers):
    def __init__(self, settings: Settings):
        self._settings = settings
        self._lexicon = Lexicon(settings.target, settings.words) if settings.words else None
        self._books: dict[str, Book] = {}  # by the id of each set
        for book in map(Book, dict.fromkeys(settings.sets)):
            for id in book:
                if self._books.setdefault(id, book) is not book:
                    raise InputError(f"the id {id!r} is in an earlier file too. Change one.", book.path)

    def warm_up(self) -> None:
        """The first slip loads the word list."""
        for target in {book.built.outlines[id].target for id, book in self._books.items()}:
            _set_of(("another word",), self._settings.source, target).grade("anohter word")

    def grade(self, request: Grade) -> Record:
        identity = {} if request.id is None else {"id": str(request.id)}
        found = self._set_for(request)
        has_list = self._lexicon and base_language(found.target) == base_language(self._settings.target)
        return identity | found.grade(request.answer, self._lexicon if has_list else None).to_dict()

    def _set_for(self, request: Grade) -> AnswerSet:
        if request.set is not None:
            try:
                return set_from_dict(request.set)
            except InputError as error:
                # The advice that follows is about files.
                raise InputError(f"`set` is not an answer set: {error.message.partition('. ')[0]}.") from None
        if request.accepted is not None:
            texts = (request.accepted,) if isinstance(request.accepted, str) else tuple(request.accepted)
            source, target = request.source or self._settings.source, request.target or self._settings.target
            return _set_of(texts, source, target)
        if not self._books:
            raise InputError("the server has no sets. Start it with --sets, or send `set` or `accepted`.")
        if (book := self._books.get(str(request.id))) is None:
            raise InputError(f"no set has the id {request.id!r}. Check it against the server's sets.")
        book.refresh()
        return book[str(request.id)]


@lru_cache(_LISTS_KEPT)
def _set_of(texts: tuple[str, ...], source: str, target: str) -> AnswerSet:
    """Kept, since a set holds the index by which it grades."""
    return AnswerSet("", "", language_tag(source), language_tag(target), tuple(map(Answer, texts)))
