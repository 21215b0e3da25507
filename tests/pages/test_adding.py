"""Adding a source never drops another in silence."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from inspectors.sources.inputs import Inputs
from pages.state import workspace as workspace_module
from pages.state.uploads import add_files, add_folders
from pages.state.workspace import Workspace, entry_for
from tests.helpers import write
from tests.pages.test_exposure import failure
from tests.pages.test_pages import add
from tests.rigs.dashboard import settle, visit

LAUNCH = b"vllm serve Qwen/Qwen3-8B --max-model-len 4096\n"


@pytest.fixture
def workspace():
    return Workspace([])


def name(workspace, source, metrics=None):
    workspace.add(entry_for(str(source), metrics, workspace.entries))


def labels(workspace):
    return [entry.label for entry in workspace.entries]


def source_names(workspace):
    return [source.name for source in sum((entry.inputs for entry in workspace.entries), Inputs()).sources]


def test_two_uploaded_folders_of_one_name_are_both_diagnosed(page, url, tmp_path):
    visit(page, url)
    for count, word in enumerate(("Kestrel", "Osprey"), 1):
        folder = write(tmp_path / word / "deployment", {"logs/server.log": failure(word)})
        add(page, "Folder").locator("input[type=file]").set_input_files(folder)
        expect(page.locator(".entry")).to_have_count(count)
        settle(page)
    for text in ("Kestrel", "Osprey", "deployment/logs/server.log", "deployment (2)/logs/server.log"):
        expect(page.get_by_test_id("stMain")).to_contain_text(text)


def test_a_launch_file_that_replaces_another_says_so(page, url):
    visit(page, url)
    for content in (LAUNCH, LAUNCH.replace(b"4096", b"8192")):
        expect(page.get_by_test_id("stToast")).to_have_count(0)
        file = {"name": "serve.sh", "mimeType": "text/plain", "buffer": content}
        add(page, "Files").locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
    expect(page.get_by_test_id("stToast")).to_contain_text("replaced the earlier one")
    expect(page.locator(".entry")).to_have_count(1)


def test_folders_in_one_upload_are_kept_apart(workspace):
    add_folders(workspace, [(f"{folder}/server.log", failure(folder)) for folder in ("a", "b", "a")])
    assert labels(workspace) == ["a", "b", "a (2)"]
    assert source_names(workspace) == ["a/server.log", "b/server.log", "a (2)/server.log"]


@pytest.mark.parametrize("named", ["model", "model/server.log"])
def test_an_uploaded_folder_keeps_a_path_of_its_name(workspace, tmp_path, named):
    name(workspace, write(tmp_path, {"model/server.log": failure("Kestrel")}) / named)
    add_folders(workspace, [("model/server.log", failure("Osprey"))])
    assert source_names(workspace) == ["model/server.log", "model (2)/server.log"]


@pytest.mark.parametrize("first", ["a/model", "a/model/server.log"])
@pytest.mark.parametrize("second", ["b/model", "b/model/server.log"])
def test_two_paths_never_give_two_files_one_name(workspace, tmp_path, first, second):
    write(tmp_path, {"a/model/server.log": failure("Kestrel"), "b/model/server.log": failure("Osprey")})
    for path in (first, second):
        name(workspace, tmp_path / path)
    assert source_names(workspace) == ["model/server.log", str(tmp_path / "b/model/server.log")]


def test_a_file_has_one_name_alone_and_in_its_folder(workspace, tmp_path):
    write(tmp_path, {"model/server.log": failure("Kestrel")})
    for path in ("model", "model/server.log"):
        name(workspace, tmp_path / path)
    assert set(source_names(workspace)) == {"model/server.log"}


def test_a_missing_path_keeps_an_upload_of_its_name(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_files(workspace, [("server.log", failure("Kestrel"))], replace_launch=True)
    name(workspace, "server.log")
    assert [entry.is_usable for entry in workspace.entries] == [True, False]


def test_a_path_that_is_named_again_is_there_once(workspace, tmp_path):
    for _ in range(2):
        name(workspace, tmp_path / "model")
    assert [entry.is_usable for entry in workspace.entries] == [False]
    write(tmp_path, {"model/server.log": failure("Kestrel")})
    for _ in range(2):
        name(workspace, tmp_path / "model")
    assert source_names(workspace) == ["model/server.log"]


def test_a_reading_that_fails_keeps_the_one_that_worked(workspace, monkeypatch):
    """A container's log may be all that is left of it."""
    readings = [workspace_module.failed("docker://llm", "no such container")] * 2
    readings.append(add_files(Workspace([]), [("log", failure("Kestrel"))], replace_launch=False)[0][0].inputs)
    monkeypatch.setattr(workspace_module, "read_named", lambda source, *timeouts: readings.pop())
    for _ in range(3):
        name(workspace, "docker://llm")
    assert [entry.is_usable for entry in workspace.entries] == [True, False]


def test_a_mistyped_metrics_page_keeps_the_server(workspace):
    name(workspace, "http://127.0.0.1:8000")
    name(workspace, "http://127.0.0.1:8000", metrics="grpc://127.0.0.1:8002")
    assert len(workspace.addresses) == 1
    name(workspace, "http://127.0.0.1:8000", metrics="127.0.0.1:8002")
    assert [entry.address.metrics for entry in workspace.entries] == ["http://127.0.0.1:8002/metrics"]


def test_a_launch_file_replaces_only_an_earlier_launch_file(workspace):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("serve.sh", LAUNCH)
    add_folders(workspace, [("serve/serve.sh", LAUNCH)])
    files = [("serve", LAUNCH), ("all.zip", packed.getvalue()), ("all.zip", packed.getvalue()), ("run.sh", LAUNCH)]
    assert not add_files(workspace, files, replace_launch=True)[1]
    assert not add_files(workspace, [("all.zip", packed.getvalue())], replace_launch=True)[1]
    assert not add_files(workspace, [("run.sh", LAUNCH)], replace_launch=False)[1]
    assert add_files(workspace, [("run.sh", LAUNCH)] * 2, replace_launch=True)[1]
    assert sorted(labels(workspace)) == [
        *("all.zip", "all.zip (2)", "all.zip (3)", "run.sh", "run.sh (2)", "run.sh (3)", "serve", "serve (2)")
    ]
