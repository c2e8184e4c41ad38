"""The shapes of replies, for the OpenAPI document. The library's `to_dict` methods make the replies."""

from typing import Literal

from pydantic import BaseModel, Field

from otherwords.answers.sets import Status


class Error(BaseModel):
    error: str


class Health(BaseModel):
    status: Literal["ok"]
    queued: dict[str, int] = Field(description="The requests that each worker has yet to answer.")


class Note(BaseModel):
    kind: str
    text: str


class Trace(BaseModel):
    """Where the value at text[start:end] came from. Positions count Unicode code points."""

    text: str
    start: int
    end: int
    kind: str
    row: int | None = None
    column: int | None = None


class Description(BaseModel):
    id: str | int | None = None
    text: str
    notes: list[Note]
    unexplained: list[str]
    trace: list[Trace]
    written_by: Literal["model", "grammar"] | None = None
    markdown: str | None = None
    html: str | None = None


class Problem(Note):
    quote: str | None


class Verdict(BaseModel):
    id: str | int | None = None
    ok: bool
    problems: list[Problem]
    unjudged: list[str]


class Answer(BaseModel):
    text: str
    weight: float
    confidence: float
    status: Status
    sources: list[str]
    choices: list[str] = []


class AnswerSet(BaseModel):
    version: int
    id: str
    prompt: str
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    answers: list[Answer]


class Difference(BaseModel):
    op: Literal["same", "changed", "missing", "extra"]
    typed: str
    expected: str


class Grade(BaseModel):
    id: str | None = None
    verdict: Literal["right", "typo", "accent", "wrong"]
    answer: str
    closest: str | None
    diff: list[Difference]
    matches: Literal["review", "reject"] | None
    note: str


class Detection(BaseModel):
    language: str
    confidence: float = Field(description="From 0 to 100.")


class Translation(BaseModel):
    """Each field is a list, with an item for each text, if `q` was one."""

    translatedText: str | list[str]
    alternatives: list[str] | list[list[str]] | None = None
    detectedLanguage: Detection | list[Detection] | None = None


class Language(BaseModel):
    code: str
    name: str
    targets: list[str]
