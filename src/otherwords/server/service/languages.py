"""The language pairs that the server translates."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from otherwords.errors import InputError
from otherwords.files.language_names import LANGUAGE_NAMES
from otherwords.text.languages import base_language, language_tag

Pair = tuple[str, str]


class Passage(NamedTuple):
    """Segments that each want `n` translations."""

    pair: Pair
    n: int
    segments: list[str]


def same_pair(one: Pair, other: Pair) -> bool:
    return all(base_language(a) == base_language(b) for a, b in zip(one, other, strict=True))


def _english_name(code: str) -> str:
    names = LANGUAGE_NAMES.get(base_language(code))
    return names.split()[0].title() if names else code


@dataclass(frozen=True)
class Languages:
    pairs: list[Pair]

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(code for pair in self.pairs for code in pair))

    def listing(self) -> list[dict[str, Any]]:
        return [
            {
                "code": code,
                "name": _english_name(code),
                "targets": [target for source, target in self.pairs if source == code],
            }
            for code in self.codes
        ]

    def sources_for(self, target: str) -> list[str]:
        found = [source for source, own in self.pairs if base_language(own) == base_language(target)]
        if not found:
            raise self._unsupported(target)
        return found

    def find(self, source: str, target: str) -> Pair | None:
        """The pair that has these tags or, failing that, these languages. None if there is nothing to do.

        >>> Languages([("en", "pt")]).find("EN", "pt-BR")
        ('en', 'pt')
        """
        wanted = language_tag(source), language_tag(target)
        found = [pair for pair in self.pairs if same_pair(pair, wanted)]
        if found:
            return wanted if wanted in found else found[0]
        if any(same_pair((code, code), wanted) for code in self.codes):
            return None
        raise self._unsupported(f"{source} to {target}")

    def _unsupported(self, what: str) -> InputError:
        served = ", ".join(f"{source} to {target}" for source, target in self.pairs)
        return InputError(f"{what} is not supported. This server translates {served}.")
