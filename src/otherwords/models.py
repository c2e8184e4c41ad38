"""Opening a translation model of any kind."""

from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import read_manifest
from otherwords.translator import Translator


def load(model: StrPath, *, threads: int | None = None) -> Translator:
    """Open the model folder that `otherwords train` wrote."""
    kind = read_manifest(model)["kind"]
    raise ModelError(f"is a model of kind {kind!r}, which does not translate.", model)
