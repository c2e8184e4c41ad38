"""From a file of queries, results and responses to what a model learns from."""

import logging
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from otherwords.errors import InputError
from otherwords.files.jsonl import parse_record
from otherwords.files.lines import StrPath, read_lines
from otherwords.sql.batches import prepare_record, with_known_names
from otherwords.sql.checking.judging import check_inputs
from otherwords.sql.drafting import Wordings
from otherwords.sql.inputs.json_files import exact_number
from otherwords.sql.inputs.prepare import Context, Inputs
from otherwords.sql.rewording.folder import EXACT, LOOSE
from otherwords.sql.rewording.gate import Gate
from otherwords.sql.rewording.house import HouseStyle, set_phrases
from otherwords.sql.rewording.mending import mended
from otherwords.sql.rewording.prompts import Prompt, prompt_for
from otherwords.sql.rewording.spelling import Speller

log = logging.getLogger(__name__)

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 400
_MANY_DATABASES = 20
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Example:
    wordings: Wordings
    response: str
    db_id: str | None

    @property
    def inputs(self) -> Inputs:
        return self.wordings.inputs

    @property
    def key(self) -> str:
        """The same for the same query."""
        return self.inputs.statements[-1].sql().lower()


class Target(NamedTuple):
    wordings: Wordings
    prompt: Prompt
    text: str  # the response, with stand-ins


def read_examples(
    paths: Iterable[StrPath], context: Context, counts: Counter[str], *, paired: bool = True
) -> Iterator[Example]:
    """A record of the wrong form is an error. One whose query cannot be read is only counted."""
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            record = with_known_names(parse_record(line, path, number, parse_float=exact_number))
            response = record.get("response", record.get("text")) if paired else ""
            if not isinstance(record.get("query"), str) or not isinstance(response, str):
                wanted = 'a "query" and a "response"' if paired else 'a "query"'
                raise InputError(f"an example needs {wanted}, as text.", path, number)
            counts["read"] += 1
            try:
                yield Example(Wordings(prepare_record(record, context, {})), response, record.get("db_id"))
            except InputError as error:
                counts["unreadable"] += 1
                if counts["unreadable"] == 1:
                    log.warning("%s:%d: %s Examples like this are left out.", path, number, error)


def hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those to validate on: whole databases if there are many, else whole queries."""
    wanted = min(_MOST_HELD_OUT, int(len(examples) * _HELD_OUT_SHARE))
    keys = [str(example.db_id) for example in examples]
    if len(set(keys)) < _MANY_DATABASES:
        keys = [example.key for example in examples]
    sizes, held = Counter(keys), set()
    for key in random.Random(0).sample(sorted(sizes), len(sizes)):
        if sizes[key] <= wanted:
            held.add(key)
            wanted -= sizes[key]
    trained_on = [example for example, key in zip(examples, keys, strict=True) if key not in held]
    return trained_on, [example for example, key in zip(examples, keys, strict=True) if key in held]


def as_targets(examples: Iterable[Example], style: str, counts: Counter[str]) -> Iterator[Target]:
    """A response that would teach a fault is only counted."""
    for example in examples:
        prompt = prompt_for(example.wordings, style)
        if prompt is None:
            counts["left to the grammar"] += 1
        elif not example.response.strip() or not check_inputs(example.inputs, example.response):
            counts["fail check"] += 1
        elif (text := _protected(prompt, example)) is None:
            counts["values not copied" if example.inputs.result else "no rows given"] += 1
        else:
            counts["kept"] += 1
            yield Target(example.wordings, prompt, text)


def as_pair(target: Target, house: HouseStyle, speller: Speller) -> tuple[str, str]:
    """What a model reads, with the tag that suits the response, and the response in a tidy form."""
    wordings, prompt, text = target
    opening, body, closing = house.split(text)
    body = mended(speller.spell(body, prompt.text), prompt.wording, is_first=not opening, is_last=not closing)
    gate, text = Gate(prompt, wordings, house.style, house), opening + body + closing
    return (EXACT if gate.first_true(gate.options(text)) else LOOSE) + prompt.text, text


def _protected(prompt: Prompt, example: Example) -> str | None:
    """None if the response puts a literal in other words, or has a value that the prompt lacks."""
    target = prompt.protect(example.response, example.inputs.result)
    words = set(re.findall(r"\w+", target))
    if any(slot.mention.kind == "literal" and word not in words for word, slot in prompt.slots.items()):
        return None
    rows = example.inputs.result.rows[:10] if example.inputs.result else []
    cells = {cell for row in rows for cell in row if isinstance(cell, str) and len(cell) > 2}
    is_invented = set(_DIGITS.findall(target)) - set(_DIGITS.findall(prompt.text)) or any(
        cell in target and cell.lower() not in prompt.text.lower() for cell in cells
    )
    return None if is_invented or prompt.restore(target) is None else target


def style_of(examples: Iterable[Example]) -> str:
    """`caption` if most responses to several rows leave the last of the first three unsaid."""
    votes: Counter[bool] = Counter()
    for example in examples:
        result = example.inputs.result
        if result and len(result.rows) > 1 and result.rows.width:
            votes[str(result.rows[:3][-1][0]).lower() in example.response.lower()] += 1
    return "caption" if votes[False] > votes[True] else "answer"


def house_style(style: str, examples: Iterable[Example], targets: Iterable[Target]) -> HouseStyle:
    text = " ".join(example.response for example in examples)
    separators = len(re.findall(r"\d,\d{3}\b", text)) >= len(re.findall(r"(?<![\d.])\d{5,}", text))
    return HouseStyle(style, separators, *set_phrases([(one.prompt.text, one.text) for one in targets]))
