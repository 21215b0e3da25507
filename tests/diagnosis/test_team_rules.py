import codecs
import json
import re
from pathlib import Path

import pytest

from inspectors.cli import main
from inspectors.diagnosis.catalogue import use_team_rules
from inspectors.diagnosis.examples.common import engine, model_config, pbtxt
from inspectors.diagnosis.examples.features import adapter, chat
from tests.helpers import report_of, write

GUIDE = (Path(__file__).parents[2] / "docs" / "writing-rules.md").read_text()
LICENCE = re.search(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)[1]
LOG = "INFO vLLM API server version 0.10.2\nRuntimeError: licence check failed: 8 of 8 seats\n"
FULL_MOON = "RuntimeError: the moon is full\n"
STARTED = "INFO:     Application startup complete.\n"
SERVE = "vllm serve org/model "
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


def finding_of(folder, rule, *texts):
    write(folder, {"rules/ours.yaml": rule})
    use_team_rules(["rules"])
    report = report_of(files={f"{number}.txt": text for number, text in enumerate(texts)})
    return next((each for each in report.findings if each.rule == "ours"), None)


@pytest.mark.parametrize(
    ("fields", "firing", "silent"),
    [
        ("settings: {seed|random_seed: 7}", [SERVE + "--random-seed 7"], [SERVE + "--seed 8"]),
        ("settings: {seed: {not: [1]}}", [SERVE + "--seed 2"], [SERVE + "--seed 1"]),
        ("settings: {seed: {not: [1]}}", [SERVE + "--seed 2"], [SERVE + "--seed auto"]),
        ("settings: {dtype: {contains: [float]}}", [SERVE + "--dtype bfloat16"], [SERVE + "--dtype auto"]),
        ("settings: {fact.tp: 2}", [SERVE + "-tp 2"], [SERVE + "-tp 4"]),
        ("settings: {fact.tp: 1}", [SERVE + "-tp 1"], [SERVE]),
        ("settings: {effective.tp: 1}", [SERVE], [SERVE + "-tp 2"]),
        ("settings: {request.seed: 7}", [SERVE, chat(seed=7)], [SERVE + "--seed 7", chat()]),
        ("settings: {model.own: a}", [SERVE, model_config(inner={"own": "a"})], [SERVE, model_config(own="b")]),
        ("settings: {build.max_seq_len: 2048}", [engine(max_seq_len=2048)], [engine()]),
        ("settings: {parameter.decoding_mode: top_k}", [pbtxt(decoding_mode="top_k")], [pbtxt(decoding_mode="${a}")]),
        ("settings: {adapter.rank: 16}", [SERVE + "--enable-lora", adapter()], [SERVE + "--enable-lora", adapter(r=8)]),
        ("absent: [seed]", [SERVE], [SERVE + "--seed 7"]),
        ("absent: [seed]", [SERVE], [LOG]),
        ("message: the moon is full\n    unless_started: true", [FULL_MOON], [FULL_MOON + STARTED]),
        ("absent: [build.lora_plugin]", ["trtllm-build --checkpoint_dir c"], [pbtxt(decoding_mode="top_k")]),
        ("absent: [parameter.decoding_mode]", [pbtxt(gpt_model_type="v1")], [pbtxt(decoding_mode="top_k")]),
        ("absent: [seed]\n    unless: [port]", [SERVE], [SERVE + "--port 1"]),
        ("settings: {fact.tp: 2}\n    runtime: [sglang, vllm]", [SERVE + "-tp 2"], [engine(tp=2)]),
    ],
)
def test_a_condition_tells_two_inputs_apart(folder, fields, firing, silent):
    assert finding_of(folder, f"{CASE}    {fields}\n", *firing)
    assert not finding_of(folder, f"{CASE}    {fields}\n", *silent)


def test_a_patch_adds_an_absent_flag(folder):
    finding = finding_of(
        folder, CASE + "    absent: [max_num_seqs]\n    patch: {max_num_seqs: 64}\n", SERVE + "--port 1\n"
    )
    assert "+vllm serve org/model --max-num-seqs 64 --port 1" in finding.patch


