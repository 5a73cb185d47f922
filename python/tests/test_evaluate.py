import doctest
import json
import pickle

import pytest

import groundrules
from logs import claim, source

EMBARGO = """
use std.grounded.
input embargoed(source: text, days: int).
permits("*", "*").
refuse(C, "embargoed") :- claim{id: C, source: S}, embargoed(S, Days), Days > 0.
"""


def statuses(result):
    return [verdict["status"] for verdict in result.verdicts]


def test_the_results_are_those_of_the_command(command, hiring):
    log, rules = hiring
    result = groundrules.evaluate([log], rules)

    def printed(*arguments):
        return command(*arguments, log, "--rules", rules).stdout

    assert result.summary == json.loads(printed("eval", "--format", "json"))
    assert result.verdicts == [json.loads(line) for line in printed("eval", "--format", "jsonl").splitlines()]
    assert result.explain("r1#4") == printed("explain", "r1#4", "--proof")
    assert result.explain("r1#4").to_dict() == json.loads(printed("explain", "r1#4", "--format", "json"))


def test_events_and_paths_give_the_same_result(hiring, events, tmp_path):
    expected = groundrules.evaluate(str(hiring[0]))
    (tmp_path / "first.jsonl").write_text(json.dumps(events[0]))
    for logs in [events, iter(events), [tmp_path / "first.jsonl", *events[1:]]]:
        result = groundrules.evaluate(logs)
        assert (result.summary, result.verdicts) == (expected.summary, expected.verdicts)


def test_rules_are_a_path_a_pack_or_text(tmp_path):
    log = [source("Ada possibly lives in Bern."), claim()]
    path = tmp_path / "my rules (new).dl"
    path.write_text('accept(C) :- claim{id: C}. refuse(C, "no") :- claim{id: C}.')
    assert statuses(groundrules.evaluate(log)) == ["accepted"]
    assert statuses(groundrules.evaluate(log, "std.cautious")) == ["unknown"]
    for rules in [path, str(path), path.read_text()]:
        assert statuses(groundrules.evaluate(log, rules)) == ["refused"]
    with pytest.raises(groundrules.InputError, match=r"cannot read the rules `my other rules\.dl`"):
        groundrules.Policy("my other rules.dl")


def test_facts_are_paths_or_rows(tmp_path):
    import pandas as pd
    import pyarrow as pa

    (tmp_path / "embargoed.csv").write_text("source,days\ncv,3\n")
    rows = [{"source": "cv", "days": 3, "note": None}]
    tables = [rows, [("cv", 3)], pd.DataFrame(rows), pa.Table.from_pylist(rows)]
    every_way = [tmp_path, [tmp_path / "embargoed.csv"], *({"embargoed": table} for table in tables)]
    results = [groundrules.evaluate([source(), claim()], EMBARGO, facts) for facts in every_way]
    assert {tuple(statuses(result)) for result in results} == {("refused",)}
    assert len({result.summary["rules_sha256"] for result in results}) == 1


def test_the_facts_of_one_call_do_not_stay():
    policy = groundrules.Policy()
    assert statuses(policy.evaluate([source(), claim()], {"reviewed": ["city"]})) == ["unknown"]
    assert statuses(policy.evaluate([source(), claim()])) == ["accepted"]


def test_an_empty_table_of_permits_permits_nothing():
    with pytest.warns(groundrules.LogWarning, match="`permits` has no rows"):
        assert statuses(groundrules.evaluate([source(), claim()], facts={"permits": []})) == ["refused"]


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"embargod": []}, "did you mean `embargoed`"),
        ({"embargoed": [("cv", 1), ("cv",)]}, "<embargoed>:2: the row has 1 cell, but the columns are"),
        ({"embargoed": [{"source": "cv"}]}, "<embargoed>:1: the row lacks `days`"),
        ({"embargoed": [("cv", "soon")]}, "<embargoed>:1: in the column `days`"),
        ({"reviewed": "city"}, "a list of rows"),
    ],
)
def test_a_bad_table_names_its_row(facts, message):
    with pytest.raises(groundrules.InputError, match=message):
        groundrules.Policy(EMBARGO, facts)


