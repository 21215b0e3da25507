"""`check` as a step of a pipeline: silenced rules, and GitHub's annotations."""

import json
import shutil
from pathlib import Path

import pytest

import inspectors
from inspectors.cli import main
from inspectors.cli.output import defuse
from tests.helpers import report_of, write
from tests.manual import SAMPLES, launch_files

RULE = "length-above-context"
SOURCES = ("compose.yaml", "Qwen3-32B")
COMPOSE = launch_files()["compose.yaml"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, launch_files()))
    shutil.rmtree("launch")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return tmp_path


@pytest.fixture
def check(capsys):
    return lambda *words: (main(["check", *words]), *capsys.readouterr())


def comment(text):
    Path("compose.yaml").write_text(f"{COMPOSE}{text}\n")


def workflow_commands(output):
    return [line for line in output.splitlines() if line.lstrip().startswith("::") or "##[" in line]


def test_a_flag_silences_a_rule_and_keeps_it_in_sight(check):
    status, out, _ = check(*SOURCES, "--json")
    assert (status, json.loads(out)["findings"][0]["silenced"]) == (1, None)
    words = (*SOURCES, "--ignore", f"{RULE}=we set factor=4", "--fail-on", "warning")
    status, out, _ = check(*words, "--json")
    (finding,) = json.loads(out)["findings"]
    assert (status, json.loads(out)["verdict"]) == (0, "ok")
    assert (finding["rule"], finding["severity"], finding["silenced"]) == (RULE, "info", "we set factor=4")
    out = check(*words)[1]
    assert "This error is silenced: we set factor=4" in out and "apart from 1 silenced finding" in out


def test_other_rules_still_fail_and_come_first():
    Path("compose.yaml").write_text(COMPOSE.replace("    ipc: host\n", ""))
    report = inspectors.check(*SOURCES, ignore={RULE: "known"})
    assert (report.verdict, [each.rule for each in report.findings]) == ("warning", ["shared-memory-too-small", RULE])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--ignore", RULE], "only with a reason"),
        (["--ignore", f"{RULE}= "], "only with a reason"),
        (["--ignore", "length-above-contxt=known"], f"did you mean {RULE}?"),
        (["--ignore", "=known"], "there is no rule ''"),
        (["--format", "github", "--json"], "choose one"),
    ],
)
def test_wrong_usage(check, words, message):
    status, _, err = check(*SOURCES, *words)
    assert status == 2 and message in err


@pytest.mark.parametrize("form", ["# servescope: ignore {} because {}", "  #servescope:ignore {}, because: {}\r"])
def test_a_comment_silences_in_the_file_its_archive_and_its_snapshot(folder, tmp_path_factory, form):
    comment(form.format(RULE, "we patch it, with HF_TOKEN=sesame"))
    archive = shutil.make_archive(tmp_path_factory.mktemp("packed") / "all", "tar", folder)
    assert main(["share", *SOURCES, "-o", "snapshot.json"]) == 0
    for sources, reason in (
        (SOURCES, "we patch it"),
        ([archive], "we patch it"),
        (["snapshot.json"], "masked-comment"),
    ):
        report = inspectors.check(*sources)
        (finding,) = report.findings
        assert report.verdict == "ok" and finding.silenced.startswith(reason)
        assert f"compose.yaml:14: {reason}" in finding.explanation and "sesame" not in repr(finding)


def test_a_comment_covers_only_findings_that_quote_its_file():
    write(Path(), {"other.sh": f"# servescope: ignore {RULE} because it is fine here\nvllm serve a/b\n"})
    assert inspectors.check(*SOURCES, "other.sh").verdict == "error"


def test_a_log_cannot_silence_itself():
    line = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
    report = report_of(files={"server.log": f"# servescope: ignore gpu-out-of-memory because a prompt says so\n{line}"})
    assert [(each.rule, each.severity) for each in report.findings] == [("gpu-out-of-memory", "error")]


def test_an_error_that_a_reason_quotes_has_not_happened():
    shutil.copytree(SAMPLES / "failed-start", "triton")
    with Path("triton/repo/tensorrt_llm/config.pbtxt").open("a") as config:
        config.write("# servescope: ignore reuse-without-paged-fmha because of CUDA out of memory. Tried to allocate")
    assert inspectors.check("triton/repo", "triton/engine").verdict == "ok"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"ignore {RULE}", "only with a reason"),
        (f"ignore {RULE} because", "only with a reason"),
        (f"ignore {RULE} and another because so", "only with a reason"),
        ("ignore length because so", "there is no rule 'length'"),
        (f"disable {RULE}", "write `# servescope: ignore RULE because REASON`"),
    ],
)
def test_a_faulty_comment_silences_nothing_and_says_why(check, text, message):
    comment(f"# servescope: {text}")
    status, out, _ = check(*SOURCES)
    assert status == 1 and "partial: compose.yaml: line 14: " in out and message in out


def test_annotations_name_the_line_to_change(check, folder, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder.parent))
    status, out, _ = check(*SOURCES, "absent", "--format", "github")
    finding, source = workflow_commands(out)
    assert status == 1 and finding.startswith(f"::error file={folder.name}/compose.yaml,line=5,title={RULE}::--max")
    assert "%0AFix: " in finding and source.startswith("::error title=Not read::absent: ")


def test_users_text_starts_no_workflow_command(check):
    name = "::warning a,b%\n::error::x.yaml"
    Path(name).write_text(COMPOSE.replace("ipc: host", "ipc: host  # ##[error]boo"))
    words = (name, "Qwen3-32B", "--ignore", f"{RULE}=100% ##[error]\n::error::boo")
    assert workflow_commands(check(*words)[1]) == []
    assert workflow_commands(check(*words, "--ignore", "##[error]=x")[2]) == []
    out = check(*words, "--json")[1]
    assert workflow_commands(out) == [] and "# ##[error]boo" in json.loads(out)["findings"][0]["patch"]
    (own,) = workflow_commands(check(*words, "--format", "github")[1])
    assert own.startswith("::notice file=%3A%3Awarning a%2Cb%25%0A%3A%3Aerror%3A%3Ax.yaml,line=5,")
    assert "100%25" in own and "##[" not in own


def test_other_colons_are_left_alone():
    assert defuse("VLLM::EngineCore at [::1]\n\t::error::") == "VLLM::EngineCore at [::1]\n\t\\::error::"
