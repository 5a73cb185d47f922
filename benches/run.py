#!/usr/bin/env python3
"""Builds groundrules and its peers, checks that they agree, and prints each speed target beside its result.

Inputs, builds and the Python peers go to `target/bench`. An input that is there already is used as it is.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import workloads

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "target" / "bench"
OURS = ROOT / "target" / "release" / "groundrules"
COMPILED_PEERS = WORK / "peers" / "release"
PYTHON = WORK / "venv" / "bin" / "python"
PYTHON_PEERS = ["duckdb", "gtrex", "paperpin[pdf]", "pypdfium2"]
VERDICTS = WORK / "verdicts.jsonl"
MILLION = 1_000_000
# gtrex would take minutes for a million claims, and its cost grows in step with them.
GTREX_CLAIMS = 10_000
INVOICES = 1500
# Each original once. Its cost grows in step with them too.
PAPERPIN_INVOICES = 31

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"

    def counts(self) -> str:
        return self.output.splitlines()[-1]


@dataclass(frozen=True)
class Result:
    what: str
    measured: str
    figure: float
    unit: str
    most: float | None = None
    least: float | None = None

    def is_met(self) -> bool:
        return (self.most is None or self.figure <= self.most) and (
            self.least is None or self.figure >= self.least
        )

    def __str__(self) -> str:
        target = f"≤ {self.most:g}" if self.most else f"≥ {self.least:g}" if self.least else ""
        figure = f"{self.figure:.{0 if self.figure >= 100 else 2}f}{self.unit}"
        return f"| {self.what} | {self.measured} | {figure} | {target}{'' if self.is_met() else ', missed'} |"


@dataclass(frozen=True)
class Bench:
    inputs: Path
    repeats: int
    pdfs: Path | None
    invoices: Path | None

    def input(self, make: Callable[[Path, int], None], size: int, suffix: str = "") -> Path:
        path = self.inputs / f"{make.__name__}-{size}{suffix}"
        if not path.exists():
            # In a process of its own: a child's peak memory starts from its parent's.
            call = f"import workloads, pathlib, sys; workloads.{make.__name__}(pathlib.Path(sys.argv[1]), {size})"
            subprocess.run([sys.executable, "-c", call, path], cwd=HERE, check=True)
        return path

    def side_by_side(self, *commands: Command, times: int = 1) -> list[Run]:
        """Takes turns, so that all meet the same machine, and gives each one's median."""
        rounds = [[run_once(command) for command in commands] for _ in range(self.repeats * times)]
        return [
            Run(
                statistics.median(run.seconds for run in runs),
                max(run.mebibytes for run in runs),
                runs[0].output,
            )
            for runs in zip(*rounds, strict=True)
        ]


def run_once(command: Command) -> Run:
    # Replacing it would charge this run for the last one's output.
    VERDICTS.unlink(missing_ok=True)
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        expect(process.returncode == 0, f"{command} failed")
        output.seek(0)
        return Run(
            seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10), output.read()
        )


def expect(holds: bool, message: str) -> None:
    if not holds:
        sys.exit(message)


def agree(runs: list[Run]) -> list[Run]:
    expect(len({run.counts() for run in runs}) == 1, f"the counts differ: {[run.counts() for run in runs]}")
    return runs


def query(relation: str, rules: str, folder: Path, *flags: str) -> Command:
    return [OURS, "query", relation, "--rules", HERE / "rules" / rules, "--facts", folder, *flags]


def evaluate(log: Path, *flags: str | Path) -> Command:
    return [OURS, "eval", log, "-o", VERDICTS, "--format", "json", *flags]


def run(folder: Path, rules: str | Path, calls: int) -> Command:
    """On a copy of the folder's ledger. Spending all calls is no failure here."""
    ledger = WORK / "ledger.jsonl"
    flags = ["--rules", rules, "--config", folder / "groundrules.toml", "--max-calls", calls]
    copy, command = ["cp", folder / "ledger.jsonl", ledger], [OURS, "run", ledger, *flags]
    return [
        "sh",
        "-c",
        f"{shlex.join(map(str, copy))} && {shlex.join(map(str, command))} 2>/dev/null; [ $? -le 1 ]",
    ]


def policy(bench: Bench) -> Iterator[Result]:
    folder = bench.input(workloads.tables, MILLION)
    peers: dict[str, Command] = {
        "DuckDB": [PYTHON, HERE / "python_peers.py", "duckdb", folder],
        "crepe": [COMPILED_PEERS / "crepe", "totals", folder],
        "ascent": [COMPILED_PEERS / "ascent", "totals", folder],
    }
    ours, *theirs = agree(bench.side_by_side(query("totals", "policy.dl", folder), *peers.values()))
    for name, peer, most in zip(peers, theirs, [0.5, 0.5, None], strict=True):
        yield Result(
            f"`totals`, time against {name}", f"{ours}; {peer}", ours.seconds / peer.seconds, "×", most
        )
    yield Result("`totals`, memory", str(ours), ours.mebibytes, " MiB", 350)


