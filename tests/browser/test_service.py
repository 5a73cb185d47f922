"""The service, as its description and its example show it."""

import json
import subprocess
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import jsonschema
import openapi_spec_validator
import pytest

from conftest import FIXTURES

RECORD, PDF = FIXTURES / "invoice/invoice.json", FIXTURES / "invoice/invoice.pdf"


def ask(address, path, body=None):
    root, token = address.split("/?token=")
    request = Request(root + path, body and json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
    return json.load(build_opener(ProxyHandler({})).open(request))


def test_requests_and_responses_are_as_described(service):
    address = service.serve()
    described = ask(address, "/v1/openapi.json")
    openapi_spec_validator.validate(described)

    def check(name, value):
        jsonschema.validate(value, {"$ref": f"#/components/schemas/{name}", **described})

    body = {"record": {"rent": 900, "rooms": 4, "deposit": None}, "text": "Rent: 900\nDeposit: 1,800"}
    check("Check", body)
    checked = ask(address, "/v1/check", body)
    check("Checked", checked)
    assert checked.keys() <= described["components"]["schemas"]["Checked"]["properties"].keys()
    assert checked["record"] == {"rent": 900, "rooms": None, "deposit": None}
    with pytest.raises(HTTPError) as refusal:
        ask(address, "/v1/check", {"record": {}})
    check("Error", json.load(refusal.value))


def test_the_example_in_node_cuts_each_value_out_of_the_text(service):
    command = ["node", FIXTURES.parent / "examples/check.mjs", service.serve(), RECORD, PDF]
    *verdicts, record = subprocess.check_output(command, text=True).splitlines()
    assert {"/issued accepted 3 March 2026", "/total accepted 469.80", "/due refused "} <= set(verdicts)
    assert json.loads(record)["due"] is None
