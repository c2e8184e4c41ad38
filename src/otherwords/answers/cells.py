"""What authors type in a cell: brackets, several answers at once, `obrigado/a`, and notes like `[formal]`.

A shorthand is read only where it can mean one thing, and its reading is logged. Otherwise it is refused.
"""

import logging
import re
from itertools import pairwise
from unicodedata import normalize

from otherwords.answers.brackets import expand
from otherwords.errors import InputError

MAX_CELL_CHARACTERS = 5_000

_NOTES_BY_KIND = {
    "address": "formal informal polite familiar singular plural sg pl sing",
    "gender": "masculine feminine masculino feminino male female masc fem m f",
    "number": "singular plural sg pl sing",
}
_NOTE_WORD = rf"(?:{'|'.join(' '.join(_NOTES_BY_KIND.values()).split())})\.?"
_NOTE = re.compile(rf" ?(?<![\w\\])[\[(] ?({_NOTE_WORD}(?:,? {_NOTE_WORD})*) ?[\])]", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(
    r"#(N/A|N/D|DIV/0!|NAME\?|NOME\?|NULL!|NUM!|REF!|VALUE!|VALOR!|ERROR!|SPILL!)"
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]")
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|br|p|div|span|font)\b[^<>]*>|&(?:nbsp|amp|quot|#\d+);|\*\*\w")
_BRACKET_OR_ESCAPE = re.compile(r"\\[^\w\s]|[\[\]]|[^\[\]\\]+|\\")
_SLASHED = re.compile(r"(?<![^\W_])([^\W_]*)( ?/ ?)([^\W_]*)|(?<![^\W_])([^\W_]+)\((as?|es|s)\)")
_PLAIN_SLASHES = {"e/ou", "y/o", "et/ou", "and/or", "und/oder", "km/h", "m/s"}
# After one of these, `gato/a gata` is more likely two whole phrases than `gato/gata`.
_MASCULINE_ARTICLES = {"o", "os", "ao", "aos", "do", "dos", "no", "nos", "pelo", "pelos"}
_HIDDEN = "\0"

log = logging.getLogger(__name__)


def clean(text: str) -> str:
    """`text` in NFC, with single spaces and no empty lines or invisible characters."""
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(f"a text has over {MAX_CELL_CHARACTERS:,} characters. Split it into sentences.")
    visible = normalize("NFC", _INVISIBLE.sub("", _TERMINAL_CODE.sub("", text)))
    cleaned = "\n".join(filter(None, (" ".join(line.split()) for line in visible.splitlines())))
    if _SPREADSHEET_ERROR.fullmatch(cleaned):
        raise InputError(f"a cell holds the spreadsheet error {cleaned}. Mend its formula, or type the text.")
    return cleaned


def kinds_settled_by_notes(text: str) -> set[str]:
    """
    >>> kinds_settled_by_notes("How are you? (formal)")
    {'address'}
    """
    words = set(re.findall(r"\w+", " ".join(_NOTE.findall(text)).lower()))
    return {kind for kind, notes in _NOTES_BY_KIND.items() if words.intersection(notes.split())}


def without_notes(text: str) -> str:
    return clean(_NOTE.sub("", text))


def read_list(cell: str) -> list[str]:
    """The words or phrases in a `keep` or `without` cell."""
    return [item.strip() for item in re.split(r"[;|/\n]|,(?!\d)", clean(cell)) if item.strip()]


def read_answers(cell: str, prompt: str, *, always_a_list: bool = False) -> list[list[str]]:
    """For each answer written in a cell, the texts that it stands for.

    >>> read_answers("Obrigado/a! | [Muito/] grato. (formal)", "Thank you!")
    [['Obrigado!', 'Obrigada!'], ['Muito grato.', 'Grato.']]
    """
    written = clean(cell)
    if markup := _MARKUP.search(written):
        raise InputError(f"{written!r} has formatting ({markup[0]}) that no learner would type. Remove it.")
    text = without_notes(written)
    pieces = [piece.replace("\n", " ") for piece in _split(text, prompt, always_a_list)]
    patterns = [_without_shorthand(piece, prompt) for piece in pieces]
    for forms in patterns:
        _refuse_parentheses(forms[0], prompt)
    answers = [[answer for pattern in forms for answer in expand(pattern)] for forms in patterns]
    if written and not any(answers):
        raise InputError(f"{written!r} has no answer in it. Write one, or empty the cell.")
    if patterns != [[written]] and written and not always_a_list:
        log.info("read %r as %s", written, " and ".join(repr(form) for forms in patterns for form in forms))
    return answers


def _outside_brackets(text: str) -> str:
    """`text` at the same length, with whatever is bracketed or escaped hidden."""
    depth, pieces = 0, []
    for token in _BRACKET_OR_ESCAPE.findall(text):
        depth += (token == "[") - (token == "]")
        pieces.append(_HIDDEN * len(token) if depth or token[0] in "]\\" else token)
    return "".join(pieces)


def _split(text: str, prompt: str, always_a_list: bool) -> list[str]:
    separators = "".join(mark for mark in "|\n;/" if mark not in prompt)
    pieces = [text] if text else []
    for separator in separators:
        certain = separator == "|" or (always_a_list and separator != "/")
        pieces = [part for piece in pieces for part in _split_at(separator, piece, certain)]
    return pieces


def _split_at(separator: str, text: str, certain: bool) -> list[str]:
    cuts = [at for at, mark in enumerate(_outside_brackets(text)) if mark == separator]
    raw = [text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])]
    pieces = [piece.strip() for piece in raw if piece.strip()]
    if certain or len(pieces) < 2:
        return pieces if separator != "/" else [text]
    sizes = [len(piece.split()) for piece in pieces]
    sentences = all(piece[-1] in ".!?…" for piece in pieces[:-1])
    start_alike = len({piece.lstrip('[¿¡"“«—- ')[:1].isupper() for piece in pieces}) == 1
    set_apart = separator != "/" or all(piece.startswith(" ") for piece in raw[1:])
    if sentences or (start_alike and set_apart and 2 * min(sizes) > max(sizes)):
        return pieces
    if separator != "/" and start_alike:
        mark = "a line break" if separator == "\n" else "a semicolon"
        fix = "remove it" if separator == "\n" else r"write \;"
        raise InputError(f"{text!r} has {mark}. If it is between two answers, write | instead; if not, {fix}")
    return [text]


