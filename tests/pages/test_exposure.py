"""What a dashboard with a token lets a visitor reach: directly, through a tunnel and behind nginx."""

import http.client
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
import requests
import trustme
from playwright.sync_api import expect

from app import PAGES
from tests.helpers import run, write
from tests.pages.test_pages import go
from tests.pages.test_sharing import download
from tests.pages.test_starting import SOCKET, status
from tests.rigs import ROOT, dashboard, free_port, proxies, servers
from tests.rigs.dashboard import settle, visit
from tests.rigs.visitor import Visitor
from tests.share.helpers import unmasked

pytestmark = pytest.mark.rig

STREAMLIT = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py"]
PATHS = ["" if script == "diagnosis" else script for script, *_ in PAGES]
SECRET = "never-handed-over"
KEY = "key-for-one-server"
MODEL = {"model_type": "llama", "num_hidden_layers": 77, "num_attention_heads": 8, "hidden_size": 512}

# The dashboard's own Python reports each file that it opens, address that it contacts and program that it starts.
AUDIT = """
import os, sys
trail = os.open(os.environ["AUDIT_TRAIL"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
EVENTS = {"open", "os.listdir", "os.scandir", "socket.connect", "socket.getaddrinfo", "subprocess.Popen"}
def note(event, arguments):
    if event in EVENTS:
        what = arguments[1] if event == "socket.connect" else arguments[0]
        os.write(trail, f"{event} {what}\\n".encode(errors="replace"))
sys.addaudithook(note)
"""


def start(way, folder, *arguments, base=None, env=None):
    def streamlit(port):
        return [*STREAMLIT, "--server.port", port, *(["--server.baseUrlPath", base] if base else []), "--"]

    if way == "streamlit":
        return dashboard.serve(folder, *arguments, "--require-token", command=streamlit, env=env)
    return dashboard.serve(folder, *arguments, *(["--base-path", base] if base else ["--require-token"]), env=env)


def failure(word):
    """The word is a model's name, so an export keeps it only if it is a conventional one, such as Grafana."""
    return f"E0102 03:04:05.000000 1 model_lifecycle.cc:641] failed to load '{word}' version 1: Internal: no\n".encode()


@pytest.fixture(scope="module", params=["ui", "streamlit"])
def site(request, tmp_path_factory):
    """It was given three servers and a Prometheus. `private` and `bystander` are there too, but were not given."""
    folder = tmp_path_factory.mktemp("exposed")
    files = {"config.json": json.dumps(MODEL | {"_name_or_path": SECRET}), "server.log": failure(SECRET)}
    private, trail = write(folder / "private", files), folder / "trail"
    hooks = write(folder / "hooks", {"sitecustomize.py": AUDIT})
    for name in ("docker", "kubectl"):  # so that the real ones cannot be run
        (hooks / name).symlink_to(shutil.which("false"))
    with (
        servers.serve("vllm") as keyed,
        servers.serve("vllm") as other,
        servers.serve("vllm") as moved,
        servers.serve("vllm") as prometheus,
        servers.serve("vllm") as bystander,
    ):
        keyed.required = ("authorization", f"Bearer {KEY}")
        for mock in (moved, prometheus):
            mock.overrides["*"] = lambda handler: handler.reply(307, Location=bystander.url + handler.path)
        env = {
            "PYTHONPATH": f"{hooks}:{ROOT}",
            "AUDIT_TRAIL": str(trail),
            "HF_ENDPOINT": bystander.url,
            "PATH": f"{hooks}:{os.environ['PATH']}",
            f"SERVESCOPE_TOKEN_127_0_0_1_{keyed.address().port}": KEY,
        }
        given = (keyed.url, other.url, moved.url, "--prometheus", prometheus.url)
        with start(request.param, folder, *given, env=env) as running:
            mocks = {"keyed": keyed, "other": other, "moved": moved, "prometheus": prometheus, "bystander": bystander}
            yield SimpleNamespace(**vars(running), **mocks, token=running.token, private=private, trail=trail)
    assert "Traceback" not in running.log.read_text()


def assert_kept_to_itself(site):
    trail = site.trail.read_text().splitlines()
    given = {mock.address().port for mock in (site.keyed, site.other, site.moved, site.prometheus)}
    assert {line for line in trail if line.startswith("socket.connect")} <= {
        f"socket.connect ('127.0.0.1', {port})" for port in given
    }
    assert {line for line in trail if "getaddrinfo" in line} <= {"socket.getaddrinfo 127.0.0.1"}
    assert any(line.endswith("style.css") for line in trail)
    reached = rf"\bprivate(/\w+\.\w+)?$|/proc/{site.process.pid}/cmdline|Popen.*/hooks/|Popen (docker|kubectl)"
    assert [line for line in trail if re.search(reached, line)] == []
    assert not site.bystander.calls


