from contextlib import contextmanager

import pytest

from tests.rigs import dashboard

VIEWPORT = {"width": 1280, "height": 800}


@pytest.fixture(scope="package")
def browser():
    """It ends with this folder's tests, since no other event loop can run in the thread that Playwright uses."""
    with dashboard.chromium() as running:
        yield running


@pytest.fixture(scope="package")
def url(tmp_path_factory):
    with dashboard.serve(tmp_path_factory.mktemp("dashboard")) as running:
        yield running.url
        assert "Traceback" not in running.log.read_text()


@contextmanager
def only_loopback(context):
    """Fails the test if a page asks another host for anything."""
    outside = []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            outside.append(request.url)

    context.on("request", note)
    yield
    context.remove_listener("request", note)
    assert not outside


@pytest.fixture(scope="package")
def shared_tab(browser):
    with browser.new_context(viewport=VIEWPORT, reduced_motion="reduce") as context:
        yield context.new_page()


@pytest.fixture
def page(shared_tab):
    """A new visitor, with no cookies. The tab is reused, since a new one takes seconds to compile the scripts."""
    context = shared_tab.context
    with only_loopback(context):
        yield shared_tab
        for other in context.pages[1:]:
            other.close()
        shared_tab.goto("about:blank")
        shared_tab.set_viewport_size(VIEWPORT)
        context.clear_cookies()
        context.clear_permissions()


@pytest.fixture
def fresh_page(browser):
    """For a test that changes the tab for good, as by adding a listener or stopping its clock."""
    with browser.new_context(viewport=VIEWPORT, reduced_motion="reduce") as context, only_loopback(context):
        yield context.new_page()