def test_sentences_take_the_runtime_the_gpu_and_the_users_own_settings(folder):
    rule = CASE.replace("A title", "On {the_gpu}, {runtime} has {spelling.tp} {tp} and {moons} moons")
    rule += "    message: 'there are {moons} moons'\n    quotes: [fact.tp]\n    defaults: {tp: unset}\n"
    gpu = "GPU 0: Tesla T4 (UUID: GPU-00000000-0000-0000-0000-000000000000)\n"
    log = "INFO vLLM API server version 0.10.2\nRuntimeError: there are 12000 moons\n"
    finding = finding_of(folder, rule, SERVE + "-tp 2", gpu, log)
    assert finding.title == "On the Tesla T4 (Turing, compute capability 7.5), vLLM 0.10.2 has -tp 2 and 12000 moons"
    assert [each.source for each in finding.evidence] == ["2.txt", "0.txt"]


def test_it_is_searched_and_its_examples_are_run(capsys, folder):
    assert answer(capsys, "rules", "--search", "seats in use")[1]["rules"][0]["id"] == "licence-seats"
    assert answer(capsys, "rules", "--test")[0] == 0
    write(folder, {"rules/licence-seats.yaml": LICENCE.replace("expect: All 8", "expect: All 9")})
    status, result = answer(capsys, "rules", "--test")
    assert status == 1
    assert (
        "Example 1 of licence-seats expects 'All 9 licence seats are in use', and gives 'All 8" in result["failures"][0]
    )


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
        (WITH_MESSAGE + "    serverity: error\n", "unknown field `serverity` - at `case 1`; did you mean severity?"),
        (WITH_MESSAGE.replace("How.", "Run: this"), "at line 5, column 13. A text that holds a colon"),
        (WITH_MESSAGE + "    severity: fatal\n", "write one of error, warning, info"),
        (WITH_MESSAGE + "    runtime: vlm\n", "there is no runtime 'vlm'"),
        (WITH_MESSAGE + "    versions: {since: 0.10}\n", "versions.since"),
        (WITH_MESSAGE + "    versions: {since: new}\n", "'new' is no release"),
        (WITH_MESSAGE + "    patch: {port: 1}\n", "port, which is not among its settings"),
        (WITH_MESSAGE + "supersedes: [moon]\n", "supersedes moon"),
        (WITH_MESSAGE + "sources: ['javascript:alert(1)']\n", "sources"),
        (WITH_MESSAGE.replace("A title", "Over {limit}"), "{limit} is not given by the message"),
        (WITH_MESSAGE.replace("A title", "Over {limit.__class__}"), "is not given by the message"),
        (WITH_MESSAGE.replace("A title", "A { brace"), "case 1"),
        (WITH_MESSAGE.replace("A title", "Set {spelling.moon}"), "{spelling.moon} is not given"),
        (WITH_MESSAGE.replace("A title", "On {runtime:>9}"), "takes no format"),
        (WITH_MESSAGE + "    runtime: [vllm, vlm]\n", "there is no runtime 'vlm'"),
        (WITH_MESSAGE + "    unless: [port]\n", "needs settings or absent"),
        (WITH_MESSAGE + "    quotes: [--port]\n", "is no name of a setting"),
        (CASE + "    settings: {fact.moon: 1}\n", "there is no fact 'moon'"),
        (CASE + "    settings: {adapter.folder: a}\n", "an adapter has no 'folder'"),
        (CASE + "    settings: {port: {above: 1}}\n", "unknown field `above`"),
        (CASE + "    absent: [request.seed]\n", "request.seed cannot be absent"),
        (CASE + "    absent: [seed]\n    patch: {seed: null}\n", "removes seed, which is absent"),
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


def test_a_variable_counts_as_a_setting_that_is_not_absent(capsys, folder):
    rule = f"""{CASE}    runtime: vllm
    absent: [api_key|VLLM_API_KEY]
examples:
  - {{input: vllm serve a/b, expect: A title}}
  - {{input: vllm serve a/b --api-key 12345678, expect: null}}
  - {{input: VLLM_API_KEY=12345678 vllm serve a/b, expect: null}}
  - {{input: vllm serve a/c, expect: null}}
"""
    write(folder, {"rules/no-api-key.yaml": rule})
    assert main(["rules", "no-api-key", "--rules", "rules", "--test"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "Example 4 of no-api-key expects no finding, and gives 'A title'.",
        "3 of 4 examples passed, in 1 rule.",
    ]


def test_a_snapshot_that_is_opened_with_the_same_rules_shows_their_finding_once(capsys, folder):
    write(folder, {"go.sh": "vllm serve Qwen/Qwen3-8B --enforce-eager\n"})
    assert main(["share", "go.sh", "--rules", "rules", "-o", "out.json"]) == 0
    capsys.readouterr()
    findings = answer(capsys, "check", "out.json")[1]["findings"]
    assert [f["rule"] for f in findings if f["severity"] == "warning"] == ["licence-seats"]
