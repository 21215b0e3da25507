"""The dashboard in Chromium, through `ssh -L` from another port."""

import pytest
from playwright.sync_api import expect

from tests.pages.test_pages import add, go
from tests.pages.test_sharing import download
from tests.pages.test_starting import status
from tests.rigs import dashboard, ssh
from tests.rigs.dashboard import settle, visit

FAILURE = b"E0102 03:04:05.000000 1 model_lifecycle.cc:641] failed to load 'Grafana' version 1: Internal: no\n"


def use(page, base, token):
    """A deep link, an upload longer than an SSH window, a download and a picture. Gives what was refused."""
    refused = []
    page.on("response", lambda reply: reply.status >= 400 and refused.append(reply.url))
    page.on("request", lambda request: request.url.startswith((base, "blob:")) or refused.append(request.url))
    visit(page, f"{base}/kv?model=Qwen3-8B&runtime=vllm&gpu=L40S" + (f"&token={token}" if token else ""))
    expect(page.get_by_test_id("stMain")).to_contain_text("Qwen3-8B")
    assert page.url.startswith(f"{base}/kv?") and "token" not in page.url
    file = {"name": "server.log", "mimeType": "text/plain", "buffer": b"INFO nothing to see\n" * 120_000 + FAILURE}
    add(visit(page, base), "Files").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stMain")).to_contain_text("Grafana")
    assert b"Grafana" in download(go(settle(page), "Share"), "Text")[1]
    page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth > 0")
    # On a deep link, Streamlit tries that page's own path as the base too.
    return [url for url in refused if "/kv/_stcore/" not in url]


@pytest.mark.filterwarnings("ignore:DSA is deprecated")  # as asyncssh loads
@pytest.mark.parametrize("flags", [(), ("--require-token",)], ids=["open", "token"])
def test_through_openssh(browser, tmp_path, flags):
    with (
        dashboard.serve(tmp_path, *flags) as running,
        ssh.tunnel(tmp_path, running.port) as near,
        browser.new_context() as context,
    ):
        token = running.token if flags else None
        assert status(near) == (401 if flags else 200)
        page = context.new_page()
        assert use(page, f"http://localhost:{near}", token) == []
        expect(add(page, "Path")).to_contain_text("You came in with the token" if flags else "Read the path")
    assert "Traceback" not in running.log.read_text()
