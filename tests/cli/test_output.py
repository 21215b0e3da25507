"""The exit status, when the output has nowhere to go."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import write
from tests.rigs.dashboard import SERVESCOPE

STATUSES = {
    "check bad.sh": 1,
    "check bad.sh --json": 1,
    "check bad.sh --format github": 1,
    "check good.sh": 0,
    "check absent": 2,
    "kv Qwen2-7B --tp 8": 1,
    "kv no-such-model --json": 2,
    "shard Qwen2-7B --tp 8": 1,
    "plan Qwen3-32B --runtime vllm --gpu L4": 1,
    "share bad.sh absent -o -": 2,
    "rules": 0,  # It prints more than a buffer holds.
    "--help": 0,
    "check --help": 0,
    "--version": 0,
}
FULL = "servescope: standard output could not be written: no space left on device"

needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")


@pytest.fixture
def shell(tmp_path):
    launch = "vllm serve Qwen/Qwen3-8B --tensor-parallel-size"
    write(tmp_path, {"good.sh": f"{launch} 2\n", "bad.sh": f"{launch} 3\n"})

    def shell(command, redirections="", unbuffered="", stdout=subprocess.PIPE, env=None):
        words = ["sh", "-c", f'exec "$@" {redirections}', "sh", *SERVESCOPE, *command.split()]
        env = os.environ | {"PYTHONUNBUFFERED": unbuffered} | (env or {})
        return subprocess.run(words, stdout=stdout, stderr=subprocess.PIPE, text=True, cwd=tmp_path, env=env)

    return shell


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", STATUSES)
def test_a_closed_pipe_keeps_the_status(shell, closed_pipe, command, unbuffered):
    done = shell(command, unbuffered=unbuffered, stdout=closed_pipe)
    assert done.returncode == STATUSES[command]
    assert "pipe" not in done.stderr.lower()


@pytest.mark.parametrize("redirections", ["2>&1", ">&-", "2>&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize("command", ["check bad.sh", "check good.sh", "kv no-such-model --json", "--version"])
def test_closed_streams_keep_the_status(shell, closed_pipe, command, redirections):
    done = shell(command, redirections, stdout=closed_pipe)
    assert (done.returncode, "Traceback" in done.stderr) == (STATUSES[command], False)


def test_gpu_keeps_its_status_though_it_exits_at_once(shell, closed_pipe, gpus):
    assert shell("gpu", stdout=closed_pipe, env=gpus | {"FAKE_NVML": "lost"}).returncode == 1


def test_a_message_for_a_closed_standard_error_stays_out_of_the_output(shell):
    assert shell("kv no-such-model", "2>&-").stdout == ""


def test_a_closed_standard_input_is_a_failed_source(shell):
    done = shell("check -", "<&-")
    assert (done.returncode, "failed: standard input: it is closed" in done.stdout) == (2, True)


@needs_dev_full
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["check bad.sh", "check good.sh", "rules", "--help", "--version"])
def test_a_full_output_is_a_failure_with_one_message(shell, command, unbuffered):
    done = shell(command, ">/dev/full", unbuffered)
    assert (done.returncode, done.stderr.splitlines()) == (STATUSES[command] or 2, [FULL])


@needs_dev_full
def test_a_full_output_fails_even_where_that_cannot_be_said(shell):
    assert shell("check good.sh", ">/dev/full 2>&1").returncode == 2
