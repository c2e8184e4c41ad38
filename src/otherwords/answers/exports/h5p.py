"""An H5P Question Set with a Fill in the Blanks question for each prompt.

The package holds content only, as H5P's specification allows: the site supplies the two content types.
"""

import html
import json
import uuid
from collections.abc import Sequence
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from otherwords.answers.exports.exercises import Exercise

# They end a blank, part its answers and start its tip.
NOT_IN_BLANKS = r"[*/:]"

_LIBRARIES = {"H5P.QuestionSet": (1, 21), "H5P.Blanks": (1, 14)}
_LONGEST_TITLE = 255


def write_h5p(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    manifest = {
        # The importer's pattern counts bytes.
        "title": name.encode()[:_LONGEST_TITLE].decode(errors="ignore"),
        "language": "und",
        "mainLibrary": "H5P.QuestionSet",
        "embedTypes": ["iframe"],
        "license": "U",
        "preloadedDependencies": [
            {"machineName": library, "majorVersion": major, "minorVersion": minor}
            for library, (major, minor) in _LIBRARIES.items()
        ],
    }
    content = {"progressType": "textual", "questions": [_question(exercise, name) for exercise in exercises]}
    with ZipFile(stream, "w") as package:
        for path, value in ("h5p.json", manifest), ("content/content.json", content):
            entry = ZipInfo(path)
            entry.external_attr = 0o644 << 16
            package.writestr(entry, json.dumps(value, ensure_ascii=False), ZIP_DEFLATED)


def _question(exercise: Exercise, name: str) -> dict[str, Any]:
    found = exercise.found
    lesson = f"<p><em>{html.escape(exercise.lesson)}</em></p>" if exercise.lesson else ""
    blank = "/".join(html.escape(text, quote=False) for text in exercise.texts)
    return {
        "library": "H5P.Blanks {}.{}".format(*_LIBRARIES["H5P.Blanks"]),
        "subContentId": str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([name, found.id]))),
        "metadata": {"contentType": "Fill in the Blanks", "license": "U", "title": found.prompt[:60]},
        "params": {
            "text": f"{lesson}<p>{html.escape(found.prompt)}</p>",
            "questions": [f"<p>*{blank}*</p>"],
            # H5P's own forgiveness of spelling would let `gata` pass for `gato`.
            "behaviour": {
                "caseSensitive": False,
                "acceptSpellingErrors": False,
                "separateLines": True,
                "enableCheckButton": True,
                "enableRetry": True,
                "enableSolutionsButton": True,
            },
        },
    }
