"""Pages to read, and the product with its models.

`GROUNDRULES` names the binary, if it is not the debug build, and `OCR_MODELS` the folder of the models.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("GROUNDRULES", ROOT / "target/debug/groundrules")
MODELS = os.environ.get("OCR_MODELS", ROOT / "target/ocr")
ROWS = [("Subtotal", "18.40"), ("Sales tax", "2.15"), ("Total", "20.55"), ("Cash", "50.00")]
RECORD = {"vendor": "Corner Bakery", "subtotal": 18.4, "tax": 2.15, "total": 20.55}


def receipt():
    page = Image.new("RGB", (600, 420), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(26)
    pen.text((40, 30), "Corner Bakery", "black", font)
    pen.text((40, 70), "Thank you for shopping with us", "black", font)
    for row, (label, amount) in enumerate(ROWS):
        pen.text((40, 150 + 40 * row), label, "black", font)
        pen.text((540, 150 + 40 * row), amount, "black", font, anchor="ra")
    pen.text((40, 350), "Please come again on another day", "black", font)
    return page


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *args, before=""):
        command = ["sh", "-c", f'{before} exec "$0" "$@"', BINARY, *args]
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done

    def verdicts(self, *args, before=""):
        done = self.run("eval", *args, "--format", "jsonl", before=before)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def check(self, file, record=RECORD):
        (self.folder / "record.json").write_text(json.dumps(record))
        return self.verdicts("record.json", "--against", file, "--ocr", MODELS)

    def statuses(self, file, record=RECORD):
        return [verdict["status"] for verdict in self.check(file, record)]

    def pages_read(self):
        return len(list(self.folder.glob("cache/groundrules/ocr/*.json")))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
