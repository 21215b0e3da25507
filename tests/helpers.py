import io
import json
import os
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout

from inspectors.cli import main
from inspectors.facts.live.readings import Machine
from inspectors.facts.live.window import Window
from inspectors.readers.repositories import read_layout
from inspectors.reports.building import build_report
from inspectors.sources.inputs import Inputs
from inspectors.sources.streams import read_bytes
from tests.rigs.dashboard import SERVESCOPE


def report_of(*texts, files=None):
    """The Report for some pastes, and for files by name."""
    named = {f"paste-{number}": text for number, text in enumerate(texts, 1)} | (files or {})
    read = (read_bytes(name, text if isinstance(text, bytes) else text.encode()) for name, text in named.items())
    layout = Inputs(readings=read_layout({name: len(text) for name, text in named.items()}))
    report = build_report(sum(read, layout))
    assert not [source for source in report.sources if "Servescope failed" in (source.message or "")]
    return report


def report_of_scene(scene):
    """For windows of readings, with files by name among them."""
    parts = scene()
    files = {name: text for part in parts if isinstance(part, dict) for name, text in part.items()}
    windows = [part for part in parts if isinstance(part, Window)]
    machine = next((window for window in windows if isinstance(window.latest, Machine)), None)
    inputs = sum((read_bytes(name, text.encode()) for name, text in files.items()), Inputs())
    report = build_report(inputs, [window for window in windows if window is not machine], machine)
    assert not [source for source in report.sources if source.kind == "rule"]
    return report


def engine_of(*texts, files=None):
    (deployment,) = report_of(*texts, files=files).deployments
    (engine,) = deployment.engines
    return engine


def rule_ids(report):
    return [finding.rule for finding in report.findings]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def call(*arguments, cwd="."):
    """The command, in this process. It is much faster than `run`, and gives the same kind of result."""
    with chdir(cwd), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main([str(argument) for argument in arguments])
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def call_json(*arguments, **options):
    done = call(*arguments, "--json", **options)
    return done.returncode, json.loads(done.stdout)


def run(*arguments, env=None, **options):
    """The command, in a process of its own."""
    command = [*SERVESCOPE, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), timeout=120, **options)
    assert "Traceback" not in done.stderr
    return done


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    return done.returncode, json.loads(done.stdout)
