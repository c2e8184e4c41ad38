"""Language tags such as `pt` and `pt-BR`."""

import re

from otherwords.errors import InputError

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


def language_tag(text: str) -> str:
    """A tag in its usual spelling.

    >>> language_tag("PT_br")
    'pt-BR'
    """
    tag = text.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(tag):
        raise InputError(f"{text!r} is not a language code. Use one such as en, pt or pt-BR.")
    language, *rest = tag.split("-")
    return "-".join([language, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def base_language(tag: str) -> str:
    """
    >>> base_language("pt-BR")
    'pt'
    """
    return language_tag(tag).partition("-")[0]