def recursion(bench: Bench) -> Iterator[Result]:
    folder = bench.input(workloads.graph, 2000)
    for relation in ["reaches", "same_generation"]:
        peers = [[COMPILED_PEERS / name, relation, folder] for name in ["crepe", "ascent"]]
        ours, *theirs = agree(bench.side_by_side(query(relation, "graph.dl", folder, "--count"), *peers))
        for name, peer, most in zip(["crepe", "ascent"], theirs, [0.7, None], strict=True):
            ratio = ours.seconds / peer.seconds
            yield Result(f"`{relation}`, time against {name}", f"{ours}; {peer}", ratio, "×", most)


def logs(bench: Bench) -> Iterator[Result]:
    log, sample, small = (bench.input(workloads.log, size, ".jsonl") for size in [MILLION, GTREX_CLAIMS, 20])
    gtrex: Command = [PYTHON, HERE / "python_peers.py", "gtrex", sample]
    ours, explained, peer = bench.side_by_side(evaluate(log), [OURS, "explain", "req25000#1", log], gtrex)
    expect(
        json.loads(ours.output)["claims"]["accepted"] == 0.8 * MILLION,
        "not just the honest claims were accepted",
    )
    expect(int(peer.counts()) == 0.8 * GTREX_CLAIMS, "gtrex did not find just the honest quotes")
    rate = peer.seconds / GTREX_CLAIMS * MILLION / ours.seconds
    size = log.stat().st_size / (1 << 20)
    yield Result("`eval`, rate against gtrex", f"{ours}; {peer} for {GTREX_CLAIMS:,}", rate, "×", least=300)
    yield Result("`eval`, memory against the log", f"{ours}; {size:.0f} MiB", ours.mebibytes / size, "×", 1.2)
    yield Result(
        "`explain`, time against `eval`", f"{explained}; {ours}", explained.seconds / ours.seconds, "×", 1
    )
    endless = bench.input(workloads.unpunctuated, 50_000, ".jsonl")
    cautious, plain = bench.side_by_side(evaluate(endless, "--rules", "std.cautious"), evaluate(endless))
    what = "`std.cautious` without full stops, time against `std.grounded`"
    yield Result(what, f"{cautious}; {plain}", cautious.seconds / plain.seconds, "×", 4)
    (quick,) = bench.side_by_side([OURS, "eval", small], times=20)
    yield Result("`eval` of 20 claims", f"{quick.mebibytes:.0f} MiB", quick.seconds * 1000, " ms", 15)


def documents(bench: Bench) -> Iterator[Result]:
    folder, log = bench.pdfs or bench.input(workloads.papers, 200), WORK / "documents.jsonl"
    claim = {"type": "claim", "property": "word", "value": "the", "quote": "the"}
    workloads.write_events(log, ({**claim, "source": file.name} for file in folder.glob("*.pdf")))
    one, every, peer = bench.side_by_side(
        evaluate(log, "--sources", folder, "--threads", "1"),
        evaluate(log, "--sources", folder),
        [PYTHON, HERE / "python_peers.py", "pdfium", folder],
    )
    expect(json.loads(one.output)["claims"]["accepted"] == int(peer.counts()), "the two read other texts")
    for cores, ours in [("one core", one), ("all cores", every)]:
        yield Result(
            f"PDFs on {cores}, time against PDFium", f"{ours}; {peer}", ours.seconds / peer.seconds, "×", 1
        )


def invoices(bench: Bench) -> Iterator[Result]:
    if bench.invoices is None:
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, sample = Path(scratch, "all"), Path(scratch, "sample")
        workloads.copies(folder, INVOICES, bench.invoices)
        workloads.copies(sample, PAPERPIN_INVOICES, bench.invoices)
        flags = ["--sources", folder / "sources", "--map", folder / "map.toml", "--records", VERDICTS]
        ours, reader, checker = bench.side_by_side(
            [OURS, "eval", folder / "log.jsonl", *flags],
            [PYTHON, HERE / "python_peers.py", "pdfium", folder / "sources"],
            [PYTHON, HERE / "python_peers.py", "paperpin", sample],
        )
    what = f"{INVOICES:,} invoices to `--records`, time against PDFium"
    yield Result(what, f"{ours}; {reader}", ours.seconds / reader.seconds, "×", 0.5)
    rate = checker.seconds / PAPERPIN_INVOICES * INVOICES / ours.seconds
    measured = f"{ours}; {checker} for {PAPERPIN_INVOICES}"
    yield Result("the same, rate against paperpin", measured, rate, "×", least=20)


