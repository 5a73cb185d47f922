import base64
from pathlib import Path

from events import claim
from playwright.sync_api import expect

PAPER = Path(__file__).parents[2] / "fixtures/documents/paper.pdf"


def test_a_claim_shows_its_part_of_the_page_with_the_quote_boxed(project):
    row = claim("a", "Baskets 85 170")
    paper = {"type": "source", "id": row["source"], "base64": base64.b64encode(PAPER.read_bytes()).decode()}
    page = project.open_log("claims?claim=a", [paper, row])
    expect(page.locator(".picture figcaption")).to_have_text("Page 3")
    image, boxes = page.locator(".picture img"), page.locator(".picture .box")
    expect(boxes).to_have_count(3)
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
    outer, inner = image.bounding_box(), boxes.last.bounding_box()
    assert outer["x"] + outer["width"] / 2 < inner["x"] < outer["x"] + outer["width"] - inner["width"]
