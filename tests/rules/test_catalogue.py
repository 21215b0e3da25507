import re
import shutil
import subprocess
from functools import cache
from string import Formatter
from types import SimpleNamespace

import pytest

import inspectors
from inspectors.diagnosis.catalogue import RULES, catalogue
from inspectors.diagnosis.examples.common import engine, model_config, pbtxt
from inspectors.diagnosis.yaml_rules import check_rule_file, read_rule_file
from inspectors.facts.live.readings import Machine, Server
from inspectors.facts.vocabulary import AnyKey
from inspectors.reports.building import build_report
from inspectors.sources.inputs import Inputs
from inspectors.sources.streams import read_bytes
from tests.first_reports import files_of
from tests.helpers import report_of, report_of_scene, rule_ids, write


def judge(example):
    if callable(example):
        return report_of_scene(example)
    if isinstance(example, tuple):
        command, model, *words = example
        settings = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
        settings["set"] = dict([settings["set"].split("=")]) if "set" in settings else {}
        return SimpleNamespace(findings=getattr(inspectors, command)(model, **settings).findings, deployments=[model])
    if isinstance(example, Machine):
        return build_report(Inputs(), machine=example)
    if isinstance(example, dict):
        return report_of(files=example)
    return build_report(Inputs(), [example]) if isinstance(example, Server) else report_of(example)


@cache
def findings_of(rule, number):
    """Several tests look at the same example, which is judged once."""
    return judge(catalogue()[rule].examples[number].input).findings


def own_findings(rule):
    """By the number of the example that fires."""
    numbers = [number for number, example in enumerate(rule.examples) if example.expect is not None]
    return {n: [finding for finding in findings_of(rule.id, n) if finding.rule == rule.id] for n in numbers}


def examples(firing):
    return [
        pytest.param(rule.id, number, example, id=f"{rule.topic}/{rule.id}-{number}")
        for rule in catalogue().values()
        for number, example in enumerate(rule.examples)
        if (example.expect is not None) == firing
    ]


def shows(finding, example):
    return example.expect in finding.title or example.expect in finding.fix


def each_rule(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: f"{rule.topic}/{rule.id}")


@pytest.mark.parametrize(("rule", "number", "example"), examples(firing=True))
def test_fires(rule, number, example):
    findings = findings_of(rule, number)
    own = [finding for finding in findings if finding.rule == rule]
    assert len(example.expect) > 5
    assert any(shows(each, example) for each in own), [(each.rule, each.title) for each in findings]
    finding = next(each for each in own if shows(each, example))
    text = finding.title + finding.explanation + finding.fix
    assert finding.evidence
    assert len(text) < 1000
    assert not re.search(r"(?<![='`])\bNone\b", text)
    assert rule == "unrecognised-error" or "unrecognised-error" not in [each.rule for each in findings]


@pytest.mark.parametrize(("rule", "number", "example"), examples(firing=False))
def test_stays_silent(rule, number, example):
    report = judge(example.input)
    assert report.deployments or report.machine or report.servers
    assert rule not in rule_ids(report)


@each_rule(catalogue().values())
def test_is_documented_and_has_both_kinds_of_example(rule):
    assert rule.summary and rule.description
    assert 0 < len(rule.firing_inputs) < len(rule.examples)
    assert set(rule.supersedes) <= catalogue().keys() - {rule.id}
    for wording in (wording for message in rule.messages for wording in message.wordings):
        re.compile(wording.regex())


@each_rule([rule for rule in catalogue().values() if rule.cases])
def test_a_yaml_rule_is_sound_and_each_of_its_cases_has_an_example(rule):
    check_rule_file(read_rule_file(path_of(rule)))
    titles = [finding.title for findings in own_findings(rule).values() for finding in findings]
    for title, *_ in rule.cases:
        fixed_words = ".*".join(re.escape(part[0]) for part in Formatter().parse(title))
        assert any(re.match(fixed_words, each) for each in titles), title


