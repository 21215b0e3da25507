"""Watches servers, GPUs and logs for as long as the dashboard runs, and keeps what it sees."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from inspectors.facts.finding import Severity
from inspectors.facts.live.health import THIS_MACHINE
from inspectors.facts.live.readings import DriverState, Episode, Machine, Server
from inspectors.facts.live.window import Window
from inspectors.facts.safe_text import safe
from inspectors.live import INTERVAL
from inspectors.live.deadline import within
from inspectors.live.following import Follower
from inspectors.live.history import History
from inspectors.live.servers.address import Address
from inspectors.live.trail import KEPT_SECONDS
from inspectors.live.watcher import Watcher
from inspectors.reports.building import build_report
from inspectors.sources.inputs import Inputs

JUDGE_EVERY, TIDY_EVERY = 5, 150
"""How many intervals pass between two diagnoses, and between two clean-ups of the history."""
MAX_UNSAVED = 20_000

# With no handler set up, this writes to standard error, and does not raise if that is on the same full disk.
_log = logging.getLogger(__name__)


class Monitor:
    def __init__(self, timeout: float, history: History | None, interval: float = INTERVAL) -> None:
        self.history, self._timeout, self._interval = history, timeout, interval
        self.watcher = Watcher(timeout, interval, listener=self._heard, earlier=self._earlier)
        self.followers: dict[Path, Follower] = {}
        self._unsaved: deque[tuple[str, Server | Machine]] = deque(maxlen=MAX_UNSAVED)
        self._logs: frozenset[Path] = frozenset()
        self._reported: set[str] = set()
        self._report_history_problem()
        self._stopped = threading.Event()
        self._threads = [
            threading.Thread(target=work, name=f"servescope-{name}", daemon=True)
            for name, work in (("history", self._record), ("logs", self._follow))
        ]
        self.watcher.watch_machine()
        for thread in self._threads:
            thread.start()

    def watch(self, addresses: Iterable[Address], logs: Iterable[Path] = ()) -> None:
        self.watcher.watch(addresses)
        self._logs = frozenset(logs)

    def stop(self) -> None:
        self._stopped.set()
        self.watcher.stop()
        for thread in self._threads:
            thread.join(self._timeout + 1)

    def _heard(self, target: str, reading: Server | Machine) -> None:
        if self.history and not (isinstance(reading, Machine) and reading.state is DriverState.ABSENT):
            self._unsaved.append((target, reading))

    def _earlier(self, target: str) -> Sequence[Any]:
        now = time.time()
        return self.history.readings(target, now - KEPT_SECONDS, now) if self.history else ()

    def _record(self) -> None:
        if not (history := self.history):
            return
        turn, stopping = 0, False
        while not stopping:
            stopping, turn = self._stopped.wait(self._interval), turn + 1
            history.add([self._unsaved.popleft() for _ in range(len(self._unsaved))])
            if turn % JUDGE_EVERY == 0 and not stopping:
                with suppress(Exception):  # the pages report the same fault, and the readings must still be saved
                    self._note_findings(history)
            if turn % TIDY_EVERY == JUDGE_EVERY:
                history.tidy(time.time())
            self._report_history_problem()
        history.close()

    def _report_history_problem(self) -> None:
        """Each is logged once. The pages show it too, but a dashboard may record for days with no tab open."""
        if self.history and (problem := self.history.problem) and problem not in self._reported:
            self._reported.add(problem)
            _log.warning("servescope: %s", safe(problem))

    def _note_findings(self, history: History) -> None:
        """Thinned readings could not show again what the full ones did, so the findings are kept too."""
        servers = [Window(readings) for readings in self.watcher.servers(self.watcher.addresses)]
        machine, now = self.watcher.machine(), time.time()
        episodes: dict[str, list[Episode]] = {}
        for found in build_report(Inputs(), servers, Window(machine) if machine else None).findings:
            if found.target and found.severity is not Severity.INFO:
                episode = Episode(found.rule, found.about or "", found.severity, found.title, now, now)
                episodes.setdefault(found.target, []).append(episode)
        for target, own in episodes.items():
            history.note(target, own)

    def _follow(self) -> None:
        while not self._stopped.wait(self._interval / 4):
            for gone in self.followers.keys() - self._logs:
                self.followers[gone].close()
            self.followers = {path: self.followers.get(path) or Follower(path) for path in self._logs}
            for path, follower in self.followers.items():
                try:
                    within(self._timeout, f"log {path}", follower.poll)
                except TimeoutError:
                    follower.problem = "its disk does not answer"
        for follower in self.followers.values():
            follower.close()


def recorded(
    history: History, addresses: Sequence[Address], moment: float
) -> tuple[list[Window[Server]], Window[Machine]]:
    """The servers' windows and this machine's, as they were. One that has no reading near the moment says so."""

    def window(target: str, missing: Any) -> Window[Any]:
        readings = history.readings(target, moment - KEPT_SECONDS, moment)
        if 0 < len(readings) < 6:  # thinned to one in five minutes
            readings = history.readings(target, moment - 3 * KEPT_SECONDS, moment)
        return Window.spaced(readings, missing)

    nothing = "nothing was recorded at that time"
    servers = [window(name, Server(name, moment, problems=[nothing])) for name in map(str, addresses)]
    return servers, window(THIS_MACHINE, Machine(moment, DriverState.ABSENT, f"{nothing.capitalize()}."))
