"""What a caller may send. No field can name a file: the library reads a path from text given as `rows`."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from otherwords.errors import InputError

MAX_ALTERNATIVES = 50
MAX_CHARACTERS = 1_000_000
MAX_TEXTS = 50_000

_START_UP_ONLY = {"db", "schema", "glossary", "model", "models", "rules", "sets", "words"}
_OTHER_NAMES = {"sql": "query", "reference": "references", "summary": "text"}

Sentence = Annotated[str, Field(max_length=5000)]
Sentences = Annotated[list[Sentence], Field(max_length=1000)] | Sentence
Language = Annotated[str, Field(max_length=35)]
Id = Annotated[str, Field(max_length=1000)] | int


def _examples(*examples: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(examples)})


class Request(BaseModel):
    # To ignore a misspelt `row_count` would pass a cut result off as whole.
    model_config = ConfigDict(extra="forbid", validate_by_name=True)

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """Null counts as absent. Errors quote no value, since no mask has been applied yet."""
        given = {name: value for name, value in fields.items() if value is not None}
        for other, name in _OTHER_NAMES.items():
            if other in given and name not in given and name in cls.model_fields:
                given[name] = given.pop(other)
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(cls._explained(error.errors(include_input=False))) from None

    @classmethod
    def _explained(cls, problems: list[Any]) -> str:
        first = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        name = str(first["loc"][0])[:50] if first["loc"] else "the request"
        if first["type"] == "missing":
            return f"`{name}` is missing."
        if first["type"] == "too_short":
            return f"`{name}` is empty."
        if first["type"] != "extra_forbidden":
            messages = dict.fromkeys(each["msg"] for each in problems if each["loc"][:1] == first["loc"][:1])
            return f"`{name}` is not valid. {'; or: '.join(messages)}."
        if name in _START_UP_ONLY:
            return f"a request cannot give `{name}`. It is set when the server starts."
        known = [field.alias or own for own, field in cls.model_fields.items()]
        close = get_close_matches(name, known, 1)
        fix = f"Did you mean `{close[0]}`?" if close else f"The fields are {', '.join(known)}."
        return f"there is no field `{name}`. {fix}"


class _Query(Request):
    query: str = Field(description="The SQL.")
    rows: list[Any] | dict[str, Any] | None = Field(
        None, description="The query's result: a list of rows, each a list or an object."
    )
    columns: list[str] | None = Field(None, description="The names of the result's columns.")
    row_count: int | None = Field(None, ge=0, description="The rows in all, if `rows` has only the first.")
    truncated: bool = Field(False, description="`rows` has only the first rows, of who knows how many.")
    dialect: str | None = Field(None, max_length=50, description="Such as postgres, mysql or sqlite.")
    params: list[Any] | dict[str, Any] | None = Field(None, description="Values for the placeholders.")
    db_id: str | None = Field(None, max_length=200, description="Which of the server's schemas.")
    id: Id | None = Field(None, description="Comes back in the reply.")


_SINGERS = {"query": "SELECT count(*) FROM singer WHERE age > 30", "rows": [[4]]}


class Describe(_Query):
    model_config = _examples(_SINGERS)

    style: Literal["answer", "caption"] | None = Field(
        None, description="State the values (answer, the default), or introduce a table shown beside."
    )
    format: Literal["text", "markdown", "html"] = Field(
        "text", description="Adds a field of that name, with the text and notes safely escaped."
    )


class Check(_Query):
    model_config = _examples({**_SINGERS, "text": "Four singers are over 30."})

    text: str = Field(description="The summary to check.")
    strict: bool = Field(False, description="Pass only a summary that says every clause, and adds nothing.")


class _Prompt(Request):
    references: Sentences = Field([], description="Translations known to be right. [a/b] gives choices.")
    source: Language | None = Field(None, alias="from", description="The prompt's language, such as en.")
    target: Language | None = Field(None, alias="to", description="The answers' language, such as pt.")
    translations: Sentences = Field([], description="Another system's guesses, best first.")
    keep: Sentences = Field([], description="Words that every answer must have.")
    wrong: Sentences = Field([], description="Answers never to accept.")
    without: Sentences = Field([], description="Kinds of variation to turn off.")
    language_check: bool = Field(True, description="Refuse references that are in another language.")


_CAT = {"prompt": "I have a cat.", "references": ["Eu tenho um gato."]}


class Answers(_Prompt):
    model_config = _examples(_CAT)

    prompt: Sentence = Field(description="The sentence that learners translate.")
    id: Id | None = Field(None, description="By default, one is made from the prompt.")


class Grade(_Prompt):
    """Besides `answer`, give one of `id`, `set`, `accepted` and `prompt`."""

    model_config = _examples({"answer": "tenho um gato", **_CAT})

    answer: Sentence = Field(description="What the learner typed.")
    id: Id | None = Field(None, description="The id of a set that the server was started with.")
    set: dict[str, Any] | None = Field(None, description="A whole answer set, in its stored form.")
    accepted: list[Sentence] | Sentence | None = Field(None, description="The only right answers.")
    prompt: Sentence | None = Field(None, description="Its set is built first, from `references`.")


class Detect(Request):
    # LibreTranslate's clients send fields of their own.
    model_config = ConfigDict(extra="ignore") | _examples({"q": "I have a cat."})

    q: str = Field(min_length=1, max_length=MAX_CHARACTERS, description="The text.")


class Translate(Request):
    model_config = ConfigDict(extra="ignore") | _examples({"q": "Hello!", "source": "en", "target": "pt"})

    q: str | Annotated[list[str], Field(max_length=MAX_TEXTS)] = Field(
        min_length=1, description="The text, or a list of texts."
    )
    source: Language = Field(description="A code from /languages, or auto.")
    target: Language = Field(description="A code from /languages.")
    format: Literal["text", "html", ""] = "text"
    alternatives: int = Field(0, le=MAX_ALTERNATIVES, description="The most other translations to list.")