def _without_shorthand(text: str, prompt: str) -> list[str]:
    """`text`, or its two forms if it has endings like `o/a aluno/a`, which change together."""
    first, second, done = "", "", 0
    for found in _SLASHED.finditer(_outside_brackets(text)):
        word, ending = found[1] or found[4] or "", found[3] or found[5] or ""
        if found[0].lower() in _PLAIN_SLASHES or (word + ending).isdigit() or (found[2] and "/" in prompt):
            continue
        other = _other_form(word, ending)
        if found[2] and (
            found[2] != "/" or _starts_a_phrase(ending, text[: found.start()], text[found.end() :])
        ):
            other = None
        if other is None and found[0] == text and word and len(ending) > 2:
            other = ending
        if other is None:
            example = f"[{word or 'one'}/{ending if len(ending) > 2 else 'other'}]"
            raise InputError(
                f"{found[0].strip()!r} in {text!r} could mean several things. Put whole choices in brackets, "
                rf"as in {example}, or put \ before the mark if learners should type it."
            )
        first += text[done : found.start()] + word
        second += text[done : found.start()] + other
        done = found.end()
    return [first + text[done:], second + text[done:]] if done else [text]


def _refuse_parentheses(text: str, prompt: str) -> None:
    found = re.search(r"\(.*?\)", _outside_brackets(text))
    if found and "(" not in without_notes(prompt):
        words = text[found.start() + 1 : found.end() - 1]
        raise InputError(
            f"the parentheses in {text!r} could mean several things. Write [{words}/] if it is optional, "
            r"move it to another column if it is a note, or write \( if it is part of the answer."
        )


def _starts_a_phrase(ending: str, before: str, after: str) -> bool:
    is_article = ending in ("a", "as") and re.match(r" \w", after) is not None
    return is_article and not _MASCULINE_ARTICLES.isdisjoint(before.lower().split()[-3:])


def _other_form(word: str, ending: str) -> str | None:
    """The feminine that `word/ending` is short for, where plain spelling rules give it."""
    if word.lower().endswith(("ão", "ãos", "ao", "aos")):
        return None
    forms = [
        re.sub(r"(?<=l)e(s?)$|o(s?)$", r"a\1\2", word),
        re.sub(r"(or|^um|^Um)(?:e(s))?$", r"\1a\2", word),
    ]
    feminine = "A" + word[1:] if word in ("O", "Os") else next((form for form in forms if form != word), "")
    fits = ending.lower() in (feminine.lower(), "as" if feminine.endswith("s") else "a")
    return feminine if feminine and fits else None
