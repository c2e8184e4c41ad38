"""What a model reads and writes: text in which a stand-in takes the place of each value.

A stand-in is an ordinary name, number or year that T5 has as one subword, so that the pretrained model
already copies it and knows what sort of thing it is. Stored models depend on the stand-ins and on the layout
of the prompt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.meaning.terms import Column
from otherwords.sql.result import Result
from otherwords.sql.rewording.folder import VERSION
from otherwords.sql.wording.names import column_name, table_noun
from otherwords.sql.wording.values import MAX_TEXT
from otherwords.sql.wording.voice import MARK, Mention, mark

_NAMES = "Oslo Victor Brooklyn Helen Denver Oscar Geneva Emma Austin Laura Dublin Simon Vienna Julia Leeds"
_STAND_INS = {
    "name": _NAMES.split(),
    "number": [str(number) for number in range(41, 57)],
    "date": [str(year) for year in range(1981, 1996)],
}
STAND_IN = re.compile(rf"\b({'|'.join(word for words in _STAND_INS.values() for word in words)})\b")
_NUMBER = re.compile(r"-?[\d,]*\.?\d+")
_DATE = re.compile(r"(1[89]|20)\d\d(-\d\d.*)?")
_VALUE = re.compile(f'"{MARK.pattern}"|(?:about )?{MARK.pattern}')
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ONE = Mention("one", "literal")  # as in `more than one`, where it is a part of the grammar
_SMALL_RESULT = 6  # cells
_SAMPLE = 3  # cells of a larger result's first row


@dataclass(frozen=True)
class Slot:
    marked: str
    """The value's mark, with the quotes or the `about` that the grammar gave it."""
    mention: Mention


@dataclass(frozen=True)
class Prompt:
    text: str
    slots: dict[str, Slot]  # by stand-in
    mentions: tuple[Mention, ...]

    @property
    def wording(self) -> str:
        """The grammar's."""
        return self.text.partition(" | ")[0]

    def restore(self, written: str) -> Draft | None:
        """A model's text with the values put back; None if it has a stand-in for no value."""
        if not set(STAND_IN.findall(written)) <= self.slots.keys():
            return None

        def value(match: re.Match[str]) -> str:
            marked = self.slots[match["quoted"] or match["bare"]].marked
            return f'"{marked}"' if match["quoted"] and MARK.fullmatch(marked) else marked

        word = STAND_IN.pattern
        text = re.sub(rf'" ?(?P<quoted>{word}) ?"|(?P<bare>{word})', value, written)
        text = re.sub(r"(?<=[(*]) (?=[\ue000\"])|(?<=about )about ", "", text)
        if _ONE in self.mentions:
            text = re.sub(r"(?<=than |east |most |ctly )one\b", mark(self.mentions.index(_ONE)), text)
        return Draft(text, (), self.mentions) if text else None

    def has_literals(self, draft: Draft) -> bool:
        said = {draft.mentions[int(index)] for index in MARK.findall(draft.lead)}
        return all(slot.mention in said for slot in self.slots.values() if slot.mention.kind == "literal")

    def protect(self, response: str, result: Result | None) -> str:
        """An example's response as the model should write it."""
        spellings: dict[str, list[str]] = {}
        for stand_in, slot in self.slots.items():
            for spelling in _spellings(slot.mention, result):
                spellings.setdefault(spelling.lower(), []).append(stand_in)

        def stand_in_for(match: re.Match[str]) -> str:
            """Values that are spelt alike take turns."""
            waiting = spellings.get(match["value"].lower(), [match["value"]])
            word = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return f' " {word}"' if match["quote"] else f" {word}"

        text = " ".join(response.split())
        if choices := "|".join(map(re.escape, sorted(filter(None, spellings), key=len, reverse=True))):
            value = rf"(?<!\w)(?<!\w[.,'’])(?P<value>{choices})(?!\w|[.,]\d)"
            text = re.sub(
                rf"""(?P<quote>["'“‘] ?)?{value}(?(quote) ?["'”’])""", stand_in_for, text, flags=re.I
            )
        return " ".join(text.split())


def _spellings(mention: Mention, result: Result | None) -> set[str]:
    spellings = {" ".join(mention.text.split())}
    if result and mention.kind == "cell" and mention.row is not None and mention.column is not None:
        spellings.add(" ".join(str(result.rows[mention.row][mention.column]).split()))
    if _NUMBER.fullmatch(mention.text):
        number = Decimal(mention.text.replace(",", ""))
        spellings |= {f"{number}", f"{number:,}"}
        if number == int(number):
            spellings |= {f"{number}.0", *_SMALL_NUMBERS[int(number) :][: 2 <= number <= 10]}
    # Short codes are also words.
    return spellings - {"a", "in", "is", "no", "of", "on", "or"}


