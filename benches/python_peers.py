"""The peers that come from PyPI. Each prints its counts: `duckdb`, `paperpin` or `pdfium FOLDER`, `gtrex LOG`."""

import json
import sys
from pathlib import Path


def totals_by_duckdb(folder: Path) -> str:
    import duckdb

    database = duckdb.connect()
    for file in sorted(folder.glob("*.tsv")):
        database.read_csv(str(file), sep="\t", header=True, all_varchar=True).create(file.stem)
    script = Path(__file__).with_name("rules").joinpath("policy.sql").read_text()
    return "\t".join(map(str, database.execute(script).fetchall()[0]))


def quotes_found_by_gtrex(log: Path) -> str:
    """It checks quotes and nothing else. Each receipt follows its source."""
    import gtrex

    found = 0
    with log.open(encoding="utf-8") as lines:
        for line in lines:
            match json.loads(line):
                case {"type": "source", "text": text}:
                    verifier = gtrex.Verifier(text, gtrex.Policy())
                case {"type": "receipt", "reply": reply}:
                    found += sum(verifier.verify(claim["quote"]).grounded for claim in json.loads(reply))
    return str(found)


def texts_read_by_pdfium(folder: Path) -> str:
    """It takes out the text of every page, and counts the files that have the word `the`."""
    import pypdfium2

    files = (pypdfium2.PdfDocument(file) for file in folder.glob("*.pdf"))
    texts = ("\f".join(page.get_textpage().get_text_range() for page in file) for file in files)
    return str(sum(" the " in text for text in texts))


def records_grounded_by_paperpin(folder: Path) -> str:
    """It finds each value of a record on its page. Its cache would spare the later runs their reading."""
    import paperpin

    rows = [json.loads(line) for line in (folder / "log.jsonl").open(encoding="utf-8")]
    for row in rows:
        paperpin.ground(folder / "sources" / row["doc"], row["out"], use_cache=False)
    return str(len(rows))


PEERS = {
    "duckdb": totals_by_duckdb,
    "gtrex": quotes_found_by_gtrex,
    "paperpin": records_grounded_by_paperpin,
    "pdfium": texts_read_by_pdfium,
}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](Path(sys.argv[2])))
