"""A record is shown as `--records` writes it."""

import json

from playwright.sync_api import expect

TEXT = "Birch Tools Ltd\n\nName\tAmount\nHammer\t20.00\nSaw\t35.00\n"


def open_record(project, record, *flags, text=TEXT):
    project.write("log.jsonl", record)
    (project.folder / "inv.txt").write_text(text)
    return project.open("", "--against", "inv.txt", *flags)


def test_a_record_shows_in_its_own_shape(project):
    lines = [{"name": "Hammer", "amount": 35}, {"name": "Saw", "amount": 35}]
    page = open_record(
        project, {"vendor": {"<b>name": "Birch Tools Ltd"}, "lines": lines, "2022": {"7": None}, "tags": []}
    )
    expect(page.locator("#records dt")).to_have_text(["vendor", "<b>name", "lines", "2022", "7", "tags"])
    expect(page.locator("#records th")).to_have_text(["name", "amount"])
    expect(page.locator("#records td")).to_have_text(["Hammer", "35value in other row", "Saw", "35"])
    expect(page.locator("#records .leaf.quiet")).to_have_text(["null", "[ ]"])
    expect(page.locator("#panel")).to_contain_text("The model gave no quote")


def test_an_inner_table_and_a_long_value_stay_readable(project):
    rows = [{"name": "Hammer", "amount": 20}, {"name": "Saw", "amount": 35}]
    page = open_record(
        project, {"note": "x" * 3000, "orders": [{"groups": [{"title": "Saw", "rows": rows}]}]}
    )
    pane = page.locator("#records")
    assert page.locator("#records table").bounding_box()["width"] > 0.8 * pane.bounding_box()["width"]
    assert pane.evaluate("pane => pane.scrollWidth <= pane.clientWidth")
    expect(page.locator("#records .why").first).to_be_in_viewport()


def test_a_record_is_whole_though_the_page_has_no_room_for_its_claims(project):
    page = open_record(project, {"tags": ["Hammer", "Saw", "Drill"]}, "--max-claims", "1")
    expect(page.locator("#records .leaf > bdi")).to_have_text(["Hammer", "Saw", "Drill"])
    expect(page.locator("#records button")).to_have_count(1)


def test_a_value_that_breaks_the_schema_is_shown_with_its_fault(project):
    schema = {"properties": {"amount": {"type": "number"}}, "required": ["vendor"]}
    (project.folder / "map.toml").write_text(
        f"[reply]\nshape = 'record'\nquote = '$'\nschema = '{json.dumps(schema)}'"
    )
    page = open_record(project, {"amount": "twenty"}, "--map", "map.toml")
    expect(page.locator("#records .leaf.refused > bdi")).to_have_text("twenty")
    expect(page.locator("#records .why")).to_contain_text("number")
    expect(page.locator("#records .notice")).to_contain_text("vendor")
