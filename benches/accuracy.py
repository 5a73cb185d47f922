#!/usr/bin/env python3
"""Prints how often groundrules is right on a labelled folder, beside groundgate and paperpin where they are installed.

The folder has `log.jsonl`, `gold.csv`, and perhaps `map.toml` and `sources/`. The gold names a leaf by `request` and
`path`, or a claim by `claim`, and its column `why` says whether that is right. Other flags go to `eval`.
"""

import argparse
import csv
import importlib.util
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Verdict = dict[str, Any]
Key = tuple[str, ...]


def keys(verdict: Verdict) -> list[Key]:
    return [(verdict["claim"],), (verdict["request"], verdict.get("path", ""))]


def by_groundgate(verdicts: list[Verdict], text: str, _: Path) -> Iterator[bool]:
    """It needs a quote, so a value without one is given the place that groundrules found."""
    import groundgate

    for verdict in verdicts:
        value, found = verdict["value"], verdict["match"]
        place = text[found["start"] : found["end"]] if found["start"] is not None else value
        schema = {"fields": {"f": {"type": "number" if re.fullmatch(r"-?[\d.]+", value) else "string"}}}
        candidate = {"field": "f", "value": value, "evidence": [{"text": verdict["quote"] or place}]}
        yield groundgate.admit(text, schema, [candidate]).decisions[0].outcome == "admitted"


def by_paperpin(verdicts: list[Verdict], _: str, file: Path) -> Iterator[bool]:
    """It reads PDFs and pictures, and accepts nothing of any other file."""
    import paperpin

    record: dict[str, Any] = {}
    names = []
    for verdict in verdicts:
        path = verdict.get("path", f"/{verdict['claim']}")
        if row := re.fullmatch(r"/(.+)/(\d+)/([^/]+)", path):
            rows = record.setdefault(row[1].replace("/", "_"), [])
            rows.extend({} for _ in range(int(row[2]) + 1 - len(rows)))
            rows[int(row[2])][row[3]] = verdict["value"]
            names.append(f"{row[1].replace('/', '_')}[{row[2]}].{row[3]}")
        else:
            names.append(path[1:].replace("/", "_"))
            record[names[-1]] = verdict["value"]
    is_read = file.suffix.lower() in {".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff"}
    fields = paperpin.ground(str(file), extraction=record).fields if is_read else {}
    return (name in fields and fields[name].status == "verified" for name in names)


PEERS: dict[str, Callable[[list[Verdict], str, Path], Iterator[bool]]] = {
    "groundgate": by_groundgate,
    "paperpin": by_paperpin,
}


def row(name: str, accepted: set[Key], is_right: dict[Key, bool]) -> str:
    right = {key for key, is_so in is_right.items() if is_so}
    wrong = is_right.keys() - right
    good, bad = len(right & accepted), len(wrong & accepted)
    shares = [(good, len(right)), (len(wrong) - bad, len(wrong)), (bad, good + bad)]
    return (
        f"| {name} | "
        + " | ".join(f"{part / max(whole, 1):.1%} of {whole:,}" for part, whole in shares)
        + " |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--right", default="right", help="a pattern for the labels of right values")
    parser.add_argument("--only", default="", help="a pattern for the names of the sources that count")
    parser.add_argument("--binary", default=Path(__file__).parents[1] / "target/release/groundrules")
    arguments, flags = parser.parse_known_args()
    folder = arguments.folder
    inputs = [folder / "log.jsonl"]
    for flag, name in [("--sources", "sources"), ("--map", "map.toml")]:
        inputs += [flag, folder / name] if (folder / name).exists() else []
    judged = subprocess.check_output([arguments.binary, "eval", *inputs, *flags, "--format", "jsonl"])
    verdicts = [
        it for it in map(json.loads, judged.splitlines()) if re.search(arguments.only, it.get("document", ""))
    ]
    with (folder / "gold.csv").open(encoding="utf-8-sig", newline="") as file:
        gold = {
            (it["claim"],) if "claim" in it else (it["request"], it["path"]): it["why"]
            for it in csv.DictReader(file)
        }
    known = {key for verdict in verdicts for key in keys(verdict)}
    is_right = {
        key: bool(re.search(arguments.right, why))
        for key, why in gold.items()
        if key in known or not arguments.only
    }

    print(
        "| tool | right values accepted | mistakes stopped | wrong among accepted |\n| --- | --- | --- | --- |"
    )
    print(
        row(
            "groundrules",
            {key for it in verdicts if it["status"] == "accepted" for key in keys(it)},
            is_right,
        )
    )
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [arguments.binary, "import", *inputs, "-o", log := Path(scratch, "log.jsonl")], check=True
        )
        events = map(json.loads, log.read_bytes().splitlines())
        texts = {event["id"]: event.get("text") or "" for event in events if event["type"] == "source"}
    records = defaultdict(list)
    for verdict in verdicts:
        records[verdict["request"], verdict["source"], verdict.get("document", "")].append(verdict)
    for name, peer in PEERS.items():
        if importlib.util.find_spec(name):
            accepted = set()
            for (_, source, document), own in records.items():
                answers = peer(own, texts.get(source, ""), folder / "sources" / document)
                accepted.update(
                    key for it, is_so in zip(own, answers, strict=True) if is_so for key in keys(it)
                )
            print(row(name, accepted, is_right), flush=True)


if __name__ == "__main__":
    main()
