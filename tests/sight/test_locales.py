"""Numbers and dates as CLDR writes them, through Babel. The right value is accepted, and no other is."""

import datetime
import json
import os
import subprocess
from pathlib import Path

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal

BINARY = os.environ.get("GROUNDRULES", Path(__file__).parents[2] / "target/debug/groundrules")
LOCALES = [
    "en_US",
    "en_GB",
    "en_IN",
    "de",
    "de_AT",
    "de_CH",
    "fr",
    "es",
    "it",
    "nl",
    "pt",
    "ru",
    "pl",
    "tr",
    "ro",
    "cs",
    "ja",
    "zh",
]


def statuses(folder, text, claims):
    events = [{"type": "source", "id": "s", "text": text}]
    for number, (value, quote) in enumerate(claims):
        events.append(
            {
                "type": "claim",
                "id": str(number),
                "source": "s",
                "property": "p",
                "value": value,
                "quote": quote,
            }
        )
    (log := folder / "log.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    rows = subprocess.check_output([BINARY, "eval", log, "--format", "jsonl"]).splitlines()
    return [json.loads(row)["status"] for row in rows]


@pytest.mark.parametrize("locale", LOCALES)
def test_a_number_is_read_with_the_mark_that_its_neighbour_shows(tmp_path, locale):
    long, whole, part = (format_decimal(number, locale=locale) for number in (1234567.89, 55725, 6.125))
    claims = [("1234567.89", long), ("55725", whole), ("6.125", part), ("55.7250", whole), ("6125", part)]
    assert statuses(tmp_path, f"{long}; {whole}; {part}", claims) == ["accepted"] * 3 + ["refused"] * 2


@pytest.mark.parametrize("locale", LOCALES)
def test_each_month_is_read_by_its_name(tmp_path, locale):
    days = [datetime.date(2026, month, 7) for month in range(1, 13)]
    written = [format_date(day, "long", locale=locale) for day in days]
    assert (
        statuses(tmp_path, "; ".join(written), zip(map(str, days), written, strict=True)) == ["accepted"] * 12
    )
