"""One spelling for each word of the examples, so that a model's beam is not spent on capitals."""

import re
from collections.abc import Iterable

from otherwords.sql.rewording.prompts import STAND_IN
from otherwords.text.truecase import Truecaser
from otherwords.text.vocabulary import Vocabulary

_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\S")


class Speller:
    """It follows the prompt's capitals, and otherwise those that are usual in `responses`.

    >>> Speller(["We have the Acme ships."]).spell("We HAVE the acme id.", "The ID is 41.")
    'We have the Acme ID.'
    """

    def __init__(self, responses: Iterable[str]):
        vocabulary = Vocabulary()
        sentences = vocabulary.encode([_TOKEN.findall(response) for response in responses])
        self._truecaser = Truecaser.train(sentences, vocabulary, "en")

    def spell(self, response: str, prompt: str) -> str:
        """Stand-ins and the first letter stay as they are."""
        lowered = [token.lower() for token in _TOKEN.findall(response)]
        cased = iter(self._truecaser.restore(lowered, _TOKEN.findall(prompt)))

        def respelt(match: re.Match[str]) -> str:
            usual = next(cased)
            return match[0] if STAND_IN.match(match[0]) or STAND_IN.match(usual) else usual

        return response[:1] + _TOKEN.sub(respelt, response)[1:]
