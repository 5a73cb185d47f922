import csv
import json

from events import claim, source
from playwright.sync_api import expect

LEAVE = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def open_questions(project, count):
    claims = [claim(f"c{n}", "x", subject=f"s{n}") for n in range(count)]
    return project.open_log("questions", [source("x"), *claims], 'reviewed("p").')


def approve(page, number):
    page.get_by_label("approved").nth(number).check()


def test_each_answer_is_recorded_under_the_name_that_it_was_given_with(project):
    page = project.open_fixture("hiring", "questions")
    page.get_by_role("group", name="“Basel”").get_by_label("approved").press("Space")
    page.keyboard.press("Tab")
    page.keyboard.type('she "moved", zügig')
    page.get_by_label("Your name").press_sequentially("Zoë O'Neil")
    page.keyboard.press("Enter")
    page.get_by_label("Your name").fill("bo")
    page.get_by_role("group", name="“Bern”").get_by_label("rejected").check()

    verdicts = project.count_answers()
    assert (verdicts["r2#1"]["status"], verdicts["r1#4"]["status"]) == ("accepted", "refused")
    project.run("answer", "answers.csv", "log.jsonl", "--rules", "policy.dl", "--answers", "answers.jsonl")
    said = {(event["by"], event.get("reason")) for event in project.read("answers.jsonl")}
    assert said == {("Zoë O'Neil", 'she "moved", zügig'), ("bo", None)}


def test_unsaved_answers_outlast_a_new_report(project):
    approve(open_questions(project, 2), 1)
    expect(open_questions(project, 3).get_by_label("approved").nth(1)).to_be_checked()


def test_no_saved_cell_is_a_formula_and_each_is_recorded_as_typed(project):
    rules = """
        question grade(value: text) -> "+" | "-" asks "{value}?".
        hold(C, "ungraded") :- claim{id: C, value: V}, not grade(V, "+").
    """
    page = project.open_log("questions", [source("=1+1"), claim("c", "=1+1")], rules)
    page.get_by_role("radio", name="+").check()
    page.get_by_role("textbox", name="Reason").fill(" @SUM(A1)")
    with project.save_answers().open(encoding="utf-8-sig", newline="") as saved:
        assert list(csv.reader(saved))[1][1:4] == ["'=1+1?", "'+", "'@SUM(A1)"]
    event = json.loads(
        project.run("answer", "answers.csv", "log.jsonl", "--rules", "policy.dl", "--by", "ada")
    )
    assert (event["answer"], event["reason"]) == ("+", "@SUM(A1)")


def test_answers_outlast_a_reload_and_each_file_has_them_all(project):
    page = open_questions(project, 21)
    assert not page.evaluate(LEAVE)
    approve(page, 0)
    page.get_by_role("button", name="Next").last.click()
    page.get_by_label("rejected").check()
    expect(page.locator("#answer-count")).to_have_text("2 answers, not saved yet")
    assert page.evaluate(LEAVE)
    assert len(project.save_answers().read_text("utf-8").splitlines()) == 3
    assert not page.evaluate(LEAVE)
    page.reload()
    expect(page.get_by_label("rejected")).to_be_checked()
    page.get_by_role("button", name="Previous").first.click()
    approve(page, 1)
    assert len(project.save_answers().read_text("utf-8").splitlines()) == 4


def test_a_refused_download_loses_nothing(project):
    page = open_questions(project, 2)
    page.evaluate("() => { HTMLAnchorElement.prototype.click = () => {} }")
    approve(page, 1)
    page.get_by_role("button", name="Save answers").click()
    expect(page.locator("#save-notice")).to_contain_text("Check that answers.csv arrived")
    expect(page.locator("#save-notice")).to_contain_text("Enter your name")
    assert '"approved"' in page.locator("#save-notice textarea").input_value()
    page.reload()
    expect(page.get_by_label("approved").nth(1)).to_be_checked()


