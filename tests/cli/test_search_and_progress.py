import json
import os
import subprocess
import sys

import pytest

from inspectors.cli import main
from inspectors.sources.progress import LARGE, watched, watching
from inspectors.sources.streams import read_stream
from tests.rigs.dashboard import SERVESCOPE


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Failed to initialize NVML: Driver/library version mismatch", "driver-library-mismatch"),
        ("reuse paged FMHA", "reuse-without-paged-fmha"),
        ("gpu-lost", "gpu-lost"),
        ("OOM", "gpu-out-of-memory"),
        ("out of memory", "gpu-out-of-memory"),
        ("CUDA out of memory", "gpu-out-of-memory"),
    ],
)
def test_search_finds_a_rule_by_error_words_or_id(capsys, text, rule):
    assert main(["rules", "--search", text, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"][0]["id"] == rule


def test_search_covers_each_case(capsys):
    assert main(["rules", "--search", "input processor", "--json"]) == 0
    first = json.loads(capsys.readouterr().out)["rules"][0]
    assert first["id"] == "multimodal-processor-missing"
    assert any("input processor" in case["title"] for case in first["cases"])


def test_a_search_with_no_match_says_so(capsys):
    assert main(["rules", "--search", "zqzqz ("]) == 0
    assert capsys.readouterr().out == "No rule matches.\n"


@pytest.fixture(scope="module")
def long_log(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "server.log"
    path.write_bytes(b"INFO vLLM API server version 0.10.2\n" + (b"." * 1023 + b"\n") * (LARGE // 1024))
    return path


def test_progress_rises_to_the_size(long_log):
    told = []
    with watching(lambda name, done, size: told.append(done / size)), long_log.open("rb") as stream:
        read_stream("log", watched("log", stream))
    assert len(told) >= 3 and told == sorted(told) and 0.7 < told[-1] <= 1


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_bar_is_drawn_on_a_terminal_alone_and_erased(long_log):
    command, (reader, writer) = [*SERVESCOPE, "check", long_log], os.openpty()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=writer, env=os.environ | {"TERM": "xterm"}, check=True)
    drawn = os.read(reader, 65536).decode()
    os.close(reader), os.close(writer)
    assert "[######" in drawn and drawn.endswith("\r\x1b[K")
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