def test_nothing_answers_without_the_token(site):
    visitor = Visitor(site.url, site.token)
    with visitor.tab() as tab:
        tab.open("share", "sample=starved-cache")
        media = [tab.all("imgs")[0].imgs[0].url, tab.download_path("Snapshot")]
        script = re.search(r'src="\.(/static/[^"]+)', visitor.http.get(site.url).text)[1]
        paths = [*(f"/{path}" for path in PATHS), "/kv?sample=starved-cache", script, *media]
        paths += [f"/_stcore/{name}" for name in ("health", "metrics", "host-config")]
        assert {visitor.http.get(site.url + path).status_code for path in paths} == {200}
        paths += [f"/_stcore/upload_file/{tab.session}/1", "/app/static/x", "/component/x", "/?token=", "/?token=%FF"]
        for method in ("GET", "HEAD", "OPTIONS", "POST", "PUT", "DELETE"):
            for path in paths:
                connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=20)
                connection.request(method, path)
                assert connection.getresponse().status == 401, (method, path)
                connection.close()
    name = next(each.name for each in visitor.http.cookies if each.value == site.token)
    for value, origin, expected in [
        (site.token, site.url, 101),
        (site.token, site.bystander.url, 403),
        (site.token[:-1], site.url, 403),
        ("", site.url, 403),
    ]:
        assert status(site.port, "/_stcore/stream", Cookie=f"{name}={value}", Origin=origin, **SOCKET) == expected


def test_the_token_leaves_the_address_and_is_printed_once(site):
    visitor = Visitor(site.url, site.token)
    reply = visitor.http.get(f"{site.url}/kv?sample=starved-cache&token={site.token}")
    assert (reply.status_code, reply.url) == (200, f"{site.url}/kv?sample=starved-cache")
    assert status(site.port, f"/_stcore/stream?token={site.token}", **SOCKET) == 403
    with visitor.tab() as tab:
        assert site.token not in tab.open("share") + tab.download("Snapshot").text
    written = [path for path in site.log.parent.rglob("*") if path.is_file()]
    assert {path: n for path in written if (n := path.read_bytes().count(site.token.encode()))} == {site.log: 1}


def test_an_address_names_no_file_and_no_server(site):
    visitor, config = Visitor(site.url, site.token), site.private / "config.json"
    cookies = "; ".join(f"{each.name}={each.value}" for each in visitor.http.cookies)
    for route in ("", "/static", "/media", "/app/static", "/component", "/_stcore/bidi-components"):
        for up in ("/..", "/%2e%2e"):
            assert status(site.port, f"{route}{up * 12}{config}", Cookie=cookies) in (400, 403, 404)
    names = ("model", "beside", "sample", "gpu", "server", "host", "rule", "source", "then", "at")
    with visitor.tab() as tab:
        for value in (config, "../../../private", "private", *schemes(site)):
            for page, more in (("kv", {}), ("kv", {"model": "Qwen3-8B", "view": "share"}), ("compare", {})):
                assert SECRET not in tab.open(page, urlencode(dict.fromkeys(names, value) | more))
        tab.open("servers", urlencode({"job": "vllm", "instance": site.bystander.address().location}))
    assert site.prometheus.calls
    assert_kept_to_itself(site)


def schemes(site):
    return site.bystander.url, "hf://org/name", f"pid://{site.process.pid}", "docker://name", "k8s://space/pod"


def test_an_address_does_not_load_a_model_from_disk(tmp_path):
    """With no source open, which is when the pages read `model`."""
    write(tmp_path, {"Qwen3-8B/config.json": json.dumps(MODEL), "own/config.json": json.dumps(MODEL)})
    with servers.serve("vllm") as hub, start("ui", tmp_path, env={"HF_ENDPOINT": hub.url}) as running:
        with Visitor(running.url, running.token).tab() as tab:
            for name in (tmp_path / "own", "own/config.json", "../own", "hf://org/name", hub.url):
                assert "Unknown model" in tab.open("kv", urlencode({"model": name}))
            for name in ("Qwen3-8B", tmp_path / "Qwen3-8B", "hf://Qwen/Qwen3-8B"):
                shown = tab.open("kv", urlencode({"model": name}))
                assert "36 layers" in shown and "77 layers" not in shown
        assert not hub.calls


