import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.rigs import RigUnavailable, nvml, triton

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A rig that this machine cannot run skips its tests. Where every rig must run, any skip fails."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(RigUnavailable):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, f"Skipped: {call.excinfo.value}")
    if report.skipped and os.environ.get("SERVESCOPE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed here. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with triton.serve(tmp_path_factory.mktemp("triton")) as running:
        yield running


@pytest.fixture(scope="session")
def gpus(tmp_path_factory):
    return nvml.build(tmp_path_factory.mktemp("nvml"))


@pytest.fixture
def stack():
    with ExitStack() as exits:
        yield exits
