import json
import re
import shutil
from pathlib import Path

import duckdb
import httpx
import openai

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks, f"{page} has no {language}"
    return "\n".join(blocks)


def test_the_python_examples_run(capsys):
    exec(examples("python.md", "python"), {})  # noqa: S102
    assert capsys.readouterr().out.startswith("b is refused: quote_not_found")


def test_the_queries_find_rows(command, hiring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("eval", hiring[0], "-o", "verdicts.parquet")
    found = [len(duckdb.sql(query).fetchall()) for query in examples("commands.md", "sql").splitlines()]
    assert found == [2, 3]


def test_the_guide_ends_with_reviewed_rows_in_a_database(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS.parent / "examples/invoices", tmp_path / "invoices"))
    sheet = Path("questions.csv")
    for line in re.findall(r"\$ groundrules (.*)", examples("check-a-record.md", "console"))[:4]:
        command(*line.split())
        if line.startswith("ask"):
            sheet.write_bytes(sheet.read_bytes().replace(b"rejected,,", b"rejected,approved,"))
    exec(examples("check-a-record.md", "python"), {})  # noqa: S102


def test_the_readmes_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(DOCS.parent)
    exec(examples("../README.md", "python"), {})  # noqa: S102
    assert "/total = 496.8 (value_not_found)" in capsys.readouterr().out


def test_instructor_gives_the_feedback_to_the_model(monkeypatch):
    asked = []

    def reply(request):
        asked.append(json.loads(request.content)["messages"])
        record = {"tax": 34.8, "total": 34.8 if len(asked) == 1 else 469.8}
        call = {
            "id": "c",
            "type": "function",
            "function": {"name": "Invoice", "arguments": json.dumps(record)},
        }
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        choices = [{"index": 0, "finish_reason": "tool_calls", "message": message}]
        return httpx.Response(
            200, json={"id": "r", "object": "chat.completion", "created": 0, "model": "m", "choices": choices}
        )

    mock = openai.OpenAI(api_key="none", http_client=httpx.Client(transport=httpx.MockTransport(reply)))
    names = {"client": mock, "text": "Sales tax\t34.80\nTotal due\t469.80"}
    exec(examples("fields.md", "python"), names)  # noqa: S102
    assert names["invoice"].total == 469.8
    assert "34.8 stands at 'Sales tax'; 'Total due' has 469.80." in asked[1][-1]["content"]
