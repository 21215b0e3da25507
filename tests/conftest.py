import gc
import os
import sys
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests import rigs
from tests.rigs import RigUnavailable, nvml, stand_in, triton

# The tests start the command hundreds of times. Without cached bytecode, each start would compile the whole package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before `-m` selects the tests
def pytest_collection_modifyitems(items):
    """Marks each test that uses a rig's fixture, directly or through another fixture."""
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if rigs.FIXTURES & (set(item.fixturenames) - set(parameters)):
            item.add_marker(pytest.mark.rig)


def pytest_collection_finish():
    gc.freeze()  # The rules and the collected tests live to the end, so no garbage collection needs to walk them.


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    rigs.unmarked_test = None if item.get_closest_marker("rig") else item.nodeid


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


@pytest.fixture(scope="module")
def triton_with(tmp_path_factory):
    """Starts a Triton with the given flags, which runs until the file's last test."""
    with ExitStack() as exits:
        yield lambda *flags: exits.enter_context(triton.serve(tmp_path_factory.mktemp("triton"), *flags))


@pytest.fixture(scope="session")
def gpus(tmp_path_factory):
    return nvml.build(tmp_path_factory.mktemp("nvml"))


@pytest.fixture
def start_processes(tmp_path_factory, stack):
    """Starts process trees that look like servers, and ends them with the test."""
    folder = tmp_path_factory.getbasetemp()
    return lambda *trees, **options: stack.enter_context(stand_in.start(folder, *trees, **options))


@pytest.fixture
def stack():
    with ExitStack() as exits:
        yield exits