def test_errors_have_the_messages_of_the_command(command, hiring, tmp_path):
    rules, log = tmp_path / "rules.dl", tmp_path / "log.jsonl"
    rules.write_text("accept(C) :- clam{id: C}.")
    log.write_text('{"type": "clam"}\n')
    for kind, call, arguments in [
        (groundrules.RulesError, lambda: groundrules.Policy(rules), ["eval", log, "--rules", rules]),
        (groundrules.InputError, lambda: groundrules.evaluate(log), ["eval", log]),
        (
            groundrules.NotFoundError,
            lambda: groundrules.evaluate(hiring[0]).explain("x"),
            ["explain", "x", hiring[0]],
        ),
    ]:
        with pytest.raises(kind) as raised:
            call()
        assert command(*arguments, status=2).stderr.strip().endswith(str(raised.value))
        assert isinstance(pickle.loads(pickle.dumps(raised.value)), groundrules.Error)


def test_a_runaway_rule_is_an_evaluation_error():
    rules = "relation n(n: int). n(0). n(N + 1) :- n(N). accept(C) :- claim{id: C}, n(7)."
    with pytest.raises(groundrules.EvaluationError, match="<rules>:1"):
        groundrules.evaluate([source(), claim()], rules, max_rows=1000)


def test_an_item_that_is_no_claim_is_warned_of():
    receipt = {
        "type": "receipt",
        "request": "r",
        "status": "succeeded",
        "reply": [{"property": "p", "value": [1]}],
    }
    with pytest.warns(groundrules.LogWarning) as caught:
        groundrules.evaluate([source(), {"type": "request", "id": "r"}, receipt])
    assert "bad items were not judged: 1, starting with r#0 (<events>:3)" in str(caught[-1].message)


def test_a_bad_event_is_named_by_its_position_and_warned_of_where_it_is_left_out():
    log = [source(), {"type": "clam"}, claim()]
    with pytest.raises(groundrules.InputError, match="<events>:2"):
        groundrules.evaluate(log)
    with pytest.warns(groundrules.LogWarning, match="left out <events>:2") as caught:
        result = groundrules.evaluate(log, keep_going=True)
    assert caught[0].filename == __file__
    assert result.warnings == [str(caught[0].message)]
    assert result.summary["bad_lines"] == 1
    assert repr(result) == "<groundrules.Result: 1 accepted, 0 refused, 0 unknown; bad lines: 1>"


def test_what_check_warns_of_is_a_warning():
    with pytest.warns(groundrules.RulesWarning, match="quote_unchecked") as caught:
        policy = groundrules.Policy("accept(C) :- claim{id: C}.")
    assert policy.warnings == [str(warning.message) for warning in caught]


def test_options_stand_for_flags(tmp_path):
    (tmp_path / "cv.txt").write_bytes("Ada lives in Bern, près du café.".encode("windows-1252"))
    result = groundrules.evaluate(claim(), sources=tmp_path, encoding="windows-1252", format="log", threads=2)
    assert statuses(result) == ["accepted"]
    with pytest.raises(groundrules.InputError, match="there is no format `xml`"):
        groundrules.evaluate([], format="xml")


def test_a_pickled_policy_needs_no_files(tmp_path):
    files = {"main.dl": 'use "a/more.dl". use "a/../a/more.dl".', "a/more.dl": EMBARGO}
    files["embargoed.csv"] = "source,days\nother,1\ncv,3\n"
    (tmp_path / "a").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    policy = groundrules.Policy(tmp_path / "main.dl", [tmp_path / "embargoed.csv", {"embargoed": [("x", 1)]}])
    pickled = pickle.dumps(policy)
    for name in files:
        (tmp_path / name).unlink()
    before, after = (it.evaluate([source(), claim()]) for it in [policy, pickle.loads(pickled)])
    assert (after.summary, after.explain("a")) == (before.summary, before.explain("a"))
    assert "embargoed.csv:3" in after.explain("a")


def test_a_notebook_shows_text_as_text():
    attack = "<script>alert(1)</script>"
    claims = [claim(id=f"{attack}{number}", value=attack, quote=attack) for number in range(53)]
    page = groundrules.evaluate([source(), *claims])._repr_html_()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert page.count("quote_not_found") == 50
    assert "and 3 more" in page


def test_the_example_in_the_docstring_holds():
    assert doctest.testmod(groundrules) == (0, 3)


@pytest.mark.filterwarnings("ignore:`permits` has no rows")
def test_the_standard_policy_is_shared_without_its_tables():
    record, text = {"rent": 1200}, "The rent is 1,200 euros."
    for facts, rent in [(None, 1200), ({"permits": []}, None), (None, 1200)]:
        assert groundrules.check_record(record, text=text, facts=facts).record == {"rent": rent}
