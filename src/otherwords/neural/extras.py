"""The message for a missing `train` extra."""

from importlib.util import find_spec

from otherwords.errors import OtherwordsError


def require_train_extra(purpose: str, *modules: str) -> None:
    for module in ("torch", "safetensors", *modules):
        if find_spec(module) is None:
            raise OtherwordsError(f"{purpose} needs {module}. Install it: pip install 'otherwords[train]'")
