from pathlib import Path

import pytest

import groundrules

DOCUMENTS = Path(__file__).parents[2] / "fixtures/documents"


@pytest.mark.parametrize("kind", [bytes, bytearray])
def test_a_source_may_be_the_bytes_of_a_file(kind):
    source = {"type": "source", "id": "paper", "text": kind((DOCUMENTS / "paper.pdf").read_bytes())}
    claim = {"type": "claim", "source": "paper", "property": "stock", "value": 85, "quote": "Baskets 85"}
    (row,) = groundrules.evaluate([source, claim]).verdicts
    assert (row["status"], row["match"]["page"]) == ("accepted", 3)


@pytest.mark.parametrize("given", [Path, Path.read_bytes])
def test_a_record_is_checked_against_a_path_or_bytes(given):
    result = groundrules.check_record({"rent": 950, "was": 900}, given(DOCUMENTS / "lease.docx"))
    assert result.record == {"rent": 950, "was": None}
