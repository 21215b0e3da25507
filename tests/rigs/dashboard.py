"""The dashboard as a real server, and Chromium to look at it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.rigs import RigUnavailable, free_port, require_marker, stop, wait_for_http

SERVESCOPE = [sys.executable, "-m", "inspectors"]

expect.set_options(timeout=60_000)


@dataclass
class Dashboard:
    url: str
    port: int
    log: Path
    process: subprocess.Popen

    @property
    def token(self):
        return re.search(r"token=(\S+)", self.log.read_text())[1]


@contextmanager
def serve(folder, *arguments, command=None, env=None):
    """`command` is given the port and returns the command line; the default is `servescope ui`."""
    require_marker()
    port = free_port()
    words = command(str(port)) if command else [*SERVESCOPE, "ui", "--no-browser", "--port", str(port)]
    log = folder / f"dashboard-{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*words, *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"XDG_STATE_HOME": str(folder / "state")} | (env or {}),
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_for_http(f"http://127.0.0.1:{port}/_stcore/health", process, log)
        yield Dashboard(f"http://127.0.0.1:{port}", port, log, process)
    finally:
        stop(process)


@contextmanager
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        raise RigUnavailable("no Chromium is on PATH; install it, or set CHROMIUM to its path")
    quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    quiet += ["--disable-background-networking", "--disable-component-update"]
    quiet += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
    # Each window would load two pages for its address bar, and no page runs long enough to repay optimising its code.
    lean = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", "--js-flags=--no-turbofan --no-maglev"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*quiet, *lean])
        yield browser
        browser.close()


def settle(page):
    """Waits for the page's script to finish, and fails if it raised."""
    expect(page.locator("h1")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert not page.get_by_test_id("stException").all_inner_texts()
    return page


def visit(page, url):
    page.goto(url)
    return settle(page)


def paste(page, text):
    page.get_by_role("textbox", name="Text").fill(text)
    page.get_by_role("button", name="Read the text").click()
    expect(page.get_by_role("button", name="Read the text")).to_have_count(0)
    return settle(page)
