"""A patch applies with both tools, in the folder that comes with it."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspectors
from inspectors.patches.editing import LineChange, changed_lines
from inspectors.patches.unified_diff import unified_diff
from inspectors.reports.building import build_report
from inspectors.share.capture import capture
from inspectors.share.redaction.redactor import Redactor
from inspectors.sources.files import read_path
from inspectors.sources.inputs import Gathered
from inspectors.sources.streams import read_bytes
from tests.helpers import report_of, run, run_json, write
from tests.patches.helpers import BAD_LAUNCH, TOOLS, apply

SCRIPT = f"#!/bin/sh\n\n{BAD_LAUNCH}echo done\n"
TEXTS = {
    "plain": SCRIPT,
    "crlf": SCRIPT.replace("\n", "\r\n"),
    "no final newline": BAD_LAUNCH.strip(),
    "no final newline in the context": SCRIPT.strip(),
    "byte-order mark": "\ufeff" + SCRIPT,
}
NAMES = ["go.sh", "a/b/go.sh", "my dir/go now.sh", "développé/启动.sh", 'say "hi"\\.sh', "-n.sh", "a\u00a0b.sh"]

tools = pytest.mark.parametrize("tool", TOOLS)


@tools
@pytest.mark.parametrize(("name", "text"), [(name, "plain") for name in NAMES] + [("a b/go.sh", t) for t in TEXTS])
def test_any_name_and_any_line_ending(tool, name, text, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {name: TEXTS[text]}))
    (finding,) = inspectors.check(".").findings
    assert finding.patch_folder == str(tmp_path)
    apply(tool, finding.patch, tmp_path)
    assert Path(name).read_bytes() == TEXTS[text].replace(" 90", " 0.9").encode()


@tools
@pytest.mark.parametrize(
    ("given_as", "folder"),
    [
        ("./sub/go.sh", "here"),
        ("sub/../sub/go.sh", "here"),
        ("../here/sub", "here"),
        ("{root}/here/sub/go.sh", "here"),
        ("inner-link.sh", "here"),
        ("../there/go.sh", "there"),
        ("{root}/there", "there"),
        ("outer-link/go.sh", "there"),
    ],
)
def test_the_folder_is_the_working_one_wherever_that_can_serve(tool, given_as, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"here/sub/go.sh": SCRIPT, "there/go.sh": SCRIPT}) / "here")
    Path("inner-link.sh").symlink_to("sub/go.sh")
    Path("outer-link").symlink_to("../there")
    source = given_as.format(root=tmp_path)
    (finding,) = inspectors.check(source).findings
    assert finding.patch_folder == str(tmp_path / folder)
    apply(tool, finding.patch, finding.patch_folder)
    assert not inspectors.check(source).findings


def test_git_applies_it_in_a_subfolder_of_a_repository(tmp_path, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    monkeypatch.chdir(write(tmp_path, {"deploy/llm/go.sh": SCRIPT}) / "deploy")
    apply("git", inspectors.check("llm").findings[0].patch, ".")
    assert not inspectors.check("llm").findings


@tools
def test_a_short_label_is_a_path_from_the_folder(tool, tmp_path):
    write(tmp_path, {"srv/deploy/go.sh": SCRIPT})
    (finding,) = build_report(read_path(tmp_path / "srv/deploy", "deploy")).findings
    assert (finding.patch_folder, finding.patch.split("\n")[0]) == (str(tmp_path / "srv"), "--- ./deploy/go.sh")
    apply(tool, finding.patch, finding.patch_folder)


@tools
@pytest.mark.parametrize(
    ("name", "saved_as"), [("paste (2)", "paste (2)"), ("/srv/go.sh", "go.sh"), ("../a.sh", "a.sh")]
)
def test_a_text_from_elsewhere_has_no_folder(tool, name, saved_as, tmp_path):
    (finding,) = report_of(files={name: SCRIPT}).findings
    assert finding.patch_folder is None
    apply(tool, finding.patch, write(tmp_path, {saved_as: SCRIPT}))


@tools
@pytest.mark.parametrize("as_json", [True, False])
def test_as_the_command_prints_it(tool, as_json, tmp_path):
    write(tmp_path, {"my dir/go.sh": SCRIPT})
    if as_json:
        (finding,) = run_json("check", "my dir", cwd=tmp_path)[1]["findings"]
        patch, folder = finding["patch"] + "\n", finding["patch_folder"]  # jq -r adds a newline
    else:
        before, _, rest = run("check", "my dir", cwd=tmp_path).stdout.partition("\n--- ")
        patch, folder = "--- " + rest.partition("\n\n")[0] + "\n", before.rpartition(", in ")[2]
    apply(tool, patch, folder)
    assert not inspectors.check(tmp_path).findings


def test_the_terminal_says_when_a_copy_would_lose_characters(tmp_path):
    write(tmp_path, {"unix.sh": SCRIPT, "dos.sh": TEXTS["crlf"]})
    warned = [
        name for name in ("unix.sh", "dos.sh") if "take it from --json" in run("check", name, cwd=tmp_path).stdout
    ]
    assert warned == ["dos.sh"]


@tools
@pytest.mark.parametrize(
    "text",
    [
        f"export HF_TOKEN=sesame42\n{BAD_LAUNCH}echo a\necho b\necho c\necho d\n",
        f"echo a\necho b\necho c\n{BAD_LAUNCH}echo d\nexport HF_TOKEN=sesame42\necho e\n",
        f"export HF_TOKEN=sesame42\n{BAD_LAUNCH}",
        f"login --api-key \\\n  sesame42\necho a\necho b\n{BAD_LAUNCH}echo c\n",
    ],
)
def test_the_context_stops_short_of_a_secret(tool, text, tmp_path):
    (finding,) = report_of(files={"go.sh": text}).findings
    assert "sesame" not in finding.patch
    apply(tool, finding.patch, write(tmp_path, {"go.sh": text}))
    assert (tmp_path / "go.sh").read_text() == text.replace(" 90", " 0.9")


@pytest.mark.parametrize(
    "text", [BAD_LAUNCH.replace("\n", " --api-key sesame42\n"), BAD_LAUNCH + "HF_TOKEN=sesame42\n"]
)
def test_there_is_no_patch_where_git_would_need_the_secret(text):
    (finding,) = report_of(files={"go.sh": text}).findings
    assert finding.patch is None


@st.composite
def changed_files(draw):
    line = st.sampled_from(["a\n", "b\n", "\n", "-- c\n", "d\r\n", "\te \n"])
    lines = draw(st.lists(line, min_size=1, max_size=25))
    starts = sorted(draw(st.sets(st.integers(0, len(lines) // 2), min_size=1, max_size=3)))
    changes = []
    for start in (2 * each for each in starts):
        end = min(start + draw(st.integers(0, 1)), len(lines))
        changes.append(LineChange(start, end, ("new\n",) * draw(st.integers(0 if end > start else 1, 2))))
    return lines, changes, draw(st.sets(st.integers(0, 25), max_size=4))


@tools
@settings(max_examples=150, deadline=None)
@given(changed_files())
def test_any_changes_among_any_secrets(tool, drawn):
    lines, changes, secret = drawn
    lines = [f"sesame {index}\n" if index in secret else line for index, line in enumerate(lines)]
    patch = unified_diff("f", lines, changes, secret)
    if patch is None:
        assert any(index in secret for change in changes for index in range(change.start, change.end + 1))
        return
    assert "sesame" not in patch
    with tempfile.TemporaryDirectory() as folder:
        apply(tool, patch, write(Path(folder), {"f": "".join(lines)}))
        assert Path(folder, "f").read_bytes() == "".join(changed_lines(lines, changes)).encode()


def test_a_snapshot_stores_no_folder_and_offers_no_stored_patch(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "project-kestrel", {"go.sh": SCRIPT}))
    gathered = Gathered(read_path(Path("go.sh")))
    report = build_report(*gathered)
    assert "project-kestrel" in report.findings[0].patch_folder
    text = capture(gathered, report, 1.7e9, Redactor(secrets_only=True)).text()
    assert "project-kestrel" not in text

    snapshot = json.loads(text)
    snapshot["findings"][0]["carried"] = True
    snapshot["findings"][0]["finding"] |= {"patch": "untried", "patch_folder": "/etc"}
    opened = build_report(read_bytes("snapshot.json", json.dumps(snapshot, indent=1).encode()))
    assert opened.findings and not any(each.patch == "untried" or each.patch_folder for each in opened.findings)
