import json
import shlex

from events import claim, source
from playwright.sync_api import expect


def test_a_sample_is_answered_in_the_review_and_certified_by_the_command_that_it_shows(project):
    claims = [claim(f"={n}", "<x>rent</x>", subject=f"s\x1b{n}") for n in range(60)]
    page = project.open_log("overview", [source("The «high» <x>rent</x> is due."), *claims])
    project.run("sample", "log.jsonl", "--rules", "policy.dl", "--size", "5", "-o", "drawn.csv")
    project.open("sample", "--rules", "policy.dl", "--sample", "drawn.csv", "--max-claims", "7")
    expect(page.locator(".flow mark.current")).to_have_text("<x>rent</x>")
    page.keyboard.type("aaaa")

    project.open("", "--rules", "policy.dl", "--sample", "drawn.csv")
    page.keyboard.press("r")
    page.get_by_role("link", name="Questions").click()
    page.get_by_role("button", name="Forget answers").click()
    page.get_by_role("navigation").get_by_role("link", name="Sample").click()
    expect(page.locator("#sample-count")).to_have_text("4 of 5 answered, not saved yet")
    page.get_by_role("textbox", name="Reason").fill('=not "due"')
    page.get_by_role("button", name="Wrong").click()
    page.get_by_role("button", name="Save the sample").click()

    sheet = page.locator("#save-notice textarea").input_value()
    assert "\x1b" not in sheet
    (project.folder / "sample.csv").write_text(sheet, "utf-8")
    command = shlex.split(page.locator("#save-notice pre").text_content())[1:]
    found = json.loads(
        project.run(*command, "--format", "json", "--reject-as", "ada", "--answers", "no.jsonl")
    )
    assert (found["accepted"], found["sampled"], found["wrong"]) == (60, 5, 1)
    assert project.read("no.jsonl")[0]["reason"] == '=not "due"'

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#sample-count")).to_have_text("0 of 5 answered")
    page.locator("#sample-file").set_input_files(project.folder / "sample.csv")
    expect(page.locator("#sample-count")).to_have_text("5 of 5 answered, not saved yet")
