"""Grading, against the sets given at start-up or those that a request brings."""

from functools import lru_cache

from otherwords.answers.sets import Answer, AnswerSet
from otherwords.answers.stored import read_sets, set_from_dict
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.server.service.requests import Grade
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Handlers
from otherwords.text.languages import language_tag

_LISTS_KEPT = 32


class GradeHandlers(Handlers):
    def __init__(self, settings: Settings):
        self._settings = settings
        self._sets: dict[str, AnswerSet] = {}
        for path in dict.fromkeys(settings.sets):
            for found in read_sets(path):
                if self._sets.setdefault(found.id, found) is not found:
                    raise InputError(f"the id {found.id!r} is in an earlier file too. Change one.", path)

    def warm_up(self) -> None:
        """The first slip loads the word list."""
        for target in {found.target for found in self._sets.values()}:
            _set_of(("another word",), self._settings.source, target).grade("anohter word")

    def grade(self, request: Grade) -> Record:
        identity = {} if request.id is None else {"id": str(request.id)}
        return identity | self._set_for(request).grade(request.answer).to_dict()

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
        if not self._sets:
            raise InputError("the server has no sets. Start it with --sets, or send `set` or `accepted`.")
        if str(request.id) not in self._sets:
            raise InputError(f"no set has the id {request.id!r}. Check it against the server's sets.")
        return self._sets[str(request.id)]


@lru_cache(_LISTS_KEPT)
def _set_of(texts: tuple[str, ...], source: str, target: str) -> AnswerSet:
    """Kept, since a set holds the index by which it grades."""
    return AnswerSet("", "", language_tag(source), language_tag(target), tuple(map(Answer, texts)))
