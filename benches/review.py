#!/usr/bin/env python3
"""Times what a reviewer waits for in `serve`, over 1,000 copies of the PDFs of a labelled folder.

benches/review.py FOLDER [BINARY]
"""

import csv
import io
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import workloads

DOCUMENTS = 1000
ANSWERS = 100


def seconds_for(address: str, path: str, body: object) -> float:
    root, token = address.split("/?token=")
    request = Request(root + path, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
    opener, start = build_opener(ProxyHandler({})), time.perf_counter()
    opener.open(request).read()
    return time.perf_counter() - start


def main(originals: str, binary: str = "target/release/groundrules") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, times = Path(scratch), defaultdict(list)
        workloads.copies(folder, DOCUMENTS, Path(originals))
        batch = [folder / "log.jsonl", "--sources", folder / "sources", "--map", folder / "map.toml"]
        sheet = csv.DictReader(io.StringIO(subprocess.check_output([binary, "ask", *batch], text=True)))
        questions = {row["document"]: row for row in sheet if row["name"] == "review"}
        command = [binary, "serve", *batch, "--answers", folder / "answers.jsonl"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(iter(server.stdout or [])).strip()
                for question in list(questions.values())[:ANSWERS]:
                    key = json.loads(question["key"])
                    document = {"source": key["source"], "revision": key["revision"], "page": 1}
                    shown = [
                        seconds_for(address, f"/review/{it}", document) for it in ["document", "picture"]
                    ]
                    times["the next document, with its first page"].append(sum(shown))
                    answers = [{"id": question["id"], "answer": "approved"}]
                    given = {"by": "bench", "answers": answers, "document": document}
                    times["an answer"].append(seconds_for(address, "/review/answers", given))
            finally:
                server.kill()
    for what, taken in times.items():
        print(f"{what}: {statistics.median(taken) * 1000:.0f} ms, at most {max(taken) * 1000:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
