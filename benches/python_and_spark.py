"""Measures the figures of docs/python.md and docs/spark.md. It needs Linux, psutil and a release build.

python benches/python_and_spark.py request
python benches/python_and_spark.py machine CLAIMS
python benches/python_and_spark.py spark CLAIMS
"""

import json
import os
import random
import statistics
import string
import sys
import tempfile
import time
from pathlib import Path

import groundrules

CLAIMS_PER_REPLY = 20
pick = random.Random(1)
WORDS = ["".join(pick.choices(string.ascii_lowercase, k=pick.randint(2, 9))) for _ in range(20_000)]


def call(number):
    """A source of about 5 KB, a request, and a reply in which a fifth of the quotes are invented."""
    words = pick.choices(WORDS, k=800)
    items = []
    for position in range(CLAIMS_PER_REPLY):
        start = pick.randrange(790)
        quote = words[start : start + 8] if position % 5 else pick.choices(WORDS, k=8)
        items.append({"property": f"p{position}", "value": quote[3], "quote": " ".join(quote)})
    source, request = f"doc{number}", f"r{number}"
    return [
        {"type": "source", "id": source, "text": " ".join(words)},
        {"type": "request", "id": request, "subject": f"s{number // 2}", "inputs": [{"source": source}]},
        {"type": "receipt", "request": request, "status": "succeeded", "reply": json.dumps(items)},
    ]


def write_log(folder, claims):
    path = Path(folder) / f"{claims}.jsonl"
    with path.open("w") as log:
        for number in range(claims // CLAIMS_PER_REPLY):
            log.writelines(json.dumps(event) + "\n" for event in call(number))
    print(f"log: {claims} claims, {path.stat().st_size / claims:.0f} bytes a claim")
    return path


def request():
    """One reply, judged by a policy that is checked already, until its verdicts are dicts."""
    for rows in [0, 10, 1_000_000]:
        names = [f"p{number}" if number < 10 else f"other{number}" for number in range(rows)]
        facts = {"single_valued": names, "alias": [(name, "yes", "true") for name in names]}
        policy, spent = groundrules.Policy(facts=facts), []
        for events in map(call, range(2000)):
            before = time.perf_counter(), time.process_time()
            assert len(policy.evaluate(events).verdicts) == CLAIMS_PER_REPLY
            spent.append((time.perf_counter() - before[0], time.process_time() - before[1]))
        for name, seconds in zip(["elapsed", "CPU"], zip(*spent, strict=True), strict=True):
            print(f"with a table of {rows:,} rows, {name}: median {statistics.median(seconds) * 1e3:.2f} ms")


def machine(claims):
    """The command, from JSON Lines to Parquet."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "verdicts.parquet"
        arguments = ["-m", "groundrules", "eval", write_log(folder, claims), "--format", "json", "-o", output]
        _, status, usage = os.wait4(
            os.posix_spawn(sys.executable, [sys.executable, *arguments], os.environ), 0
        )
        assert status == 0
        print(f"CPU: {(usage.ru_utime + usage.ru_stime) / claims * 1e6:.1f} µs a claim")
        print(f"peak memory: {usage.ru_maxrss * 1024 / claims:.0f} bytes a claim")
        print(f"Parquet: {output.stat().st_size / claims:.0f} bytes a claim")


def spark(claims):
    """Two executor processes. A small job goes first, to warm the JVMs and to show the fixed cost."""
    import pyspark

    import groundrules.spark

    os.environ.update(SPARK_HOME=os.path.dirname(pyspark.__file__), SPARK_SCALA_VERSION="2.13")
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": "8",
    }
    builder = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,2048]").config(map=settings)
    with tempfile.TemporaryDirectory() as folder, builder.getOrCreate() as session:
        for size in [2000, claims]:
            log = write_log(folder, size)
            before = cpu_of_all_processes(), shuffled(session)
            result = groundrules.spark.evaluate(log)
            assert sum(result.summary["claims"].values()) == size
            cpu, moved = cpu_of_all_processes() - before[0], shuffled(session) - before[1]
            print(
                f"CPU: {cpu:.1f} s, {cpu / size * 1e6:.1f} µs a claim; shuffled: {moved / size:.0f} bytes a claim"
            )


def shuffled(session):
    """The bytes that all executors have written for shuffles so far, as Spark compressed them."""
    context = session.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    executors = context.statusStore().executorList(False)
    return sum(executors.apply(at).totalShuffleWrite() for at in range(executors.size()))


def cpu_of_all_processes():
    """Of this process and all below it: the driver, the executors and their Python workers."""
    import psutil

    return sum(
        sum(process.cpu_times()[:4]) for process in [psutil.Process(), *psutil.Process().children(True)]
    )


if __name__ == "__main__":
    {"request": request, "machine": machine, "spark": spark}[sys.argv[1]](*map(int, sys.argv[2:]))
