"""The document beside its record, in the report and from the server."""

import base64
import shutil

import pytest
from events import claim, source
from playwright.sync_api import expect

from conftest import FIXTURES

LINES = [("Pruning saw", 69), ("Orchard ladder", 249), ("Grafting tape", 99)]
RECORD = {"due": "2026-04-03", "lines": [{"item": a, "amount": b} for a, b in LINES], "total": 34.8}
AGAINST = ["--against", "invoice.pdf"]
LEDGER = ["--answers", "answers.jsonl"]


@pytest.fixture(params=["report", "serve"])
def way(request):
    return request.param


def open_review(project, way, *flags):
    if way == "serve":
        project.page.goto(project.serve("log.jsonl", *flags))
    else:
        project.open("", *flags)
    project.page.get_by_label("Your name").fill("ada")
    project.page.keyboard.press("Enter")
    return project.page


def open_invoice(project, way):
    shutil.copy(FIXTURES / "invoice/invoice.pdf", project.folder)
    project.write("log.jsonl", RECORD)
    page = open_review(project, way, *AGAINST)
    expect(page.locator(".sheet img")).to_be_visible()
    return page


def final_records(project, way, *flags):
    if way == "serve":
        project.stop()
        project.run("eval", "log.jsonl", *flags, *LEDGER, "--records", "accepted.jsonl")
    else:
        project.count_answers()
    return project.read("accepted.jsonl")


def is_at(page, words):
    expect(page.locator("#panel-title")).to_contain_text(words)
    expect(page.locator(".desk")).not_to_have_attribute("aria-busy", "true")


def target(page, words):
    return page.locator("#paper").get_by_role("button", name=words, exact=True)


def test_clicks_on_the_page_correct_a_record_all_the_way_to_its_row(project, way):
    page = open_invoice(project, way)
    is_at(page, "due: 2026-04-03")
    target(page, "2 April 2026").click()
    page.keyboard.press("Enter")
    is_at(page, "amount: 99")
    page.keyboard.press("c")
    target(page, "$18.00").click()
    is_at(page, "total: 34.8")
    expect(page.locator("#panel .reason")).to_have_text(
        "34.8 stands at 'Sales tax, 8%'; 'Total due' has 469.80."
    )
    page.locator(".box.rival").click()
    page.keyboard.press("Enter")
    is_at(page, "Picking basket")
    expect(page.locator(".box.missed.current").first).to_be_visible()
    expect(page.locator("#doubt-count")).to_have_text("0 doubts left")

    [row] = final_records(project, way, *AGAINST)
    assert (row["record"]["due"], row["record"]["lines"][2]["amount"]) == ("2026-04-02", 18)
    assert (row["record"]["total"], row["refused"], row["unknown"]) == (469.8, [], [])
    project.open("", *AGAINST, "--answers", "answers.jsonl" if way == "serve" else "answers.csv")
    expect(page.locator(".leaf.accepted", has_text="corrected").locator("> bdi")).to_have_text(
        ["2026-04-02", "18", "469.80"]
    )
    expect(page.locator("#records :is(.refused, .unknown)")).to_have_count(0)
    expect(page.locator("#answer-count")).to_have_text("0 answers")
    expect(page.locator("#save-answers")).to_have_attribute(
        "data-sheet", "answers.csv" if way == "serve" else "answers-2.csv"
    )


def test_a_click_goes_either_way_and_the_box_is_on_the_value(project, way):
    page = open_invoice(project, way)
    target(page, "accepted: lines.amount 249").click()
    expect(page.locator(".leaf[aria-current]")).to_have_text("249")
    page.locator("#records").get_by_role("button", name="Pruning saw").click()
    box, sheet = page.locator(".box.current").bounding_box(), page.locator(".sheet").bounding_box()
    assert 0.08 < (box["x"] - sheet["x"]) / sheet["width"] < 0.12
    page.keyboard.press("+")
    assert page.locator(".box.current").bounding_box()["width"] == pytest.approx(1.5 * box["width"], rel=0.1)


def test_one_key_answers_and_goes_on_to_the_next_document(project, way):
    names = ["s1", "s2", "s3"]
    project.write(
        "log.jsonl", *({"id": name, "text": f"Owner: {name}", "out": {"owner": name}} for name in names)
    )
    (project.folder / "map.toml").write_text(
        'rows = {id = "$.id", source = "$.id", source_text = "$.text", reply = "$.out"}\nreply = {shape = "record", quote = "$"}'
    )
    (project.folder / "reviewed.csv").write_text("property\nowner\n")
    flags = ["--map", "map.toml", "--facts", "reviewed.csv"]
    page = open_review(project, way, *flags)
    for name, key in [("s1", "n"), ("s2", "a"), ("s3", "r"), ("s1", "a")]:
        is_at(page, name)
        page.keyboard.press(key)
    expect(page.locator("#save-notice")).to_contain_text("No doubt is left")
    assert [row["record"]["owner"] for row in final_records(project, way, *flags)] == ["s1", "s2", None]


