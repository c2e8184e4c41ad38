"""What people call languages at the head of a column."""

import re
from functools import cache
from unicodedata import combining, normalize

LANGUAGE_NAMES = {
    "ar": "arabic arabe",
    "ca": "catalan catala catalao",
    "cs": "czech cestina",
    "da": "danish dansk",
    "de": "german deutsch alemao aleman allemand",
    "el": "greek grego",
    "en": "english eng ingles anglais englisch inglese angol tieng_anh 영어 英語",
    "es": "spanish espanol espanhol espagnol spanisch castellano",
    "fi": "finnish suomi",
    "fr": "french francais frances franzosisch",
    "he": "hebrew",
    "hi": "hindi",
    "hu": "hungarian magyar hungaro",
    "id": "indonesian bahasa_indonesia",
    "it": "italian italiano italien",
    "ja": "japanese japones 日本語",
    "ko": "korean coreano 한국어",
    "nl": "dutch nederlands holandes",
    "pl": "polish polski",
    "pt": "portuguese por portugues portugais portugiesisch portoghese",
    "ro": "romanian romana",
    "ru": "russian russo русский",
    "sv": "swedish svenska",
    "tr": "turkish turkce",
    "uk": "ukrainian українська",
    "vi": "vietnamese tieng_viet",
    "zh": "chinese chines mandarin 中文",
}


def plain_name(name: str) -> str:
    """In lower case, without accents, and with `_` between words."""
    bare = "".join(mark for mark in normalize("NFKD", name.casefold()) if not combining(mark))
    return "_".join(re.findall(r"[^\W_]+", bare))


@cache
def _codes() -> dict[str, str]:
    return {plain_name(name): code for code, names in LANGUAGE_NAMES.items() for name in names.split()}


def language_called(name: str) -> str | None:
    """
    >>> language_called("Inglês"), language_called("Portuguese (Brazil)"), language_called("French fries")
    ('en', 'pt', None)
    """
    return _codes().get(plain_name(name.partition("(")[0]))
