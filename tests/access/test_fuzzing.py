"""schemathesis against every API operation. STORYREEL_FUZZ_EXAMPLES makes the run longer."""

import os
import re
from contextlib import suppress
from io import StringIO
from unittest import SkipTest

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings, strategies
from hypothesis.errors import Unsatisfiable
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from storyapp.services.accounts.tokens import create_token
from studies.testing import routes
from tests.access.undoing import undoer

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("STORYREEL_FUZZ_EXAMPLES", 2))
CHECKS = [schemathesis.checks.not_a_server_error, content_type_conformance, response_schema_conformance]


@pytest.fixture
def headers(world, monkeypatch):
    # No worker runs to embed a search. The clips have no vectors either, so their words rank them.
    monkeypatch.setattr("storyapp.api.library.collections.await_query", lambda *_: True)
    monkeypatch.setattr("storyapp.services.library.search.phrase_embeddings", lambda *_: [None])
    # As Django's test client does, to keep the test's transaction open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield {"Authorization": f"Bearer {create_token(world.admin, 'Fuzz')[1]}"}
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def real_ids(world, operation):
    """Path parameters that name rows, since a generated id would nearly always end in a 404."""
    samples = dict.fromkeys(re.findall(r"{(\w+)}", operation.path), 1) | {"change": "pause"}
    name = resolve(operation.path.format(**samples)).url_name
    for address in routes.addresses(world, name, dict(routes.served_routes())[name]):
        found = resolve(address).kwargs
        yield {part: found.get(part, found.get("pk")) for part in samples if part.endswith(("id", "pk"))}


def test_no_request_causes_a_server_error(world, headers, tmp_path):
    schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application(), headers=headers)
    undone, faults, statuses = undoer(tmp_path), {}, []

    def ask(case, rows):
        case.path_parameters |= {part: pk for part, pk in rows.items() if f"{{{part}}}" in case.path}
        case.headers.pop("Authorization", None)
        with undone():
            response = case.call(headers=headers)
        statuses.append(response.status_code)
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as failure:
            faults.setdefault(case.operation.label, failure.message)

    for operation in (result.ok() for result in schema.get_all_operations()):
        rows = strategies.sampled_from(list(real_ids(world, operation)))
        for mode in schemathesis.GenerationMode:
            many = settings(
                max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
            )
            # An operation that takes nothing has no invalid request.
            with suppress(Unsatisfiable, SkipTest):
                many(given(operation.as_strategy(generation_mode=mode), rows)(ask))()
    assert not faults, "\n".join(f"{label}: {message}" for label, message in faults.items())
    assert sum(status < 300 for status in statuses) > len(statuses) / 4


def test_the_schema_is_valid_and_describes_every_route():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())
