"""Running a response model with CTranslate2, which needs no torch."""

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
from otherwords.sql.rewording.folder import GROWTH, KIND, MAX_TOKENS, NO_PREFIX, VERSION
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.prompts import prompt_for

BEAM, WIDE_BEAM = 12, 32
_SHORT_PROMPT = 30  # words; a wider search seldom saves a longer one


class ResponseModel:
    """It is safe to share between threads. Each description uses one core."""

    def __init__(self, path: StrPath, threads: int | None = None):
        folder = open_model(path, KIND, VERSION)
        folder.require(house=lambda house: HouseStyle(**house).is_valid())
        check_tokeniser(folder)
        self.house = HouseStyle(**folder.manifest["house"])
        self.style = self.house.style
        tokeniser = folder.manifest["tokeniser"]
        self._codec = HubCodec(folder.path, tokeniser, NO_PREFIX)
        tokens = Tokens(self._codec.names, tokeniser["end"], [], is_mapped=True)
        self._engine = Int8Engine(folder.path / "int8", tokens, GROWTH, threads)

    def propose(self, prompt: str, beam: int = BEAM) -> list[Candidate]:
        """Likeliest first. A prompt that is longer than those of training gets none."""
        source = self._codec.source(prompt)
        if len(source.ids) > MAX_TOKENS:
            return []
        found = self._engine.search([source.ids], beam)[0]
        return [Candidate(self._codec.decode(ids, source) or "", logp) for ids, logp in found]

    def reword(self, wordings: Wordings, style: str) -> Draft | None:
        """The best of its wordings that pass a strict check in `style`, if any does."""
        prompt = prompt_for(wordings, style) and prompt_for(wordings, self.style)
        if prompt is None:
            return None
        is_hopeful = style == self.style and len(prompt.text.split()) <= _SHORT_PROMPT
        for beam in (BEAM, WIDE_BEAM)[: 1 + is_hopeful]:
            if draft := choose(self.propose(prompt.text, beam), prompt, wordings, style, self.house):
                return draft
        return None


def open_cached(path: StrPath) -> ResponseModel:
    read_manifest(path)
    return _open(str(path), Path(path).resolve(), (Path(path) / MANIFEST).read_bytes())


@lru_cache(maxsize=2)
def _open(path: str, *identity: object) -> ResponseModel:
    return ResponseModel(path)
