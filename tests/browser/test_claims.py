import json

from events import claim, source
from playwright.sync_api import expect


def listed(page):
    return expect(page.locator("#claim-rows button"))


def test_search_and_filters_narrow_the_table(project):
    page = project.open_fixture("hiring", "claims")
    listed(page).to_have_count(8)
    page.get_by_role("searchbox").fill("DÉGREE ada")
    listed(page).to_have_text(["r1#0", "r2#2"])
    page.locator("[name=status]").select_option("refused")
    listed(page).to_have_text(["r2#2"])
    page.locator("[name=reason]").select_option("quote_not_found")
    expect(page.get_by_text("No claim matches.")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    listed(page).to_have_count(8)


def test_a_bar_leads_to_the_claims_that_it_counts(project):
    page = project.open_fixture("hiring", "overview")
    page.get_by_role("link", name="value not in quote").click()
    listed(page).to_have_text(["r1#3"])
    page.go_back()
    page.get_by_role("link", name="city").click()
    listed(page).to_have_text(["r1#4", "r2#1"])


def test_the_keyboard_reaches_a_proof_and_comes_back(project):
    page = project.open_fixture("hiring", "")
    page.keyboard.type("/years")
    listed(page).to_have_text(["r1#1"])
    page.keyboard.press("Control+A")
    for key in ["Backspace", *["Tab"] * 6, "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#panel-title")).to_contain_text("team size: 20")
    expect(page.locator("#panel del")).to_have_text("12")
    expect(page.locator("#panel ins")).to_have_text("20")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#panel-title")).to_contain_text("years of experience: 8")
    permitted = page.locator("#panel code", has_text='permitted("r1#1")')
    expect(permitted).to_have_count(0)
    page.locator(".proofs details details > summary").first.press("Enter")
    expect(permitted).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="r1#1")).to_be_focused()


def statements(step):
    for child in [one for rule in step.get("rules", []) for one in rule["conditions"]] + step.get(
        "members", []
    ):
        yield child["statement"]
        yield from statements(child)


def test_each_unfolded_proof_is_that_of_explain(project):
    page = project.open_fixture("hiring", "claims")
    names = page.locator("#claim-rows button").all_text_contents()
    assert len(names) == 8
    page.get_by_role("button", name=names[0]).click()
    for name in names:
        page.get_by_role("button", name="Unfold all").click()
        explained = json.loads(
            project.run("explain", name, "log.jsonl", "--rules", "policy.dl", "--format", "json")
        )
        expected = [statement for proof in explained["proofs"] for statement in statements(proof)]
        assert page.locator(".proofs code:visible").all_text_contents() == expected
        page.keyboard.press("ArrowRight")


def test_a_value_that_no_model_gave_says_so(project):
    page = project.open_fixture("memory", "claims?origin=guard", rules="std.memory")
    expect(page.locator("#claim-rows .origin")).to_have_text(["guard, not the model"] * 2)
    page.get_by_role("link", name="Audit").click()
    page.get_by_role("button", name="correction-").click()
    expect(page.locator("#panel-title")).to_contain_text("guard, not the model")
    page.get_by_role("link", name="Show in the source").click()
    expect(page.get_by_role("button", name="(guard, not the model)")).to_be_focused()


def test_a_search_finds_what_a_person_types_and_nothing_unseen(project):
    claims = [claim("a", "Juliet's"), claim("b", "Łódź"), claim("c", "Straße", note="unsure")]
    page = project.open_log("claims", [source("Juliet's Łódź Straße"), *claims])
    for query, found in [
        ("Juliet\u2019s", ["a"]),
        ("lodz", ["b"]),
        ("STRASSE", ["c"]),
        ("model", []),
        ("unsure", ["c"]),
    ]:
        page.get_by_role("searchbox").fill(query)
        listed(page).to_have_text(found)
    expect(page.locator("#claim-rows")).to_contain_text("note: unsure")


def test_a_claim_without_its_source_says_so_and_can_be_filtered_for(project):
    page = project.open_log("overview", [source("x"), claim("a", "x"), claim("b", "x", source="gone")])
    page.get_by_role("link", name="no source text").click()
    listed(page).to_have_text(["b"])
    expect(page.locator("#claim-rows")).to_contain_text("no source text")


def test_an_empty_log_has_every_view(project):
    page = project.open_log("", [])
    for view, words in [
        ("Review", "no claims to review"),
        ("Claims", "No claim matches"),
        ("Sources", "no sources"),
        ("Questions", "No question waits"),
    ]:
        page.get_by_role("link", name=view).click()
        expect(page.get_by_text(words)).to_be_visible()
