"""The Report that a page draws, and where its charts' readings come from."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from inspectors.cli.dashboard import Launch
from inspectors.facts.live.readings import Episode
from inspectors.facts.live.window import Window
from inspectors.facts.report import Report
from inspectors.live import INTERVAL
from inspectors.live.prometheus.client import Prometheus
from inspectors.reports.building import build_report
from inspectors.reports.monitor import recorded
from inspectors.sources.inputs import Gathered, Inputs
from pages.state.cache import cached
from pages.state.monitoring import monitor, watch_all
from pages.state.period import Period, current_period
from pages.state.samples import SAMPLES, load_sample
from pages.state.workspace import Entry, Workspace, current_workspace

FLEET_INTERVAL = 15.0


@dataclass(frozen=True)
class View:
    report: Report
    time: float
    gathered: Gathered = field(default_factory=lambda: Gathered(Inputs()))
    sample: bool = False
    empty: bool = False
    period: Period | None = None
    """None where no history can be shown."""
    stored: Callable[[str], Sequence[Any]] | None = None
    """A target's readings over the period, where the Report's own windows do not cover it."""
    episodes: Callable[[str], Sequence[Episode]] = lambda target: ()

    @property
    def at(self) -> float | None:
        """The past moment that it shows."""
        return self.period.at if self.period else None

    @property
    def is_now(self) -> bool:
        return not (self.sample or self.at or self.report.snapshot_time)

    def trail(self, target: str, window: Window[Any]) -> Sequence[Any]:
        """The readings for a target's charts."""
        stored = self.stored(target) if self.stored else ()
        return stored or [each for each in window.readings if each.time >= window.latest.time - 600]


def open_sample() -> str | None:
    name = st.query_params.get("sample")
    return name if name in SAMPLES else None


def open_instance() -> tuple[str, str] | None:
    """The job and instance of a Prometheus target that was opened from the Fleet page."""
    instance = st.query_params.get("instance") if Launch.current().prometheus and not open_sample() else None
    return (st.query_params.get("job", ""), instance) if instance else None


def refresh_seconds() -> float | None:
    workspace = current_workspace()
    only_a_snapshot = not workspace.addresses and any(entry.inputs.snapshots for entry in workspace.entries)
    if open_sample() or current_period().at or (only_a_snapshot and not open_instance()):
        return None
    return FLEET_INTERVAL if open_instance() else INTERVAL


def watches_a_server() -> bool:
    return bool(refresh_seconds() and (open_instance() or current_workspace().addresses))


class Tab(NamedTuple):
    """What a tab has open. A View can be made from it outside a run of the page, as for a download."""

    sample: str | None
    instance: tuple[str, str] | None
    period: Period
    entries: tuple[Entry, ...]

    def view(self) -> View:
        sample, instance, period, entries = self
        if sample:
            return cached(("sample", sample), 60, lambda: _sample(sample))
        if instance:
            return cached((instance, period), FLEET_INTERVAL / 2, lambda: _from_prometheus(*instance, period))
        return cached((self.key, period), INTERVAL / 2, lambda: _watched(Workspace(list(entries)), period))

    @property
    def key(self) -> Hashable:
        """Changes when a source does."""
        return self.sample, self.instance, self.period.at, tuple((entry, entry.stamp) for entry in self.entries)


def current_tab() -> Tab:
    return Tab(open_sample(), open_instance(), current_period(), tuple(current_workspace().entries))


def current_view() -> View:
    if not (open_sample() or open_instance()):
        watch_all(current_workspace())
    return current_tab().view()


def _sample(name: str) -> View:
    sample = load_sample(name)
    machine = Window(sample.machine) if sample.machine else None
    gathered = Gathered(sample.inputs, [Window(sample.server)] if sample.server else [], machine)
    return View(build_report(*gathered), machine.latest.time if machine else time.time(), gathered, sample=True)


def _watched(workspace: Workspace, period: Period) -> View:
    inputs = sum((entry.inputs for entry in workspace.entries), Inputs())
    watcher, history, empty = monitor().watcher, monitor().history, not workspace.entries
    if inputs.snapshots:  # this machine's GPUs have nothing to do with it
        gathered = Gathered(inputs, [Window(each) for each in watcher.servers(workspace.addresses)])
    elif history and period.at:
        gathered = Gathered(inputs, *recorded(history, workspace.addresses, period.at))
    else:
        servers, machine = watcher.servers(workspace.addresses), watcher.machine()
        gathered = Gathered(inputs, [Window(each) for each in servers], Window(machine) if machine else None)
    report = build_report(*gathered)
    if not history or inputs.snapshots:
        return View(report, report.snapshot_time or time.time(), gathered, report.sample, empty)

    def stored(target: str) -> Sequence[Any]:
        return cached((target, period), period.span / 600, lambda: history.readings(target, *period.range))

    def episodes(target: str) -> Sequence[Episode]:
        start, end = period.range
        return history.episodes(target, min(start, end - 86_400), end)

    return View(
        report,
        period.at or time.time(),
        gathered,
        empty=empty,
        period=period,
        stored=None if period.is_default else stored,
        episodes=episodes,
    )


def _from_prometheus(job: str, instance: str, period: Period) -> View:
    launch, now = Launch.current(), period.at or time.time()
    prometheus = Prometheus(launch.prometheus or "", launch.timeout)

    def stored(target: str) -> Sequence[Any]:
        return cached((job, instance, period), FLEET_INTERVAL, lambda: prometheus.trend(job, instance, *period.range))

    gathered = Gathered(Inputs(), [prometheus.readings(job, instance, now)])
    return View(build_report(*gathered), now, gathered, period=period, stored=None if period.is_default else stored)
