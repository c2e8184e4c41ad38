"""schemathesis, on the app in this process."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def schema(api_with):
    # With a token, the app answers to the client's made-up Host.
    return schemathesis.openapi.from_asgi("/openapi.json", api_with(token="a-long-token").app)


@pytest.mark.parametrize("mode", GenerationMode)
@pytest.mark.parametrize("path", ["/answers", "/grade", "/describe", "/check", "/translate", "/detect"])
def test_replies_are_as_documented_and_never_server_errors(schema, path, mode):
    @given(schema[path]["POST"].as_strategy(generation_mode=mode))
    @settings(max_examples=8, suppress_health_check=list(HealthCheck))
    def call(case):
        case.call_and_validate(headers={"Authorization": "Bearer a-long-token"}, checks=CHECKS)

    call()
