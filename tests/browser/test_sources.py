from events import claim, source
from playwright.sync_api import expect


def test_overlapping_quotes_are_marked_after_characters_of_two_units(project):
    text = "😀😀 one two three 😀 four\nדבר חדש שלך"
    claims = [claim("a", "one two"), claim("b", "two three", value="nine"), claim("c", "חדש")]
    page = project.open_log("sources", [source(text), *claims])
    assert page.locator("#source-text").text_content() == text
    marks = page.locator("#source-text mark").evaluate_all(
        "all => all.map(one => [one.textContent, one.className])"
    )
    assert marks == [
        ["one ", "accepted"],
        ["two", "refused overlap"],
        [" three", "refused"],
        ["חדש", "accepted"],
    ]
    left_to_right, right_to_left = (page.locator("#source-text mark").nth(n).bounding_box() for n in (0, 3))
    assert right_to_left["x"] > left_to_right["x"] + 300
    page.locator("mark.overlap").click()
    expect(page.locator("#panel-place")).to_have_text("1 of 2")


def test_each_status_has_a_sign_and_an_underline_of_its_own(project):
    page = project.open_fixture("hiring", "sources?source=cv")
    signs = page.locator(".sign").evaluate_all("all => all.map(one => one.dataset.sign)")
    styles = page.locator("#source-text mark").evaluate_all(
        "all => all.map(one => getComputedStyle(one).textDecorationStyle)"
    )
    assert set(zip(signs, styles, strict=True)) == {
        ("✓", "solid"),
        ("✕", "wavy"),
        ("?", "dotted"),
        ("≈", "dashed"),
    }
    page.get_by_text("1 claim without a match").click()
    expect(page.locator("#miss-list dd")).to_have_text(
        ["a team lead of 12 people", "a team lead of 20 people"]
    )


def test_the_parts_of_a_long_source_lose_nothing(project):
    text = "a" + "😀" * 9000 + " the end"
    page = project.open_log("claims", [source(text), claim("c", "the end")])
    page.get_by_role("button", name="c", exact=True).click()
    page.get_by_role("link", name="Show in the source").click()
    expect(page.locator(".sign")).to_be_focused()
    last = page.locator("#source-text").text_content()
    page.get_by_role("button", name="Previous").click()
    assert page.locator("#source-text").text_content() + last == text


def test_an_elided_quote_has_its_pieces_marked_and_its_gap_folded(project):
    text = "The lease starts in May. " + "Filler goes here. " * 500 + "The rent is 900 euros."
    quote = "The lease starts in May. ... The rent is 900 euros."
    page = project.open_log("questions", [source(text), claim("c", quote, value="900")])
    pieces = ["The lease starts in May", "The rent is 900 euros."]
    expect(page.locator(".question mark")).to_have_text(pieces)
    assert len(page.locator(".passage").text_content()) < 300
    page.get_by_role("button", name="show all that is skipped").click()
    assert page.locator(".passage").text_content() == text
    page.get_by_role("link", name="Sources").click()
    expect(page.locator("#source-text mark")).to_have_text(pieces)


def test_a_search_goes_through_the_text_of_the_sources(project):
    text = "Straße ﬁve Łódź\nFabryczna. " + "Filler goes here.\n" * 900 + "😀 ŁÓDŹ  fabryczna (again)"
    page = project.open_log("claims", [source("nothing", id="a"), source(text), claim("c", "Straße")])
    page.get_by_role("searchbox").fill("lodz fabryczna")
    page.get_by_role("link", name="Search the sources").click()
    expect(page.locator("#source-list button")).to_contain_text(["found in 2 places"])
    assert page.locator(".found.current").text_content() == "Łódź\nFabryczna"
    page.locator("#places").get_by_role("button", name="Next").click()
    expect(page.locator(".found.current")).to_be_in_viewport()
    assert page.locator(".found.current").text_content() == "ŁÓDŹ  fabryczna"
    page.get_by_role("searchbox").fill("(again")
    expect(page.locator(".found")).to_have_text("(again")


def test_a_near_miss_says_how_it_misses_in_each_sides_own_spelling(project):
    text = (
        "The rent is 900 euros a month. Pets are not allowed in the flat. "
        "Nor may anybody smoke there, or hold parties after ten at night. The deposit is 1,800 euros, due in May."
    )
    quotes = {
        "a": "The rent is 900 euros a month. The DEPOSIT is 1,800 euros, due in May.",
        "b": "The deposit is 2,800 euros, due in May.",
        "c": "Pets are not allowed in the flat under any circumstances.",
        "d": "Nothing of this kind was agreed",
    }
    page = project.open_log("claims?claim=a", [source(text), *(claim(*one) for one in quotes.items())])
    panel = page.locator("#panel")
    expect(panel.locator(".passage mark")).to_have_count(2)
    expect(panel.locator(".diff dd")).to_have_text([text, quotes["a"]])
    for words, own in [("skips text", []), ("changes words", ["2,800"]), ("the source lacks", ["under any"])]:
        expect(panel).to_contain_text(words)
        expect(panel.locator("ins")).to_contain_text(own)
        page.keyboard.press("ArrowRight")
    expect(panel.locator("q")).to_have_text(quotes["d"])
