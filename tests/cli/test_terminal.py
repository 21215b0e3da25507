"""Every command, on a pseudo-terminal of 40 columns and in a pipe."""

import os
import re
import struct
import subprocess
from contextlib import suppress

import pytest

from inspectors.cli.arguments import COMMANDS
from inspectors.cli.drawing import console
from tests import manual
from tests.helpers import run
from tests.rigs.dashboard import SERVESCOPE

pty, fcntl, termios = map(pytest.importorskip, ("pty", "fcntl", "termios"))

COLUMNS = 40
EXAMPLES = [
    "check model_repo engine server.log compose.yaml absent http://host:8000 --gpu",
    "kv Qwen3-8B --runtime vllm --gpu H100 --versus tp=2",
    "shard Qwen3-32B --tp 4 --gpus 4 --gpu L40S",
    "plan Qwen3-32B --runtime vllm --gpu L40S --gpus 4 --max-len 32768 --max-seqs 8",
    "gpu",
    "share server.log -o report.md",
    "diff good.json bad.json",
    "rules",
    "rules length-above-context",
]


@pytest.fixture(scope="module")
def scene(tmp_path_factory, gpus):
    with manual.scene(tmp_path_factory.mktemp("manual"), gpus) as made:
        yield made


def on_screen(scene, command, **env):
    leader, follower = pty.openpty()
    fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("4H", 24, COLUMNS, 0, 0))
    env, shown = scene.env | {"PYTHONUTF8": "1"} | env, b""
    with subprocess.Popen([*SERVESCOPE, *scene.words(command)], stdout=follower, env=env, cwd=scene.folder):
        os.close(follower)
        with os.fdopen(leader, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends it with an error
            while part := screen.read(65536):
                shown += part
    return shown.decode().replace("\r\n", "\n")


def too_wide(text):
    """Patches, launch commands and single words are for copying, and stay whole."""
    text = re.sub(r"(?m)^--- .*(?:\n.+)*|^vllm serve(?:.*\\\n)*.*", "", text)
    return [line for line in text.splitlines() if len(line) > COLUMNS and " " in line.strip()]


def test_every_command_has_an_example():
    assert {example.split()[0] for example in EXAMPLES} == COMMANDS.keys() - {"ui"}


@pytest.mark.parametrize("command", EXAMPLES)
def test_a_narrow_window_with_and_without_colour_and_a_pipe(scene, command):
    coloured, plain = on_screen(scene, command), on_screen(scene, command, NO_COLOR="1")
    piped = run(*scene.words(command), cwd=scene.folder, env=scene.env).stdout
    assert plain and "\x1b" not in plain + piped
    assert "\x1b[" in coloured or command == "rules"
    assert too_wide(plain) == too_wide(re.sub(r"\x1b\[[\d;]*m", "", coloured)) == []
    assert max(map(len, piped.splitlines())) > COLUMNS


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_fits_a_narrow_window(scene, command):
    shown = on_screen(scene, f"{command} --help", NO_COLOR="1")
    assert shown.startswith("usage: servescope") and too_wide(shown) == []


def test_a_table_that_cannot_fit_becomes_a_list(monkeypatch, capsys):
    monkeypatch.setattr(console, "PIPE_WIDTH", COLUMNS)
    console.table(("rank", "query heads", "KV heads", "layers", "weights"), [(0, "0 to 15", "0 to 1", None, "2 GiB")])
    assert capsys.readouterr().out.splitlines() == [
        "  rank 0",
        "    query heads: 0 to 15; KV heads: 0 to",
        "    1; layers: unknown; weights: 2 GiB",
    ]


def test_markup_in_a_users_text_is_printed_as_it_is(capsys):
    text = "[bold]a[/red] :smile: [link=http://x]b"
    console.say(text)
    console.table((text,), [(text,)])
    console.verbatim(f"+\t{text} ", "green")
    assert capsys.readouterr().out == f"{text}\n  {text}\n  {text}\n+\t{text} \n"
