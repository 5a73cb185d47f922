import dataclasses
import datetime
from decimal import Decimal

import pydantic
import pytest

import groundrules
from conftest import ROOT

TEXT = "Invoice from Birch Tools Ltd, 3 March 2024\nHammer\t$20.00\nSaw\t$35.00\nTotal $55.00\n"


class Line(pydantic.BaseModel):
    name: str
    amount: Decimal


class Invoice(pydantic.BaseModel):
    issued: datetime.date
    total: float | None
    lines: list[Line]


def invoice(total=55, hammer="20.00"):
    lines = [Line(name="Hammer", amount=hammer), Line(name="Saw", amount="35.00")]
    return Invoice(issued=datetime.date(2024, 3, 3), total=total, lines=lines)


def test_a_model_goes_in_and_comes_out(tmp_path):
    path = tmp_path / "an invoice.txt"
    path.write_text(TEXT)
    for source in (path, str(path)):
        assert groundrules.check_record(invoice(), source).records(Invoice) == [invoice()]
    result = groundrules.check_record(invoice(total=56), path)
    assert result.record["total"] is None
    assert result.records(Invoice) == [invoice(total=None)]
    assert [(row["subject"], row["refused"]) for row in result.records()] == [("an invoice.txt", ["/total"])]


def test_a_dict_a_list_a_dataclass_and_a_raw_reply_are_records():
    @dataclasses.dataclass
    class Total:
        total: int

    for record in ({"total": 55}, Total(55), 'Here it is:\n```json\n{"total": 55}\n```'):
        assert groundrules.check_record(record, text=TEXT).record == {"total": 55}
    assert groundrules.check_record([{"a": 20}, {"a": 21}], text=TEXT).record == [{"a": 20}, {"a": None}]


def test_a_required_field_that_was_not_accepted_is_named():
    result = groundrules.check_record(invoice(hammer="35.00"), text=TEXT)
    with pytest.raises(groundrules.RecordError, match="`/lines/0/amount` is required, but was refused"):
        result.records(Invoice)


def test_a_model_with_quotes_gets_them_back():
    class Quoted(pydantic.BaseModel):
        value: int
        evidence: str

    class Sums(pydantic.BaseModel):
        total: Quoted
        tax: Quoted | None

    total = Quoted(value=55, evidence="Total $55.00")
    result = groundrules.check_record(
        Sums(total=total, tax=Quoted(value=5, evidence="Tax $5")), text=TEXT, quote="$.evidence"
    )
    assert result.record == {"total": 55, "tax": None}
    assert result.records(Sums) == [Sums(total=total, tax=None)]


def test_tables_check_across_fields():
    policy = groundrules.Policy(facts={"adds_up": [("lines.amount", "total")]})
    assert policy.check_record(invoice(), text=TEXT).record["total"] == 55
    assert policy.check_record(invoice(total=35), text=TEXT).record["total"] is None


def test_a_mapping_may_be_a_dict():
    rows = [{"id": "a", "out": {"total": 55}, "doc": TEXT}, {"id": "b", "out": {"total": "55"}, "doc": TEXT}]
    schema = {"properties": {"total": {"type": "number"}}}
    mapping = {
        "rows": {"reply": "$.out", "source_text": "$.doc"},
        "reply": {"shape": "record", "quote": "$", "schema": schema},
    }
    with pytest.warns(groundrules.LogWarning):
        result = groundrules.evaluate(rows, map=mapping)
    assert [row["record"] for row in result.records()] == [{"total": 55}, {"total": None}]
    with pytest.raises(groundrules.RecordError, match="there are 2 records"):
        _ = result.record
    with pytest.raises(groundrules.InputError, match="did you mean `shape`"):
        groundrules.evaluate(rows, map={"reply": {"shap": "record"}})


def test_what_is_no_document_or_no_record_is_an_error():
    with pytest.raises(groundrules.InputError, match=r"no such\.pdf"):
        groundrules.check_record({"total": 55}, "no such.pdf")
    with pytest.warns(groundrules.LogWarning), pytest.raises(groundrules.RecordError, match="holds no JSON"):
        _ = groundrules.check_record("Sorry.", text=TEXT).record


def test_the_record_goes_before_its_document():
    record = {"customer": "Halden Marine"}
    with pytest.raises(groundrules.InputError, match="the record goes first"):
        groundrules.check_record("a.pdf", record)


