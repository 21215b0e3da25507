import gzip
import json
from pathlib import Path

import jsonschema
import pytest

import inspectors
from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.live import machine, serving
from inspectors.facts.keys import Key
from inspectors.facts.live.window import Window
from inspectors.facts.snapshot import FORMAT
from inspectors.planning.what_if import what_if
from inspectors.render.capture import LEFT_OUT
from inspectors.reports.building import build_report
from inspectors.share.capture import MAX_FILE_BYTES
from inspectors.share.exports import render
from inspectors.sources.streams import read_bytes
from tests.first_reports import REPORTS, files_of
from tests.helpers import call, rule_ids, write
from tests.rigs import ROOT
from tests.share.helpers import TIME, captured, gathered_of, reopened
from tests.share.planted import SOURCES
from tools.snapshot_schema import schema

FIXTURES = Path(__file__).with_name("fixtures")


def numbers(report):
    engines = [engine for deployment in report.deployments for engine in deployment.engines]
    facts = [[(f.key, f.value, f.evidence.line) for f in e.facts if not isinstance(f.value, str)] for e in engines]
    return (
        facts,
        [[start.kv.blocks for start in each.starts] for each in engines],
        [each.outcome for each in report.deployments],
    )


def assert_same(files, *windows):
    before, after = build_report(*gathered_of(files, *windows)), reopened(made := captured(files, *windows))
    assert [(f.rule, f.severity, f.folded) for f in after.findings] == [
        (f.rule, f.severity, f.folded) for f in before.findings
    ]
    assert (after.verdict, after.snapshot_time) == (before.verdict, TIME)
    return made, before, after


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_opens_as_it_was(name):
    made, before, after = assert_same(files_of(name))
    assert numbers(after) == numbers(before)
    jsonschema.validate(json.loads(made.text()), json.loads(schema()))


@pytest.mark.parametrize("rule", catalogue().values(), ids=catalogue())
def test_every_rule_survives_redaction(rule):
    example = rule.firing_inputs[0]
    parts = example() if callable(example) else [{"in.txt": example} if isinstance(example, str) else example]
    if not isinstance(example, tuple):
        files = {name: text for part in parts if isinstance(part, dict) for name, text in part.items()}
        windows = [part if isinstance(part, Window) else Window([part]) for part in parts if not isinstance(part, dict)]
        assert rule.id in rule_ids(assert_same(files, *windows)[2])


@pytest.mark.parametrize(
    "script",
    [
        "root@llama-3:~# vllm serve meta-llama/Llama-3.1-8B-Instruct -tp 2",
        "vllm serve Qwen/Qwen3-8B --api-key 131072 --max-model-len 131072",
        "DB_PASSWORD=sglang python -m sglang.launch_server --model-path Qwen/Qwen3-8B",
        "vllm serve Qwen/Qwen3-8B --download-dir /scratch/parallel --tensor-parallel-size 2",
    ],
)
def test_a_private_value_that_is_also_an_ordinary_word_changes_no_number(script):
    _, before, after = assert_same({"run.sh": script})
    assert numbers(after) == numbers(before)


def test_a_finding_about_masked_text_is_carried():
    made, *_ = assert_same(SOURCES["request and reply"])
    assert [seen.finding.rule for seen in made.snapshot.findings if seen.carried] == ["output-repeats"]


def test_a_long_log_keeps_what_told_something_and_its_tail():
    log = files_of("cuda-ipc")
    name = next(name for name in log if name.endswith(".log"))
    long = log | {name: "start\n" * 500_000 + log[name] + "".join(f"INFO line {n}\n" for n in range(300_000))}
    made, before, after = assert_same(long)
    assert numbers(after) == numbers(before) and len(made.text()) < 200_000
    (tail,) = [file.passages[-1] for file in made.snapshot.files if file.name == name]
    assert (tail.lines[-1], len(tail.lines), tail.line + 99) == ("INFO line 299999", 100, long[name].count("\n"))


def test_a_file_that_is_too_large_is_left_out_and_named():
    big = json.dumps(json.loads(engine()) | {"notes": "a" * MAX_FILE_BYTES})
    made, *_ = assert_same({"config.json": big, "run.sh": "vllm serve a/b"})
    assert [file.name for file in made.snapshot.files] == ["run.sh"]
    assert f"config.json: {LEFT_OUT}" in render(made, ".md").decode()


def test_the_largest_files_go_until_the_rest_fit(monkeypatch):
    monkeypatch.setattr("inspectors.share.capture.MAX_TOTAL_BYTES", 2500)
    made = captured({f"{size}.sh": "vllm serve a/b # " + "x" * size for size in (1000, 2000, 900)})
    assert [file.name for file in made.snapshot.files] == ["1000.sh", "900.sh"]


