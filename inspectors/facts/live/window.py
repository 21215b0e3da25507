"""A run of readings of one target, and the stretches in it where something held."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Generic, Protocol, TypeVar

USUAL_SECONDS = 60.0
LASTING_SECONDS = 10.0
MIN_READINGS = 3


class Timed(Protocol):
    @property
    def time(self) -> float: ...


T = TypeVar("T", bound=Timed)


@dataclass(frozen=True)
class Stretch(Generic[T]):
    readings: list[T]
    """Those in which it held."""
    ongoing: bool

    @property
    def last(self) -> T:
        return self.readings[-1]

    @property
    def seconds(self) -> float:
        return self.last.time - self.readings[0].time


@dataclass(frozen=True, eq=False)
class Window(Generic[T]):
    readings: Sequence[T]
    """Oldest first, and at least one. They may reach further back than `seconds`."""
    seconds: float = USUAL_SECONDS
    """How far back a finding looks."""

    @classmethod
    def spaced(cls, readings: Sequence[T], missing: T) -> "Window[T]":
        """For stored readings, which may be far apart. `missing` comes last if they end well before its time."""
        gaps = sorted(later.time - reading.time for reading, later in pairwise(readings[-6:]))
        gap = gaps[len(gaps) // 2] if gaps else USUAL_SECONDS
        is_recent = readings and missing.time - readings[-1].time <= max(3 * gap, LASTING_SECONDS)
        return cls(readings if is_recent else [*readings, missing], max(USUAL_SECONDS, 4.5 * gap))

    @property
    def latest(self) -> T:
        return self.readings[-1]

    @cached_property
    def recent(self) -> list[T]:
        return [reading for reading in self.readings if reading.time >= self.latest.time - self.seconds]

    @property
    def span(self) -> float:
        """The seconds that the recent readings cover."""
        return self.latest.time - self.recent[0].time

    def needs(self, seconds: float) -> float:
        """How long something must hold. A short watch asks for most of its own length instead."""
        return seconds if self.seconds >= USUAL_SECONDS else min(seconds, 0.6 * self.seconds)

    @property
    def can_judge(self) -> bool:
        return len(self.recent) >= MIN_READINGS and self.span >= self.needs(LASTING_SECONDS)

    def stretch(self, holds: Callable[[T], object]) -> Stretch[T] | None:
        """The latest one that lasted and reaches into the window. One reading's lapse in four does not end it."""
        runs: list[list[int]] = []
        for index, reading in enumerate(self.readings):
            if not holds(reading):
                continue
            last = runs[-1][-1] if runs else None
            if last is not None and index - last <= 2 and self._gap(last, index) <= self.seconds / 2:
                runs[-1].append(index)
            else:
                runs.append([index])
        for whole in reversed(runs):
            steady = (at for at, first in enumerate(whole) if len(whole) - at >= 0.75 * (whole[-1] - first + 1))
            run = whole[next(steady) :]
            found = Stretch([self.readings[index] for index in run], run[-1] >= len(self.readings) - 2)
            if found.readings[-1].time < self.recent[0].time:
                break
            if len(run) >= MIN_READINGS and found.seconds >= self.needs(LASTING_SECONDS):
                return found
        return None

    def _gap(self, earlier: int, later: int) -> float:
        return self.readings[later].time - self.readings[earlier].time

    def throughout(self, holds: Callable[[T], object]) -> bool:
        """Whether it holds now, and has for as long as a finding needs or as there are readings."""
        return all(holds(each) for each in self.recent if each.time >= self.latest.time - LASTING_SECONDS)