def path_of(rule):
    folder = RULES / rule.topic.replace("-", "_")
    return folder / (f"{rule.id}.yaml" if rule.cases else f"{rule.id.replace('-', '_')}.py")


def errors(report):
    return {finding.rule for finding in report.findings if finding.severity == "error"}


@each_rule(catalogue().values())
def test_every_patch_removes_its_finding_and_brings_no_new_error(rule, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git applies the patch, and is not installed")
    cured, patches = 0, re.search(r"\bedits\b|subject\.(?:set|add)\(|\bpatch:", path_of(rule).read_text())
    for number, (first, *_) in own_findings(rule).items():
        example = rule.examples[number].input
        if not first.patch or not isinstance(example, str | dict):
            continue
        files = example if isinstance(example, dict) else {"in.txt": example}
        before = report_of(files=files)
        finding = next(finding for finding in before.findings if finding.rule == rule.id)
        patches = True
        folder = write(tmp_path / str(number), files)
        subprocess.run(["git", "apply"], input=finding.patch.encode(), cwd=folder, check=True)
        after = report_of(files={name: (folder / name).read_bytes() for name in files})
        logged = {s.evidence for each in before.deployments for s in each.symptoms if s.logged}
        brought = {f.rule for f in after.findings if f.severity == "error" and logged.isdisjoint(f.evidence)}
        assert brought - {"unrecognised-error"} <= errors(before), finding.patch
        # The log of the failed start is still what it was.
        if not any("log" in deployment.kinds and deployment.symptoms for deployment in before.deployments):
            assert finding.title not in [each.title for each in after.findings], finding.patch
            cured += rule.id not in rule_ids(after)
    assert cured or not patches, "it needs an example with a patch and no logged symptom"


def test_no_two_topics_use_one_key_or_one_rule_id():
    report_of("vllm serve a/b")
    values = [key.value for kind in AnyKey.__subclasses__() for key in kind]
    assert len(values) == len(set(values))
    files = [path for path in RULES.glob("[a-z]*/*.*") if path.name != "__init__.py"]
    assert len(files) == len(catalogue())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "files",
    [
        files_of("reuse-before-launch"),
        files_of("kv-heads-below-tp"),
        {"in.txt": catalogue()["system-prompt-cache-crash"].firing_inputs[1]},
        {"config.pbtxt": pbtxt(kv_cache_free_gpu_mem_fraction="90%")},
        {"config.json": model_config(), "go.sh": "vllm serve ./model --max-model-len 64K\n"},
        {"config.json": engine(tp=2), "go.sh": "python launch_triton_server.py --world_size=1"},
    ],
)
def test_a_patch_applies_and_removes_its_finding(files, newline, tmp_path, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git applies the patch, and is not installed")
    monkeypatch.chdir(write(tmp_path, {name: text.replace("\n", newline) for name, text in files.items()}))
    finding = inspectors.check(".").findings[0]
    assert finding.severity == "error"
    subprocess.run(["git", "apply"], input=finding.patch.encode(), check=True)
    assert inspectors.check(".").verdict == "ok"


@pytest.mark.parametrize(
    ("version", "severity", "certainty"),
    [("0.12.0", "error", "certain"), ("0.15.0", "error", "likely"), ("0.17.0", "warning", "certain")],
)
def test_reuse_follows_the_version(version, severity, certainty):
    (finding,) = report_of(engine(version, paged_fmha=False) + pbtxt(enable_kv_cache_reuse="true")).findings
    assert (finding.severity, finding.certainty) == (severity, certainty)


def test_a_rule_that_raises_costs_only_itself(monkeypatch):
    broken = catalogue()["kv-heads-copied"]._replace(check=lambda subject: 1 / 0)
    monkeypatch.setitem(catalogue(), broken.id, broken)
    report = build_report(read_bytes("paste", "".join(files_of("kv-heads-below-tp").values()).encode()))
    assert rule_ids(report) == ["kv-heads-round-to-zero"]
    assert (report.sources[-1].name, report.sources[-1].status) == ("rule kv-heads-copied", "failed")
