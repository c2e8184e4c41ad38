"""A translation request, done a passage at a time so that a long one takes turns with the others."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.server.service.lanes import Lane
from otherwords.server.service.languages import Languages, Passage
from otherwords.server.service.requests import MAX_CHARACTERS, Translate
from otherwords.text.documents import Document

_CHARACTERS_A_TURN = 2000
_CHARACTERS_TO_DETECT = 2000


async def translate(request: Translate, lane: Lane, languages: Languages) -> Record:
    """The reply as LibreTranslate gives it: each field is a list if `q` is, and HTML has no alternatives."""
    texts = [request.q] if isinstance(request.q, str) else request.q
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(f"`q` has over {MAX_CHARACTERS:,} characters. Send less at a time.")
    is_html, source = request.format == "html", request.source
    reply: Record = {}
    cut = Document.from_html if is_html else Document.from_text
    documents = await asyncio.to_thread(lambda: list(map(cut, texts)))
    segments = [segment for document in documents for segment in document.segments]
    if source == "auto":
        detected = await detect(" ".join(segments), lane, languages, languages.sources_for(request.target))
        source, reply["detectedLanguage"] = detected["language"], [detected] * len(texts)
    if (pair := languages.find(source, request.target)) is None:
        versions = [[text] for text in texts]
    else:
        n, nbest = 1 if is_html else 1 + max(request.alternatives, 0), []
        for turn in _turns(segments, _CHARACTERS_A_TURN // n):
            nbest += await lane.run("translate", Passage(pair, n, turn))
        versions = await asyncio.to_thread(_versions, documents, iter(nbest))
    reply["translatedText"] = [own[0] for own in versions]
    if request.alternatives > 0:
        reply["alternatives"] = [own[1:] for own in versions]
    return {name: values[0] for name, values in reply.items()} if isinstance(request.q, str) else reply


async def detect(text: str, lane: Lane, languages: Languages, expected: list[str]) -> Record:
    return await lane.run("detect", (text[:_CHARACTERS_TO_DETECT], languages.codes, expected))


def _turns(segments: list[str], size: int) -> Iterator[list[str]]:
    start = filled = 0
    for end, segment in enumerate(segments, 1):
        filled += len(segment)
        if filled >= size or end == len(segments):
            yield segments[start:end]
            start, filled = end, 0


def _versions(documents: list[Document], nbest: Iterator[list[str]]) -> list[list[str]]:
    return [document.versions(list(islice(nbest, len(document.segments)))) for document in documents]
