"""Who gets into a dashboard that was started with no options, tried with real users' sockets."""

import re
import socket
import time
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from inspectors.diagnosis.examples.common import model_config
from pages.state.workspace import MAX_BROWSERS
from tests.helpers import write
from tests.pages.test_exposure import failure
from tests.pages.test_pages import add
from tests.pages.test_starting import SOCKET, status
from tests.rigs import ROOT, dashboard, servers, stand_in, users
from tests.rigs.dashboard import visit
from tests.rigs.nvml import FakeGpu, Scenario
from tests.rigs.visitor import PAGES, Visitor

pytestmark = pytest.mark.rig

SECRET = "Postgres"  # a conventional name, so that an export keeps it


def port_of(url):
    return urlsplit(url).port


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its owner is not root. Each user's address is that of their own tunnel."""
    folder = tmp_path_factory.mktemp("users")
    private = write(folder, {"private.log": failure(SECRET)}) / "private.log"
    private.chmod(0o600)

    def command(port):
        return [*users.as_owner(), *dashboard.SERVESCOPE, "--no-browser", "--port", port]

    env = {"HOME": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    with dashboard.serve(folder, command=command, env=env) as running, ExitStack() as stack:
        uids = {"owner": users.OWNER, "root": users.ROOT_UID, "stranger": users.STRANGER, "nobody": users.NOBODY}
        urls = {name: stack.enter_context(users.tunnel(uid, running.port)) for name, uid in uids.items()}
        yield SimpleNamespace(**urls, port=running.port, token=running.token, private=private)
    assert "Traceback" not in running.log.read_text()


def with_cookies_of(other, url, token):
    """A visitor at `url` who has learned the other's cookies, as a server on another port of localhost does."""
    visitor = Visitor(url, token)
    for cookie in other.http.cookies:
        name = cookie.name.replace(str(port_of(other.url)), str(port_of(url)))
        visitor.http.cookies.set(name, cookie.value, domain=cookie.domain, path=cookie.path)
    return visitor


def buttons(tab):
    tab.open_dialog()
    return {button.label for button in tab.all("button")}


@pytest.mark.parametrize("user", ["owner", "root"])
def test_the_owner_and_root_read_a_private_file_with_no_token(site, user):
    with Visitor(getattr(site, user)).tab() as tab:
        tab.submit(tab.path_form(site.private))
        assert SECRET in tab.open()


@pytest.mark.parametrize("user", ["stranger", "nobody"])
def test_another_user_gets_nothing_without_the_token(site, user):
    port = port_of(getattr(site, user))
    paths = [*(f"/{page}" for page in PAGES), "/_stcore/health", "/_stcore/metrics", "/media/x", "/?token=wrong"]
    assert {status(port, path) for path in paths} == {401}
    assert status(port, "/_stcore/stream", **SOCKET) == 403


def test_a_header_does_not_make_another_user_the_owner(site):
    assert status(port_of(site.stranger), **{"X-Servescope-Role": "owner"}) == 401
    # This connection is root's or the owner's, and uvicorn takes its address from the header.
    with socket.create_connection(("127.0.0.1", site.port)) as trusted:
        forged = {"X-Forwarded-For": "{}:{}".format(*trusted.getsockname())}
        assert status(port_of(site.stranger), **forged) == 403
        with Visitor(site.stranger, site.token).tab(headers=forged | {"X-Servescope-Role": "owner"}) as tab:
            assert "Read the path" not in buttons(tab)


def test_a_visitor_cannot_read_a_private_file_through_the_socket(site):
    """The visitor sends the very message with which the owner reads it, while the owner's tab is open."""
    with Visitor(site.owner).tab() as own, Visitor(site.stranger, site.token).tab() as other:
        form = own.path_form(site.private)
        own.submit(form)
        assert SECRET in own.open()
        assert not {"Read the path", "Watch the server"} & buttons(other)
        assert SECRET not in other.submit(form) + "".join(other.open(page) for page in PAGES)
        other.upload({"server.log": failure("Kestrel")})
        assert "Kestrel" in other.open()
        assert "Kestrel" not in own.open()
        assert "Read the path" in buttons(own)


def test_the_owners_cookies_are_worth_nothing_to_another_user(site):
    owner = Visitor(site.owner, site.token)
    assert site.token not in owner.http.cookies.values()
    thief = with_cookies_of(owner, site.stranger, site.token)
    with owner.tab() as own, thief.tab() as other:
        own.submit(own.path_form(site.private))
        own.open("share")
        assert SECRET not in other.open() + other.open("share")
        download = own.download_path("Text")
        assert thief.http.get(thief.url + download).status_code == 404
        assert SECRET in owner.http.get(owner.url + download).text
    thief.http.cookies.set(f"servescope_token_{port_of(thief.url)}", None)
    with pytest.raises(InvalidStatus), thief.tab():
        pass


def test_a_visitors_cookies_are_worth_nothing_to_another_user(site):
    first = Visitor(site.nobody, site.token)
    with first.tab() as tab:
        tab.upload({"server.log": failure("Kestrel")})
    with with_cookies_of(first, site.stranger, site.token).tab() as tab:
        assert "Kestrel" not in tab.open()
    with with_cookies_of(first, site.nobody, site.token).tab() as tab:
        assert "Kestrel" in tab.open()


def test_only_the_owner_resumes_the_owners_session(site):
    owner = Visitor(site.owner)
    thief = with_cookies_of(owner, site.stranger, site.token)

    def assert_not_resumed(session):
        with thief.tab(resume=session) as other:
            assert SECRET not in other.open()
            assert other.session != session

    with owner.tab() as own:
        own.submit(own.path_form(site.private))
        assert_not_resumed(own.session)
        assert SECRET in own.open()
    assert_not_resumed(own.session)
    with owner.tab(resume=own.session) as again:
        assert SECRET in again.open()
        assert again.session == own.session


def test_visitors_do_not_push_out_the_owners_sources(site):
    owner = Visitor(site.owner)
    with owner.tab() as own:
        own.submit(own.path_form(site.private))
    for _ in range(MAX_BROWSERS + 1):
        with Visitor(site.stranger, site.token).tab() as tab:
            tab.open("compare")
    with owner.tab() as reloaded:
        assert SECRET in reloaded.open()


@pytest.mark.parametrize(
    "header", ["Host", "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"]
)
def test_whoever_comes_through_roots_proxy_is_a_visitor(site, header):
    headers = {header: "proxy.example"}
    assert status(port_of(site.root), **headers) == 403
    assert status(port_of(site.root), "/_stcore/stream", **SOCKET, **headers) == 403
    reply = requests.get(f"{site.root}/?token={site.token}", headers=headers, allow_redirects=False, timeout=20)
    cookie = reply.headers["set-cookie"].partition(";")[0]
    assert status(port_of(site.root), Cookie=cookie, **headers) == 200
    if header != "Host":  # The socket's client writes that one itself.
        visitor = Visitor(site.root)
        visitor.http.cookies.set(*cookie.split("="))
        with visitor.tab(headers=headers) as tab:
            assert "Read the path" not in buttons(tab)


def test_another_user_in_a_browser(site, page):
    assert page.goto(site.stranger).status == 401
    expect(page.locator("body")).to_contain_text("needs a token")
    visit(page, f"{site.stranger}/share?sample=starved-cache&token={site.token}")
    page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth > 0")
    expect(add(page, "Path")).to_contain_text("You came in with the token")


def test_a_found_server_is_offered_to_the_owner_alone(stack, gpus, tmp_path):
    model = write(tmp_path / "model", {"config.json": model_config()})
    mock = stack.enter_context(servers.serve("vllm", model=str(model)))
    process = stack.enter_context(stand_in.vllm(tmp_path, model, mock=mock))
    env = Scenario(gpus, tmp_path, FakeGpu({process.workers[0]: 76_000}, total=81_559)).env
    live = stack.enter_context(dashboard.serve(tmp_path, "--timeout", 20, env=env))
    stranger = stack.enter_context(users.tunnel(users.STRANGER, live.port))
    with Visitor(live.url).tab() as own, Visitor(stranger, live.token).tab() as other:
        own.open("gpus")
        press = {"id": own.find("button", "Watch this server").id, "trigger_value": True}
        assert "Watch this server" not in other.open("gpus") + other.open("gpus", widgets=[press])
        assert "pid://" not in other.open("gpus")
    assert not mock.calls


def test_where_the_system_does_not_tell_the_browser_is_given_the_token_in_a_private_file(browser, tmp_path):
    """The dashboard's Python asks for a kind of socket that no kernel has, as if sock_diag were missing."""
    hooks = write(tmp_path / "hooks", {"sitecustomize.py": "import socket\nsocket.AF_NETLINK = 250\n"})
    program = write(tmp_path, {"browser": '#!/bin/sh\necho "$1" > opening && mv opening opened\n'}) / "browser"
    program.chmod(0o755)
    env = {"BROWSER": str(program), "PYTHONPATH": f"{hooks}:{ROOT}", "TMPDIR": str(tmp_path)}

    def command(port):
        return [*dashboard.SERVESCOPE, "--port", port]

    with dashboard.serve(tmp_path, command=command, env=env) as running, browser.new_context() as context:
        assert status(running.port) == 401
        assert re.search(r"Servescope is at \S+token=.*\n.*does not tell which user", running.log.read_text())
        end = time.monotonic() + 60
        while not (tmp_path / "opened").exists():
            assert time.monotonic() < end
            time.sleep(0.05)
        opened = (tmp_path / "opened").read_text().strip()
        (folder,) = tmp_path.glob("servescope-*")
        assert running.token not in opened and opened.startswith(folder.as_uri())
        assert folder.stat().st_mode & 0o777 == 0o700
        page = visit(context.new_page(), opened)
        assert page.url == f"{running.url}/"
        expect(add(page, "Path")).to_contain_text("You came in with the token")
    assert not folder.exists()
