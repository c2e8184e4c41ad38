"""Text or HTML, cut into the segments to translate and the layout that stays as it is."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from otherwords.text.pieces import split_line

LONGEST_SEGMENT = 2000

# An unclosed construct runs to the end, which keeps the search linear.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(script|style|textarea)(?![\w-]).*?(?:</\1\s*>|\Z)
    | <(?P<closing>/?)(?P<name>[a-z][\w:-]*)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>?
    | <[!?][^>]*>?""",
    re.I | re.S | re.X,
)
_VERBATIM = re.compile(r"""^<(code|pre|kbd|samp)[\s>]|\stranslate\s*=\s*["']?no\b|\bnotranslate\b""", re.I)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


@dataclass
class Document:
    """`layout` has what comes before each segment, and then what follows the last.

    >>> page = Document.from_html("<p>Tom &amp; Ana</p> <code>run</code>")
    >>> page.segments, page.filled(["Tom < Ana"])
    (['Tom & Ana'], '<p>Tom &lt; Ana</p> <code>run</code>')
    """

    is_html: bool = False
    segments: list[str] = field(default_factory=list)
    layout: list[list[str]] = field(default_factory=lambda: [[]])

    @classmethod
    def from_text(cls, text: str) -> "Document":
        """Each line is translated on its own."""
        document = cls()
        for line in re.split(r"(?<=\n)", text):
            document._add(line)
        return document

    @classmethod
    def from_html(cls, markup: str) -> "Document":
        """The text between two tags is translated on its own. Code and `translate="no"` are left alone."""
        document = cls(is_html=True)
        for piece, is_prose in _html_pieces(markup):
            text = html.unescape(piece) if is_prose else ""
            if text.strip():
                document._add(re.sub(r"[ \t\r\n]+", " ", text))
            else:
                document.layout[-1].append(piece)
        return document

    def _add(self, text: str) -> None:
        for piece in split_line(text, len, LONGEST_SEGMENT):
            if not any(map(str.isalpha, piece)):
                self.layout[-1].append(self._written(piece))
                continue
            before, segment, after = piece.partition(piece.strip())
            self.layout[-1].append(before)
            self.segments.append(segment)
            self.layout.append([after])

    def _written(self, text: str) -> str:
        return html.escape(text, quote=False) if self.is_html else text

    def filled(self, translations: Sequence[str]) -> str:
        """The document with a translation in the place of each segment."""
        texts = [*map(self._written, translations), ""]
        return "".join("".join(before) + text for before, text in zip(self.layout, texts, strict=True))

    def versions(self, nbest: Sequence[Sequence[str]]) -> list[str]:
        """Distinct wholes, best first. The k-th has each segment's k-th translation, or else its best.

        >>> Document.from_text("Hi!\\n\\n  Bye.").versions([["Oi!", "Olá!"], ["Tchau."]])
        ['Oi!\\n\\n  Tchau.', 'Olá!\\n\\n  Tchau.']
        """
        ranks = range(max(map(len, nbest), default=1))
        wholes = (self.filled([texts[k if k < len(texts) else 0] for texts in nbest]) for k in ranks)
        return list(dict.fromkeys(wholes))


def _html_pieces(markup: str) -> Iterator[tuple[str, bool]]:
    """Pieces that add up to `markup`, each with whether it is prose."""
    position, verbatim, depth = 0, "", 0
    for tag in _MARKUP.finditer(markup):
        yield markup[position : tag.start()], not depth
        yield tag[0], False
        position, name = tag.end(), (tag["name"] or "").lower()
        if not name or name in _VOID or tag[0].endswith("/>"):
            continue
        if depth and name == verbatim:
            depth += -1 if tag["closing"] else 1
        elif not depth and _VERBATIM.search(tag[0]):
            verbatim, depth = name, 1
    yield markup[position:], not depth
