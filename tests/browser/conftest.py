"""Makes reports with the real binary, and opens them in Chromium and in Firefox.

`cargo test --test cli report:: -- --ignored` runs these tests. `CHROMIUM` and `FIREFOX` name the browsers'
programs, where those are not `chromium` and `firefox` on the path.
"""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

FIXTURES = Path(__file__).parents[2] / "fixtures"
LAUNCH = {
    "chromium": {"args": ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]},
    # This channel drives a stock Firefox, over WebDriver BiDi.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
}

expect.set_options(timeout=30_000)


class Project:
    def __init__(self, folder, page, downloads):
        self.folder, self.page, self.downloads = folder, page, downloads

    def run(self, *arguments):
        return subprocess.check_output([os.environ["GROUNDRULES"], *arguments], cwd=self.folder).decode()

    def open(self, view, *flags):
        self.run("report", "log.jsonl", "-o", "report.html", *flags)
        self.page.goto(f"{(self.folder / 'report.html').as_uri()}#{view}")
        return self.page

    def open_fixture(self, name, view, rules="policy.dl"):
        shutil.copytree(FIXTURES / name, self.folder, dirs_exist_ok=True)
        return self.open(view, "--rules", rules)

    def open_log(self, view, events, rules=""):
        (self.folder / "log.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
        (self.folder / "policy.dl").write_text(f'use std.grounded.\npermits("*", "*").\n{rules}', "utf-8")
        return self.open(view, "--rules", "policy.dl")

    def save_answers(self):
        """Firefox reports no download of a blob, so this waits for the whole file."""
        self.page.get_by_role("button", name="Save answers").click()
        size = len(self.page.locator("#save-notice textarea").input_value().encode())
        for _ in range(300):
            whole = [
                one
                for one in self.downloads.iterdir()
                if one.suffix in ("", ".csv") and one.stat().st_size > size
            ]
            if whole:
                return Path(shutil.move(whole[0], self.folder / "answers.csv"))
            self.page.wait_for_timeout(100)
        raise AssertionError("no file arrived")

    def record_answers(self):
        """Saves them, runs the command that the page shows, and gives the verdicts after it."""
        self.save_answers()
        self.run(*shlex.split(self.page.locator("#answer-command").text_content())[1:])
        rows = self.run("eval", "log.jsonl", "answers.jsonl", "--rules", "policy.dl", "--format", "jsonl")
        return {row["claim"]: row for row in map(json.loads, rows.splitlines())}


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session", params=LAUNCH)
def browser(request, downloads):
    name = request.param
    path = shutil.which(os.environ.get(name.upper(), name))
    assert path, f"{name} is not on the path; install it, or name it in {name.upper()}"
    with sync_playwright() as playwright:
        yield playwright[name].launch(executable_path=path, downloads_path=downloads, **LAUNCH[name])


@pytest.fixture
def project(browser, tmp_path, downloads):
    """Every test also fails on any request but the page's own, an error, or a breach of its security policy."""
    with browser.new_context(offline=True) as context:
        page, faults, own = context.new_page(), [], ((tmp_path / "report.html").as_uri(), "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        yield Project(tmp_path, page, downloads)
    assert faults == []
