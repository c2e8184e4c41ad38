"""The fields of an HTTP request, from JSON or a form."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request

from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_record
from otherwords.sql.inputs.json_files import exact_number

FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")

_MOST_FORM_FIELDS = 10_000


async def read_fields(request: Request, max_body: int) -> Record:
    """The body's fields or, if there is no body, the address's. A form's repeated field is a list."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind == FORMS[1]:
        async with request.form(max_files=0, max_fields=_MOST_FORM_FIELDS, max_part_size=max_body) as form:
            return _gathered(form.multi_items())
    try:
        text = (await request.body()).decode("utf-8-sig")
        # `curl -d` calls its JSON a form.
        if kind.endswith("json") or text.lstrip().startswith(("{", "[")):
            return _from_json(text)
        pairs = parse_qsl(text or request.url.query, True, errors="strict", max_num_fields=_MOST_FORM_FIELDS)
    except UnicodeDecodeError:
        raise InputError("the body is not UTF-8. Send it in that encoding.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"the form has over {_MOST_FORM_FIELDS:,} fields. Send JSON.") from None
    return _gathered(pairs)


def _from_json(text: str) -> Record:
    try:
        return parse_record(text, parse_float=exact_number)
    except InputError as error:
        # The advice that follows is for files of JSON Lines.
        problem = error.message.rpartition(". ")[0]
        raise InputError(f"the body must be one JSON object: {problem}.") from None


def _gathered(pairs: Iterable[tuple[str, Any]]) -> Record:
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        fields.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}
