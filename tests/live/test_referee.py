"""The real Triton judges seeded changes to a whole repository, and `check` must agree from the files alone."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import psutil
import pytest

import inspectors
from tests.helpers import report_of
from tests.rigs.mutations import FILES, HARMFUL, HARMLESS, STEPS, Repository

SEED = os.environ.get("SERVESCOPE_SEED", "0")
START = "CUDA_VISIBLE_DEVICES= tritonserver --model-repository=models\n"
STUCK = "Failed to preinitialize Python stub"
"""After this line, Triton 2.51 waits for ever for a stub that has exited."""
NUMBERS = count()


class Verdict(NamedTuple):
    loads: bool
    log: str


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name if text is None else (folder / name).parent).mkdir(parents=True, exist_ok=True)
        if text is not None and not (folder / name).exists():
            (folder / name).write_bytes(text.encode())


@pytest.fixture(scope="module")
def judge(triton_with):
    server = triton_with("--model-control-mode=explicit", "--model-load-thread-count=16")
    with ThreadPoolExecutor(16) as pool:

        def load(name, since):
            answer = pool.submit(server.post, f"/v2/repository/models/{name}/load", {})
            while not answer.done() and STUCK.encode() not in server.log.read_bytes()[since:]:
                time.sleep(0.02)
            return answer.done() and answer.result() == 200

        def verdict(files):
            """A start loads every folder. Here the ensemble loads its steps, and any other folder is asked for."""
            lay_out(server.repository, files)
            since = server.log.stat().st_size
            folders = {name.partition("/")[0] for name in files if "/" in name}
            models = sorted(name for name in folders if not name.startswith(STEPS))
            loads = all(load(name, since) for name in models)
            log = server.log.read_bytes()[since:].decode(errors="replace")
            for name in folders - set(STEPS) if STUCK not in log else ():
                server.post(f"/v2/repository/models/{name}/unload", {})
            return Verdict(loads, log)

        lay_out(server.repository, FILES)
        assert all(load(name, 0) for name in STEPS)
        yield verdict
        # It would not stop by itself while a load is stuck. Most of its stubs follow it, but a stuck one does not.
        stubs = psutil.Process(server.process.pid).children()
        server.process.kill()
        _, alive = psutil.wait_procs(stubs, timeout=5)
        for stub in alive:
            with suppress(psutil.NoSuchProcess):
                stub.kill()


def changed(kind, change, folder):
    repository = Repository(f"{SEED} {kind}")
    change(repository)
    # A load that is stuck keeps its steps locked, so it must not share them.
    files = repository.renamed(next(NUMBERS), every=kind in HARMFUL["model-file-missing"])
    lay_out(folder / "models", files)
    (folder / "start.sh").write_text(START)
    return files


def errors(report):
    return [finding.rule for finding in report.findings if finding.severity == "error"]


def test_there_are_enough_kinds_and_a_third_are_harmless():
    harmful = sum(map(len, HARMFUL.values()))
    assert harmful >= 20
    assert 3 * len(HARMLESS) >= harmful + len(HARMLESS)


@pytest.mark.parametrize("kind", HARMLESS)
def test_no_error_for_what_triton_loads(judge, kind, tmp_path):
    verdict = judge(changed(kind, HARMLESS[kind], tmp_path))
    assert verdict.loads, verdict.log
    assert errors(inspectors.check(tmp_path)) == []
    assert errors(report_of(verdict.log)) == []


@pytest.mark.parametrize(("rule", "kind"), [(rule, kind) for rule, kinds in HARMFUL.items() for kind in kinds])
def test_the_same_cause_from_the_files_and_from_tritons_refusal(judge, rule, kind, tmp_path):
    verdict = judge(changed(kind, HARMFUL[rule][kind], tmp_path))
    assert not verdict.loads
    assert errors(inspectors.check(tmp_path))[:1] == [rule]
    assert errors(report_of(verdict.log))[:1] == [rule], verdict.log
    (tmp_path / "server.log").write_text(verdict.log)
    together = errors(inspectors.check(tmp_path))
    assert together[0] == rule
    assert "unrecognised-error" not in together, verdict.log
