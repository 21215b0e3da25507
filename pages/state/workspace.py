"""The sources that one visitor has open. They are kept in memory, for as long as the dashboard runs."""

import os
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice
from pathlib import Path

import streamlit as st

from inspectors.cli.dashboard import Launch
from inspectors.facts.errors import InputError
from inspectors.facts.safe_text import safe
from inspectors.live.servers.address import Address, is_address
from inspectors.reports.checking import STANDARD_INPUT, is_server, read_named
from inspectors.sources.files import fingerprint, read_path
from inspectors.sources.inputs import Inputs, failed
from pages.state.identity import Browser, current_browser

MAX_BROWSERS = 64
"""The owner's browsers and the visitors' are counted apart, each up to this limit."""
MAX_FOLLOWED = 8
_PACKED = (".gz", ".xz", ".bz2", ".zip", ".tar", ".tgz")


@dataclass(eq=False)
class Entry:
    """One thing that was handed over: a path, a paste, an upload or a server."""

    label: str
    inputs: Inputs = field(default_factory=Inputs)
    address: Address | None = None
    path: Path | None = None
    stamp: int | None = None
    origin: str | None = None
    """The path or address that it was read from. A paste or an upload has none, so it never replaces another."""

    @property
    def is_usable(self) -> bool:
        return bool(self.address) or any(source.was_read for source in self.inputs.sources)

    def refresh(self) -> None:
        """Read the path again, if anything under it has changed."""
        if self.path and (stamp := fingerprint(self.path)) != self.stamp:
            self.inputs, self.stamp = read_path(self.path, self.label), stamp

    @property
    def logs(self) -> dict[str, Path]:
        """The log files that can be followed, by name. A `.log` file counts even while it is empty."""
        if not self.path:
            return {}
        names = [each.name for each in self.inputs.sources if "log" in each.kind or each.name.endswith(".log")]
        paths = {name: self.path / name.removeprefix(self.label).lstrip("/") for name in names}
        return {name: path for name, path in paths.items() if not any(ending in name for ending in _PACKED)}


def entry_for(source: str, metrics: str | None, others: list[Entry], named: bool = False) -> Entry:
    """`named` is for a source on the command line."""
    if source == "-" and named:
        return Entry(STANDARD_INPUT, read_named(source, 0))
    if is_address(source) and not is_server(source):
        launch = Launch.current()
        return Entry(safe(source), read_named(source, launch.timeout, launch.hub_timeout), origin=source)
    if is_address(source):
        try:
            address = Address.parse(source, metrics, named)
            # Typed again, a server from the command line keeps its credentials, and its one poller.
            known = None if named else _launch_entry_at(address)
            return known or Entry(str(address), address=address, origin=str(address))
        except InputError as error:
            return Entry(safe(source), failed(source, str(error), "server"), origin=source)
    path = Path(os.path.abspath(os.path.expanduser(source)))  # noqa: PTH100, PTH111 - these never raise
    if not os.path.isdir(path) and not os.path.isfile(path):  # noqa: PTH112, PTH113
        # It is missing, or a pipe that can be read only once.
        return Entry(safe(source), read_path(path, source), origin=str(path))
    # Short names keep a screenshot readable. A file keeps its folder, which may name the model.
    short = path.name if path.is_dir() else f"{path.parent.name}/{path.name}"
    taken = any(_clashes(short, path, other) for other in others)
    entry = Entry(safe(str(path) if taken or not path.name else short), path=path, origin=str(path))
    entry.refresh()
    return entry


def _launch_entry_at(address: Address) -> Entry | None:
    for entry in launch_entries():
        if entry.address and entry.label == str(address) and address.metrics in (None, entry.address.metrics):
            return entry
    return None


def _overlap(first: str, second: str) -> bool:
    """Whether two labels are the same, or one names a file in the other's folder."""
    return f"{first}/".startswith(f"{second}/") or f"{second}/".startswith(f"{first}/")


def _clashes(label: str, path: Path, other: Entry) -> bool:
    """Whether this label would give two different files one name. The Report knows a file only by its name."""
    if other.path and _parent(path, label) == _parent(other.path, other.label):
        return False
    return other.origin != str(path) and _overlap(label, other.label)


def _parent(path: Path, label: str) -> str:
    """The part of the path that its label leaves out."""
    return path.as_posix().removesuffix(label)


@cache
def launch_entries() -> list[Entry]:
    """The sources on the command line. Every visitor starts with them."""
    launch = Launch.current()
    entries: list[Entry] = []
    for source in dict.fromkeys(launch.sources):
        entries.append(entry_for(source, launch.metrics.get(source), entries, named=True))
    return entries


@dataclass(eq=False)
class Workspace:
    entries: list[Entry] = field(default_factory=lambda: list(launch_entries()))
    words: tuple[str, ...] = ()
    """Public words that the user wants masked."""
    kept: tuple[str, ...] = ()
    """Private values that the user lets through."""
    masking: bool = False
    """Whether the screen is masked, in every tab and whatever its address says."""

    def add(self, entry: Entry) -> None:
        """It replaces an earlier reading of the same origin, unless that one worked and this one failed."""
        for other in self.entries:
            if entry.origin and other.origin == entry.origin and (entry.is_usable or not other.is_usable):
                self.remove(other)
        self.entries = [*self.entries, entry]

    def remove(self, entry: Entry) -> None:
        self.entries = [other for other in self.entries if other is not entry]

    @property
    def addresses(self) -> list[Address]:
        return list({entry.label: entry.address for entry in self.entries if entry.address}.values())

    @property
    def logs(self) -> dict[str, Path]:
        """They are followed beside a server's charts, so there are none without a server."""
        if not self.addresses:
            return {}
        every = (log for entry in self.entries for log in entry.logs.items())
        return dict(islice(every, MAX_FOLLOWED))

    def unused_label(self, name: str) -> str:
        labels = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(label for label in labels if not any(_overlap(label, entry.label) for entry in self.entries))

    def refresh(self) -> None:
        for entry in self.entries:
            entry.refresh()


_workspaces: OrderedDict[Browser, Workspace] = OrderedDict()
_lock = threading.Lock()


def all_workspaces() -> list[Workspace]:
    """The first is a new workspace, so the command line's sources are watched before any browser connects."""
    with _lock:
        return [Workspace(), *_workspaces.values()]


def _workspace_of(browser: Browser) -> Workspace:
    with _lock:
        workspace = _workspaces.setdefault(browser, Workspace())
        _workspaces.move_to_end(browser)
        # They are counted apart, so that visitors cannot push the owner's sources out.
        same_role = [other for other in _workspaces if other.is_owner == browser.is_owner]
        if len(same_role) > MAX_BROWSERS:
            del _workspaces[same_role[0]]
        return workspace


def current_workspace() -> Workspace:
    if "workspace" not in st.session_state:  # a new tab, or a reload
        workspace = _workspace_of(current_browser())
        workspace.refresh()
        st.session_state["workspace"] = workspace
    found: Workspace = st.session_state["workspace"]
    return found
