"""What is fixed at start-up. Only these may name a file, a model or a database."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    sets: Sequence[str] = ()
    words: str | None = None
    models: Sequence[str] = ()
    rules: Sequence[str] = ()
    source: str = "en"
    target: str = "pt"
    threads: int | None = None
    db: str | None = field(default=None, repr=False)
    schema: str | None = None
    glossary: str | None = None
    dialect: str | None = None
    trust_callers: bool = False
    max_queue: int = 256

    def response_models(self) -> list[str]:
        """Those of `models` that reword descriptions, and do not translate."""
        from otherwords.files.model_folder import stored_kind

        return [name for name in dict.fromkeys(self.models) if stored_kind(name) == "responses"]
