import pytest

from tests.rigs import dashboard


@pytest.fixture(scope="package")
def browser():
    with dashboard.chromium() as running:
        yield running


@pytest.fixture(scope="package")
def url(browser, tmp_path_factory):
    with dashboard.serve(tmp_path_factory.mktemp("dashboard")) as running:
        yield running.url
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page asks any other host for anything."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    outside = []
    context.route(
        lambda url: not url.startswith("http://127.0.0.1:"), lambda r: (outside.append(r.request.url), r.abort())
    )
    yield context.new_page()
    context.close()
    assert not outside
