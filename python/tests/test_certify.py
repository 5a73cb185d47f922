"""Samples and certificates."""

import pytest

import groundrules
from groundrules import InputError

LOG = [{"type": "source", "id": "s", "text": "The rent is 900 euros."}] + [
    {
        "type": "claim",
        "id": f"c{n}",
        "subject": f"flat{n}",
        "source": "s",
        "property": "rent",
        "value": "900",
        "quote": "is 900",
    }
    for n in range(1000)
]


def test_rows_are_answered_in_memory_and_wrong_ones_rejected():
    result = groundrules.evaluate(LOG)
    rows = result.sample(at_most=0.01, seed=7)
    assert (len(rows), rows[0]["passage"]) == (299, "The rent «is 900» euros.")
    with pytest.raises(InputError, match="unanswered for 299 claims"):
        result.certify(rows)

    for row in rows:
        row["correct"] = row["row"] > 1
    with pytest.raises(InputError, match="a row was removed"):
        result.certify(rows[1:])
    certificate = result.certify(rows, reject_as="ada")
    assert (certificate["accepted"], certificate["wrong"], certificate["at_most"]) == (1000, 1, 0.013)
    assert str(certificate).startswith("With 95% confidence, at most 1.3% of these 1,000 accepted")

    after = groundrules.evaluate(LOG + certificate.rejections)
    assert [one["claim"] for one in after.verdicts if one["status"] == "refused"] == [rows[0]["claim"]]
    with pytest.raises(InputError, match="the log has changed"):
        after.certify(rows)


def test_a_sheet_goes_through_a_file(tmp_path):
    result, path = groundrules.evaluate(LOG), tmp_path / "sample.csv"
    result.sample(5, by="property", path=path)
    path.write_text(path.read_text("utf-8").replace(",,flat", ",yes,flat"), "utf-8")
    assert result.certify(path)["by"]["rent"]["sampled"] == 5
