"""A picture, a download or an upload is for the browser that it was made for, and for no other."""

import sys

import pytest

from tests.helpers import write
from tests.pages.test_exposure import failure
from tests.rigs import ROOT, dashboard
from tests.rigs.visitor import Visitor

pytestmark = pytest.mark.rig

PLAIN_APP = """
import streamlit as st
from starlette.middleware import Middleware
from pages.state.access import Guard

def main():
    st.download_button("Patch", st.query_params["text"], "fix.patch")
    st.text(st.query_params.get("shown"))

app = st.App(main, middleware=[Middleware(Guard)])
"""


@pytest.fixture(scope="module", params=["", "/media"], ids=["owner", "visitors-under-a-path"])
def site(request, tmp_path_factory):
    flags = ("--base-path", request.param) if request.param else ()
    with dashboard.serve(tmp_path_factory.mktemp("grants"), *flags) as running:
        yield lambda: Visitor(running.url + request.param, running.token)
    assert "Traceback" not in running.log.read_text()


def fetch(visitor, path, method="GET"):
    return visitor.http.request(method, visitor.url + path)


def test_a_download_and_a_picture_are_fetched_only_by_their_maker(site):
    maker, other = site(), site()
    with maker.tab() as own, other.tab() as theirs:
        own.upload({"server.log": failure("Grafana")})
        own.open("share")
        theirs.open("share", "sample=starved-cache")
        for path in (own.all("imgs")[0].imgs[0].url, own.download_path("Text")):
            bare = path.rpartition(".")[0]
            spellings = (path, bare, f"{bare}.txt", f"{path}?x=1", f"{path}/", path.replace("/media/", "/%6dedia/"))
            for method in ("GET", "HEAD"):
                assert {fetch(other, each, method).status_code for each in spellings} == {404}
                assert fetch(maker, path, method).status_code == 200


def test_two_who_share_the_same_sample_both_get_their_files(site):
    first, second = site(), site()
    with first.tab() as one, second.tab() as two:
        for tab in (one, two):
            tab.open("share", "sample=starved-cache")
        own, theirs = ([tab.all("imgs")[0].imgs[0].url, tab.download_path("Text")] for tab in (one, two))
        assert {fetch(first, path).status_code for path in own} == {200}
        assert {fetch(second, path).status_code for path in theirs} == {200}


def test_another_browsers_download_button_cannot_be_pressed(site):
    with site().tab() as own, site().tab() as theirs:
        own.upload({"server.log": failure("Grafana")})
        own.open("share")
        theirs.open()
        answer = theirs.press_download(own.find("download_button", "Text"))
        assert answer.error_msg and not answer.deferred_file.url
        assert "Grafana" in own.download("Text").text


def test_an_upload_is_written_and_deleted_only_by_its_own_browser(site):
    maker, other = site(), site()
    with maker.tab() as own:
        own.open()
        (place,) = own.upload_places(["server.log"])
        for visitor, expected in ((other, 404), (maker, 204)):
            headers = {"X-Xsrftoken": visitor.http.cookies["_streamlit_xsrf"]}
            put = visitor.http.put(visitor.url + place.upload_url, files={"file": ("a", b"a")}, headers=headers)
            deleted = visitor.http.delete(visitor.url + place.delete_url, headers=headers)
            assert (put.status_code, deleted.status_code) == (expected, expected)


def test_a_plain_download_is_for_those_who_made_the_same_content(tmp_path):
    """Having its address shown as text is not enough."""
    script = write(tmp_path, {"plain.py": PLAIN_APP}) / "plain.py"

    def command(port):
        options = ["--server.address=127.0.0.1", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
        return [sys.executable, "-m", "streamlit", "run", script, "--server.port", port, *options]

    with dashboard.serve(tmp_path, command=command, env={"PYTHONPATH": str(ROOT)}) as running:
        maker, other = Visitor(running.url), Visitor(running.url)
        with maker.tab() as own, other.tab() as theirs:
            own.open(query="text=Grafana")
            path = own.find("download_button", "Patch").url
            assert path in theirs.open(query=f"text=Postgres&shown={path}")
            assert (fetch(maker, path).text, fetch(other, path).status_code) == ("Grafana", 404)
            theirs.open(query="text=Grafana")
            assert theirs.find("download_button", "Patch").url == path
            assert fetch(other, path).text == fetch(maker, path).text == "Grafana"
