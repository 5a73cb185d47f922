import re
from pathlib import Path

import duckdb

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return "\n".join(
        re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    )


def test_the_python_examples_run(capsys):
    exec(examples("python.md", "python"), {})  # noqa: S102
    assert capsys.readouterr().out.startswith("b is refused: quote_not_found")


def test_the_queries_find_rows(command, hiring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("eval", hiring[0], "-o", "verdicts.parquet")
    found = [len(duckdb.sql(query).fetchall()) for query in examples("commands.md", "sql").splitlines()]
    assert found == [2, 3]


def test_the_example_of_a_record_runs(monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    exec(examples("records.md", "python"), {})  # noqa: S102


def test_the_readmes_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(DOCS.parent)
    exec(examples("../README.md", "python"), {})  # noqa: S102
    assert "value_not_found" in capsys.readouterr().out
