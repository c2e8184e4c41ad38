"""TMX translation memories, read as a stream."""

from collections.abc import Iterable, Iterator
from typing import cast
from unicodedata import normalize
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from otherwords.errors import InputError
from otherwords.files.lines import StrPath

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the original document, not text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}


def parse_tmx(
    blocks: Iterable[bytes], path: StrPath, source: str | None, target: str | None
) -> Iterator[tuple[str, str]]:
    """The two sides of each unit; one that a unit lacks is empty.

    A language that is not named is taken from the header, or else from the first units.
    """
    seen: dict[str, None] = {}
    any_whole = False
    for element in _headers_and_units(blocks, path):
        if _name(element) == "header":
            declared = _tag(element.get("srclang", "*all*"))
            if source is None and declared != "*all*" and not (target and _same_base(declared, target)):
                source = declared
            continue
        unit = _segments(element)
        seen.update(dict.fromkeys(unit))
        source = source or _other_language(unit, target)
        target = target or _other_language(unit, source)
        pair = _side(unit, source, target), _side(unit, target, source)
        any_whole = any_whole or all(pair)
        yield pair
    if not any_whole:
        raise InputError(
            f"has no unit in both {source or 'a source'} and {target or 'a target'}. "
            f"Its languages are: {', '.join(seen) or 'none'}. Name two with --from and --to.",
            path,
        )


def _headers_and_units(blocks: Iterable[bytes], path: StrPath) -> Iterator[Element]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    body = None
    try:
        for block in blocks:
            parser.feed(block)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                if event == "start" and _name(element) == "body":
                    body = element
                elif event == "end" and _name(element) in ("header", "tu"):
                    yield element
            if body is not None:
                body.clear()  # keeps memory flat
        parser.close()
    except (ParseError, LookupError) as error:
        raise InputError(f"is not well-formed XML ({error}). Export the TMX file again.", path) from None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _tag(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _same_base(one: str, other: str) -> bool:
    return _tag(one).partition("-")[0] == _tag(other).partition("-")[0]


def _segments(unit: Element) -> dict[str, str]:
    segments: dict[str, str] = {}
    for variant in unit:
        for segment in variant:
            if _name(segment) == "seg":
                language = _tag(variant.get(_XML_LANG) or variant.get("lang", ""))
                segments.setdefault(language, normalize("NFC", " ".join(_text(segment).split())))
    return segments


def _text(segment: Element) -> str:
    for element in segment.iter():
        if _name(element) in _CODES:
            element.text = None
            del element[:]
    return "".join(segment.itertext())


def _other_language(unit: dict[str, str], taken: str | None) -> str | None:
    others = [language for language in unit if taken is None or language != _tag(taken)]
    return min(others, key=lambda language: _same_base(language, taken or ""), default=None)


def _side(unit: dict[str, str], language: str | None, other_side: str | None) -> str:
    """The text in `language`, or else in another variety of it that is not the other side's."""
    if language is None:
        return ""
    if _tag(language) in unit:
        return unit[_tag(language)]
    varieties = (tag for tag in unit if _same_base(tag, language) and tag != _tag(other_side or ""))
    return next((unit[tag] for tag in varieties), "")
