"""A finished description, and its text, Markdown and HTML."""

import html
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from otherwords.sql.notes.note import Note
from otherwords.sql.wording.english import capitalised
from otherwords.sql.wording.voice import MARK, Mention, Section

_TAGS = {"sql": "code", "literal": "span"}
# What Markdown, or a chat window's maths, mentions and automatic links, could act on.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~$#@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")


@dataclass(frozen=True)
class Trace:
    """Where the value at `text[start:end]` came from.

    `kind` is `cell` (with `row` and `column`, from 0), `literal` (in the query), `row_count`, `shown`
    (how many rows are given or stated), `column_count`, or a `column`'s `minimum`, `maximum` or `nulls`.
    """

    text: str
    start: int
    end: int
    kind: str
    row: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Draft:
    """Sentences and steps whose values are still marks."""

    lead: str
    sections: tuple[Section, ...]
    mentions: tuple[Mention, ...]

    def lines(self, name: Callable[[str], str] = str, text: Callable[[str], str] = str) -> list[str]:
        lines = [text(self.lead)]
        for number, section in enumerate(self.sections, 1):
            prefix = f"{number}. "
            lines.append(prefix + _step(section, name, text))
            lines += [f"{' ' * len(prefix)}- {_step(detail, name, text)}" for detail in section.details]
        return lines

    def filled(self, marked: str, prose: Callable[[str], str], value: Callable[[Mention], str]) -> str:
        pieces = MARK.split(marked)
        return "".join(
            value(self.mentions[int(piece)]) if i % 2 else prose(piece) for i, piece in enumerate(pieces)
        )

    def traced(self) -> tuple[str, list[Trace]]:
        pieces, trace, position = MARK.split("\n".join(self.lines())), [], 0
        for i, piece in enumerate(pieces):
            if i % 2:
                text, kind, row, column = self.mentions[int(piece)]
                pieces[i] = text
                if kind != "sql":
                    trace.append(Trace(text, position, position + len(text), kind, row, column))
            position += len(pieces[i])
        return "".join(pieces), trace


def _step(section: Section, name: Callable[[str], str], text: Callable[[str], str]) -> str:
    return f"{name(capitalised(section.name))}: {text(section.text)}."


@dataclass(frozen=True)
class Description:
    """A query and its result in English. It prints as `text`, and displays as HTML in Jupyter."""

    text: str
    notes: list[Note]
    unexplained: list[str]
    """The SQL that could not be put into words. The text admits each piece."""
    trace: list[Trace]
    _draft: Draft = field(repr=False, compare=False)
    written_by: str | None = None
    """`model` or `grammar`, if a model was given."""

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "notes": [asdict(note) for note in self.notes],
            "unexplained": self.unexplained,
            "trace": [
                {key: value for key, value in vars(item).items() if value is not None} for item in self.trace
            ],
        } | ({"written_by": self.written_by} if self.written_by else {})

    def markdown(self) -> str:
        """The text and notes, with the result's values in bold and everything else inert."""

        def value(mention: Mention) -> str:
            text = _escaped(mention.text)
            is_result = (
                mention.kind not in ("literal", "sql")
                and mention.text.lstrip("-$€£¥₹₩")[:1].isalnum()
                and mention.text.removesuffix("%")[-1:].isalnum()
            )
            return f"**{text}**" if is_result else text

        lead, *steps = self._draft.lines(
            lambda name: f"**{_escaped(name)}**", lambda text: self._draft.filled(text, _escaped, value)
        )
        notes = [f"> Note: {_escaped(' '.join(note.text.split()))}" for note in self.notes]
        return "\n\n".join(filter(None, (lead, "\n".join(steps), *notes)))

    def html(self) -> str:
        """An HTML fragment with the text and notes."""

        def tagged(tag: str, text: str) -> str:
            return f"<{tag}>{html.escape(text)}</{tag}>"

        def text(marked: str) -> str:
            return self._draft.filled(
                marked, html.escape, lambda m: tagged(_TAGS.get(m.kind, "strong"), m.text)
            )

        def steps(sections: tuple[Section, ...], tag: str) -> str:
            items = (
                _step(step, partial(tagged, "em"), text) + steps(step.details, "ul") for step in sections
            )
            return f"<{tag}><li>{'</li><li>'.join(items)}</li></{tag}>" if sections else ""

        body = f"<p>{text(self._draft.lead)}</p>{steps(self._draft.sections, 'ol')}"
        notes = "".join(f'<p class="note">Note: {html.escape(note.text)}</p>' for note in self.notes)
        # The last two classes keep Jupyter from reading $...$ as maths.
        return f'<div class="otherwords tex2jax_ignore mathjax_ignore">{body}{notes}</div>'

    def _repr_html_(self) -> str:
        return self.html()

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _escaped(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(lambda match: f"\\{match[0]}", text)