def test_what_ifs_work_and_a_rule_that_it_did_not_know_runs():
    made = captured(files_of("664-blocks"))
    known, made.snapshot.findings = rule_ids(made.report), []
    report = reopened(made)
    (deployment,) = report.deployments
    assert rule_ids(report) == known != []
    assert what_if(deployment, deployment.engines[0], {Key.MAX_KV_TOKENS: 6400}).engines[0].kv.blocks == 100


def test_live_readings_open_with_their_trend():
    made, before, after = assert_same({}, *serving(600, kv_usage=0.98, waiting_requests=9)(), *machine(seconds=600)())
    assert (after.healths[0].state, after.hosts[0].gpus[0].parts) == ("drowning", before.hosts[0].gpus[0].parts)
    assert 60 < len(after.healths[0].window.readings) <= 120
    jsonschema.validate(json.loads(made.text()), json.loads(schema()))


def test_measured_weights_travel_and_a_snapshot_can_be_shared_again(tmp_path):
    folder = write(tmp_path / "engine", {"config.json": engine(), "rank0.engine": bytes(2**21)})
    first, second = tmp_path / "a.json", tmp_path / "b.json"
    assert call("share", folder, "-o", first).returncode == call("share", first, "-o", second).returncode == 0
    second.write_bytes(gzip.compress(second.read_bytes()))
    report = inspectors.check(first, second)
    assert [(each.id[-1], each.engines[0].kv.weights_bytes) for each in report.deployments] == [
        ("1", 2**21),
        ("2", 2**21),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (
            lambda text: text.replace(f'": {FORMAT},', f'": {FORMAT + 1},', 1),
            f"format {FORMAT + 1}, and this Servescope reads up to",
        ),
        (lambda text: text.replace(f'": {FORMAT},', '": "x",', 1), "not a snapshot that Servescope made"),
        (lambda text: '{"servescope_snapshot": 1, "time": 1}', "damaged snapshot"),
        (lambda text: text.replace('"line": 1,', f'"line": {10**18},'), "line numbers"),
        (lambda text: text.replace('"line": 1,', '"line": 1.5,'), "got `float` - at `$.files[0].passages[0].line`"),
        (lambda text: text.replace('"line": 1,', f'"line": {10**400},'), "damaged"),
        (lambda text: text.replace('"runtime": "vllm"', '"runtime": "../x"'), "unknown here"),
        (lambda text: text.replace('"kv_usage": 0.2', '"kv_usage": NaN'), "damaged"),
        (lambda text: text.replace('"kv_usage": 0.2', '"kv_usage": 1e999'), "damaged"),
        (lambda text: '{"snapshot": {"of": "another tool"}}', "no config, command"),
    ],
)
def test_a_snapshot_that_cannot_be_opened_says_why(change, message):
    text = captured({"run.sh": "vllm serve a/b"}, *serving(2)()).text()
    (source,) = build_report(read_bytes("s.json", change(text).encode())).sources
    assert message in source.message and not source.was_read


def test_a_snapshot_that_cannot_be_judged_costs_that_source_alone(monkeypatch):
    text = captured({"run.sh": "vllm serve a/b"}, *serving(2)()).text()
    monkeypatch.setattr("inspectors.reports.building.health_of", lambda *_: 1 / 0)
    report = build_report(read_bytes("s.json", text.encode()) + read_bytes("other.sh", b"vllm serve c/d"))
    snapshot, other = report.sources
    assert "damaged snapshot (ZeroDivisionError" in snapshot.message and not snapshot.was_read
    assert other.was_read and len(report.deployments) == 1


def test_the_published_schema_is_current():
    assert (ROOT / "docs/snapshot.schema.json").read_text() == schema()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_format_still_opens_whole(version):
    path = FIXTURES / f"snapshot-{version}.json"
    stored, report = json.loads(path.read_text(encoding="utf-8")), inspectors.check(path)
    assert {seen["finding"]["rule"] for seen in stored["findings"]} <= set(rule_ids(report))
    assert (report.deployments[0].engines[0].kv.blocks, report.healths[0].state, len(report.gpus)) == (
        640,
        "drowning",
        2,
    )
    assert (len(report.deployments[0].models), report.hosts[0].gpus[0].parts[0].use, report.sample) == (
        4,
        "weights",
        True,
    )


def test_a_snapshot_with_ids_that_are_gone_opens_whole():
    report = inspectors.check(FIXTURES / "snapshot-1-old-ids.json")
    assert [(finding.rule, finding.severity, finding.folded, finding.silenced) for finding in report.findings] == [
        ("multi-step-excludes-feature", "error", 3, None),
        ("features-exclude-each-other", "info", 0, "we test it"),
    ]
    assert {source.status for source in report.sources} == {"ok"}
