"""Running a response model with CTranslate2, which needs no torch."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, open_model, read_manifest
from otherwords.neural.hub.codec import HubCodec
from otherwords.neural.hub.folder import check_tokeniser
from otherwords.neural.int8 import Int8Engine, Tokens
from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.rewording.choosing import Candidate, choose
from otherwords.sql.rewording.folder import EXACT, GROWTH, KIND, LOOSE, MAX_TOKENS, NO_PREFIX, VERSION
from otherwords.sql.rewording.gate import Gate
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.prompts import prompt_for

BEAM = 12  # a wider one finds a few more wordings that pass, but odd ones


class ResponseModel:
    """It is safe to share between threads. Each description uses one core."""

    def __init__(self, path: StrPath, threads: int | None = None):
        folder = open_model(path, KIND, VERSION)
        folder.require(house=lambda house: HouseStyle(**house).is_valid())
        check_tokeniser(folder)
        self.house = HouseStyle(**folder.manifest["house"])
        self.style = self.house.style
        self.version: int = folder.manifest["version"]
        self.tags = (EXACT, LOOSE) if self.version > 1 else ("",)
        tokeniser = folder.manifest["tokeniser"]
        self._codec = HubCodec(folder.path, tokeniser, NO_PREFIX)
        tokens = Tokens(self._codec.names, tokeniser["end"], [], is_mapped=True)
        self._engine = Int8Engine(folder.path / "int8", tokens, GROWTH, threads)

    def propose(self, prompts: Sequence[str]) -> list[list[Candidate]]:
        """For each prompt, likeliest first. There are none if a prompt is longer than those of training."""
        sources = list(map(self._codec.source, prompts))
        if any(len(source.ids) > MAX_TOKENS for source in sources):
            return [[] for _ in sources]
        searched = self._engine.search([source.ids for source in sources], BEAM)
        return [
            [Candidate(self._codec.decode(ids, source) or "", logp) for ids, logp in found]
            for source, found in zip(sources, searched, strict=True)
        ]

    def reword(self, wordings: Wordings, style: str) -> Draft | None:
        """The best of its wordings that pass a strict check in `style`, if any does."""
        prompt = prompt_for(wordings, style, self.version) and prompt_for(wordings, self.style, self.version)
        if prompt is None:
            return None
        beams = self.propose([tag + prompt.text for tag in self.tags])
        return choose(beams, Gate(prompt, wordings, style, self.house))


def open_cached(path: StrPath) -> ResponseModel:
    read_manifest(path)
    return _open(str(path), Path(path).resolve(), (Path(path) / MANIFEST).read_bytes())


@lru_cache(maxsize=2)
def _open(path: str, *identity: object) -> ResponseModel:
    return ResponseModel(path)
