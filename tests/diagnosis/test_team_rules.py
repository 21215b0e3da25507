import codecs
import json
import re
from pathlib import Path

import pytest

from inspectors.cli import main
from inspectors.diagnosis.catalogue import use_team_rules
from tests.helpers import write

GUIDE = (Path(__file__).parents[2] / "docs" / "writing-rules.md").read_text()
LICENCE = re.search(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)[1]
LOG = "INFO vLLM API server version 0.10.2\nRuntimeError: licence check failed: 8 of 8 seats\n"
CASE = "summary: A fault.\ncases:\n  - title: A title\n    explanation: Why.\n    fix: How.\n"
WITH_MESSAGE = CASE + "    message: the moon is full\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"rules/licence-seats.yaml": LICENCE, "server.log": LOG}))
    yield tmp_path
    use_team_rules([])


def answer(capsys, *words):
    status = main([*words, "--rules", "rules", "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_the_rule_of_the_guide_explains_its_error(capsys):
    status, report = answer(capsys, "check", "server.log")
    assert status == 1
    assert [(f["rule"], f["title"]) for f in report["findings"]] == [
        ("licence-seats", "All 8 licence seats are in use")
    ]


def test_a_setting_gets_a_patch_and_can_be_silenced(capsys, folder):
    write(folder, {"go.sh": "vllm serve org/model --enforce-eager --port 8000\n"})
    (finding,) = (f for f in answer(capsys, "check", "go.sh")[1]["findings"] if f["rule"] == "licence-seats")
    assert (finding["severity"], finding["certainty"]) == ("warning", "likely")
    assert "+vllm serve org/model --port 8000" in finding["patch"]
    findings = answer(capsys, "check", "go.sh", "--ignore", "licence-seats=a test server")[1]["findings"]
    assert [f["severity"] for f in findings if f["rule"] == "licence-seats"] == ["info"]


def test_it_is_searched_and_its_examples_are_run(capsys, folder):
    assert answer(capsys, "rules", "--search", "seats in use")[1]["rules"][0]["id"] == "licence-seats"
    assert answer(capsys, "rules", "--test")[0] == 0
    write(folder, {"rules/licence-seats.yaml": LICENCE.replace("expect: All 8", "expect: All 9")})
    status, result = answer(capsys, "rules", "--test")
    assert status == 1
    assert "example 1 expects 'All 9 licence seats are in use', and gives licence-seats: All 8" in result["failures"][0]


def test_it_can_take_the_place_of_a_built_in_rule(capsys, folder):
    rule = f"supersedes: [too-many-open-files]\n{CASE}    message: Too many open files\n"
    write(folder, {"rules/our-limit.yaml": rule, "server.log": "OSError: [Errno 24] Too many open files\n"})
    assert [f["rule"] for f in answer(capsys, "check", "server.log")[1]["findings"]] == ["our-limit"]


@pytest.mark.parametrize(
    "saved",
    [
        LICENCE.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + LICENCE.encode(),
        LICENCE.encode("utf-16"),
    ],
    ids=["crlf", "bom", "utf-16"],
)
def test_a_file_as_windows_saves_it_reads_the_same(capsys, folder, saved):
    write(folder, {"rules/licence-seats.yaml": saved})
    assert answer(capsys, "rules", "--test") == answer(capsys, "rules", "--test", "licence-seats")
    assert answer(capsys, "check", "server.log")[1]["findings"][0]["title"] == "All 8 licence seats are in use"


@pytest.mark.parametrize("name", ["out.md", "out.html", "out.json"])
def test_an_export_keeps_the_finding_and_none_of_its_private_words(folder, name):
    write(folder, {"rules/zorblat-seats.yaml": LICENCE.replace("Stop a replica", "Ask Quenneville")})
    (folder / "rules/licence-seats.yaml").unlink()
    assert main(["share", "server.log", "--rules", "rules", "-o", name]) == 0
    exported = (folder / name).read_text()
    assert "team-rule" in exported
    assert "zorblat" not in exported
    assert "Quenneville" not in exported


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expected `object`"),
        ("summary: [", "line 2"),
        (b"\x00\x01\xff", "character"),
        ("summary: A fault.\n", "missing required field `cases`"),
        (WITH_MESSAGE + "    serverity: error\n", "unknown field `serverity`"),
        (WITH_MESSAGE + "    severity: fatal\n", "'fatal'"),
        (WITH_MESSAGE + "    runtime: vlm\n", "there is no runtime 'vlm'"),
        (WITH_MESSAGE + "    versions: {since: 0.10}\n", "versions.since"),
        (WITH_MESSAGE + "    versions: {since: new}\n", "'new' is no release"),
        (WITH_MESSAGE + "    patch: {port: 1}\n", "port, which is not among its settings"),
        (WITH_MESSAGE + "supersedes: [moon]\n", "supersedes moon"),
        (WITH_MESSAGE + "sources: ['javascript:alert(1)']\n", "sources"),
        (WITH_MESSAGE.replace("A title", "Over {limit}"), "{limit} is not given by the message"),
        (WITH_MESSAGE.replace("A title", "Over {limit.__class__}"), "is not given by the message"),
        (WITH_MESSAGE.replace("A title", "A { brace"), "case 1"),
        (CASE, "it needs a message or settings"),
        (CASE + "    message: '{n}'\n", "with some fixed words"),
        (CASE + "    message: 'moon {n:float}'\n", "is no kind of field"),
        (CASE + "    message: {text: moon, pattern: '('}\n", "unterminated"),
        ("summary: !!python/object/apply:os.getcwd []\n", "python/object"),
        ("#" * 300_000, "at most 256 KiB"),
    ],
    ids=lambda value: value[-24:].strip() if isinstance(value, str) else "bytes",
)
def test_a_bad_rule_is_named_with_its_cause(capsys, folder, text, cause):
    write(folder, {"rules/bad.yaml": text})
    assert main(["check", "server.log", "--rules", "rules"]) == 2
    message = capsys.readouterr().err
    assert "bad.yaml: " in message
    assert cause in message


def test_each_bad_file_is_named_at_once(capsys, folder):
    write(folder, {"rules/gpu-lost.yaml": WITH_MESSAGE, "rules/more/My Rule.yml": WITH_MESSAGE})
    assert main(["rules", "--rules", "rules"]) == 2
    message = capsys.readouterr().err
    assert "there is already a rule gpu-lost" in message
    assert "My Rule.yml: the file's name is the rule's id" in message


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such folder"), ("empty", "no .yaml or .yml file")])
def test_a_folder_without_rules_is_refused(capsys, folder, name, cause):
    (folder / "empty").mkdir()
    assert main(["check", "server.log", "--rules", name]) == 2
    assert cause in capsys.readouterr().err
