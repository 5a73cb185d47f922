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
    "chromium": {
        "args": [
            "--disable-gpu",
            "--disable-quic",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
    },
    # This channel drives a stock Firefox, over WebDriver BiDi.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
}

expect.set_options(timeout=30_000)


class Project:
    def __init__(self, folder, page=None, downloads=None):
        self.folder, self.page, self.downloads = folder, page, downloads
        self.servers, self.own = [], [folder.as_uri(), "data:", "blob:"]

    def run(self, *arguments):
        return subprocess.check_output([os.environ["GROUNDRULES"], *arguments], cwd=self.folder).decode()

    def write(self, name, *objects):
        (self.folder / name).write_text("".join(json.dumps(one) + "\n" for one in objects))

    def read(self, name):
        return [json.loads(line) for line in (self.folder / name).read_text("utf-8").splitlines()]

    def serve(self, *arguments):
        command = [os.environ["GROUNDRULES"], "serve", *arguments]
        self.servers.append(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True))
        address = self.servers[-1].stdout.readline().strip()
        self.own.append(address.partition("?")[0])
        return address

    def stop(self):
        for server in self.servers:
            server.kill()
            server.wait()

    def open(self, view, *flags, logs=("log.jsonl",)):
        self.run("report", *logs, "-o", "report.html", *flags)
        self.page.goto("about:blank")
        self.page.goto(f"{(self.folder / 'report.html').as_uri()}#{view}")
        return self.page

    def open_fixture(self, name, view, rules="policy.dl"):
        shutil.copytree(FIXTURES / name, self.folder, dirs_exist_ok=True)
        return self.open(view, "--rules", rules)

    def open_log(self, view, events, rules=""):
        self.write("log.jsonl", *events)
        (self.folder / "policy.dl").write_text(f'use std.grounded.\npermits("*", "*").\n{rules}', "utf-8")
        return self.open(view, "--rules", "policy.dl")

    def save_answers(self):
        """Firefox reports no download of a blob, so this waits for the whole file."""
        self.page.get_by_role("button", name="Save answers").click()
        name = self.page.locator("#save-answers").get_attribute("data-sheet")
        size = len(self.page.locator("#save-notice textarea").input_value().encode())
        for _ in range(300):
            whole = [
                one
                for one in self.downloads.iterdir()
                if one.suffix in ("", ".csv") and one.stat().st_size > size
            ]
            if whole:
                return Path(shutil.move(whole[0], self.folder / name))
            self.page.wait_for_timeout(100)
        raise AssertionError("no file arrived")

    def count_answers(self):
        """Saves them, runs the command that the page shows, and gives the verdicts."""
        self.save_answers()
        command = shlex.split(self.page.locator("#save-notice pre").text_content())[1:]
        self.run(*command)
        rows = self.run(*command[:-2], "--format", "jsonl")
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
    with browser.new_context() as context:
        project, faults = Project(tmp_path, context.new_page(), downloads), []
        page = project.page
        page.on("request", lambda it: it.url.startswith(tuple(project.own)) or faults.append(it.url))
        page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        yield project
        project.stop()
    assert faults == []


@pytest.fixture
def service(tmp_path):
    project = Project(tmp_path)
    yield project
    project.stop()
