import json
import shlex

from events import claim, source
from playwright.sync_api import expect


def test_a_sample_is_answered_on_the_page_and_certified_by_the_command_that_it_shows(project):
    claims = [claim(f"={n}", "<b>rent</b>", subject=f"s{n}") for n in range(60)]
    project.open_log("overview", [source("The «high» <b>rent</b> is due."), *claims])
    project.run("sample", "log.jsonl", "--rules", "policy.dl", "--size", "21", "-o", "drawn.csv")
    project.page.goto("about:blank")
    page = project.open("sample", "--rules", "policy.dl", "--sample", "drawn.csv")
    expect(page.locator("#sample-1 mark")).to_have_text("<b>rent</b>")
    for radio in page.get_by_label("right", exact=True).all():
        radio.check()

    page.reload()
    expect(page.locator("#sample-count")).to_have_text("20 of 21 answered, not saved yet")
    page.get_by_role("button", name="Next unanswered").click()
    page.locator("#sample-21").get_by_label("wrong").check()
    page.locator("#sample-21").get_by_label("Reason").fill('=not "due"')
    page.get_by_role("button", name="Save the sample").click()

    (project.folder / "sample.csv").write_text(page.locator("#sample-notice textarea").input_value(), "utf-8")
    command = shlex.split(page.locator("#certify-command").text_content())[1:]
    found = json.loads(
        project.run(*command, "--format", "json", "--reject-as", "ada", "--ledger", "no.jsonl")
    )
    assert (found["accepted"], found["sampled"], found["wrong"]) == (60, 21, 1)
    assert json.loads((project.folder / "no.jsonl").read_text())["reason"] == '=not "due"'
