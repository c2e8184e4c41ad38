"""An Anki deck whose card checks what is typed against the whole set."""

import html
import io
import json
import zlib
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from itertools import count
from sqlite3 import connect
from time import time
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import genanki

from otherwords.answers.exports.exercises import Exercise

# Anki updates a note only while its type stays the same, so neither this id nor the fields may change.
_NOTE_TYPE_ID = 1_798_891_200_417
_FIELDS = ("Prompt", "Answer", "Accepted")

_FRONT = '<div class="prompt tex2jax_ignore mathjax_ignore">{{Prompt}}</div>\n{{type:Answer}}'
_BACK = """\
<div class="tex2jax_ignore mathjax_ignore">
<div class="prompt">{{Prompt}}</div>
<hr id="answer">
<div id="verdict"></div>
<div id="compared">{{type:Answer}}</div>
<details id="all"><summary>Accepted answers</summary><div id="accepted">{{Accepted}}</div></details>
</div>
"""
_STYLE = """\
.card { font: 20px/1.5 system-ui, sans-serif; text-align: center; }
.prompt { font-size: 1.3em; margin: 1em 0; }
#verdict { font-weight: 600; margin-bottom: 0.5em; }
.right { color: #1a8a4a; }
.wrong { color: #d23f3f; }
#all { margin-top: 1em; font-size: 0.85em; opacity: 0.8; }
"""


def write_anki(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    script = files(__package__).joinpath("anki_card.js").read_text("utf-8")
    note_type = genanki.Model(
        _NOTE_TYPE_ID,
        "otherwords translation",
        fields=[{"name": field} for field in _FIELDS],
        templates=[{"name": "Translate", "qfmt": _FRONT, "afmt": f"{_BACK}<script>\n{script}</script>"}],
        css=_STYLE,
    )
    decks: dict[str, genanki.Deck] = {}
    for position, exercise in enumerate(exercises):
        found, title = exercise.found, "::".join(filter(None, (name, exercise.lesson)))
        if title not in decks:
            decks[title] = genanki.Deck((1 << 40) + zlib.crc32(title.encode()), title)
        fields = [_field(found.prompt), _field(exercise.texts[0]), "<br>".join(map(_field, exercise.texts))]
        # Anki merges notes with one GUID even across decks, so the course is part of it.
        guid = genanki.guid_for(json.dumps([name, found.source, found.target, found.id]))
        decks[title].add_note(genanki.Note(note_type, fields, guid=guid, due=position))
    stream.write(_package(list(decks.values())))


def _field(text: str) -> str:
    """`[` starts Anki's sound and LaTeX tags."""
    return html.escape(text, quote=False).replace("[", "&#91;")


def _package(decks: list[genanki.Deck]) -> bytes:
    """genanki's own `write_to_file` leaves a copy of the collection in the temporary folder."""
    now, packed = time(), io.BytesIO()
    with closing(connect(":memory:")) as collection, ZipFile(packed, "w", ZIP_DEFLATED) as package:
        genanki.Package(decks).write_to_db(collection.cursor(), now, count(int(now * 1000)))
        collection.commit()
        package.writestr("collection.anki2", collection.serialize())
        package.writestr("media", "{}")
    return packed.getvalue()
