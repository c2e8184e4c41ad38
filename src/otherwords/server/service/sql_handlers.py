"""`describe` and `check`, over the schema, glossary and database given at start-up."""

import logging

from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.server.service.requests import Check, Describe
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Handlers
from otherwords.sql.checking.judging import check_inputs
from otherwords.sql.databases.opening import file_of
from otherwords.sql.describing import describe_inputs, open_response_model
from otherwords.sql.inputs.prepare import Context, Inputs, QueryOptions


class SqlHandlers(Handlers):
    def __init__(self, settings: Settings):
        if (path := file_of(settings.db)) and path.is_dir():
            raise InputError("is a folder, and a request may not choose a file. Give one database.", path)
        logging.getLogger("sqlglot").disabled = True  # its warnings quote the query
        self._has_database = settings.db is not None
        self._context = Context(
            db=settings.db,
            schema=settings.schema,
            glossary=settings.glossary,
            dialect=settings.dialect,
            trusted=settings.trust_callers,
        )
        self._refuse_bad_settings()
        model, *others = [*settings.response_models(), None]
        if any(others):
            raise InputError("is a second model from `train responses`. Give only one.", others[0])
        self._model = open_response_model(model)

    def _refuse_bad_settings(self) -> None:
        """Such as a misspelt private column. Only a choice among the schema file's schemas can wait."""
        try:
            self._context.prepare("SELECT 1", rows=[[1]])
        except InputError as error:
            if error.path is None or self._has_database:
                raise

    def warm_up(self) -> None:
        self.describe(Describe.read({"query": "SELECT count(*) FROM item WHERE size > 1", "rows": [[2]]}))

    def describe(self, request: Describe) -> Record:
        description = describe_inputs(self._inputs(request), request.style, self._model)
        shown = {} if request.format == "text" else {request.format: getattr(description, request.format)()}
        return _identity(request) | description.to_dict() | shown

    def check(self, request: Check) -> Record:
        return (
            _identity(request)
            | check_inputs(self._inputs(request), request.text, strict=request.strict).to_dict()
        )

    def _inputs(self, request: Describe | Check) -> Inputs:
        if request.rows is None and (request.row_count is not None or request.truncated):
            raise InputError("`row_count` and `truncated` say how `rows` was cut. Give `rows` too.")
        options = {name: getattr(request, name) for name in QueryOptions.__annotations__}
        return self._context.prepare(request.query, **options)


def _identity(request: Describe | Check) -> Record:
    return {} if request.id is None else {"id": request.id}
