#!/usr/bin/env python3
"""Times groundrules and RapidOCR on the same pictures and cores. It needs `pip install rapidocr onnxruntime`.

benches/scans.py FOLDER [--binary target/release/groundrules]
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import rapidocr


def ours(binary: str, pictures: list[Path]) -> float:
    """From the start of the command to its verdicts, with nothing in the cache."""
    with tempfile.TemporaryDirectory() as folder:
        claim = {"type": "claim", "property": "total", "value": "1", "quote": "Total 1"}
        log = "\n".join(json.dumps({**claim, "id": it.name, "source": it.name}) for it in pictures)
        flags = ["--sources", str(pictures[0].parent), "--ocr", str(Path(rapidocr.__file__).parent)]
        start = time.perf_counter()
        environment = {**os.environ, "XDG_CACHE_HOME": folder}
        subprocess.run(
            [binary, "eval", "-", *flags],
            input=log.encode(),
            env=environment,
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - start


def theirs(pictures: list[Path]) -> float:
    """Without its start."""
    engine = rapidocr.RapidOCR(params={"Global.log_level": "error"})
    start = time.perf_counter()
    for picture in pictures:
        engine(picture)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--binary", default="target/release/groundrules")
    arguments = parser.parse_args()
    found = sorted(it for it in arguments.folder.iterdir() if it.suffix in {".jpg", ".jpeg", ".png"})
    own, other = ours(arguments.binary, found) / len(found), theirs(found) / len(found)
    print(
        f"{len(found)} pages: groundrules {own:.2f} s a page, RapidOCR {other:.2f} s, ratio {own / other:.2f}"
    )