def prompt_for(wordings: Wordings, style: str, version: int = VERSION) -> Prompt | None:
    """The grammar's wording, the result's size, a few values that a caption leaves out, and the names used.

    None for what is left to the grammar: steps, quoted SQL, NULLs, long or many values, and a wording with a
    word that could be taken for a stand-in.
    """
    draft, answer, result = wordings.draft(style), wordings.draft("answer"), wordings.inputs.result
    said = [draft.mentions[int(index)] for index in MARK.findall(draft.lead)]
    said += answer.mentions if result and len(result.rows) == 1 else ()
    is_odd = any(mention.kind == "sql" or _is_odd(mention) for mention in said)
    is_odd |= bool(result and result.truncated and not result.rows)
    if draft.sections or is_odd or STAND_IN.search(MARK.sub("", draft.lead)):
        return None
    mentions = (*draft.mentions, *answer.mentions, *_row_count(result))
    slots: dict[str, Slot] = {}
    unused = {sort: iter(words) for sort, words in _STAND_INS.items()}

    def stand_in(match: re.Match[str], offset: int = 0) -> str:
        index = int(match[1] or match[2]) + offset
        mention, marked = mentions[index], MARK.sub(mark(index), match[0])
        if mention == _ONE:
            return mention.text
        sort = _sort(mention.text)
        preposition = "about " * (sort != "number" and marked.startswith("about "))
        word = next((word for word, slot in slots.items() if slot.mention == mention), None)
        word = word or next(unused[sort], "\0")
        slots.setdefault(word, Slot(marked.removeprefix(preposition), mention))
        return f" {preposition}{word}"

    parts = [_VALUE.sub(stand_in, draft.lead), _VALUE.sub(stand_in, _shape(result, len(mentions) - 1))]
    stated = {slot.mention[1:] for slot in slots.values()}
    offered = (match for match, mention in _offered(answer, result) if mention[1:] not in stated)
    parts.append("".join(stand_in(match, len(draft.mentions)) for match in offered))
    parts.append(STAND_IN.sub("", _names(wordings)) if version > 1 else "")
    text = " ".join(" | ".join(filter(None, parts)).split())
    return None if "\0" in slots else Prompt(text, slots, mentions)


def _names(wordings: Wordings) -> str:
    """Each table's full name with those of its columns. The grammar shortens them, and people may not."""
    glossary = wordings.inputs.glossary
    tables: dict[str, dict[str, None]] = {}
    for node in (node for statement in wordings.statements for node in statement.walk()):
        if isinstance(node, Column) and node.key != "*" and node.source and node.source.name:
            tables.setdefault(table_noun(node.source, glossary).one, {})[column_name(node, glossary)] = None
    return "; ".join(f"{table}: {', '.join(columns)}" for table, columns in tables.items())


def _is_odd(mention: Mention) -> bool:
    """Whether the grammar says more of a value than the value."""
    is_special = mention.text in ("NULL", "NaN") or mention.text.endswith((" byte", " bytes"))
    return len(mention.text) >= MAX_TEXT or (mention.kind == "cell" and is_special)


def _sort(text: str) -> str:
    """
    >>> [_sort(text) for text in ("1,200.5", "$4", "2021-03-04", "Lyon")]
    ['number', 'number', 'date', 'name']
    """
    return "date" if _DATE.fullmatch(text) else "number" if _NUMBER.fullmatch(text.strip("$€£¥%")) else "name"


def _row_count(result: Result | None) -> Sequence[Mention]:
    return [Mention(f"{result.row_count:,}", "row_count")] if result and result.row_count else []


def _shape(result: Result | None, count_index: int) -> str:
    if result is None:
        return "not run"
    if result.row_count is None:
        return "cut"
    if result.row_count < 2:
        return "one row" if result.row_count else "no rows"
    return f"{mark(count_index)} rows{' cut' * result.truncated}"


def _offered(answer: Draft, result: Result | None) -> Iterator[tuple[re.Match[str], Mention]]:
    """The cells of a small result, or the first few of a larger one."""
    is_small = result and not result.truncated and len(result.rows) * result.rows.width <= _SMALL_RESULT
    for match in _VALUE.finditer(answer.lead):
        mention = answer.mentions[int(match[1] or match[2])]
        is_first = mention.row == 0 and (mention.column or 0) < _SAMPLE
        if mention.kind == "cell" and (is_small or is_first) and not _is_odd(mention):
            yield match, mention