def scaling(bench: Bench) -> Iterator[Result]:
    def judged(make: Callable[[Path, int], None], *flags: str | Path) -> Callable[[int], Command]:
        return lambda size: evaluate(bench.input(make, size, ".jsonl"), *flags)

    def report_of_rivals(size: int) -> Command:
        log, facts = bench.input(workloads.rivals, size, ".jsonl"), bench.inputs / "single_valued.tsv"
        return [OURS, "report", log, "--facts", facts, "-o", WORK / "report.html"]

    shapes: list[tuple[str, int, Callable[[int], Command]]] = [
        ("claims", MILLION, judged(workloads.log)),
        (
            "candidates",
            MILLION,
            lambda size: query("totals", "policy.dl", bench.input(workloads.tables, size)),
        ),
        ("quotes in one source", 100_000, judged(workloads.one_source)),
        ("rivals", 100_000, judged(workloads.rivals, "--facts", bench.inputs / "single_valued.tsv")),
        ("rivals in a report", 10_000, report_of_rivals),
        ("quotes of one to three words", 100_000, judged(workloads.short_quotes)),
        ("elided quotes with short pieces", 100_000, judged(workloads.short_pieces)),
        ("elided quotes with long gaps", 10_000, judged(workloads.long_gaps)),
        (
            "refused items under `std.extract`",
            30_000,
            lambda size: run(bench.input(workloads.refused_items, size), "std.extract", 3),
        ),
        (
            "corrections under `std.memory`",
            30_000,
            lambda size: [
                OURS,
                "query",
                "current",
                bench.input(workloads.corrections, size, ".jsonl"),
                "--rules",
                "std.memory",
            ],
        ),
        ("ellipses in a quote", 10_000, judged(workloads.ellipses)),
        (
            "rounds of a recursion",
            100_000,
            lambda size: query("from_zero", "graph.dl", bench.input(workloads.chain, size), "--count"),
        ),
    ]
    for name, size, command in shapes:
        large, small = bench.side_by_side(command(size), command(size // 10))
        growth = max(large.seconds / small.seconds, large.mebibytes / small.mebibytes)
        yield Result(f"{size:,} {name} against a tenth", f"{large}; {small}", growth, "×", 12)


def rounds(bench: Bench) -> Iterator[Result]:
    folder, rules = bench.input(workloads.old_calls, 100_000), HERE / "rules" / "steps.dl"
    many, one = bench.side_by_side(run(folder, rules, 100), run(folder, rules, 1))
    expect(many.output.startswith("100 calls made"), "the run did not have all its rounds")
    yield Result(
        "`run` over 100,000 calls, 100 rounds against one",
        f"{many}; {one}",
        many.seconds / one.seconds,
        "×",
        2,
    )


def records(bench: Bench) -> Iterator[Result]:
    sizes = [1000, 10_000]
    folders = [bench.input(workloads.record, leaves) for leaves in sizes]
    small, large = bench.side_by_side(
        *(evaluate(it / "record.json", "--against", it / "list.txt") for it in folders)
    )
    for run, leaves in zip([small, large], sizes, strict=True):
        expect(json.loads(run.output)["claims"]["accepted"] == leaves, "not every leaf was accepted")
    yield Result(
        "a record of 1,000 leaves without quotes, over 200 pages", str(small), small.seconds, " s", 1
    )
    yield Result("10,000 leaves against a tenth", f"{large}; {small}", large.seconds / small.seconds, "×", 12)


def build() -> None:
    cargo: list[str | Path] = ["cargo", "build", "--release", "--locked"]
    subprocess.run(cargo, cwd=ROOT, check=True)
    subprocess.run([*cargo, "--target-dir", COMPILED_PEERS.parent], cwd=HERE / "peers", check=True)
    if not PYTHON.exists():
        venv.create(WORK / "venv", with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *PYTHON_PEERS], check=True)


def main() -> int:
    groups = {
        group.__name__: group
        for group in [policy, recursion, logs, rounds, records, documents, invoices, scaling]
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=groups, action="append", help="run just this group")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command (default: 3)")
    parser.add_argument("--inputs", type=Path, default=WORK / "inputs", help="the folder for the inputs")
    parser.add_argument("--pdfs", type=Path, help="a folder of PDFs to read in place of the generated ones")
    parser.add_argument("--invoices", type=Path, help="a labelled folder of PDFs, as for accuracy.py")
    arguments = parser.parse_args()
    build()
    bench = Bench(arguments.inputs.resolve(), arguments.repeats, arguments.pdfs, arguments.invoices)
    bench.inputs.mkdir(parents=True, exist_ok=True)
    print("| what | groundrules; the other | result | target |\n| --- | --- | --- | --- |")
    are_met = []
    for name in arguments.only or groups:
        for result in groups[name](bench):
            print(result, flush=True)
            are_met.append(result.is_met())
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())