def test_a_label_is_confirmed_once_for_all_documents(project, way):
    for n in range(1, 4):
        (project.folder / f"{n}.txt").write_text(f"Zwyx\t{n}.25\nQuop\t8.50")
    project.write("log.jsonl", *({"file": f"{n}.txt", "out": {"width": n + 0.25}} for n in range(1, 4)))
    (project.folder / "map.toml").write_text(
        'rows = {source = "$.file", reply = "$.out"}\nreply = {shape = "record", quote = "$"}'
    )
    flags = ["--map", "map.toml", "--sources", "."]
    page = open_review(project, way, *flags)
    expect(page.locator("#doubt-count")).to_have_text("3 doubts left")
    page.get_by_role("group", name="Does “Zwyx” name the field width").get_by_role(
        "button", name="yes"
    ).click()
    if way == "serve":
        expect(page.locator("#doubt-count")).to_have_text("0 doubts left")
    assert sorted(row["record"]["width"] for row in final_records(project, way, *flags)) == [1.25, 2.25, 3.25]


def test_a_source_without_pages_shows_its_tables_as_tables(project, way):
    html = "<html><p>😀 Stock <b>list</b></p><table><tr><th>Item<th>Note<th>Amount<tr><td>Saw<td><td>35.00<tr><td>Tape<td>new<td>18.00</table><p>The end"
    (project.folder / "list.html").write_text(html, "utf-8")
    project.write("log.jsonl", {"lines": [{"item": "Saw", "amount": 35}, {"item": "Tape", "amount": 81}]})
    page = open_review(project, way, "--against", "list.html")
    expect(page.locator(".flow .document")).to_have_text(["😀 Stock list", "The end"])
    expect(page.locator(".cells :is(th, td)")).to_have_text(
        ["Item", "Note", "Amount", "Saw", "", "35.00", "Tape", "new", "18.00"]
    )
    expect(page.locator(".cells mark.accepted")).to_have_text(["Saw", "35.00", "Tape"])
    page.keyboard.press("c")
    page.locator(".cells").get_by_text("18.00").click()
    expect(page.locator("#doubt-count")).to_have_text("0 doubts left")
    assert final_records(project, way, "--against", "list.html")[0]["record"]["lines"][1]["amount"] == 18


def test_the_server_tells_of_a_correction_that_fails_and_of_an_answer_that_is_not_saved(project):
    page = open_invoice(project, "serve")
    page.locator("#records").get_by_role("button", name="34.8").click()
    page.keyboard.press("c")
    page.keyboard.type("435\n")
    expect(page.locator("#save-notice")).to_contain_text("is unknown: other_field")
    is_at(page, "total: 435")
    expect(page.locator("#panel")).to_contain_text("ada corrected this from 34.8")
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("heading", name="9 claims checked")).to_be_visible()
    page.get_by_role("link", name="Review").first.click()
    is_at(page, "due")
    project.stop()
    page.keyboard.press("r")
    expect(page.locator("#save-notice")).to_contain_text("Your answer is not saved")
    is_at(page, "due")


def test_pages_turn_and_without_its_file_a_page_is_drawn_from_its_words(project):
    row, paper = claim("a", "Baskets 85 170", value="170"), (FIXTURES / "documents/paper.pdf").read_bytes()
    project.write(
        "whole.jsonl", {"type": "source", "id": "s", "base64": base64.b64encode(paper).decode()}, row
    )
    page = project.open("", logs=["whole.jsonl"])
    expect(page.get_by_alt_text("Page 3")).to_be_visible()
    page.keyboard.press("PageUp")
    assert (
        page.get_by_alt_text("Page 2").evaluate("image => image.decode().then(() => image.naturalWidth)")
        > 1000
    )
    expect(page.locator(".box")).to_have_count(0)

    project.run("import", "whole.jsonl", "-o", "log.jsonl")
    project.open("")
    word, box = (
        page.locator(".words", has_text="170").bounding_box(),
        page.locator(".box.current").bounding_box(),
    )
    assert abs(word["x"] - box["x"]) + abs(word["y"] - box["y"]) < 4


def test_on_a_phone_the_box_and_the_answer_are_on_the_screen(project):
    project.page.set_viewport_size({"width": 360, "height": 700})
    page = open_invoice(project, "report")
    page.locator("#records").get_by_role("button", name="34.8").click()
    for part in [".box.current", ".leaf[aria-current]", "#actions .accepted"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("kind", ["rows", "batch"])
def test_the_pages_command_works_for_other_kinds_of_input(project, kind):
    if kind == "rows":
        (project.folder / "my rows.csv").write_text(
            "property,value,quote,source_text\ncity,Bern,in Bern,She is in Bern.\n"
        )
        logs = ["my rows.csv"]
    else:
        shutil.copytree(FIXTURES / "formats/openai-chat", project.folder, dirs_exist_ok=True)
        logs = ["requests.jsonl", "results.jsonl"]
    page = project.open("claims?status=accepted", logs=logs)
    link = page.locator("#claim-rows button").first
    name = link.text_content()
    link.click()
    page.keyboard.press("r")
    assert project.count_answers()[name]["reasons"] == ["rejected_in_review"]


def test_a_paragraph_keeps_the_direction_of_its_first_mark(project):
    page = project.open_log("", [source("\u200f12 דבר חדש\nplain"), claim("a", "12"), claim("b", "plain")])
    right, left = (page.locator(".flow mark").nth(n).bounding_box() for n in (0, 1))
    assert right["x"] > left["x"] + 300


def test_a_value_that_its_source_implies_is_not_said_to_be_missing(project):
    events = [source("Loss (24)"), claim("a", "Loss (24)", value="-24")]
    panel = project.open_log("", events, 'brackets_are_signs("*").').locator("#panel")
    expect(panel).to_contain_text("accepted")
    assert "not in the quote" not in panel.inner_text()
