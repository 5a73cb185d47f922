"""A program that uses the names and arguments of the package as its releases had them. It only gains cases."""

import dataclasses
import datetime
import decimal
import inspect
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas
import pyarrow.parquet
import pydantic
import pytest

import groundrules

STORED = Path(__file__).parents[2] / "fixtures/released/v1"
LOG = STORED / "log"
SOURCE = {"type": "source", "id": "cv", "text": "She lives in Köln, and earns 1.50 an hour."}
CLAIM = {"type": "claim", "id": "a", "source": "cv", "property": "city", "value": "Köln", "quote": "in Köln"}


def without_newer_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_newer_keys(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_newer_keys, now, then))
    return now


def assert_stored_verdicts(result, folder):
    then = [json.loads(line) for line in (STORED / folder / "verdicts.jsonl").read_bytes().splitlines()]
    assert without_newer_keys(result.verdicts, then) == then


def statuses(result):
    return [verdict["status"] for verdict in result.verdicts]


@pytest.fixture
def result():
    return groundrules.evaluate([LOG / "log.jsonl", LOG / "answers.jsonl"], LOG / "policy.dl", LOG / "tables")


def test_every_name_is_exported():
    errors = ["Error", "EvaluationError", "InputError", "NotFoundError", "RulesError"]
    others = ["Explanation", "LogWarning", "Policy", "Result", "RulesWarning", "__version__", "evaluate"]
    assert {*errors, *others} <= set(groundrules.__all__) & set(vars(groundrules))
    assert groundrules.__version__.count(".") >= 2


@pytest.mark.parametrize(
    ("folder", "log", "facts"),
    [
        ("batch", "imported.jsonl", None),
        ("ledger", "ledger.jsonl", None),
        ("extract", "ledger.jsonl", None),
        ("gate", "ledger.jsonl", None),
        ("names", "log.jsonl", str(STORED / "names/tables")),
    ],
)
def test_a_stored_log_gives_the_same_verdicts(folder, log, facts):
    logs, rules = str(STORED / folder / log), str(STORED / folder / "policy.dl")
    assert_stored_verdicts(groundrules.evaluate(logs=logs, rules=rules, facts=facts), folder)


def test_stored_records_come_out_as_they_did():
    folder = STORED.parent / "v2/records"
    logs = [folder / "imported.jsonl", folder / "answers.jsonl"]
    result = groundrules.evaluate(logs, folder / "policy.dl", folder / "tables")
    assert_stored_verdicts(result, folder)
    then = [json.loads(line) for line in (folder / "records.jsonl").read_bytes().splitlines()]
    assert without_newer_keys(result.records(), then) == then


def test_a_result_has_its_members(result):
    assert isinstance(result, groundrules.Result)
    assert_stored_verdicts(result, "log")
    then = json.loads((LOG / "summary.json").read_bytes()) | {"rules_sha256": result.summary["rules_sha256"]}
    assert without_newer_keys(result.summary, then) == then
    assert result.verdicts is result.verdicts
    assert result.summary is result.summary
    # The log has a bad item, which the release counted but did not warn of.
    assert [warning.split(":")[0] for warning in result.warnings] == ["bad items were not judged"]
    assert repr(result).startswith(f"<groundrules.Result: {then['claims']['accepted']} accepted")
    assert "The mooring fee is 340 euros" in result._repr_html_()


def test_a_result_takes_other_verdicts_and_another_summary(result):
    result.verdicts, result.summary = result.verdicts[:1], {}
    assert (len(result.verdicts), result.summary) == (1, {})


def test_a_table_of_verdicts_gains_only_trailing_columns(result):
    then = pyarrow.parquet.read_table(LOG / "verdicts.parquet")
    assert result.to_arrow().select(range(then.num_columns)).to_pylist() == then.to_pylist()
    assert result.to_arrow().schema.types[: then.num_columns] == then.schema.types


def test_an_explanation_is_text_and_a_dict(result):
    explanation = result.explain(claim="r1#2")
    assert isinstance(explanation, groundrules.Explanation)
    assert str.startswith(explanation, "r1#2 is refused: quote_not_found")
    assert repr(explanation) == explanation
    assert explanation.to_dict()["proofs"][0]["relation"] == "refuse"
    for other in ["r3", 'grounded("fuel")']:
        assert result.explain(other).startswith(other)


