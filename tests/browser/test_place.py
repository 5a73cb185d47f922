"""A reader never loses their place."""

from events import claim, source
from playwright.sync_api import expect


def open_many(project, view):
    claims = [claim(f"c{n}", "x", note=[f"line {line}" for line in range(40)]) for n in range(60)]
    return project.open_log(view, [source("x"), source("another", id="t"), *claims, claim("other", "y")])


def link(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_back_and_a_reload_return_to_the_filters_the_page_and_the_claim(project):
    page = open_many(project, "claims")
    page.locator("[name=status]").select_option("accepted")
    page.get_by_role("button", name="Next").click()
    link(page, "c55").click()
    page.get_by_role("link", name="Show in the source").click()
    page.get_by_role("button", name="t no claims").click()
    page.reload()
    expect(page.locator("#source-text")).to_have_text("another")
    page.evaluate("history.go(-2)")
    expect(page.locator("#panel-place")).to_have_text("56 of 60")
    page.reload()
    expect(page.locator("#panel-place")).to_have_text("56 of 60")
    page.evaluate("history.back()")
    expect(page.locator("#panel")).to_be_hidden()
    expect(page.locator("#claim-rows button")).to_have_text([f"c{n}" for n in range(50, 60)])
    page.get_by_role("link", name="Audit").click()
    page.get_by_role("navigation").get_by_role("link", name="Claims").click()
    expect(page.locator("[name=status]")).to_have_value("accepted")
    expect(link(page, "c59")).to_be_visible()


def test_the_keys_go_on_past_the_end_of_a_page(project):
    page = open_many(project, "claims")
    link(page, "c49").press("ArrowDown")
    expect(link(page, "c50")).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(link(page, "c49")).to_be_focused()
    for key in ["Enter", "ArrowRight", "ArrowRight", "Escape"]:
        page.keyboard.press(key)
    expect(link(page, "c51")).to_be_focused()


def test_the_panel_opens_at_its_top(project):
    page = open_many(project, "claims?claim=c0")
    panel = page.locator("#panel")
    assert panel.evaluate("one => (one.scrollTop = 300, one.scrollTop)") == 300
    page.keyboard.press("Escape")
    link(page, "c1").click()
    assert panel.evaluate("one => one.scrollTop") == 0


def test_an_address_that_names_nothing_shows_what_is_nearest(project):
    page = open_many(project, "claims?page=99&claim=gone&status=accepted")
    expect(link(page, "c59")).to_be_visible()
    expect(page.locator("#panel")).to_be_hidden()
