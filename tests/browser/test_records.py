import json

from playwright.sync_api import expect

TEXT = "Birch Tools Ltd\nHammer\t20.00\nSaw\t35.00\n"


def test_a_record_shows_in_its_own_shape(project):
    lines = [{"name": "Hammer", "amount": 35}, {"name": "Saw", "amount": 35}]
    records = [{"vendor": {"<b>name": "Birch Tools Ltd"}, "lines": lines}, {"tags": ["Saw"]}]
    (project.folder / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
    (project.folder / "inv.txt").write_text(TEXT)
    page = project.open("records", "--against", "inv.txt")
    expect(page.locator("#record-list article")).to_have_count(2)

    page.locator("#record-filter").select_option("gaps")
    expect(page.locator("#record-list dt")).to_have_text(["vendor", "<b>name", "lines"])
    expect(page.locator("#record-list th")).to_have_text(["name", "amount"])
    expect(page.locator("#record-list td")).to_have_text(["Hammer", "35value in other row", "Saw", "35"])

    page.locator("#record-list .refused").click()
    expect(page.locator("#panel")).to_contain_text("The model gave no quote")
    expect(page.locator("#panel mark").first).to_have_text("35.00")
