"""Functions as judges and extractors."""

import json
import os
import signal
import threading
import time

import pytest

import groundrules
from groundrules import InputError, LogWarning, Policy, Tool

JUDGED = Policy("std.grounded", {"judged": ["symptom"], "description": [("symptom", "what she has")]})


def notes(*texts):
    for number, text in enumerate(texts):
        yield {"type": "source", "id": f"s{number}", "text": text}
        claim = {"id": f"c{number}", "source": f"s{number}", "property": "symptom", "value": "fever"}
        yield {"type": "claim", "quote": "fever", **claim}


def events(ledger, kind):
    return [event for event in map(json.loads, ledger.read_text().splitlines()) if event["type"] == kind]


def statuses(result):
    return [verdict["status"] for verdict in result.verdicts]


def test_a_judge_gets_batches_on_the_callers_thread_and_is_asked_once(tmp_path):
    ledger, log, batches = tmp_path / "ledger.jsonl", [*notes("A fever.", "No fever.", "High fever.")], []

    def judge(rows):
        batches.append((len(rows), rows[0]["description"], threading.get_ident()))
        return ["no" if "No" in row["sentence"] else {"answer": "yes", "reason": "plain"} for row in rows]

    for _ in range(2):
        result = JUDGED.run(ledger, {"judge": Tool(judge, model="nli", batch_size=2)}, logs=log)
        assert statuses(result) == ["accepted", "refused", "accepted"]
    assert batches == [(size, "what she has", threading.get_ident()) for size in (2, 1)]
    assert events(ledger, "request")[0]["settings"] == {"function": "judge", "model": "nli"}
    assert [receipt["status"] for receipt in events(ledger, "receipt")] == ["succeeded"] * 3
    assert JUDGED.evaluate([*log, ledger]).verdicts == result.verdicts


def test_extractors_repair_and_corroborate(tmp_path):
    (tmp_path / "lease.txt").write_text("The rent is 1,200 euros.")

    def careful(rows):
        return [[{"property": "rent", "value": 1200, "quote": "rent is 1,200"}] for _ in rows]

    def hasty(rows):
        return (
            careful(rows) if rows[0]["feedback"] else ['[{"property": "rent", "value": "9", "quote": "9"}]']
        )

    policy = Policy("std.extract", {"extractor": ["one", "two"], "corroborated": [("rent", 2)]})
    tools = {"one": Tool(careful, model="ash"), "two": Tool(hasty, model="birch")}
    result = policy.run(tmp_path / "ledger.jsonl", tools, add=tmp_path / "lease.txt")
    assert result.summary["claims"] == {"accepted": 2, "refused": 1, "unknown": 0}


def test_a_row_can_fail_alone(tmp_path):
    ledger, log = tmp_path / "ledger.jsonl", [*notes("A fever.", "Some fever.", "High fever.", "Low fever.")]
    with pytest.warns(LogWarning, match="`retry=True` makes 3 failed calls again"):
        result = JUDGED.run(ledger, {"judge": lambda _: ["yes", KeyError("gone"), None, object()]}, logs=log)
    assert statuses(result) == ["accepted", "unknown", "unknown", "unknown"]
    assert events(ledger, "receipt")[1]["error"] == "KeyError: 'gone'"
    assert result.verdicts[1]["needs"][0]["cause"] == "tool_failed"


def crash(rows):
    raise MemoryError("too large")


def ctrl_c(rows):
    # A shell starts a job in the background with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(60)


@pytest.mark.parametrize(
    ("function", "raised"),
    [
        (crash, MemoryError),
        (ctrl_c, KeyboardInterrupt),
        (lambda _: ["yes"], InputError),
        (lambda _: "no", InputError),
    ],
)
def test_a_batch_that_fails_is_recorded_stops_the_run_and_can_be_retried(tmp_path, function, raised):
    ledger, log = tmp_path / "ledger.jsonl", [*notes("A fever.", "Some fever.", "High fever.")]
    with pytest.raises(raised):
        JUDGED.run(ledger, {"judge": Tool(function, batch_size=2)}, logs=log)
    assert len(events(ledger, "request")) == 2
    assert [
        receipt["error"].startswith((raised.__name__, "groundrules")) for receipt in events(ledger, "receipt")
    ] == [True] * 2

    def mended(rows):
        return ["yes"] * len(rows)

    mended.__name__ = function.__name__
    assert statuses(JUDGED.run(ledger, {"judge": mended}, logs=log, retry=True)) == ["accepted"] * 3


def test_no_more_calls_are_made_than_allowed(tmp_path):
    log = [*notes("A fever.", "Some fever.", "High fever.")]
    with pytest.warns(LogWarning, match="1 call pending"):
        result = JUDGED.run(
            tmp_path / "l.jsonl", {"judge": lambda rows: ["yes"] * len(rows)}, logs=log, max_calls=2
        )
    assert statuses(result) == ["accepted", "accepted", "unknown"]


def test_what_is_no_tool_is_refused_before_any_call(tmp_path):
    with pytest.raises(InputError, match="a tool is a function"):
        JUDGED.run(tmp_path / "ledger.jsonl", {"judge": "gpt"})
    with pytest.raises(groundrules.Error, match="sets no tool `extractor`"):
        Policy("std.extract").run(tmp_path / "ledger.jsonl", logs=[*notes("A fever.")])
