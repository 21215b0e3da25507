"""Every way of starting listens on loopback, sends no statistics, and is guarded."""

import http.client
import re
import subprocess
import sys
import sysconfig
import time
import zipfile

import psutil
import pytest
import requests
from playwright.sync_api import expect

from pages.state import identity
from tests.first_reports import files_of
from tests.helpers import run, write
from tests.rigs import ROOT, dashboard
from tests.rigs.dashboard import visit
from tests.rigs.visitor import errors_of_a_crowd

SOCKET = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
SOCKET["Sec-WebSocket-Key"] = "c2l4dGVlbiBieXRlIGtleQ=="


def status(port, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request("GET", path, headers=headers)
    try:
        return connection.getresponse().status
    finally:
        connection.close()


def listening(running):
    return {c.laddr.ip for c in psutil.Process(running.process.pid).net_connections() if c.status == "LISTEN"}


def test_plain_streamlit_run_from_another_folder(page, tmp_path):
    def command(port):
        return [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port", port]

    with dashboard.serve(tmp_path, command=command, env={"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true"}) as running:
        expect(visit(page, f"{running.url}/kv?sample=starved-cache").locator("h1")).to_contain_text("640 blocks")
        assert listening(running) == {"127.0.0.1"}
        assert status(running.port, Host="localhost:9999") == 200
        assert status(running.port, Host="rebound.example") == 403
        assert status(running.port, "/_stcore/stream", **SOCKET) == 101
        assert status(running.port, "/_stcore/stream", Origin="http://localhost:1", **SOCKET) == 403


def test_the_wheel_runs_outside_the_checkout(page, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"inspectors"}
        wheel.extractall(tmp_path / "site")

    # An environment with the wheel and our dependencies, in which the checkout cannot be imported.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    (site / "paths.pth").write_text(f"{tmp_path / 'site'}\n{sysconfig.get_path('purelib')}\n")

    def command(port):
        return [tmp_path / "env/bin/python", "-m", "inspectors", "--no-browser", "--port", port]

    with dashboard.serve(tmp_path, command=command, env={"PYTHONPATH": ""}) as running:
        expect(visit(page, f"{running.url}/kv?sample=starved-cache").locator("h1")).to_contain_text("640 blocks")
        assert any("_ui" in word for word in psutil.Process(running.process.pid).cmdline())
        assert listening(running) == {"127.0.0.1"}


def test_a_token_guards_everything_and_visitors_cannot_name_paths(page, tmp_path):
    folder = write(tmp_path / "deployment", files_of("reuse-crash"))
    with dashboard.serve(tmp_path, folder, "--require-token") as running:
        assert {status(running.port, path) for path in ("/", "/kv", "/_stcore/health", "/?token=wrong")} == {401}
        assert status(running.port, "/_stcore/stream", **SOCKET) == 403
        visit(page, re.search(r"http\S+token=\S+", running.log.read_text())[0])
        assert "token" not in page.url
        expect(page.locator("h3")).to_contain_text("KV cache reuse is on")
        page.get_by_role("button", name="Add sources").click()
        page.get_by_role("tab", name="Path").click()
        expect(page.get_by_role("tabpanel", name="Path")).to_contain_text(
            "only the paths and servers that it was started"
        )
        expect(page.get_by_label("File or folder")).to_have_count(0)


@pytest.mark.parametrize("flags", [(), ("--require-token",)])
@pytest.mark.rig
def test_the_browser_is_opened_only_where_its_command_line_holds_no_token(flags, tmp_path):
    browser = write(tmp_path, {"browser": '#!/bin/sh\necho "$1" > opened\n'}) / "browser"
    browser.chmod(0o755)

    def command(port):
        return [*dashboard.SERVESCOPE, "--port", port]

    with dashboard.serve(tmp_path, *flags, command=command, env={"BROWSER": str(browser)}) as running:
        opened, end = tmp_path / "opened", time.monotonic() + (1 if flags else 30)
        while time.monotonic() < end and not (opened.exists() and opened.read_text()):
            time.sleep(0.05)
        assert not opened.exists() if flags else opened.read_text() == f"{running.url}/\n"


def test_no_other_site_may_steer_it_from_a_frame(url):
    assert requests.get(f"{url}/_stcore/host-config", timeout=20).json()["allowedOrigins"] == []


def test_a_port_in_use_is_one_message(url):
    done = run("ui", "--port", url.rpartition(":")[2])
    assert (done.returncode, done.stderr.count("\n"), "already in use" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("address", "base", "shared"),
    [("127.0.0.1", "", False), ("::1", "/", False), ("0.0.0.0", "", True), (None, "", True), ("127.0.0.1", "x", True)],
)
def test_everyone_needs_the_token_on_any_address_but_loopback_and_under_a_path(address, base, shared, monkeypatch):
    monkeypatch.setattr(identity.config, "get_option", {"server.address": address, "server.baseUrlPath": base}.get)
    assert identity.recognises_owner.__wrapped__() != shared


@pytest.mark.rig
def test_twenty_visitors_of_a_new_dashboard_see_no_error(tmp_path):
    with dashboard.serve(tmp_path, ROOT / "assets/samples/starved-cache") as live:
        assert errors_of_a_crowd(live.url, 20, pages=3) == []
