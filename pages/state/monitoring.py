"""The dashboard's one monitor. It runs from start-up, whether or not a tab is open."""

from functools import cache
from pathlib import Path

from inspectors.cli.dashboard import Launch
from inspectors.live.history import History, default_path
from inspectors.reports.monitor import Monitor
from pages.state.workspace import Workspace, all_workspaces


@cache
def monitor() -> Monitor:
    launch = Launch.current()
    path = Path(launch.history).expanduser() if launch.history else default_path()
    return Monitor(launch.timeout, None if launch.history == "off" else History(path, launch.keep_days))


def watch_all(*also: Workspace) -> Monitor:
    """Watches the servers and logs that any browser has open, and stops watching the others."""
    spaces = [*all_workspaces(), *also]
    monitor().watch(
        (address for space in spaces for address in space.addresses),
        (path for space in spaces for path in space.logs.values()),
    )
    return monitor()
