"""What an input as written stands for: another stage's output, data, or a model that needs no path."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from otherwords.recipes.kinds import nearest
from otherwords.recipes.store import is_stored
from otherwords.recipes.versions import BUILTIN, content_digest

_HUB = "hub:"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Reference(NamedTuple):
    stage: str
    output: str


def _parts(written: str, is_model: bool) -> list[str]:
    """`A+B` is an ensemble, and `A,B` two aligned files."""
    return [part.strip() for part in written.split("+" if is_model else ",")]


def references_in(written: str, is_model: bool, outputs: Mapping[str, Sequence[str]]) -> list[Reference]:
    return [_reference(part, outputs) for part in _parts(written, is_model) if part.startswith("@")]


def _reference(written: str, outputs: Mapping[str, Sequence[str]]) -> Reference:
    stage, _, output = written[1:].partition("/")
    if stage not in outputs:
        raise ValueError(f"there is no stage {stage!r}. {nearest(stage, outputs, 'stages')}")
    if not outputs[stage]:
        raise ValueError(f"the stage {stage} has no output. Name another.")
    if output and output not in outputs[stage]:
        raise ValueError(f"{stage} has no output {output!r}. {nearest(output, outputs[stage], 'outputs')}")
    return Reference(stage, output or outputs[stage][0])


@dataclass(frozen=True)
class Sources:
    """Its methods are `Resolver`s."""

    data: Path
    work: Path
    outputs: Mapping[str, Sequence[str]]  # the names of each stage's
    finished: Mapping[str, Path]  # the folder of each stage that is up to date

    def check(self, written: str, is_model: bool) -> str:
        for part in self._split(written, is_model):
            if not part.startswith("@"):
                self._find(part, is_model)
        return written

    def path(self, written: str, is_model: bool) -> str:
        found = [self._find(part, is_model) for part in self._split(written, is_model)]
        return ("+" if is_model else ",").join(map(str, found))

    def digest(self, written: str, is_model: bool) -> str:
        """A file's name counts, since its ending tells its form; its folder does not."""
        digests = []
        for part in self._split(written, is_model):
            found = self._find(part, is_model)
            path = BUILTIN if found == "builtin" else found
            digests.append(f"{path.name}:{content_digest(path)}" if isinstance(path, Path) else path)
        return " ".join(digests)

    def _split(self, written: str, is_model: bool) -> list[str]:
        whole = not written.startswith("@") and (self.data / written).exists()
        return [written] if whole else _parts(written, is_model)

    def _find(self, written: str, is_model: bool) -> Path | str:
        if written.startswith("@"):
            stage, output = _reference(written, self.outputs)
            return self.finished[stage] / output
        if is_model and (written == "builtin" or written.startswith(_HUB)):
            if written != "builtin" and not _HUB_NAME.fullmatch(written.removeprefix(_HUB)):
                raise ValueError(f"{written!r} is no hub model. Write hub:OWNER/NAME.")
            return written.removeprefix(_HUB)
        if not written.strip():
            raise ValueError("is empty. Name a file, a folder or a @stage.")
        path = (self.data / written).absolute()
        if not (path.is_file() or path.is_dir()):
            raise ValueError(f"{self.data / written} is no file or folder. {self._advice(written, is_model)}")
        if self.work.resolve().is_relative_to(path.resolve()):
            raise ValueError(f"{self.data / written} holds the work folder. Pass -o with another.")
        if is_stored(path, self.work):
            raise ValueError(
                f"{self.data / written} is an output in this work folder, which a run may replace or prune. "
                "Name its stage with @, or copy it elsewhere."
            )
        return path

    def _advice(self, written: str, is_model: bool) -> str:
        if written in self.outputs:
            return f"For the stage, write @{written}."
        path = self.data / written
        if path.parent.is_dir():
            close = nearest(path.name, (other.name for other in path.parent.iterdir()), "files")
            if close.endswith("?"):
                return close
        hub = f" For a hub model, write hub:{written}." if is_model and _HUB_NAME.fullmatch(written) else ""
        return f"Pass --data with the folder that holds {written}.{hub}"
