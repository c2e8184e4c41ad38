"""Moodle's short-answer questions, as Moodle XML and as GIFT.

Moodle compares the whole response with each answer, ignoring case only, and reads a bare `*` as "anything".
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import BinaryIO

from otherwords.answers.exports.exercises import Exercise

# `->` makes a GIFT question a matching one, and `&&058;` and its like are the importer's own placeholders.
NOT_IN_GIFT = r"->|&&\d{3}"
# Moodle strips what looks like a tag from a category's name, and GIFT does not undo escapes there.
NOT_IN_CATEGORY = r"<\S|\\"

_LONGEST_ID = 100
_LONGEST_NAME = 200


def write_xml(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
    for category, some in _by_category(exercises, name):
        stream.write(
            f'<question type="category"><category>{_text(category)}</category></question>\n'.encode()
        )
        stream.writelines(_xml_question(exercise).encode() for exercise in some)
    stream.write(b"</quiz>\n")


def _xml_question(exercise: Exercise) -> str:
    id = exercise.found.id
    lines = [
        f"<name>{_text(_question_name(exercise))}</name>",
        f'<questiontext format="html">{_text(_question_html(exercise))}</questiontext>',
        f"<idnumber>{html.escape(id) if len(id) <= _LONGEST_ID else ''}</idnumber>",
        "<usecase>0</usecase>",
        *(f'<answer fraction="100">{_text(_pattern(text))}</answer>' for text in exercise.texts),
    ]
    return '<question type="shortanswer">\n' + "".join(f"  {line}\n" for line in lines) + "</question>\n"


def _text(text: str) -> str:
    return f"<text>{html.escape(text, quote=False)}</text>"


def write_gift(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    for category, some in _by_category(exercises, name):
        stream.write(f"$CATEGORY: {category}\n\n".encode())
        stream.writelines(_gift_question(exercise).encode() for exercise in some)


def _gift_question(exercise: Exercise) -> str:
    id = exercise.found.id
    comment = f"// [id:{id}]\n" if re.fullmatch(rf"[^\]\\\n\r]{{1,{_LONGEST_ID}}}", id) else ""
    answers = "".join(f"  ={_gift_answer(text)}\n" for text in exercise.texts)
    question = f"::{_escape(_question_name(exercise))}::[html]{_escape(_question_html(exercise))}"
    return f"{comment}{question}{{\n{answers}}}\n\n"


def _gift_answer(text: str) -> str:
    # An answer's own `%50%` or `[html]` would be read as its weight or its format, unless those come first.
    prefix = {"%": "%100%", "[": "[plain]"}.get(text[0], "")
    return prefix + _escape(_pattern(text))


def _escape(text: str) -> str:
    return re.sub(r"[~=#{}:\\]", r"\\\g<0>", text)


def _pattern(text: str) -> str:
    return text.replace("*", r"\*")


def _question_name(exercise: Exercise) -> str:
    """Only the teacher sees it."""
    return html.escape(exercise.found.prompt[:_LONGEST_NAME], quote=False)


def _question_html(exercise: Exercise) -> str:
    # Moodle puts the answer box in place of a run of underscores, and links words that a glossary has.
    prompt = html.escape(exercise.found.prompt, quote=False).replace("_", "&#95;")
    return f'<p><span class="nolink">{prompt}</span></p>'


def _by_category(exercises: Sequence[Exercise], name: str) -> Iterator[tuple[str, Iterator[Exercise]]]:
    for lesson, some in groupby(exercises, lambda exercise: exercise.lesson):
        # `//` is a slash in a name, and a space keeps it from joining the slash between names.
        parts = [re.sub("^/", " /", re.sub("/$", "/ ", part.replace("/", "//"))) for part in (name, lesson)]
        yield "/".join(filter(None, parts)), some
