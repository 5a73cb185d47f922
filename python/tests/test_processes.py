"""Threads, forks and signals."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import groundrules
from logs import claim, random_log, source

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, named pipes or signals")


def judge(policy, seed, threads=None):
    return policy.evaluate(random_log(seed, 600), threads=threads).verdicts


def test_threads_share_a_policy_and_a_result():
    policy = groundrules.Policy()
    result = policy.evaluate(random_log(0, 600))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(judge, [policy] * 4, range(4))) == [judge(policy, seed) for seed in range(4)]
        tables = list(pool.map(lambda _: result.to_arrow(), range(4)))
    assert all(table.equals(tables[0]) for table in tables)


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [1, 2])
def test_it_works_in_a_child_that_was_forked_after_its_first_use(threads):
    policy = groundrules.Policy()
    expected = judge(policy, 0, threads)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(judge, [policy, 0, threads]).get(timeout=120) == expected


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_reads_verdicts_though_another_thread_was_reading_some_at_the_fork():
    is_reading, may_end = threading.Event(), threading.Event()

    def slow_verdicts():
        is_reading.set()
        may_end.wait()
        return "[]"

    slow = groundrules.Result(SimpleNamespace(verdicts=slow_verdicts))
    with ThreadPoolExecutor(1) as threads:
        threads.submit(lambda: slow.verdicts)
        is_reading.wait()
        try:
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert pool.apply_async(judge, [groundrules.Policy(), 0]).get(timeout=120)
        finally:
            may_end.set()


@posix_only
def test_other_threads_run_while_a_log_is_judged(tmp_path):
    """The log is a pipe that only another thread of this process fills."""
    pipe = tmp_path / "log.jsonl"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        judging = pool.submit(groundrules.evaluate, pipe)
        pipe.write_text(json.dumps(source()) + json.dumps(claim()))
        assert judging.result().summary["claims"]["accepted"] == 1


INTERRUPTED = """
import sys, groundrules
try:
    groundrules.evaluate(sys.argv[1])
except KeyboardInterrupt:
    print("interrupted, then", groundrules.evaluate([]))
"""


@posix_only
@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["-c", INTERRUPTED], 0, "interrupted, then <groundrules.Result"),
        (["-m", "groundrules", "eval"], -2, ""),
    ],
)
def test_ctrl_c_ends_a_run_that_would_never_end(tmp_path, arguments, status, printed):
    pipe = tmp_path / "log.jsonl"
    os.mkfifo(pipe)
    # A job in the background ignores the signal, and the child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    child = subprocess.Popen([sys.executable, *arguments, pipe], stdout=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    # Opening a pipe waits for its reader.
    with child, pipe.open("w"):
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=120)[0].startswith(printed)
    assert child.returncode == status


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_import_leaves_the_process_its_huge_pages():
    show = "print([line for line in open('/proc/self/status') if line.startswith('THP_enabled')])"
    script = f"{show}; import groundrules; groundrules.evaluate([]); {show}"
    before, after = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert after == before