def test_no_field_takes_a_path_or_a_server(site):
    with Visitor(site.url, site.token).tab() as tab:
        tab.open_dialog()
    shown = [button.label for button in tab.all("button")]
    assert "Read the text" in shown and "Read the path" not in shown and "Watch the server" not in shown


def test_what_an_upload_names_is_not_opened(site):
    private, port = site.private, site.bystander.address().port
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        for name, kind in (("soft.log", tarfile.SYMTYPE), ("hard.log", tarfile.LNKTYPE)):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(private / "server.log")
            archive.addfile(link)
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name in ("../private/server.log", str(private / "server.log")):
            archive.writestr(name, failure("Zipped"))
    script = f"source {private}/server.log\nvllm serve {private} --config {private}/config.json --port {port}\n"
    parameter = f'parameters {{ key: "gpt_model_path" value {{ string_value: "{private}" }} }}'
    files = {
        "serve.sh": script + f"tritonserver --model-repository {private}\n",
        "config.pbtxt": f'name: "llm" backend: "tensorrtllm" {parameter}',
        "config.json": json.dumps(MODEL | {"_name_or_path": str(private)}),
        "model.safetensors.index.json": json.dumps({"weight_map": {"w": str(private / "config.json")}}),
        "compose.yaml": f"services:\n  llm:\n    image: vllm/vllm-openai\n    env_file: {private}/server.log\n",
        "sources.txt": "\n".join([str(private), *schemes(site)]),
        "links.tar": tar.getvalue(),
        "names.zip": zipped.getvalue(),
    }
    snapshot = unmasked({"serve.sh": "vllm serve MODEL", "server.log": failure("Kept")}).text()
    snapshot = snapshot.replace("server.log", str(private / "server.log")).replace("MODEL", str(private))
    for own, label, sign in [
        (files | {"private/server.log": failure("Named")}, "Drop logs", "Zipped"),
        ({f"private/../{name}": data for name, data in files.items()}, "Upload a folder", "serve.sh"),
        ({"snapshot.json": snapshot}, "Drop logs", "Kept"),
    ]:
        with Visitor(site.url, site.token).tab() as tab:
            tab.upload(own, label)
            shown = "".join(tab.open(path) for path in PATHS)
            tab.open("share")
            shown += tab.download("Snapshot").text
        assert sign in shown and SECRET not in shown
    assert_kept_to_itself(site)


def test_visitors_see_nothing_of_each_other(site):
    first, second, third = (Visitor(site.url, site.token) for _ in range(3))
    with first.tab() as one, second.tab() as two, third.tab() as three:
        one.upload({"server.log": failure("Grafana")})
        two.upload({"server.log": failure("Postgres")})
        for path in PATHS:
            for query in ("", "mask=1"):
                shown = [tab.open(path, query) for tab in (one, two, three)]
                assert "Postgres" not in shown[0] + shown[2] and "Grafana" not in shown[1] + shown[2]
        for tab, own, others in ((one, "Grafana", "Postgres"), (two, "Postgres", "Grafana")):
            tab.open("share")
            reply = tab.download("Text")
            assert own in reply.text and others not in reply.text
            assert reply.headers["Cache-Control"] == "no-store"
        listed = third.http.get(f"{site.url}/_stcore/metrics").text
        assert one.session not in listed and re.search(r"media/(\w+)", one.download_path("Text"))[1] not in listed

        # Of a sample, the two have the very same view.
        one.open("share", "sample=starved-cache")
        assert "masked-word" in one.type("More words", "blocks, Merlin")
        for page, query in (("share", "sample=starved-cache"), ("kv", "sample=starved-cache&mask=1")):
            assert "masked-word" in one.open(page, query)
            assert not re.search("masked-word|Merlin", two.open(page, query))
    with first.tab() as reloaded:
        assert "Grafana" in reloaded.open()


def test_credentials_go_to_their_own_server_and_follow_no_redirect(site):
    with Visitor(site.url, site.token).tab() as tab:
        deadline = time.monotonic() + 60
        while "GET /metrics" not in site.keyed.calls or not site.other.calls or not site.moved.calls:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        shown = "".join(tab.open(path) for path in ("", "servers", "fleet", "share"))
    assert f"socket.connect ('127.0.0.1', {site.keyed.address().port})" in site.trail.read_text()
    assert "redirects are not followed" in shown and KEY not in shown + site.log.read_text()
    assert {headers.get("authorization") for headers in site.keyed.headers} == {f"Bearer {KEY}"}
    assert not re.search(f"{KEY}|{site.token}", str([site.other.headers, site.moved.headers, site.prometheus.headers]))
    assert_kept_to_itself(site)