def test_a_browser_that_keeps_nothing_says_so(project):
    page = open_questions(project, 1)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    approve(page, 0)
    expect(page.get_by_text("does not keep your answers")).to_be_visible()
    assert "approved" in project.save_answers().read_text("utf-8")
    assert page.evaluate(LEAVE)


def test_a_saved_file_loads_again_and_displaces_nothing(project):
    page = open_questions(project, 3)
    page.get_by_label("Your name").fill("ada")
    approve(page, 0)
    approve(page, 1)
    page.get_by_role("textbox", name="Reason").first.fill('- "so", zügig')
    saved = project.save_answers()
    page.get_by_role("button", name="Forget answers").click()
    expect(page.locator("#answer-count")).to_have_text("0 answers")

    page.get_by_label("rejected").nth(1).check()
    text = saved.read_text("utf-8-sig").replace('","', '";"') + "q_0;;approved\n"
    for name, content, words in [
        (
            "sheet.csv",
            text.encode("utf-16"),
            "Loaded 1 row of sheet.csv. Left out 1 row that this page has another answer or name for. Left out 1 row whose",
        ),
        ("bo.csv", text.replace("ada", "bo").encode(), "Loaded 0 rows of bo.csv. Left out 2 rows"),
        ("excel.csv", text.encode("cp1252"), "not UTF-8"),
        ("other.csv", b"a,b\n1,2", "no CSV file with the columns"),
    ]:
        (project.folder / name).write_bytes(content)
        page.locator("#answer-file").set_input_files(project.folder / name)
        expect(page.locator("#save-notice")).to_contain_text(words)
    expect(page.get_by_role("textbox", name="Reason").first).to_have_value('- "so", zügig')
    expect(page.get_by_label("rejected").nth(1)).to_be_checked()


def test_approving_both_rivals_is_warned_of_and_asked_again(project):
    page = project.open_fixture("hiring", "questions")
    page.get_by_label("Your name").fill("ada")
    approve(page, 0)
    expect(page.get_by_text("is approved too")).to_have_count(0)
    approve(page, 1)
    expect(page.get_by_text("is approved too")).to_have_count(2)
    project.count_answers()
    project.open("questions", "--rules", "policy.dl", "--answers", "answers.csv")
    expect(page.get_by_text("ada said approved")).to_have_count(2)
    expect(page.locator("#answer-count")).to_have_text("0 answers")


def test_other_values_show_only_where_one_is_allowed(project):
    claims = [claim(name + value, value, property=name) for name in "pq" for value in "xy"]
    page = project.open_log("questions", [source("x y"), *claims], 'single_valued("p"). reviewed("q").')
    expect(page.locator(".question")).to_have_count(4)
    expect(page.locator(".question", has_text="Other claims give")).to_contain_text(["the p of"] * 2)
    expect(page.get_by_text("Other claims give")).to_have_count(2)


def test_a_refused_value_is_corrected_by_typing(project):
    page = project.open_fixture("hiring", "claims?claim=r1%232")
    page.get_by_role("button", name="Correct").click()
    page.keyboard.type("1")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("2\n")
    page.get_by_role("link", name="Questions").click()
    expect(page.locator("#corrections li")).to_have_text("r1#2 team size: 20 → 12")
    page.get_by_label("Your name").fill("ada")
    [correction] = [one for one in project.count_answers().values() if one["origin"] == "person"]
    assert (correction["status"], correction["quote"]) == ("accepted", "a team lead of 12 people")


def test_an_appeal_shows_the_near_miss_and_then_who_upheld_it(project):
    events = [
        source("She pays a rnonthly rent of 900 euros."),
        claim("c", "a monthly rent of 900", value="900"),
    ]
    page = project.open_log("questions", events, 'appealable("quote_not_found").')
    expect(page.locator(".question del")).to_have_text("rnonthly")
    page.get_by_label("upheld", exact=True).check()
    page.get_by_label("Your name").fill("ada")
    assert project.count_answers()["c"]["upheld_by"] == ["ada"]
    project.open("claims", "--rules", "policy.dl", "--answers", "answers.csv")
    expect(page.locator("#claim-rows .origin")).to_have_text("upheld by ada")
