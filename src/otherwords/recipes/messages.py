"""The library's messages in a recipe's terms: settings for options, and stages' names for keys."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_OPTION = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)")
_RENAMED = {"from": "source", "to": "target", "model": "models"}


@dataclass(frozen=True)
class Wording:
    """
    >>> Wording({Path("w/.store/a1"): Path("w/x")}, ["max_drop"]).of("w/.store/a1/f: raise --max-drop.")
    'w/x/f: raise `max_drop`.'
    """

    folders: Mapping[Path, Path]
    settings: Collection[str]

    def of(self, message: str) -> str:
        for stored, friendly in self.folders.items():
            message = message.replace(str(stored), str(friendly))
        return _OPTION.sub(self._setting, message)

    def _setting(self, option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        if name.startswith("no_") and name[3:] in self.settings:
            return f"`{name[3:]} = false`"
        name = name if name in self.settings else _RENAMED.get(name, name)
        return f"`{name}`" if name in self.settings else option[0]

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.of(record.getMessage()), ()
        return True

    @contextmanager
    def in_logs(self) -> Iterator[None]:
        handlers = list(logging.getLogger("otherwords").handlers)
        for handler in handlers:
            handler.addFilter(self)
        try:
            yield
        finally:
            for handler in handlers:
                handler.removeFilter(self)
