import doctest
import re
import subprocess

import pytest

from inspectors.cli.arguments import parse_arguments
from tests import manual
from tests.helpers import call, call_json, run, write
from tests.rigs import ROOT
from tools.rules_page import page


@pytest.fixture(scope="module")
def scene(tmp_path_factory, gpus):
    with manual.scene(tmp_path_factory.mktemp("manual"), gpus) as made:
        yield made


def test_the_rules_page_is_current():
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == page()


def test_the_api_examples_hold(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs/python-api.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("command", manual.commands())
def test_every_command_runs(command, scene):
    words = scene.words(command)
    if words[0] not in ("--help", "--version") and words[1:] != ["--help"] and parse_arguments(words).command == "ui":
        assert all("://" in source or (scene.folder / source).exists() for source in parse_arguments(words).sources)
        return
    done = run(*words, cwd=scene.folder, env=scene.env, input=(scene.folder / "server.log").read_text("utf-8"))
    assert done.returncode in ((0, 1) if words[0] == "check" else (0,))
    assert done.stdout and not done.stderr
    assert not re.search(r"(?m)^(?:failed|partial): ", done.stdout)


def test_commands_are_found_wherever_a_page_puts_them():
    page = """Run `servescope rules
ID`, as `servescope` would.
```sh
pipx install servescope    # not servescope itself
journalctl | servescope check - --json | jq .  # a comment
A=1 servescope kv a \\
  --tp 2
- run: servescope gpu
  command: [servescope, check, a.sh]
```
"""
    assert manual.commands_in(page) == ["check - --json", "kv a --tp 2", "gpu", "check a.sh", "rules ID", ""]


def test_the_deploying_page_holds(tmp_path):
    page = (ROOT / "docs/deploying.md").read_text("utf-8")
    folder = write(tmp_path, manual.launch_files())
    shown = [line.strip() for block in re.findall(r"(?s)```text\n(.*?)```", page) for line in block.splitlines()]
    plan, check = manual.commands_in(page)[:2]
    printed = call(*plan.split()).stdout + call(*check.split(), cwd=folder).stdout
    assert [line for line in shown if line not in printed] == []

    status, report = call_json(*check.split(), cwd=folder)
    subprocess.run(["patch", "-p0"], input=report["findings"][0]["patch"], text=True, cwd=folder, check=True)
    assert (status, call(*check.split(), "--fail-on", "warning", cwd=folder).returncode) == (1, 0)


@pytest.mark.parametrize("path", manual.PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / name if name else path
        assert target.exists(), name
        assert not anchor or anchor in manual.anchors_in(target.read_text(encoding="utf-8")), f"{name}#{anchor}"
