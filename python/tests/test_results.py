"""What a result gives beyond its verdicts."""

from decimal import Decimal
from pathlib import Path

import pytest

import groundrules

HIRING = Path(__file__).parents[2] / "fixtures" / "hiring"


@pytest.fixture
def result():
    return groundrules.evaluate(HIRING / "log.jsonl", HIRING / "policy.dl")


def test_a_relation_gives_its_certain_or_its_possible_rows(result):
    assert {"claim": "r1#2", "reason": "quote_not_found"} in result.query("refuse")
    assert [row["reason"] for row in result.query("hold", possible=True)] == ["needs_review"] * 2
    with pytest.raises(groundrules.NotFoundError, match="did you mean `refuse`"):
        result.query("refuce")


def test_cells_have_their_columns_types():
    rules = 'input price(item: text, count: int, each: decimal). price("nail", 3, 0.10).'
    assert groundrules.evaluate([], rules).query("price") == [
        {"item": "nail", "count": 3, "each": Decimal("0.1")}
    ]


def test_an_answer_settles_its_claim(result):
    question = result.questions[0]
    assert (question["name"], question["allowed"]) == ("review", ["approved", "rejected"])

    events = result.answer({question["id"]: ("rejected", "not hers")}, by="ada")
    assert [(event["by"], event["reason"]) for event in events] == [("ada", "not hers")]

    after = groundrules.evaluate([HIRING / "log.jsonl", *events], HIRING / "policy.dl")
    reasons = {verdict["claim"]: verdict["reasons"] for verdict in after.verdicts}
    assert reasons[question["claims"][0]] == ["rejected_in_review"]


def test_an_answer_that_fits_no_question_is_an_error(result):
    with pytest.raises(groundrules.InputError, match="`maybe` is not one of"):
        result.answer({result.questions[0]["id"]: "maybe"}, by="ada")


def test_the_audit_and_the_report(result, tmp_path):
    assert result.audit()["claims"] == 8
    assert result.audit(by="model")["by"]["field"] == "model"
    result.report(tmp_path / "report.html")
    assert "quote_not_found" in (tmp_path / "report.html").read_text()
    with pytest.warns(groundrules.LogWarning, match="the report leaves out"):
        result.report(tmp_path / "report.html", max_claims=1)


def test_errors_and_warnings_have_their_places():
    with pytest.raises(groundrules.RulesError) as raised:
        groundrules.Policy("relation a(x: int).\na(1) 5.\na(X) :- b(X).")
    found = [(error["code"], error["line"]) for error in raised.value.diagnostics]
    assert found == [("syntax", 2), ("unknown_relation", 3)]
    assert groundrules.Policy("accept(C) :- claim{id: C}.").diagnostics[0]["code"] == "quote_unchecked"
