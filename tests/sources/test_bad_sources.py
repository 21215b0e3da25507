import gzip
import json
import os
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspectors
from inspectors.diagnosis.examples.common import engine, pbtxt
from inspectors.sources import files
from tests.first_reports import REPORTS, as_lump, files_of
from tests.helpers import engine_of, report_of, rule_ids, write

GOOD = files_of("reuse-before-launch")


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("empty.log", b"", "failed", "the file is empty"),
        ("blank.log", b" \r\n\n", "failed", "the file is empty"),
        ("rank0.engine", random.Random(1).randbytes(5000), "failed", "binary"),
        ("zeros.log", bytes(5000), "failed", "binary"),
        ("server.log.zst", b"\x28\xb5\x2f\xfd", "failed", "zstd archive"),
        ("server.log.gz", gzip.compress(b"text")[:12], "failed", "cut off"),
        ("logs.zip", b"PK\x03\x04 and no more", "failed", "cut-off zip"),
        ("config.json", b'{"arch', "failed", "cut off at line 1"),
        ("config.json", b"{", "failed", "cut off at line 1"),
        ("config.json", engine()[:200], "partial", "cut off at line"),
        ("config.json", b'{"a": 1,\n"b": oops}', "failed", "not valid at line 2"),
        ("config.json", b'{"a":' + b"[" * 200, "failed", "nested more than 100"),
        ("config.json", b'{"num_hidden_layers": -3}', "partial", "num_hidden_layers: -3 is not a whole number"),
        ("config.json", b'{"a": "' + b"x" * 17 * 2**20 + b'"}', "failed", "larger than 16 MiB"),
        ("config.pbtxt", pbtxt("python", a=1)[:-20], "partial", "breaks off at line"),
        ("config.pbtxt", b"nam", "failed", "breaks off at line 1"),
        ("notes.txt", b"buy milk", "skipped", "no config, command, log line or request"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_gives_one_message_and_the_rest_is_read(name, content, status, message, tmp_path):
    bad = write(tmp_path / "bad", {name: content}) / name
    report = inspectors.check(bad, write(tmp_path / "good", GOOD))
    (source,) = [source for source in report.sources if source.status != "ok"]
    assert (source.name, source.status) == (str(bad), status)
    assert message in source.message
    assert rule_ids(report) == ["reuse-without-paged-fmha"]


def test_an_unreadable_file_is_named(tmp_path, monkeypatch):
    write(tmp_path, GOOD | {"locked.log": "x"})
    real_open = Path.open

    def deny(path, *arguments):  # file modes do not stop root, which CI runs as
        if path.name == "locked.log":
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments)

    monkeypatch.setattr(Path, "open", deny)
    report = inspectors.check(tmp_path, tmp_path / "absent")
    messages = [source.message for source in report.sources if source.status == "failed"]
    assert messages == ["it could not be read: permission denied", "there is no such file or folder"]
    assert rule_ids(report) == ["reuse-without-paged-fmha"]


def test_a_cut_off_config_never_gives_a_wrong_size():
    text = engine(tp=2)
    for end in range(len(text)):
        for deployment in report_of(files={"config.json": text[:end]}).deployments:
            assert {found.kv.bytes_per_token for found in deployment.engines} <= {None, 28672}


def test_a_cut_off_config_is_not_called_healthy():
    assert report_of(files={"config.json": engine()[:-60]}).verdict == "unknown"


def test_a_cut_off_pbtxt_raises_no_finding_of_its_own():
    text = pbtxt(extra="model_transaction_policy { decoupled: True }", max_tokens_in_paged_kv_cache=100000)
    assert not [f for end in range(len(text)) for f in report_of(files={"config.pbtxt": text[:end]}).findings]


def test_a_folder_skips_loops_pipes_weights_and_model_cards(tmp_path):
    write(tmp_path, GOOD | {"rank0.engine": b"\0" * 9, "README.md": "vllm serve org/Qwen2-7B -tp 8", "x.log": b""})
    (tmp_path / "repo" / "up").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to("self")
    (tmp_path / "dangling").symlink_to("gone")
    os.mkfifo(tmp_path / "pipe")
    report = inspectors.check(tmp_path)
    assert (report.incomplete, rule_ids(report)) == (False, ["reuse-without-paged-fmha"])


def test_a_folder_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_ENTRIES", 2)
    (source,) = inspectors.check(write(tmp_path, dict.fromkeys("abc", "x"))).sources
    assert "more than 2 entries" in source.message


def test_secrets_and_escapes_reach_nothing():
    secrets = ["hf_" + "a" * 34, "hunter2hunter2", "nvapi-" + "b" * 30, "s3cr3tpass"]
    script = files_of("kv-heads-below-tp")["start.sh"].replace("--model", f"--api-key {secrets[1]} --model")
    log = f"ValueError: \x1b]0;title\x07\x1b[2Jbad {secrets[2]} at https://me:{secrets[3]}@example.com/x"
    report = report_of(
        log, files=files_of("kv-heads-below-tp") | {"start.sh": f"export HF_TOKEN={secrets[0]}\n{script}"}
    )
    printed = json.dumps(inspectors.to_json(report))
    assert not [secret for secret in [*secrets, "u001b"] if secret in printed]
    assert "+  --tensor-parallel-size 2" in report.findings[1].patch


_LUMPS = [as_lump({k: "\n".join(v.split("\n")[-45:]) for k, v in files.items()}) for _, files in REPORTS.values()]
_SCRAPS = [
    "",
    "0",
    "-1",
    "1e999",
    "9" * 50,
    '"',
    "{",
    "}",
    "[",
    "]",
    "null",
    "true",
    "[]",
    "{}",
    "\\",
    "\n",
    "${x}",
    "…",
]


@given(st.sampled_from(_LUMPS), st.randoms(use_true_random=False))
def test_no_damage_makes_a_reader_or_a_rule_raise(lump, rng):
    tokens = re.findall(r"\w+|\W", lump)
    for _ in range(8):
        tokens[rng.randrange(len(tokens))] = rng.choice(_SCRAPS)
    assert json.loads(json.dumps(inspectors.to_json(report_of("".join(tokens))), allow_nan=False))["schema"] == 1


def test_the_wrong_kind_of_value_is_unknown_and_not_a_default():
    assert engine_of(engine().replace('"tp_size": 1', '"tp_size": "two"')).sharding is None
