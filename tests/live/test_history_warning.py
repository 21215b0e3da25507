"""A history that cannot be written is said in the terminal, once."""

import pytest

from inspectors.live.history import History
from inspectors.reports.monitor import Monitor
from tests.helpers import write
from tests.live.test_watching import until
from tests.rigs import dashboard, servers

WARNING = "servescope: History is not being saved"


@pytest.mark.rig
def test_it_is_said_at_start(tmp_path):
    write(tmp_path, {"state": "A file stands where the history's folder should be."})
    with dashboard.serve(tmp_path) as running:
        assert WARNING in running.log.read_text()
    (line,) = (line for line in running.log.read_text().splitlines() if WARNING in line)
    assert str(tmp_path / "state") in line and "not writable" in line


def test_a_later_failure_is_said_once_over_many_polls(stack, tmp_path, caplog):
    mock, folder = stack.enter_context(servers.serve("vllm")), tmp_path / "state"
    monitor = Monitor(30, History(folder / "history"), interval=0.05)
    stack.callback(monitor.stop)
    monitor.watch([mock.address()])
    until(monitor.history.targets)
    assert not caplog.messages

    with monitor.history._lock:  # Otherwise a write could make the folder again between these two steps.
        folder.rename(tmp_path / "moved")
        folder.touch()
    until(lambda: caplog.messages)
    polls = mock.calls.count("GET /metrics")
    until(lambda: mock.calls.count("GET /metrics") > polls + 20)
    monitor.stop()
    (message,) = caplog.messages
    assert message.startswith(WARNING)
