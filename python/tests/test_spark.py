"""Real Spark, with two executor processes on loopback. How events are sharded is also tested in Rust."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import groundrules
from logs import as_row, claim, random_log, source

pytestmark = pytest.mark.spark

FACTS = {"permits": [("*", "*")], "single_valued": ["city"], "required": ["city"]}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.files.maxPartitionBytes": "64k",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "100",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", os.path.dirname(pyspark.__file__))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_WORKER_DIR", str(tmp_path_factory.mktemp("workers")))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


def on_spark(events, *arguments, **options):
    import groundrules.spark

    return groundrules.spark.evaluate(events, *arguments, **{"partitions": 5} | options)


def by_claim(frame):
    return sorted((row.asDict(recursive=True) for row in frame.collect()), key=lambda row: row["claim"])


def assert_same(result, expected):
    assert result.summary == expected.summary
    assert by_claim(result.verdicts) == sorted(map(as_row, expected.verdicts), key=lambda row: row["claim"])


def save(events, path):
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return path


def test_files_give_the_verdicts_of_one_machine(spark, command, tmp_path):
    events = random_log(1, 400)
    (tmp_path / "cv.txt").write_text(source()["text"])
    document = {
        "document_id": "d",
        "text": "Bern",
        "extractions": [{"extraction_class": "city", "extraction_text": "Bern"}],
    }
    events += [source(None, path="cv.txt"), claim(), document]
    paths = [save(events[:100], tmp_path / "a log.jsonl"), save(events[100:], tmp_path / "b.jsonl")]
    expected = groundrules.evaluate(paths, "std.cautious", FACTS)
    assert min(expected.summary["claims"].values()) > 10
    assert {"bad_items", "missing_values"} <= {name for name, value in expected.summary.items() if value}

    result = on_spark(paths, "std.cautious", FACTS)
    assert_same(result, expected)
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 1 + 2
    assert spark.sparkContext._jsc.getPersistentRDDs().size() == 1

    command("eval", *paths, "-o", tmp_path / "verdicts.parquet")
    saved = spark.read.parquet(str(tmp_path / "verdicts.parquet"))
    assert saved.schema == result.verdicts.schema
    plain = sorted(map(as_row, groundrules.evaluate(paths).verdicts), key=lambda row: row["claim"])
    assert by_claim(saved) == plain


def test_documents_tables_and_claims_that_rules_make_give_them_too(spark, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "documents" / "paper.pdf", tmp_path)
    rules = r"""
        use std.grounded.
        guard month(subject: text, property: text, value: text, quote: text, source: text, revision: text)
            prevents "a missed date".
        month(S, "month", V, Q, S, R) :-
            source_text{source: S, revision: R, text: T}, captures(T, r"week of (May)", Q, V).
        derived cities(subject: text, property: text, value: int).
        cities(X, "cities", count { V : claim{subject: X, property: "city", value: V} }) :- claim{subject: X}.
    """
    tables = {"alias": [("spring", "yes", "May")], "date_order": [("*", "dmy")], "corroborated": [("job", 2)]}
    events = [
        *random_log(4, 60),
        {"type": "source", "id": "paper", "path": "paper.pdf"},
        claim(id="alias", source="paper", property="spring", value="yes", quote="the first week of May"),
        source("A nurse since 03/04/2018."),
        claim(id="date", property="since", value="2018-04-03", quote="since 03/04/2018"),
        claim(id="alone", property="job", value="nurse", quote="A nurse"),
    ]
    path, policy = save(events, tmp_path / "log.jsonl"), groundrules.Policy(rules, FACTS | tables)
    expected = policy.evaluate(path)
    verdicts = {verdict["claim"]: verdict for verdict in expected.verdicts}
    assert [verdicts[name]["status"] for name in ["alias", "date", "alone"]] == [
        "accepted",
        "accepted",
        "unknown",
    ]
    assert verdicts["alias"]["match"]["page"] >= 1
    assert expected.summary["origins"].keys() == {"guard", "derived", "fallback"}
    assert_same(on_spark(path, policy), expected)


def test_nested_records_in_tables_and_scans_give_them_too(spark, command, tmp_path):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "examples/invoices/documents", tmp_path / "documents")
    shutil.copy(root / "fixtures/invoice/invoice.pdf", tmp_path / "documents")
    shutil.copy(root / "fixtures/grounded/receipt.hocr", tmp_path / "documents")
    (tmp_path / "documents/list.csv").write_text("Item,Count,Amount\nSaw,2,450\nTape,5,18\n")
    answers = {
        "invoice.pdf": json.loads((root / "fixtures/invoice/slips.json").read_text()),
        "receipt.hocr": {"total": 20.65, "cash": 50},
        "list.csv": [{"item": "Saw", "amount": 2450}, {"item": "Tape", "amount": 18}],
    }
    rows = [json.loads(line) for line in (root / "examples/invoices/records.jsonl").read_text().splitlines()]
    rows += [{"id": name, "file": name, "answer": answer} for name, answer in answers.items()]
    path, mapping = save(rows, tmp_path / "rows.jsonl"), root / "examples/invoices/map.toml"
    stored = tmp_path / "log.jsonl"
    command("import", path, "--sources", tmp_path / "documents", "--map", mapping, "-o", stored)
    expected = groundrules.evaluate(stored)
    assert {"other_field", "value_not_found"} <= expected.summary["reasons"].keys()
    assert "appeal" in expected.summary["needs"]
    assert_same(on_spark(stored), expected)


def test_a_table_of_events_gives_them_too_though_tasks_fail_and_are_retried(spark, tmp_path, monkeypatch):
    from groundrules.spark import _job

    class Failing(_job.Tasks):
        """Each stage fails once, after its work is done."""

        def once(self, stage, result):
            try:
                (tmp_path / stage).touch(exist_ok=False)
            except FileExistsError:
                return result
            raise OSError("this task was meant to fail")

        def split(self, batches):
            for batch in super().split(batches):
                yield batch
                self.once("split", None)

        def route(self, group):
            return self.once("route", super().route(group))

        def supply(self, group):
            return self.once("supply", super().supply(group))

        def judge(self, shard, schema):
            return self.once("judge", super().judge(shard, schema))

    monkeypatch.setattr(_job, "Tasks", Failing)
    events = random_log(2)
    table = spark.read.option("inferTimestamp", True).json(str(save(events, tmp_path / "log.jsonl")))
    policy = groundrules.Policy(facts=FACTS)
    result, expected = on_spark(table.repartition(3), policy), policy.evaluate(events)
    assert_same(result, expected)
    assert {"split", "route", "supply", "judge"} <= {path.name for path in tmp_path.iterdir()}


def test_conflicts_across_partitions_stop_the_run_or_are_left_out(spark, tmp_path):
    first = [source(), claim(subject="ada", request="r1"), {"type": "request", "id": "twice"}]
    last = [
        source("Other."),
        claim(subject="bob", request="r2"),
        {"type": "request", "id": "twice", "model": "m"},
    ]
    events = [*first, *random_log(3, 250), {"type": "clam"}, *last]
    path = save(events, tmp_path / "log.jsonl")
    with pytest.raises(groundrules.InputError, match="7 bad lines") as expected:
        groundrules.evaluate(path)
    with pytest.raises(groundrules.InputError) as raised:
        on_spark(path)
    assert str(raised.value) == str(expected.value)

    lines = spark.createDataFrame([(json.dumps(event, indent=1),) for event in events], "line string")
    with pytest.warns(groundrules.LogWarning, match="left out"):
        assert_same(on_spark(lines, keep_going=True), groundrules.evaluate(events, keep_going=True))


def test_a_changed_file_is_not_answered_from_an_earlier_run(spark, tmp_path):
    for value, status in [("Bern", "accepted"), ("Chur", "refused")]:
        verdicts, _ = on_spark(save([source(), claim(value=value)], tmp_path / "log.jsonl"))
        assert [row.status for row in verdicts.collect()] == [status]


def test_a_rule_that_fails_on_an_executor_raises_its_own_error(spark, tmp_path):
    rules = "relation n(n: int). n(0). n(N + 1) :- n(N). accept(C) :- claim{id: C}, n(7)."
    with pytest.raises(groundrules.EvaluationError, match="<rules>:1"):
        on_spark(save([source(), claim()], tmp_path / "log.jsonl"), rules, max_rows=1000)


def test_a_policy_that_relates_subjects_is_refused_before_any_job():
    rules = 'accept(C) :- claim{id: C}.\nhold(C, "shared") :- claim{id: C, value: V}, claim{id: D, value: V}, C != D.'
    with pytest.raises(groundrules.RulesError, match=r"(?s)rule for `hold` may read `claim`.*<rules>:2"):
        on_spark("never read.jsonl", rules)
