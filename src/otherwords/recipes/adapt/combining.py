"""What the stages that combine the systems' lists share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import Field

from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.staple import WeightedSet, read_staple, write_staple
from otherwords.recipes.adapt.recorded import read_lists, read_recorded
from otherwords.recipes.adapt.rules import N_BEST, Systems, Texts
from otherwords.recipes.stage import Input, Inputs, Settings
from otherwords.recipes.workers import reopen


class SystemLists(Settings):
    """Each is the `nbest.jsonl` of a translate stage."""

    best: Input
    phrase: Input
    others: Inputs
    n: int = Field(N_BEST, ge=1)

    def open(self, source: str, target: str) -> Systems:
        paths = self.best, self.phrase, *self.others
        best, phrase, *others = (reopen(read_recorded, path, source, target) for path in paths)
        return Systems(best, phrase, others, self.n)


def read_sets(path: str, gold: Sequence[WeightedSet]) -> list[Texts]:
    """For each gold prompt, from STAPLE predictions or a translate stage's nbest.jsonl."""
    if path.endswith(".jsonl"):
        found = {prompt: [one.text for one in candidates] for prompt, candidates in read_lists(path).items()}
    else:
        found = {one.prompt: [text for text, _ in one.translations] for one in read_staple(path)}
    for one in gold:
        if one.prompt not in found:
            raise InputError(f"has no answers for {one.prompt!r}. Give it the gold file's prompts.", path)
    return [found[one.prompt] for one in gold]


def write_sets(path: Path, prompts: Sequence[WeightedSet], sets: Iterable[Texts]) -> None:
    """As STAPLE predictions."""
    with write_text(path) as stream:
        for one, texts in zip(prompts, sets, strict=True):
            write_staple([WeightedSet(one.id, one.prompt, [(text, 1.0) for text in texts if text])], stream)
