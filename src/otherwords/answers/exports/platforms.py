"""The platforms that sets are exported to."""

from enum import StrEnum
from pathlib import PurePath

from otherwords.errors import InputError
from otherwords.files.lines import StrPath


class Platform(StrEnum):
    moodle = "moodle"
    gift = "gift"
    anki = "anki"
    h5p = "h5p"
    csv = "csv"

    @property
    def suffix(self) -> str:
        return {"moodle": ".xml", "anki": ".apkg"}.get(self.value, f".{self.value}")


def platform_of(output: StrPath) -> Platform:
    for platform in Platform:
        if PurePath(output).suffix.lower() == platform.suffix:
            return platform
    raise InputError(f"say which platform with --as: {', '.join(Platform)}.")