def test_answers_settle_the_values_of_a_record(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    for source in ({"text": TEXT}, {"source": tmp_path / "a.txt"}, {"source": TEXT.encode()}):
        given = {"record": {"total": 55}, "facts": {"reviewed": ["total"]}, **source}
        waiting = groundrules.check_record(**given)
        [question] = waiting.questions
        assert (waiting.record, question["holds"]) == ({"total": None}, ["needs_review"])
        assert "given the quote “55”" in question["words"]
        answers = waiting.answer({question["id"]: "approved"}, by="ada")
        assert groundrules.check_record(**given, answers=answers).record == {"total": 55}
        # A model cannot approve its own record.
        assert (
            groundrules.check_record(**given | {"record": {**answers[0], "total": 55}}).record["total"]
            is None
        )


def test_a_model_is_the_schema_of_an_extraction_and_its_repair_is_the_record(tmp_path):
    def extractor(rows):
        return [invoice(total=55 if row["feedback"] else 56) for row in rows]

    policy = groundrules.Policy("std.extract", {"record_schema": Invoice})
    log = [{"type": "source", "id": "inv", "text": TEXT}]
    result = policy.run(tmp_path / "ledger.jsonl", {"extractor": extractor}, logs=log)
    assert result.summary["requests"] == {"succeeded": 2}
    assert result.records(Invoice) == [invoice()]


def test_no_record_is_a_failure_and_no_text_decides_nothing():
    with pytest.warns(groundrules.LogWarning):
        assert groundrules.check_record(None, text=TEXT).summary["requests"] == {"malformed": 1}
    with pytest.warns(groundrules.LogWarning):
        assert groundrules.check_record({"total": 55}, text="").summary["claims"]["unknown"] == 1


@pytest.mark.parametrize(
    "alias",
    [
        {"validation_alias": "qty"},
        {"serialization_alias": "qty"},
        {"validation_alias": "qty", "serialization_alias": "count"},
        {"validation_alias": pydantic.AliasChoices("qty", "n")},
        {"validation_alias": pydantic.AliasPath("qty", 0)},
        {"exclude": True},
    ],
)
def test_an_accepted_value_comes_back_under_any_alias(alias):
    class Line(pydantic.BaseModel):
        quantity: int = pydantic.Field(1, **alias)

    class Order(pydantic.BaseModel):
        lines: list[Line]

    order = Order(lines=[Line.model_construct(quantity=12)])
    records = [order] if "exclude" in alias else [order, order.model_dump(), order.model_dump(by_alias=True)]
    for record in records:
        result = groundrules.check_record(record, text="Quantity: 12 hammers")
        assert result.records(Order)[0].lines[0].quantity == 12


def test_a_default_and_a_computed_field_are_no_claims():
    class Bill(pydantic.BaseModel):
        total: int
        currency: str = "USD"

        @pydantic.computed_field
        def cents(self) -> int:
            return self.total * 100

    result = groundrules.check_record(Bill(total=55), text="Total: 55 EUR. We take no USD.")
    assert [verdict["path"] for verdict in result.verdicts] == ["/total"]
    assert result.record == {"total": 55}
    assert result.records(Bill)[0].model_fields_set == {"total"}


@pytest.mark.parametrize("source", ["scans/Invoice 55", "Total: 55.", "Total\n55", "x" * 5000, "a\0b"])
def test_a_string_is_never_taken_for_the_text(source):
    with pytest.raises(groundrules.InputError, match=r"there is no file .*`text=`"):
        groundrules.check_record({"total": 55}, source)


def test_a_pydantic_model_names_its_fields():
    class Lease(pydantic.BaseModel):
        base: float = pydantic.Field(title="Kaltmiete")
        extra: float = pydantic.Field(description="From the line 'Nebenkosten'")

    text = "Kaltmiete\t900,00\nNebenkosten\t120,00"
    right = groundrules.check_record(Lease(base=900, extra=120), text=text)
    assert (right.record, right.feedback) == ({"base": 900, "extra": 120}, "")
    wrong = groundrules.check_record(Lease(base=900, extra=900), text=text)
    assert wrong.feedback.endswith("stands at 'Kaltmiete'; 'Nebenkosten' has 120,00.")


def test_a_correction_faces_the_checks_and_takes_the_place_of_its_value():
    record, text = {"tax": 34.8, "total": 1}, "Sales tax\t34.80\nTotal due\t$469.80"
    first = groundrules.check_record(record, text=text)

    def corrected(value):
        answers = first.answer(by="ada", corrections={"/total": value})
        return groundrules.check_record(record, text=text, answers=answers).record["total"]

    assert [corrected(value) for value in (469.8, "$469.80", 34.8, 470)] == [469.8, 469.8, None, None]


@pytest.mark.ocr
def test_the_models_of_the_extra_read_a_photo_and_without_them_the_step_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    photo = ROOT / "examples/receipt/receipt.jpg"
    with pytest.raises(groundrules.InputError, match=r"groundrules\[ocr\]"):
        groundrules.check_record({"total": 20.55}, photo, ocr=True)
    monkeypatch.syspath_prepend(ROOT / "target/ocr")
    assert groundrules.check_record({"total": 20.55}, photo, ocr=True).record == {"total": 20.55}
