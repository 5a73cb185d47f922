import json

from events import claim, source
from playwright.sync_api import expect

HOSTILE = "</script><!--<script>console.log(1)</script><img src=x onerror=console.log(2)>\"'&amp;$&"
VIEWS = ["Review", "Overview", "Claims", "Sources", "Questions", "Problems", "Audit"]


def visit(page, view):
    link = page.get_by_role("navigation").get_by_role("link", name=view)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    return page.locator("[data-view]:visible")


def test_markup_stays_text_in_every_view(project):
    events = [
        source(f"`{HOSTILE}`", id=HOSTILE, kind=HOSTILE),
        claim(HOSTILE, HOSTILE, source=HOSTILE, property=HOSTILE, note=HOSTILE),
        {"type": "request", "id": HOSTILE, "tool": HOSTILE},
        {"type": "receipt", "request": HOSTILE, "status": "failed", "error": HOSTILE},
    ]
    rules = (
        f"reviewed({json.dumps(HOSTILE)}).\n// {HOSTILE}\nhold(C, {json.dumps(HOSTILE)}) :- claim{{id: C}}."
    )
    page = project.open_log("", events, rules)
    for view in VIEWS:
        expect(visit(page, view)).to_contain_text(HOSTILE[:50])
    visit(page, "Overview").locator("#chart-holds a", has_text="script").click()
    page.locator("#claim-rows button").click()
    page.get_by_role("button", name="Unfold all").click()
    expect(page.locator(".says", has_text=HOSTILE)).to_be_visible()
    expect(page.locator("#panel mark")).to_have_text(HOSTILE)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_a_control_of_direction_is_shown_and_not_obeyed(project):
    codes = ["202e", "202b", "2067", "200f", "61c"]
    claims = [claim(f"c{n}", chr(int(code, 16)) + "50 - 90") for n, code in enumerate(codes)]
    page = project.open_log("claims", [source("10 mg"), *claims])
    expect(page.locator("#claim-rows .value")).to_have_text([f"\\u{{{code}}}50 - 90" for code in codes])


def test_the_theme_follows_the_system_and_the_button(project, browser):
    body = project.open_fixture("hiring", "").locator("body")
    expect(body).to_have_css("background-color", "rgb(245, 245, 242)")
    if browser.browser_type.name == "chromium":
        project.page.emulate_media(color_scheme="dark")
    else:  # The driver cannot change Firefox's preference.
        project.page.get_by_role("button", name="Dark").click()
    expect(body).to_have_css("background-color", "rgb(20, 23, 27)")
    project.page.get_by_role("button", name="Dark").click()
    expect(body).to_have_css("background-color", "rgb(245, 245, 242)")


def test_no_view_is_wider_than_a_phone(project):
    project.page.set_viewport_size({"width": 360, "height": 700})
    page = project.open_fixture("hiring", "")
    for view in VIEWS:
        visit(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_on_a_phone_a_long_value_and_a_deep_proof_stay_readable(project):
    project.page.set_viewport_size({"width": 360, "height": 700})
    rules = """
        relation step(number: int).
        step(0). step(N + 1) :- step(N), N < 11.
        refuse(C, "deep") :- claim{id: C}, step(11).
    """
    page = project.open_log("claims?claim=c", [source("word " * 400), claim("c", "word " * 400)], rules)
    assert page.locator("#panel-title").bounding_box()["height"] < 120
    page.get_by_role("button", name="Unfold all").click()
    widths = page.locator(".step").evaluate_all("all => all.map(one => one.offsetWidth)")
    assert len(widths) > 20
    assert min(widths) > 230