def test_through_a_tunnel_on_another_port(site):
    with proxies.tunnel(site.port) as near, proxies.tunnel(site.port) as beside:
        visitor = Visitor(near, site.token)
        with visitor.tab() as tab:
            tab.upload({"server.log": failure("Grafana")})
            tab.open("share")
            assert "Grafana" in tab.download("Text").text
        # The second tunnel might lead to another machine's port 8501, whose cookies must not replace these.
        before = set(visitor.http.cookies.keys())
        Visitor(beside, site.token, visitor.http)
        assert len(set(visitor.http.cookies.keys()) - before) == 2


def test_with_no_token_a_tunnel_is_answered_and_a_proxy_is_not(url):
    port = int(url.rpartition(":")[2])
    with proxies.tunnel(port) as near, Visitor(near).tab() as tab:
        assert "640 blocks" in tab.open("kv", "sample=starved-cache")
    assert status(port, **{"X-Forwarded-For": "127.0.0.1"}) == 403


@pytest.fixture(scope="module", params=["ui", "streamlit"])
def proxied(request, tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("proxied"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    with (
        servers.serve("vllm") as first,
        servers.serve("sglang") as second,
        start(request.param, folder, first.url, second.url, base="/servescope") as running,
        proxies.nginx(folder, running.port, authority) as (plain, secure),
    ):
        yield SimpleNamespace(plain=plain, secure=secure, token=running.token, folder=folder, log=running.log)
    assert "Traceback" not in running.log.read_text()


@pytest.mark.parametrize("path", ["", "/", "/kv", "/kv/"])
def test_behind_nginx_the_token_becomes_a_cookie_for_the_sub_path_alone(proxied, path):
    for origin in (proxied.plain, proxied.secure):
        with requests.Session() as http:
            http.trust_env, http.verify = False, str(proxied.folder / "authority.pem")
            address = f"{origin}/servescope{path}?sample=starved-cache"
            assert http.get(address).status_code == 401
            reply = http.get(f"{address}&token={proxied.token}", headers={"Accept": "text/html"})
            assert reply.status_code == 200
            assert reply.url.replace("/?", "?") == address.replace("/?", "?")
            own = [(each.path, each.secure) for each in http.cookies if each.name.startswith("servescope")]
            assert own == [("/servescope", origin == proxied.secure)] * 2
            assert "servescope_" not in http.get(f"{origin}/other").text
    logs = [log.read_text() for log in proxied.folder.glob("nginx-*.log")]
    assert len(logs) == 2 and proxied.token not in str(logs)
    assert f"/servescope/?token={proxied.token}" in proxied.log.read_text()


def test_behind_nginx_in_a_browser(proxied, fresh_page):
    page = fresh_page
    base, missing = f"{proxied.plain}/servescope", []
    page.on("response", lambda reply: reply.status >= 400 and missing.append(reply.url))
    visit(page, f"{base}?token={proxied.token}")
    assert proxied.token not in page.url
    page.get_by_role("button", name="Add sources").click()
    page.get_by_role("tab", name="Files").click()
    larger_than_nginx_allows_by_default = b"INFO nothing to see here\n" * 60_000 + failure("Grafana")
    file = {"name": "server.log", "mimeType": "text/plain", "buffer": larger_than_nginx_allows_by_default}
    page.get_by_role("tabpanel", name="Files").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stMain")).to_contain_text("Grafana")
    go(settle(page), "Share")
    assert b"Grafana" in download(page, "Text")[1]
    page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth > 0")

    visit(page, f"{base}/servers").locator("a.tile[href$='server=1']").click()
    page.wait_for_url(f"{base}/servers?server=1")
    expect(settle(page).locator("a.tile.chosen")).to_have_attribute("href", "/servescope/servers?server=1")
    expect(visit(page, base).get_by_test_id("stMain")).to_contain_text("Grafana")
    # On a deep link, Streamlit tries that page's own path as the base too.
    assert [url for url in missing if "/servers/_stcore/" not in url] == []


@pytest.mark.parametrize("path", ["../up", "a b", "a;b", "a//b", "{x}"])
def test_a_bad_base_path_is_one_message(path):
    done = run("ui", "--base-path", path)
    assert (done.returncode, done.stderr.count("\n"), "--base-path" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize("flag", ["--require-tokn", "--base-path=/x"])
def test_streamlit_run_does_not_start_with_a_flag_that_it_would_ignore(flag):
    command = [*STREAMLIT, "--server.port", str(free_port()), "--", flag]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert (done.returncode, "Traceback" in done.stderr, "servescope: " in done.stderr) == (2, False, True)
