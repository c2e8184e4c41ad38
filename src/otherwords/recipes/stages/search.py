"""The settings of a translator's search, for the stages that decode."""

from typing import Self

from pydantic import model_validator

from otherwords.recipes.stage import Settings


class Search(Settings):
    beam: int | None = None
    exact: bool | None = None
    pop_limit: int | None = None
    distortion_limit: int | None = None
    table_limit: int | None = None

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        given = self.model_dump(exclude_none=True)
        if neural := {name: given.pop(name) for name in ("beam", "exact") if name in given}:
            from otherwords.neural import engine

            engine.Search(**neural)
        if given:
            from otherwords.phrase.decoder import SearchSettings

            SearchSettings(**given)
        if neural and given:
            raise ValueError("beam and exact are for neural models, and the limits for phrase-based ones.")
        return self