def test_a_policy_is_checked_once_and_pickles():
    policy = groundrules.Policy(rules="std.cautious", facts={"permits": [("*", "*")]}, encoding="utf-8")
    assert policy.warnings == []
    for copy in [policy, pickle.loads(pickle.dumps(policy)), groundrules.Policy()]:
        assert statuses(copy.evaluate([SOURCE, CLAIM])) == ["accepted"]
        assert statuses(copy.evaluate(logs=[SOURCE, CLAIM], facts={"reviewed": ["city"]})) == ["unknown"]


@pytest.mark.parametrize(
    "rows",
    [
        ["city"],
        [("city",)],
        [{"property": "city"}],
        pandas.DataFrame({"property": ["city"]}),
        pyarrow.table({"property": ["city"]}),
    ],
)
def test_a_table_may_be_in_memory_beside_one_in_a_file(rows):
    facts = [LOG / "tables/single_valued.tsv", {"reviewed": rows}]
    result = groundrules.evaluate([SOURCE, CLAIM], 'use std.grounded. permits("*", "*").', facts)
    assert result.verdicts[0]["holds"] == ["needs_review"]


def test_an_event_may_be_a_dataclass_a_model_or_a_row():
    Source = dataclasses.make_dataclass("Source", [*SOURCE, "at"])
    Claim = pydantic.create_model("Claim", **dict.fromkeys(CLAIM, (str, ...)))
    source = Source(**SOURCE, at=datetime.datetime(2026, 3, 2, tzinfo=datetime.timezone.utc))
    wage = CLAIM | {"id": "b", "property": "wage", "value": decimal.Decimal("1.50"), "quote": "earns 1.50"}
    assert statuses(groundrules.evaluate([source, Claim(**CLAIM), wage])) == ["accepted"] * 2
    assert statuses(groundrules.evaluate(pandas.DataFrame([SOURCE, CLAIM]))) == ["accepted"]


def test_options_say_how_to_read(tmp_path):
    (tmp_path / "cv.txt").write_text(SOURCE["text"], encoding="windows-1252")
    options = {"format": "log", "sources": tmp_path, "encoding": "windows-1252", "max_rows": 1000}
    for evaluate in [groundrules.evaluate, groundrules.Policy().evaluate]:
        with pytest.warns(groundrules.LogWarning, match="<events>:2"):
            result = evaluate([CLAIM, {"type": "rumour"}], keep_going=True, threads=1, **options)
        assert (statuses(result), result.summary["bad_lines"]) == (["accepted"], 1)
        batch = [STORED / "batch/requests.jsonl", STORED / "batch/results.jsonl"]
        assert_stored_verdicts(evaluate(batch, map=STORED / "batch/map.toml"), "batch")


def test_errors_and_warnings_keep_their_classes(result):
    divides = "accept(text(1 / (length(Id) - 1))) :- claim{id: Id}."
    for call, kind, base in [
        (lambda: groundrules.Policy("accept("), groundrules.RulesError, Exception),
        (lambda: groundrules.evaluate(LOG / "absent.jsonl"), groundrules.InputError, ValueError),
        (lambda: groundrules.evaluate(CLAIM, divides), groundrules.EvaluationError, Exception),
        (lambda: result.explain("nobody"), groundrules.NotFoundError, LookupError),
    ]:
        with pytest.raises(kind) as raised:
            call()
        assert isinstance(raised.value, groundrules.Error)
        assert isinstance(raised.value, base)
    with pytest.warns(groundrules.RulesWarning, match="used_once") as given:
        policy = groundrules.Policy('use std.grounded. refuse(C, "any") :- claim{id: C, value: Value}.')
    assert policy.warnings == [str(warning.message) for warning in given]
    assert issubclass(groundrules.RulesWarning, UserWarning)
    assert issubclass(groundrules.LogWarning, UserWarning)


def test_the_package_has_the_command(command):
    arguments = ["verify", STORED / "gate/ledger.jsonl", "--rules", STORED / "gate/policy.dl"]
    module = subprocess.run(
        [sys.executable, "-m", "groundrules", *arguments], check=True, capture_output=True, text=True
    )
    assert "intact" in module.stdout
    assert command(*arguments).stdout == module.stdout


@pytest.mark.spark
def test_spark_takes_its_arguments_and_gives_a_pair():
    """What they do is in `test_spark.py`, which starts Spark."""
    from groundrules.spark import Result, evaluate

    options = {"partitions": 2, "keep_going": True, "max_rows": 1000}
    call = inspect.signature(evaluate).bind("logs", "rules", "facts", **options)
    assert call.arguments == {"events": "logs", "rules": "rules", "facts": "facts"} | options
    assert Result._fields == ("verdicts", "summary")
